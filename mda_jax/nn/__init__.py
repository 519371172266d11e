"""Neural and numerical building blocks: Flax modules and pure functions."""
