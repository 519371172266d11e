"""The fast path of `CnnmdaTower`: the same function and parameters, a window at a time.

After two poolings an output position sees a window of 16 input columns, and the log-odds are a sum
over positions. So the tower is written as a function of one window, in matrix products. That lets
`windows.py` evaluate each distinct window once, and avoids XLA's slow convolution gradient on a CPU.
"""

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np

from mda_jax.nn.cnnmda import KERNEL
from mda_jax.nn.layers import ACTIVATIONS, Weights

WINDOW = 16
STRIDE = 4
MARGIN = 6  # Columns to the left of position 0's first own column.
_TAPS = KERNEL[1]
_POOLED = 6  # Positions of the first pooling that one window needs.


def _rows_as_channels(kernel: jax.Array) -> jax.Array:
    """(3, taps, in, out) -> (taps, 2 in, 2 out): the two input rows as channels, the padding rows dropped."""
    above, same, below = kernel
    return jnp.block([[same, above], [below, same]])


def _larger(a: jax.Array, b: jax.Array) -> jax.Array:
    return jnp.where(a >= b, a, b)  # Its gradient is cheaper than that of `maximum`.


class Tower(nn.Module):
    """For inputs of 2 x `width`."""

    width: int
    filters: int = 30
    activation: str = "relu"

    @property
    def positions(self) -> int:
        return self.width // STRIDE

    @nn.compact
    def __call__(self, windows: jax.Array, positions: jax.Array) -> jax.Array:
        """(n, 2, 16) windows at `positions`, (n,) or one for all -> their shares of the log-odds, (n,)."""
        filters, activate = self.filters, ACTIVATIONS[self.activation]
        first, first_bias = Weights(name="first")(*KERNEL, 1, filters)
        second, second_bias = Weights(name="second")(*KERNEL, filters, 2 * filters)
        dense, dense_bias = Weights(name="dense")(self.positions * 4 * filters, 2)
        first, second = _rows_as_channels(first), _rows_as_channels(second)

        # reads[parity, column, pooled position, tap]: which tap of which output reads a window's column.
        parity, column, pooled, tap = np.indices((2, WINDOW, _POOLED, _TAPS))
        reads = (column == 2 * pooled + parity + tap).astype(np.float32)
        even, odd = jnp.einsum("acqt,trf->arcqf", reads, first).reshape(2, 2 * WINDOW, -1)
        flat = windows.reshape(len(windows), -1)
        hidden = activate(_larger(flat @ even, flat @ odd) + jnp.tile(first_bias, 2 * _POOLED))
        at = 2 * positions[..., None] - 2 + np.repeat(np.arange(_POOLED), 2 * filters)
        hidden = jnp.where((at >= 0) & (at < self.width // 2), hidden, 0)  # The second convolution's padding.

        second = second.reshape(-1, 4 * filters)
        maps = _larger(hidden[:, : -2 * filters] @ second, hidden[:, 2 * filters :] @ second)
        maps = activate(maps + jnp.tile(second_bias, 2))
        # A softmax over two classes is the sigmoid of their difference.
        weights = (dense[:, 1] - dense[:, 0]).reshape(self.positions, -1)[positions]
        return (maps * weights).sum(axis=-1) + (dense_bias[1] - dense_bias[0]) / self.positions
