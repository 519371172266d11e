"""The fast path of `DmfvaeClassifier`: the same function and parameters, for a whole tile of pairs."""

import math
from functools import reduce

import flax.linen as nn
import jax
import jax.numpy as jnp

from mda_jax.nn.dmfvae import ClassifierShape
from mda_jax.nn.layers import Weights, batched_product, dense, larger
from mda_jax.nn.tiles import by_column_tiles

_SCORING_TILE_PAIRS = 16_384
_FEWEST_COLUMNS = 32
_SCORING_ENTITIES = 64


class AttentionCnn(ClassifierShape):
    """Scores a whole tile of pairs with one pass over its miRNAs and one over its diseases.

    A 1 x w kernel never mixes a pair's two rows, the attention's squeeze is a mean of two per-entity
    vectors, and its gate is positive and so commutes with pooling. Each entity therefore needs one
    channels x hidden table T, and a pair's hidden layer is gate(i, j) @ (T[i] + T[j]). With several
    layers, attention follows the last convolution.
    """

    @nn.compact
    def __call__(self, mirnas: jax.Array, diseases: jax.Array, dropout_key: jax.Array | None = None) -> jax.Array:
        """(miRNAs, features), (diseases, features) -> logits (miRNAs, diseases). A key means training."""
        convolutions = [
            Weights(name=f"convolution_{layer}")(1, self.kernel_width, self.filters if layer else 1, self.filters)
            for layer in range(self.layers)
        ]
        shape = (2, self.filters, self.positions(mirnas.shape[1]))
        kernels, dense_bias = Weights(name="dense")(math.prod(shape), self.dense_size)
        at_once = dropout_key is not None or self.is_initializing()
        (mirna_mean, mirna_table), (disease_mean, disease_table) = (
            self._entity_tables(convolutions, features, kernel, at_once)
            for features, kernel in zip((mirnas, diseases), kernels.reshape(*shape, -1), strict=True)
        )

        output_kernel, output_bias = Weights(name="output")(self.dense_size, 1)
        if self.attention:
            squeeze = dense(self.attention_size, "squeeze")
            mirna_mean, disease_mean = squeeze(mirna_mean) / 2, squeeze(disease_mean) / 2
            excite, excite_bias = Weights(name="excite")(self.attention_size, self.filters)

        def logits(columns: jax.Array | slice) -> jax.Array:
            if self.attention:
                squeezed = nn.relu(mirna_mean[:, None] + disease_mean[columns])
                gate = nn.sigmoid(batched_product(squeezed, excite) + excite_bias)
                hidden = gate @ mirna_table + (gate.swapaxes(0, 1) @ disease_table[columns]).swapaxes(0, 1)
            else:
                hidden = mirna_table.sum(axis=1)[:, None] + disease_table[columns].sum(axis=1)
            hidden = nn.relu(hidden + dense_bias)
            if dropout_key is not None and self.dropout:
                hidden *= self._dropout_mask(dropout_key, *hidden.shape[:2])
            return hidden @ output_kernel[:, 0] + output_bias

        if at_once:
            return logits(slice(None))
        return by_column_tiles(logits, len(diseases), max(_FEWEST_COLUMNS, _SCORING_TILE_PAIRS // len(mirnas)))

    def _entity_tables(
        self,
        convolutions: list[tuple[jax.Array, jax.Array]],
        features: jax.Array,
        dense_kernel: jax.Array,
        at_once: bool,
    ) -> tuple[jax.Array, jax.Array]:
        """Each entity's channel means (n, channels) and table (n, channels, hidden)."""
        if not at_once and len(features) > _SCORING_ENTITIES:  # The maps of a few entities stay in the cache.
            groups = jnp.pad(features, [(0, -len(features) % _SCORING_ENTITIES), (0, 0)])
            groups = groups.reshape(-1, _SCORING_ENTITIES, features.shape[1])
            tables = jax.lax.map(lambda group: self._entity_tables(convolutions, group, dense_kernel, True), groups)
            return jax.tree.map(lambda table: jax.lax.collapse(table, 0, 2)[: len(features)], tables)
        pooled = features[None]  # Channels first, as the table's product wants them.
        for kernel, bias in convolutions:
            width = pooled.shape[-1] - self.kernel_width + 1
            kept, rest = divmod(width, self.pool_width)
            # One map for each place in a pooling window, and one of the positions that pooling leaves over.
            maps = [self._convolve(kernel, bias, pooled, at, kept, self.pool_width) for at in range(self.pool_width)]
            total = reduce(jnp.add, maps).sum(axis=-1)
            if rest:
                total += self._convolve(kernel, bias, pooled, width - rest, rest, 1).sum(axis=-1)
            pooled = reduce(larger, maps)
        return total.T / width, (pooled @ dense_kernel).swapaxes(0, 1)

    def _convolve(
        self, kernel: jax.Array, bias: jax.Array, maps: jax.Array, start: int, count: int, stride: int
    ) -> jax.Array:
        """(channels, n, positions) -> (filters, n, `count`), activated.

        As a matrix product: XLA's convolution gradient is very slow inside a loop on a CPU.
        """
        taps = [maps[..., at : at + count * stride : stride] for at in range(start, start + self.kernel_width)]
        patches = jnp.concatenate([*taps, jnp.ones_like(taps[0][:1])])
        return nn.relu(jnp.tensordot(jnp.vstack([kernel.reshape(-1, self.filters), bias]).T, patches, 1))

    def _dropout_mask(self, key: jax.Array, n_mirnas: int, n_diseases: int) -> jax.Array:
        """One mask for each diagonal of the tile: drawing one for each pair would cost more than the network."""
        masks = jax.random.bernoulli(key, 1 - self.dropout, (n_mirnas + n_diseases, self.dense_size))
        return (masks / (1 - self.dropout))[jnp.arange(n_mirnas)[:, None] + jnp.arange(n_diseases)]
