"""Compare your own model with the baselines. A model is a function from training data to scores."""

import numpy as np

import mda_jax


def low_rank(train):
    u, s, vt = np.linalg.svd(train.known.astype(float), full_matrices=False)
    return u[:, :2] * s[:2] @ vt[:2]


data = mda_jax.load_dataset("demo")  # Or "hmdd32", or the path of your file.
print(mda_jax.cross_validate(data, [low_rank, "knn"]))
print(mda_jax.cross_validate(data, [low_rank, "recent"], split="time"))
