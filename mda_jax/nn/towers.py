"""The fast path of `CnnmdaTower`: the same function and parameters, a window at a time.

After two poolings an output position sees a window of 16 input columns, and the log-odds are a sum
over positions. So the tower is written as a function of one window, in matrix products. That lets
`windows.py` evaluate each distinct window once, and avoids XLA's slow convolution gradient on a CPU.
The second convolution uses Winograd's F(2, 5): six products for the two outputs of a window, not ten.
"""

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jax.ad_checkpoint import checkpoint_name

from mda_jax.nn.cnnmda import KERNEL
from mda_jax.nn.layers import ACTIVATIONS, Weights, batched_product, larger

WINDOW = 16
STRIDE = 4
MARGIN = 6  # Columns to the left of position 0's first own column.
_TAPS = KERNEL[1]
_POOLED = 6  # Positions of the first pooling that one window needs.
COSTLY = "second convolution"  # The one result that is worth keeping for a gradient, rather than computing again.


def _evaluation(degree: int) -> np.ndarray:
    """(6, degree + 1): a polynomial's values at five points that keep rounding errors small, and at infinity."""
    return np.vstack([np.vander([0, 1, -1, 2, -0.5], degree + 1, increasing=True), np.eye(degree + 1)[-1]])


_TRANSFORM_KERNEL = _evaluation(_TAPS - 1).astype(np.float32)
_TRANSFORM_INPUT = np.linalg.inv(_evaluation(_POOLED - 1)).T.astype(np.float32)
_TRANSFORM_OUTPUT = _evaluation(1).T.astype(np.float32)


@jax.custom_vjp
def _transform(matrix: np.ndarray, stack: jax.Array) -> jax.Array:
    """(a, b), (b, ...) -> (a, ...), for a constant matrix. JAX's own gradient would transpose the long side."""
    return jnp.tensordot(matrix, stack, 1)


_transform.defvjp(
    lambda matrix, stack: (_transform(matrix, stack), matrix),
    lambda matrix, gradient: (None, _transform(matrix.T, gradient)),
)


def _rows_as_channels(kernel: jax.Array) -> jax.Array:
    """(3, taps, in, out) -> (taps, 2 in, 2 out): the two input rows as channels, the padding rows dropped."""
    above, same, below = kernel
    return jnp.block([[same, above], [below, same]])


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

        # Each pooled position reads six columns: five for its even output, and the last five for its odd one.
        columns = windows.swapaxes(1, 2).reshape(len(windows), -1)
        patches = jnp.stack([columns[:, 4 * at : 4 * at + 2 * (_TAPS + 1)] for at in range(_POOLED)])
        patches = jnp.pad(patches, [(0, 0), (0, 0), (0, 1)], constant_values=1)  # For the bias.
        kernels = (
            jnp.vstack([jnp.pad(first.reshape(2 * _TAPS, -1), [unread, (0, 0)]), jnp.tile(first_bias, 2)])
            for unread in ((0, 2), (2, 0))
        )
        hidden = activate(larger(*(batched_product(patches, own) for own in kernels)))
        at = 2 * positions - 2 + np.arange(_POOLED)[:, None]
        hidden = jnp.where(((at >= 0) & (at < self.width // 2))[..., None], hidden, 0)  # The next layer's padding.

        products = _transform(_TRANSFORM_INPUT, hidden) @ _transform(_TRANSFORM_KERNEL, second)
        outputs = checkpoint_name(_transform(_TRANSFORM_OUTPUT, products), COSTLY)
        maps = activate(larger(*jnp.unstack(outputs)) + jnp.tile(second_bias, 2))
        # A softmax over two classes is the sigmoid of their difference.
        weights = (dense[:, 1] - dense[:, 0]).reshape(self.positions, -1)[positions]
        return (maps * weights).sum(axis=-1) + (dense_bias[1] - dense_bias[0]) / self.positions
