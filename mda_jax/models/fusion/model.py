"""Fitting and scoring fusion."""

from functools import partial

import jax
import jax.numpy as jnp
import optax

from mda_jax.models.contract import Model, ModelDefinition, State
from mda_jax.models.fusion.inputs import LIST_LENGTH, Inputs, prepare, prepare_scoring
from mda_jax.models.fusion.network import PARTS, FusionNetwork, PairFeatures
from mda_jax.models.fusion.settings import FusionSettings
from mda_jax.nn.tiles import by_column_tiles
from mda_jax.nn.training import Params, train

_SCORING_TILE_PAIRS = 8192
_COLD_VOTE_GAIN = 1.3
# These two stop a feature that seldom varies from deciding a score.
_SMALLEST_SPREAD = 0.02
_LARGEST_DEVIATION = 20.0


def build(settings: FusionSettings) -> Model:
    return Model(
        partial(prepare, settings),
        partial(fit, settings),
        partial(score, settings),
        parts=PARTS,
        weights=(1.0,) * len(PARTS),
        threshold=0.0,
        prepare_scoring=partial(prepare_scoring, settings),
    )


def _standardise(features: PairFeatures, state: State) -> PairFeatures:
    return PairFeatures(
        **{
            name: jnp.clip(
                (block - state["means"][name]) / state["spreads"][name],
                -_LARGEST_DEVIATION,
                _LARGEST_DEVIATION,
            )
            for name, block in features._asdict().items()
        }
    )


def fit(settings: FusionSettings, key: jax.Array, inputs: Inputs) -> State:
    examples, network = inputs.examples, FusionNetwork(settings.members, settings.hidden_size)
    assert examples is not None
    blocks = examples.features._asdict()
    state: State = {
        "means": {name: block.mean(axis=0) for name, block in blocks.items()},
        # Nothing is learned of a feature that is constant here, so it must not count where it does vary.
        "spreads": {
            name: jnp.where(jnp.ptp(block, axis=0) > 0, block.std(axis=0) + _SMALLEST_SPREAD, jnp.inf)
            for name, block in blocks.items()
        },
    }
    features = _standardise(examples.features, state)

    def loss(params: Params, key: jax.Array, step: jax.Array) -> jax.Array:
        singles, lists = examples.singles[step], examples.lists[step]
        chosen = jnp.concatenate([singles, lists.ravel()])
        batch = jax.tree.map(lambda block: block[chosen], features)
        # Traits all but name an entity; without noise the network learns entities by heart.
        noise = settings.trait_noise * 3**0.5 * jax.random.uniform(key, batch.standing.shape, minval=-1)
        batch = batch._replace(standing=batch.standing + noise)
        logits = network.apply(params, batch).sum(axis=0) + examples.offsets[chosen]
        logistic = optax.sigmoid_binary_cross_entropy(logits[:, : len(singles)], examples.labels[singles])
        rivals = (examples.labels[lists] == 0) | (jnp.arange(LIST_LENGTH) == 0)
        ranking = -jax.nn.log_softmax(logits[:, len(singles) :].reshape(-1, *lists.shape), where=rivals)[..., 0]
        return jnp.mean(logistic * examples.weights[singles]) + settings.ranking_weight * ranking.mean()

    params = network.init(key, jax.tree.map(lambda block: block[:1], features))
    params, losses = train(key, params, loss, settings.steps, settings.learning_rate, examples.weight_decay)
    return state | {"params": params, "losses": losses, "shift": examples.shift}


def score(settings: FusionSettings, state: State, inputs: Inputs) -> jax.Array:
    """Log-odds by contribution, (parts, miRNAs, diseases), averaged over the members.

    A head is credited only with what its own features change against their average values. The rest
    depends on the two entities' standing alone, and goes to popularity.
    """
    grid, network = inputs.grid, FusionNetwork(settings.members, settings.hidden_size)
    n_mirnas, n_diseases = len(grid.mirnas.degree), len(grid.diseases.degree)

    def tile(columns: jax.Array) -> jax.Array:
        rows, at = jnp.divmod(jnp.arange(n_mirnas * len(columns)), len(columns))
        traits = (jnp.hstack([m[rows], d[columns[at]]]) for m, d in zip(grid.mirnas, grid.diseases, strict=True))
        votes = (
            jnp.array([vote[:, columns].ravel() for vote in own]).reshape(len(own), len(rows)).T.astype(jnp.float32)
            for own in (grid.mirna_votes, grid.disease_votes)
        )
        raw = PairFeatures(*traits, *votes)
        features = _standardise(raw, state)
        average = PairFeatures(features.degree, features.standing, *map(jnp.zeros_like, features[2:]))
        parts, usual = (network.apply(state["params"], x).mean(axis=1) for x in (features, average))
        parts = (parts - usual).at[0].set(usual.sum(axis=0)).reshape(len(PARTS), n_mirnas, -1)
        mirna_degree, (disease_degree, is_cold) = grid.mirnas.degree[:, :1], grid.diseases.degree[columns].T
        # Examples of a disease with no known miRNA are few, so a plain vote of its relatives shares in
        # ordering its miRNAs. Its level stays the network's.
        plain = jnp.zeros_like(parts).at[-1].set(_COLD_VOTE_GAIN * raw.disease_votes[:, 0].reshape(n_mirnas, -1))
        level = jnp.sum(parts * jax.nn.softmax(mirna_degree, axis=0), axis=1, keepdims=True)
        parts += settings.cold_vote_weight * is_cold * (plain + level - parts)
        return parts.at[0].add(mirna_degree + disease_degree + state["shift"])

    return by_column_tiles(tile, n_diseases, _SCORING_TILE_PAIRS // n_mirnas)


FUSION = ModelDefinition(
    "fusion", build, FusionSettings, quick={"fusion.views": 2, "fusion.examples": 20_000, "fusion.steps": 100}
)
