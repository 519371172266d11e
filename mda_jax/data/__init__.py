"""Data sets: reading them, naming their entities, annotating them."""
