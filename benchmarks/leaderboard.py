"""Tune and evaluate every model, and rewrite the leaderboard in docs/results.md: python benchmarks/leaderboard.py

Finished runs are kept and an interrupted one carries on, so adding a model to a board runs only that model.
Delete a run's folder after changing its model.
"""

import re
import sys
from pathlib import Path

from absl import app, flags, logging

import mda_jax
from mda_jax.cli.main import main as command
from mda_jax.models.registry import MODELS
from mda_jax.report.standings import standings_table, verdict
from mda_jax.report.typeset import markdown

RUNS = flags.DEFINE_string("runs", "runs/leaderboard", "The folder of the runs.")
PAGE = Path(__file__).parents[1] / "docs/results.md"
UNDATED = [name for name, model in MODELS.items() if not model.needs_dates]
NEURAL = ["fusion", "dmfvae", "cnnmda"]
BOARDS = {
    "Later discoveries": ("compare_time", list(MODELS)),
    "The next release": ("fusion_next_release", list(MODELS)),
    "Hidden pairs of HMDD v2.0": ("compare", UNDATED),
    "Hidden pairs of HMDD v3.2": ("fusion_hmdd32", NEURAL),
}
METRICS = ["novel.map", "novel.aupr", "novel.hits20", "ranking.map", "balanced.auroc"]


def tuned_run(config, model):
    folder = Path(RUNS.value) / config / model
    # Each inner fold of a neural model is a long training, and two earlier cuts leave a forecast most of its data.
    folds = 3 if config == "compare" and model not in NEURAL else 2
    settings = f"--config.model={model}", "--config.tune.grid=default", f"--config.tune.folds={folds}"
    finished = (folder / "manifest.json").exists()
    if not finished and (status := command([f"--config={config}", *settings, f"--workdir={folder}"])):
        sys.exit(status)
    return folder


def board(title, config, models):
    result = mda_jax.compare(*(tuned_run(config, model) for model in models if model != "popularity"))
    table = markdown(standings_table(result.figures, METRICS))
    return f"### {title}\n\n{table}\n" + "\n".join(verdict(result.figures))


def main(_):
    logging.set_verbosity(logging.WARNING)
    boards = "\n\n".join(board(title, *own) for title, own in BOARDS.items())
    start, end = "<!-- leaderboard -->", "<!-- end of leaderboard -->"
    PAGE.write_text(re.sub(f"(?s){start}.*{end}", lambda _: f"{start}\n{boards}\n{end}", PAGE.read_text()))


if __name__ == "__main__":
    app.run(main)
