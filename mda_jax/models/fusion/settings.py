"""Fusion's settings."""

from dataclasses import dataclass

from mda_jax.nn.training import MOST_BATCH, MOST_STEPS, MOST_UNITS
from mda_jax.settings import Settings, setting

FEATURE_GROUPS = ("profiles", "names", "mesh", "mirbase", "targets", "papers", "recency", "supplied")


@dataclass(frozen=True)
class FusionSettings(Settings):
    feature_groups: tuple[str, ...] = setting(
        FEATURE_GROUPS, "The groups of features to use.", choices=FEATURE_GROUPS, key="evidence"
    )
    objective: str = setting("auto", "Fill gaps, or forecast later reports.", choices=("auto", "fill", "forecast"))
    episodes: int = setting(20, "How often the task is posed inside the training data.", low=1, high=100, key="views")
    hidden_share: float = setting(0.15, "The pairs hidden in an episode of filling gaps.", low=0.01, high=0.9)
    forecast_share: float = setting(0.3, "The pairs hidden in an episode of an undated forecast.", low=0.01, high=0.9)
    cold_share: float = setting(0.05, "The diseases that an episode hides whole.", low=0, high=0.5)
    cold_vote_weight: float = setting(0.6, "The neighbours' say for a disease with no known miRNA.", low=0, high=1)
    examples: int = setting(200_000, "Pairs sampled from all episodes.", low=1000, high=10_000_000)
    hidden_size: int = setting(32, "Units in a head.", low=4, high=MOST_UNITS)
    members: int = setting(1, "Networks to average.", low=1, high=100)
    steps: int = setting(600, "Training steps.", low=1, high=MOST_STEPS)
    batch_size: int = setting(512, "Examples in a step.", low=1, high=MOST_BATCH)
    learning_rate: float = setting(1e-2, "AdamW's peak rate.")
    weight_decay: float = setting(0.3, "The pull towards popularity when filling gaps.", low=0)
    dated_decay: float = setting(1.5, "The same, in a forecast with dates.", low=0)
    undated_decay: float = setting(25.0, "The same, in a forecast with no dates or only coarse ones.", low=0)
    trait_noise: float = setting(0.3, "Noise on an entity's traits in training.", low=0)
    ranking_weight: float = setting(1.0, "The weight of the within-disease softmax loss.", low=0)
