"""DMFVAE's classifier: convolution, channel attention, max-pooling and two dense layers."""

import flax.linen as nn
import jax
import jax.numpy as jnp

from mda_jax.nn.tiles import by_column_tiles

_SCORING_TILE_PAIRS = 16_384
_FEWEST_COLUMNS = 32
_SCORING_ENTITIES = 64


def damp_common_mode(kernel: jax.Array) -> jax.Array:
    """The dense kernel (rows, channels, positions, hidden) that a parameter stands for.

    After a ReLU all positions share a large mean. Unless the weights' response to it is scaled down,
    it takes thousands of steps to learn anything but popularity. Every kernel can still be reached.
    """
    return kernel - 0.95 * kernel.mean(axis=2, keepdims=True)


class AttentionCnn(nn.Module):
    """Scores a whole tile of pairs with one pass over its miRNAs and one over its diseases.

    A 1 x w kernel never mixes a pair's two rows, the attention's squeeze is a mean of two per-entity
    vectors, and its gate is positive and so commutes with pooling. Each entity therefore needs one
    channels x hidden table T, and a pair's hidden layer is gate(i, j) @ (T[i] + T[j]). With several
    layers, attention follows the last convolution.
    """

    layers: int = 1
    filters: int = 32
    kernel_width: int = 2
    pool_width: int = 2
    attention: bool = True
    attention_size: int = 8
    dense_size: int = 32
    dropout: float = 0.5

    def positions(self, n_features: int) -> int:
        """How many positions reach the dense layer; below 1 if the features are too few for the layers."""
        for _ in range(self.layers):
            n_features = (n_features - self.kernel_width + 1) // self.pool_width
        return n_features

    @nn.compact
    def __call__(self, mirnas: jax.Array, diseases: jax.Array, dropout_key: jax.Array | None = None) -> jax.Array:
        """(miRNAs, features), (diseases, features) -> logits (miRNAs, diseases). A key means training."""
        convolutions = [nn.Dense(self.filters, name=f"convolution_{layer}") for layer in range(self.layers)]
        shape = (2, self.filters, self.positions(mirnas.shape[1]), self.dense_size)
        dense = self.param("dense_kernel", nn.initializers.lecun_normal(in_axis=(0, 1, 2)), shape)
        dense = damp_common_mode(dense)
        dense_bias = self.param("dense_bias", nn.initializers.zeros, (self.dense_size,))
        at_once = dropout_key is not None or self.is_initializing()
        (mirna_mean, mirna_table), (disease_mean, disease_table) = (
            self._entity_tables(convolutions, features, kernel, at_once)
            for features, kernel in zip((mirnas, diseases), dense, strict=True)
        )

        squeeze, excite = nn.Dense(self.attention_size, name="squeeze"), nn.Dense(self.filters, name="excite")
        output = nn.Dense(1, name="output")
        if self.attention:
            mirna_mean, disease_mean = squeeze(mirna_mean) / 2, squeeze(disease_mean) / 2

        def logits(columns: jax.Array | slice) -> jax.Array:
            if self.attention:
                gate = nn.sigmoid(excite(nn.relu(mirna_mean[:, None] + disease_mean[columns])))
                hidden = gate @ mirna_table + jnp.einsum("mdc,dch->mdh", gate, disease_table[columns])
            else:
                hidden = mirna_table.sum(axis=1)[:, None] + disease_table[columns].sum(axis=1)
            hidden = nn.relu(hidden + dense_bias)
            if dropout_key is not None and self.dropout:
                hidden *= self._dropout_mask(dropout_key, *hidden.shape[:2])
            return output(hidden)[..., 0]

        if at_once:
            return logits(slice(None))
        return by_column_tiles(logits, len(diseases), max(_FEWEST_COLUMNS, _SCORING_TILE_PAIRS // len(mirnas)))

    def _entity_tables(
        self, convolutions: list[nn.Dense], features: jax.Array, dense: jax.Array, at_once: bool
    ) -> tuple[jax.Array, jax.Array]:
        """Each entity's channel means (n, channels) and table (n, channels, hidden)."""
        if not at_once and len(features) > _SCORING_ENTITIES:  # The maps of a few entities stay in the cache.
            groups = jnp.pad(features, [(0, -len(features) % _SCORING_ENTITIES), (0, 0)])
            groups = groups.reshape(-1, _SCORING_ENTITIES, features.shape[1])
            tables = jax.lax.map(lambda group: self._entity_tables(convolutions, group, dense, True), groups)
            return jax.tree.map(lambda table: jax.lax.collapse(table, 0, 2)[: len(features)], tables)
        pooled = features[..., None]
        for convolution in convolutions:
            width = pooled.shape[1] - self.kernel_width + 1
            # As a matrix product: XLA's convolution gradient is very slow inside a loop on a CPU.
            patches = jnp.concatenate([pooled[:, at : at + width] for at in range(self.kernel_width)], axis=-1)
            maps = nn.relu(convolution(patches))
            kept = width // self.pool_width
            pooled = maps[:, : kept * self.pool_width].reshape(len(maps), kept, self.pool_width, -1).max(axis=2)
        return maps.mean(axis=1), jnp.einsum("npc,cph->nch", pooled, dense)

    def _dropout_mask(self, key: jax.Array, n_mirnas: int, n_diseases: int) -> jax.Array:
        """One mask for each diagonal of the tile: drawing one for each pair would cost more than the network."""
        masks = jax.random.bernoulli(key, 1 - self.dropout, (n_mirnas + n_diseases, self.dense_size))
        return (masks / (1 - self.dropout))[jnp.arange(n_mirnas)[:, None] + jnp.arange(n_diseases)]
