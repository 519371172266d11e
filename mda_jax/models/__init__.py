"""The models, each on the contract in `contract.py`."""
