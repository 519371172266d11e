"""Time what users call, each in a new process: python benchmarks/scale.py --data=demo,1900x2400 --json=FILE

A size such as 1900x2400 is a simulated table with as many reports to a cell as HMDD v4.0, saved as a TSV.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from absl import app, flags
from machine import describe_machine

import mda_jax
from mda_jax.readers.simulate import simulate
from mda_jax.report.spreadsheets import write_tsv

JSON = flags.DEFINE_string("json", "", "Where to write the times.")
DATA = flags.DEFINE_list("data", ["demo", "hmdd32", "hmdd32_full", "1900x2400"], "Data sets or sizes.")
STEPS = flags.DEFINE_list("steps", [], "The steps to time; by default all.")
REPORTS_TO_A_CELL = 53_550 / (1900 * 2400)


def simulated(size, folder):
    """Writes the table and its disease tree; returns the options that load them."""
    n_mirnas, n_diseases = map(int, size.split("x"))
    data = simulate(n_mirnas, n_diseases, round(REPORTS_TO_A_CELL * n_mirnas * n_diseases), seed=1)
    reports = zip(data.records.mirna, data.records.disease, data.records.year.tolist(), strict=True)
    rows = ((data.mirnas[row], data.diseases[column], year) for row, column, year in reports)
    write_tsv(folder / "pairs.tsv", ["mirna", "disease", "year"], rows)
    tree = (f"{own.heading};C0{own.tree_numbers[0][1:]}\n" for own in data.annotations.mesh.descriptors.values())
    (folder / "mtrees.txt").write_text("".join(tree))
    return {"source": str(folder / "pairs.tsv"), "mesh": str(folder / "mtrees.txt")}


def commands(options, folder):
    launch = [Path(__file__).parents[1] / "launch.py"]
    data = [f"--config.data.{key}={value}" for key, value in options.items()]
    loaded, run = mda_jax.load_dataset(**options), str(folder / "predict")
    disease, screen = loaded.diseases[0], folder / "screen.tsv"
    write_tsv(screen, ["mirna", "padj"], ((name, 0.01 + at % 20 / 20) for at, name in enumerate(loaded.mirnas)))

    def python(code):
        return ["-c", f"import mda_jax; {code}"]

    def evaluate(name, model, *more):
        return [
            *launch,
            "--config=fusion_hmdd32",
            *data,
            f"--config.model={model}",
            f"--workdir={folder / name}",
            *more,
        ]

    load = f"data = mda_jax.load_dataset(**{options})"
    similarities = "from mda_jax.similarity.integrated import integrate, semantic_similarity as semantic"
    return {
        "help": [*launch, "--help"],
        "read": python(load),
        "similarities": python(
            f"{load}; {similarities}; integrate(data.known, semantic(data.annotations, with_sd2=True))"
        ),
        "predict": [*launch, "--config=predict", *data, f"--workdir={run}"],
        "rank": [*launch, "rank", f"--run={run}", f"--disease={disease}"],
        "rank_python": python(f"mda_jax.rank(mda_jax.load_run({run!r}), {disease!r}).rows"),
        "enrich": [*launch, "enrich", f"--run={run}", f"--disease={disease}"],
        "known": [*launch, "known", f"--run={run}", f"--disease={disease}"],
        "explain": [*launch, "explain", f"--run={run}", f"--disease={disease}", f"--mirna={loaded.mirnas[0]}"],
        "prioritise": [*launch, "prioritise", f"--run={run}", f"--disease={disease}", f"--table={screen}"],
        "panel": [*launch, "panel", f"--run={run}", f"--mirnas={screen}"],
        "popularity_python": python(f"{load}; mda_jax.cross_validate(data, 'popularity')"),
        "fusion_python": python(f"{load}; mda_jax.cross_validate(data, 'fusion')"),
        **{
            model: evaluate(model, model)
            for model in (
                "popularity",
                "knn",
                "rwr",
                "nmf",
                "rls",
                "ease",
                "als",
                "lightgcn",
                "fusion",
                "dmfvae",
                "cnnmda",
            )
        },
        "tune": evaluate("tune", "ease", "--config.tune.grid=default"),
        "compare": [*launch, "compare", folder / "popularity", folder / "ease", f"--output={folder / 'table.tex'}"],
        "compare_python": python(f"mda_jax.compare({str(folder / 'ease')!r}).plot('pr', {str(folder / 'pr.pdf')!r})"),
        "embeddings_python": python(f"{load}; mda_jax.embeddings(data)"),
        "sweep": evaluate("sweep", "knn", "--config.task=sweep", "--config.sweep.grid=knn.neighbours=5,10,20,40"),
    }


def measure(arguments):
    start = time.perf_counter()
    process = subprocess.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"Failed: {arguments}")
    gigabytes = usage.ru_maxrss / (1e9 if sys.platform == "darwin" else 1e6)
    return {"seconds": round(time.perf_counter() - start, 2), "gigabytes": round(gigabytes, 2)}


def main(_):
    results = {}
    for name in DATA.value:
        with tempfile.TemporaryDirectory() as temporary:
            folder = Path(temporary)
            os.environ["JAX_COMPILATION_CACHE_DIR"] = str(folder / "cache")  # Empty at first.
            os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0.1"  # As in the default cache.
            options = simulated(name, folder) if name[0].isdigit() else {"source": name}
            for step, arguments in commands(options, folder).items():
                if step in STEPS.value or not STEPS.value:
                    result = results.setdefault(name, {})[step] = measure(arguments)
                    if step == "predict":
                        result["page_megabytes"] = round((folder / "predict/report.html").stat().st_size / 1e6, 1)
                    print(name, step, result, flush=True)
    if JSON.value:
        Path(JSON.value).write_text(json.dumps({"results": results, "machine": describe_machine()}, indent=1) + "\n")


if __name__ == "__main__":
    app.run(main)
