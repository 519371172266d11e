"""Fitting and scoring fusion."""

from functools import partial

import jax
import jax.numpy as jnp
import optax

from mda_jax.models.contract import Model, ModelDefinition, State
from mda_jax.models.fusion.features import DISEASES, FEATURES, PARTS, POPULARITY, Feature, simple_forecast
from mda_jax.models.fusion.inputs import LIST_LENGTH, Inputs, Values, prepare, prepare_scoring
from mda_jax.models.fusion.names import under_all_names
from mda_jax.models.fusion.network import FusionNetwork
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


def _of_part(part: str, values: Values) -> list[Feature]:
    return [own for own in FEATURES if own.part == part and own.name in values]


def _by_part(values: Values) -> dict[str, jax.Array]:
    """Each (pairs,) by feature -> each (pairs, features) by part."""
    names = {part: [own.name for own in _of_part(part, values)] for part in PARTS}
    return {part: jnp.stack([values[name] for name in own], axis=1) for part, own in names.items() if own}


def _standardised(blocks: dict[str, jax.Array], state: State) -> dict[str, jax.Array]:
    deviations = {part: (block - state["means"][part]) / state["spreads"][part] for part, block in blocks.items()}
    return {part: jnp.clip(own, -_LARGEST_DEVIATION, _LARGEST_DEVIATION) for part, own in deviations.items()}


def fit(settings: FusionSettings, key: jax.Array, inputs: Inputs) -> State:
    examples, network = inputs.examples, FusionNetwork(settings.members, settings.hidden_size)
    assert examples is not None
    blocks = _by_part(examples.features)
    state: State = {
        "means": {part: block.mean(axis=0) for part, block in blocks.items()},
        # Nothing is learned of a feature that is constant here, so it must not count where it does vary.
        "spreads": {
            part: jnp.where(jnp.ptp(block, axis=0) > 0, block.std(axis=0) + _SMALLEST_SPREAD, jnp.inf)
            for part, block in blocks.items()
        },
    }
    features = _standardised(blocks, state)
    # An annotation all but names an entity; without noise the network learns entities by heart.
    is_noisy = jnp.array([bool(own.groups) for own in _of_part(POPULARITY, examples.features)])

    def loss(params: Params, key: jax.Array, step: jax.Array) -> jax.Array:
        singles, lists = examples.singles[step], examples.lists[step]
        chosen = jnp.concatenate([singles, lists.ravel()])
        batch = {part: block[chosen] for part, block in features.items()}
        noise = jax.random.uniform(key, batch[POPULARITY].shape, minval=-(3**0.5), maxval=3**0.5)
        batch[POPULARITY] += settings.trait_noise * noise * is_noisy
        logits = network.apply(params, batch).sum(axis=0) + examples.offsets[chosen]
        logistic = optax.sigmoid_binary_cross_entropy(logits[:, : len(singles)], examples.labels[singles])
        rivals = (examples.labels[lists] == 0) | (jnp.arange(LIST_LENGTH) == 0)
        ranking = -jax.nn.log_softmax(logits[:, len(singles) :].reshape(-1, *lists.shape), where=rivals)[..., 0]
        return jnp.mean(logistic * examples.weights[singles]) + settings.ranking_weight * ranking.mean()

    params = network.init(key, {part: block[:1] for part, block in features.items()})
    params, losses = train(key, params, loss, settings.steps, settings.learning_rate, examples.weight_decay)
    return state | {"params": params, "losses": losses, "level": examples.level, "even_odds": examples.even_odds}


def score(settings: FusionSettings, state: State, inputs: Inputs) -> jax.Array:
    """Log-odds by contribution, (parts, miRNAs, diseases), averaged over the members.

    A head is credited only with what its own features change against their average values. The rest
    depends on the two entities' standing alone, and goes to popularity.
    """
    network = FusionNetwork(settings.members, settings.hidden_size)
    n_mirnas, n_diseases = jnp.broadcast_shapes(*(own.shape for own in inputs.grid.values()))

    def tile(columns: jax.Array) -> jax.Array:
        def cut(values: jax.Array) -> jax.Array:
            own = values if values.shape[1] == 1 else values[:, columns]
            return jnp.broadcast_to(own.astype(jnp.float32), (n_mirnas, len(columns)))

        values = jax.tree.map(cut, inputs.grid)
        features = _standardised(_by_part(jax.tree.map(jnp.ravel, values)), state)
        average = {part: own if part == POPULARITY else jnp.zeros_like(own) for part, own in features.items()}
        parts, usual = (network.apply(state["params"], own).mean(axis=1) for own in (features, average))
        parts = (parts - usual).at[0].set(usual.sum(axis=0)).reshape(len(PARTS), n_mirnas, -1)
        # Examples of a disease with no known miRNA are few, so a plain vote of its relatives shares in
        # ordering its miRNAs. Its level stays the network's.
        plain = (
            jnp.zeros_like(parts).at[PARTS.index(DISEASES)].set(_COLD_VOTE_GAIN * values["diseases of like meaning"])
        )
        level = jnp.sum(parts * jax.nn.softmax(values["miRNA's pairs"], axis=0), axis=1, keepdims=True)
        parts += settings.cold_vote_weight * values["disease has none"] * (plain + level - parts)
        popularity, recency = simple_forecast(values)
        return parts.at[:2].add(jnp.stack([popularity + state["level"] + state["even_odds"], recency]))

    parts = by_column_tiles(tile, n_diseases, _SCORING_TILE_PAIRS // n_mirnas)
    return under_all_names(parts, inputs.names, state["even_odds"])


FUSION = ModelDefinition(
    "fusion",
    build,
    FusionSettings,
    quick={"fusion.views": 2, "fusion.examples": 20_000, "fusion.steps": 100},
    grid={"ranking_weight": (1, 3)},
)
