"""Fusion's network: the log-odds of a pair as a sum of named heads."""

from typing import NamedTuple

import flax.linen as nn
import jax
import jax.numpy as jnp

from mda_jax.nn.layers import dense
from mda_jax.nn.training import Array

PARTS = ("popularity", "recent activity", "related miRNAs", "related diseases")


class PairFeatures(NamedTuple):
    """Each (pairs, features)."""

    degree: Array
    standing: Array
    activity: Array
    mirna_votes: Array
    disease_votes: Array


class Head(nn.Module):
    """Several small networks side by side; their first layers are one matrix product."""

    members: int
    hidden_size: int

    @nn.compact
    def __call__(self, features: jax.Array) -> jax.Array:
        """(pairs, features) -> (members, pairs)."""
        first = dense(self.members * (self.hidden_size + 1))(features)
        outputs = []
        for member in jnp.split(first, self.members, axis=1):
            hidden = nn.relu(dense(self.hidden_size // 2)(nn.relu(member[:, 1:])))
            outputs.append(dense(1, use_bias=False)(hidden)[:, 0] + member[:, 0])
        return jnp.stack(outputs) / 2


class FusionNetwork(nn.Module):
    """The departure from popularity. The entities' traits let each head judge how far to trust its votes."""

    members: int = 1
    hidden_size: int = 32

    @nn.compact
    def __call__(self, x: PairFeatures) -> jax.Array:
        """Each head's share of the log-odds in the order of PARTS, (parts, members, pairs)."""
        context = [x.degree, x.standing]
        inputs = context, [x.degree, x.activity], [*context, x.mirna_votes], [*context, x.disease_votes]
        sizes = self.hidden_size // 2, self.hidden_size // 2, self.hidden_size, self.hidden_size
        return jnp.stack(
            [
                Head(self.members, size)(jnp.concatenate(own, axis=1))
                if own[-1].shape[1]
                else jnp.zeros((self.members, len(x.degree)))
                for own, size in zip(inputs, sizes, strict=True)
            ]
        )
