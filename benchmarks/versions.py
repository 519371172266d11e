"""Time whole commands here and in another checkout, in turn: python benchmarks/versions.py --against=FOLDER"""

from statistics import median

from absl import app, flags
from timing import whole_command

AGAINST = flags.DEFINE_string("against", None, "A checkout of another version.", required=True)
CONFIGS = flags.DEFINE_list("configs", ["dmfvae_hmdd32", "cnnmda_hmdd20"], "What to run.")
ROUNDS = flags.DEFINE_integer("rounds", 3, "Turns of each side.", lower_bound=1)


def main(_):
    for config in CONFIGS.value:
        times = [(whole_command(config), whole_command(config, checkout=AGAINST.value)) for _ in range(ROUNDS.value)]
        ours, theirs = map(median, zip(*times, strict=True))
        print(f"{config}: {ours:.1f} s here, {theirs:.1f} s there, ratio {theirs / ours:.2f}", flush=True)


if __name__ == "__main__":
    app.run(main)
