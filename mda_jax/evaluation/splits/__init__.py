"""The ways to hold pairs out. Each is a `SplitDefinition`, listed in `registry.py`."""
