"""Splits, views, metrics and comparisons."""
