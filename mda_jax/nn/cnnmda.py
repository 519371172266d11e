"""CNNMDA's network as the paper draws it, for one pair. `towers.py` and `windows.py` are its fast path."""

import flax.linen as nn
import jax
import jax.numpy as jnp

from mda_jax.nn.layers import ACTIVATIONS, KERNEL_INIT, dense

KERNEL = (3, 5)
_POOL = (1, 2)


class CnnmdaTower(nn.Module):
    """Twice a padded convolution, activation and max-pooling; then a dense layer to two classes."""

    filters: int = 30
    activation: str = "relu"

    @nn.compact
    def __call__(self, pair: jax.Array) -> jax.Array:
        """(2, width), the miRNA's row over the disease's -> the log-odds of the softmax's second class, ()."""
        maps = pair[..., None]
        for name, filters in (("first", self.filters), ("second", 2 * self.filters)):
            maps = nn.Conv(filters, KERNEL, kernel_init=KERNEL_INIT, name=name)(maps)
            maps = nn.max_pool(ACTIVATIONS[self.activation](maps), _POOL, _POOL)
        unlinked, linked = dense(2, "dense")(jnp.swapaxes(maps, 0, 1).ravel())
        return linked - unlinked


class Cnnmda(nn.Module):
    """The left tower reads similarities and associations, and the right one NMF factors."""

    filters: int = 30
    activation: str = "relu"
    left_weight: float = 0.4

    def setup(self) -> None:
        self.left = CnnmdaTower(self.filters, self.activation)
        self.right = CnnmdaTower(self.filters, self.activation)

    def logits(self, profiles: jax.Array, factors: jax.Array) -> jax.Array:
        """Each tower's log-odds, (2,). The paper trains each on its own cross-entropy."""
        return jnp.stack([self.left(profiles), self.right(factors)])

    def __call__(self, profiles: jax.Array, factors: jax.Array) -> jax.Array:
        """(2, miRNAs + diseases) and (2, rank) -> the pair's score from 0 to 1, ()."""
        left, right = nn.sigmoid(self.logits(profiles, factors))
        return self.left_weight * left + (1 - self.left_weight) * right


def pair_profiles(
    known: jax.Array, mirna_similarity: jax.Array, disease_similarity: jax.Array, mirna: int, disease: int
) -> jax.Array:
    """The left tower's input, (2, miRNAs + diseases). The pair's own label would sit in it twice, and is zeroed."""
    known = jnp.asarray(known, jnp.float32)
    top = jnp.asarray(mirna_similarity)[mirna], known[mirna].at[disease].set(0)
    bottom = known[:, disease].at[mirna].set(0), jnp.asarray(disease_similarity)[disease]
    return jnp.stack([jnp.concatenate(top), jnp.concatenate(bottom)])
