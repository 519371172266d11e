"""Run mda_jax from a checkout: python launch.py --config=configs/dmfvae_hmdd32.py"""

import sys

from mda_jax.cli.main import main

if __name__ == "__main__":
    sys.exit(main())
