"""Simple models that give a comparison its meaning."""
