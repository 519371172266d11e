"""Popularity of reports, in which older ones count less."""

from dataclasses import dataclass

from mda_jax.data.records import HALF_LIFE
from mda_jax.models.baselines.popularity import counts
from mda_jax.models.baselines.product import Factors, product_model
from mda_jax.models.contract import Model, ModelDefinition, Training
from mda_jax.settings import Settings, setting


@dataclass(frozen=True)
class RecentSettings(Settings):
    half_life: float = setting(
        HALF_LIFE, "A report's weight halves for each such share of all reports that came later."
    )


def build(settings: RecentSettings) -> Model:
    def factors(training: Training) -> Factors:
        records = training.data.without(~training.labels).records
        return counts(records.grid(training.data.shape, records.recency(settings.half_life)))

    return product_model(factors)


RECENT = ModelDefinition("recent", build, RecentSettings, grid={"half_life": (0.15, 0.4, 1.0, 3.0)}, needs_dates=True)
