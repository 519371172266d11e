"""What the plain networks and their fast paths share, so that one set of parameters serves both."""

import flax.linen as nn
import jax
import jax.numpy as jnp

# Not truncated, unlike Flax's default: that sampler takes longer to compile.
KERNEL_INIT = nn.initializers.variance_scaling(1.0, "fan_in", "normal")
# All are monotonic, so a fast path may pool before them.
ACTIVATIONS = {"relu": nn.relu, "leaky_relu": nn.leaky_relu, "tanh": nn.tanh}


def dense(features: int, name: str | None = None, use_bias: bool = True) -> nn.Dense:
    return nn.Dense(features, use_bias, kernel_init=KERNEL_INIT, name=name)


def larger(a: jax.Array, b: jax.Array) -> jax.Array:
    return jnp.where(a >= b, a, b)  # Its gradient is cheaper than that of `maximum`.


def batched_product(stack: jax.Array, kernel: jax.Array) -> jax.Array:
    """(a, b, in) @ (in, out). With a copy of a narrow kernel for each of `a`, its gradient needs no transposition."""
    return stack @ jnp.broadcast_to(kernel, (len(stack), *kernel.shape))


class Weights(nn.Module):
    """The kernel and bias that an `nn.Dense` or `nn.Conv` of the same name has, for a fast path to apply itself."""

    @nn.compact
    def __call__(self, *shape: int) -> tuple[jax.Array, jax.Array]:
        return self.param("kernel", KERNEL_INIT, shape), self.param("bias", nn.initializers.zeros, shape[-1:])
