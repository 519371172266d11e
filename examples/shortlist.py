"""Fit a model on all known pairs, and ask it about one disease."""

import mda_jax

data = mda_jax.load_dataset("demo")  # Or "hmdd", and then ask for "lung cancer".
prediction = mda_jax.fit(data, "fusion", variant="quick", settings={"predict.backtest": False})
print(mda_jax.rank(prediction, "Simulated disease 0012", top=5))
