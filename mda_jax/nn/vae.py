"""A variational autoencoder of association profiles."""

from collections.abc import Sequence

import flax.linen as nn
import jax
import jax.numpy as jnp

from mda_jax.nn.layers import dense
from mda_jax.nn.training import Params, train


class Vae(nn.Module):
    n_features: int
    latent_size: int
    hidden_sizes: Sequence[int]

    def setup(self) -> None:
        self.encoder = [dense(size) for size in self.hidden_sizes]
        self.posterior = dense(2 * self.latent_size)
        self.decoder = [dense(size) for size in reversed(self.hidden_sizes)]
        self.output = dense(self.n_features)

    def encode(self, profiles: jax.Array) -> tuple[jax.Array, jax.Array]:
        """(..., features) -> the posterior's mean and log-variance, each (..., latent)."""
        for layer in self.encoder:
            profiles = nn.relu(layer(profiles))
        mean, log_variance = jnp.split(self.posterior(profiles), 2, axis=-1)
        return mean, log_variance

    def __call__(self, key: jax.Array, profiles: jax.Array) -> tuple[jax.Array, jax.Array]:
        """Each profile's reconstruction cross-entropy and KL divergence, both (...,)."""
        mean, log_variance = self.encode(profiles)
        hidden = mean + jnp.exp(log_variance / 2) * jax.random.normal(key, mean.shape)
        for layer in self.decoder:
            hidden = nn.relu(layer(hidden))
        logits = self.output(hidden)
        reconstruction = (nn.softplus(logits) - profiles * logits).sum(axis=-1)
        return reconstruction, 0.5 * (mean**2 + jnp.exp(log_variance) - log_variance - 1).sum(axis=-1)


def fit_vae(
    key: jax.Array,
    vae: Vae,
    profiles: jax.Array,
    steps: int,
    batch_size: int,
    learning_rate: float,
    kl_weight: float,
) -> tuple[Params, jax.Array]:
    """Train on the rows of `profiles` (n, features). Returns the parameters and each step's loss."""
    order_key, init_key, train_key = jax.random.split(key, 3)
    profiles, order = jnp.asarray(profiles), jax.random.permutation(order_key, len(profiles))

    def loss(params: Params, key: jax.Array, step: jax.Array) -> jax.Array:
        batch = profiles[order[(step * batch_size + jnp.arange(batch_size)) % len(order)]]
        reconstruction, divergence = vae.apply(params, key, batch.astype(jnp.float32))
        return jnp.mean(reconstruction + kl_weight * divergence)

    params = vae.init(init_key, init_key, jnp.zeros(vae.n_features))
    return train(train_key, params, loss, steps, learning_rate)
