"""The fast path of `CnnmdaTower`: the same function and parameters, a window at a time.

After two poolings an output position sees 16 input columns, and the log-odds are a sum over positions.
So the tower is written as a function of one window of columns, in matrix products. That lets
`windows.py` evaluate each distinct window once, and avoids XLA's slow convolution gradient on a CPU.
The second convolution is Winograd's: for a window of two positions, F(4, 5) takes 8 products for 20.
"""

from functools import reduce

import flax.linen as nn
import jax
import jax.numpy as jnp
import numpy as np
from jax.ad_checkpoint import checkpoint_name

from mda_jax.nn.cnnmda import KERNEL
from mda_jax.nn.layers import ACTIVATIONS, Weights, batched_product, larger

STRIDE = 4  # Columns from one output position to the next.
MARGIN = 6  # Columns that a position sees on each side of its own.
COSTLY = "second convolution"  # The one result that is worth keeping for a gradient, rather than computing again.
_TAPS = KERNEL[1]
_POINTS = (0, 1, -1, 2, -0.5, -2, 0.5)  # These keep rounding errors small.


def _winograd(outputs: int) -> list[np.ndarray]:
    """The matrices that transform the input, the kernel and the products, for this many outputs."""
    size = outputs + _TAPS - 1

    def evaluation(terms: int) -> np.ndarray:
        """(size, terms): a polynomial's values at the points, and at infinity."""
        return np.vstack([np.vander(_POINTS[: size - 1], terms, increasing=True), np.eye(terms)[-1]])

    matrices = np.linalg.inv(evaluation(size)).T, evaluation(_TAPS), evaluation(outputs).T
    return [matrix.astype(np.float32) for matrix in matrices]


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
        """Windows of one position, (n, 2, 16), or of two, (n, 2, 20) -> their shares of the log-odds, (n,).

        `positions` is each window's first, (n,), or one for all.
        """
        span = (windows.shape[-1] - 2 * MARGIN) // STRIDE
        of_input, of_kernel, of_products = _winograd(2 * span)
        filters, activate = self.filters, ACTIVATIONS[self.activation]
        first, first_bias = Weights(name="first")(*KERNEL, 1, filters)
        second, second_bias = Weights(name="second")(*KERNEL, filters, 2 * filters)
        dense, dense_bias = Weights(name="dense")(self.positions * 4 * filters, 2)
        first, second = _rows_as_channels(first), _rows_as_channels(second)

        # Each pooled position reads six columns: five for its even output, and the last five for its odd one.
        columns = windows.swapaxes(1, 2).reshape(len(windows), -1)
        patches = jnp.stack([columns[:, 4 * at : 4 * at + 2 * (_TAPS + 1)] for at in range(len(of_input))])
        patches = jnp.pad(patches, [(0, 0), (0, 0), (0, 1)], constant_values=1)  # For the bias.
        kernels = (
            jnp.vstack([jnp.pad(first.reshape(2 * _TAPS, -1), [unread, (0, 0)]), jnp.tile(first_bias, 2)])
            for unread in ((0, 2), (2, 0))
        )
        hidden = activate(larger(*(batched_product(patches, own) for own in kernels)))
        at = 2 * positions - 2 + np.arange(len(of_input))[:, None]
        hidden = jnp.where(((at >= 0) & (at < self.width // 2))[..., None], hidden, 0)  # The next layer's padding.

        products = _transform(of_input, hidden) @ _transform(of_kernel, second)
        outputs = jnp.unstack(checkpoint_name(_transform(of_products, products), COSTLY))
        # A softmax over two classes is the sigmoid of their difference.
        weights = (dense[:, 1] - dense[:, 0]).reshape(self.positions, -1)
        bias = (dense_bias[1] - dense_bias[0]) / self.positions

        def share(at: int) -> jax.Array:
            position = positions + at
            maps = activate(larger(outputs[2 * at], outputs[2 * at + 1]) + jnp.tile(second_bias, 2))
            total = (maps * jnp.take(weights, position, axis=0, mode="clip")).sum(axis=-1) + bias
            return jnp.where(position < self.positions, total, 0)  # The last window may overhang.

        return reduce(jnp.add, map(share, range(span)))
