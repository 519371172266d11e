"""Fusion's network: a pair's departure from the simple forecast, as a sum of named heads."""

from collections.abc import Mapping

import flax.linen as nn
import jax
import jax.numpy as jnp

from mda_jax.models.fusion.features import PARTS, POPULARITY
from mda_jax.nn.layers import dense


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
    """Every head also reads how well studied the two are, to judge how far to trust its own features."""

    members: int = 1
    hidden_size: int = 32

    @nn.compact
    def __call__(self, features: Mapping[str, jax.Array]) -> jax.Array:
        """By part, (pairs, features) -> each head's share in the order of PARTS, (parts, members, pairs)."""
        standing, shares = features[POPULARITY], []
        for part in PARTS:
            if part not in features:
                shares.append(jnp.zeros((self.members, len(standing))))
                continue
            own = standing if part == POPULARITY else jnp.hstack([standing, features[part]])
            shares.append(Head(self.members, self.hidden_size, name=part)(own))
        return jnp.stack(shares)
