"""`task=panels`: how well `panel` finds the disease of a later paper's miRNAs, beside two baselines."""

from collections.abc import Sequence
from pathlib import Path

from mda_jax.analysis.panel_trial import SMALLEST_PANEL, try_panels
from mda_jax.config import Config
from mda_jax.data.time import cut_in_words
from mda_jax.evaluation.jobs import Progress
from mda_jax.evaluation.splits.time import default_cut
from mda_jax.files import write_json
from mda_jax.report.text import TextTable
from mda_jax.tasks.start import open_run, read_data


def run(config: Config, workdir: Path, progress: Progress) -> Sequence[TextTable]:
    data = read_data(config)
    cut = config.protocol.cut or default_cut(data)
    count, figures = try_panels(data, cut)
    with open_run(workdir, config, data, {}) as writer:
        methods = {method: own._asdict() for method, own in figures.items()}
        write_json(
            writer.path / "metrics.json", {"data": data.release, "cut": cut, "panels": count, "methods": methods}
        )
        writer.finish()
    title = f"{count} papers after {cut_in_words(cut)}, each with {SMALLEST_PANEL} or more miRNAs for one disease"
    rows = [[method, f"{own.mean_reciprocal_rank:.3f}", f"{own.top10:.0%}"] for method, own in figures.items()]
    return [TextTable(title, ["", "mean reciprocal rank", "in the top 10"], rows)]
