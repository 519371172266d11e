"""Fusion: a small additive network over many cheap pair features, trained the way that it is used."""
