"""DMFVAE's classifier as the paper draws it, for one pair. `attention_cnn.py` is its fast path."""

import flax.linen as nn
import jax
import jax.numpy as jnp

from mda_jax.nn.layers import KERNEL_INIT, dense


class ClassifierShape(nn.Module):
    """The sizes of the classifier. The defaults are those of the paper's text."""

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


class DmfvaeClassifier(ClassifierShape):
    """Convolution, channel attention, max-pooling, a dense layer, dropout and the output."""

    @nn.compact
    def __call__(self, pair: jax.Array, training: bool = False) -> jax.Array:
        """(2, features), the miRNA's over the disease's -> the log-odds, (). Training needs a `dropout` key."""
        maps, pool = pair[..., None], (1, self.pool_width)
        for layer in range(self.layers):
            convolution = nn.Conv(
                self.filters,
                (1, self.kernel_width),
                padding="VALID",
                kernel_init=KERNEL_INIT,
                name=f"convolution_{layer}",
            )
            maps = nn.relu(convolution(maps))
            if self.attention and layer == self.layers - 1:
                squeezed = nn.relu(dense(self.attention_size, "squeeze")(maps.mean(axis=(0, 1))))
                maps *= nn.sigmoid(dense(self.filters, "excite")(squeezed))
            maps = nn.max_pool(maps, pool, pool)
        hidden = nn.relu(dense(self.dense_size, "dense")(jnp.swapaxes(maps, 1, 2).ravel()))
        hidden = nn.Dropout(self.dropout, deterministic=not training)(hidden)
        return dense(1, "output")(hidden)[0]
