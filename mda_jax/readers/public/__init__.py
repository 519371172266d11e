"""The data sets that have a name. Each is a `Source`, listed in `registry.py`."""
