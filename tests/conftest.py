import os
import subprocess
import sys
import tempfile
from pathlib import Path

# Set before JAX loads, and inherited by the commands that tests start. Most of the suite's time is
# compilation, so all its processes share a cache.
if "PYTEST_XDIST_WORKER" not in os.environ:
    _compiled = tempfile.TemporaryDirectory(prefix="mda-jax-tests-")
    os.environ.setdefault("JAX_COMPILATION_CACHE_DIR", _compiled.name)
os.environ["JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS"] = "0"

import pytest

from mda_jax.cli.main import main
from mda_jax.readers.simulate import simulate

ROOT = Path(__file__).parents[1]
PUBLIC_DATA = Path(os.environ.get("MDA_JAX_DATA", "absent")).resolve()


@pytest.fixture(scope="session", autouse=True)
def offline(tmp_path_factory):
    """An empty data folder: nothing is downloaded, and no test leans on public data unless it asks."""
    os.environ["MDA_JAX_DATA"] = str(tmp_path_factory.mktemp("no_data"))


@pytest.fixture(scope="session")
def public_folder():
    if not (PUBLIC_DATA / "hmdd20").is_dir():
        pytest.skip("needs the public data in MDA_JAX_DATA")
    return PUBLIC_DATA


@pytest.fixture
def public_data(public_folder, monkeypatch):
    monkeypatch.setenv("MDA_JAX_DATA", str(public_folder))
    return public_folder


@pytest.fixture(scope="session")
def cases():
    return ROOT / "tests/fixtures/cases"


@pytest.fixture
def samples(public_data):
    if not (folder := public_data.parent / "samples").is_dir():
        pytest.skip("needs the sample files, in a folder `samples` beside MDA_JAX_DATA")
    return folder


@pytest.fixture(scope="session")
def small():
    return simulate(48, 30, 700)


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """The command line in this process: returns the exit status, standard output and standard error."""
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(list(map(str, arguments))), *capsys.readouterr())


@pytest.fixture(scope="session")
def launch():
    """The command line in a new process."""

    def start(*arguments, **environment):
        command = [sys.executable, ROOT / "launch.py", *arguments]
        return subprocess.Popen(
            command, env=os.environ | environment, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True
        )

    return start


HOSTILE_DISEASE, HOSTILE_MIRNA = "<img src=x onerror=window.hacked=1> [bold]$\\x$", "=1+1"
_PAIRS = {
    "Lung Neoplasms": "21 155 16-1 17 34a",
    "Lung Cancer": "31",
    "Carcinoma, Bronchogenic": "21 10b",
    "Carcinoma, Non-Small-Cell Lung": "21 126 200b",
    "Breast Neoplasms": "21 155 16-1 16-2 17 10b 126 200a 200b",
    "Carcinoma, Hepatocellular": "21 122 16-2 34a 221 222",
    "Alzheimer Disease": "146a 34a 9-1 9-2",
    "Heart Failure": "21 1-1 1-2 133b 208a",
    "Asthma": "146a 155 126",
    HOSTILE_DISEASE: "21 146a 221",
}


@pytest.fixture(scope="session")
def named_run(tmp_path_factory, offline):
    """A fusion prediction on invented pairs with real names, hostile names and a table of evidence."""
    folder = tmp_path_factory.mktemp("named")
    pairs = [(f"hsa-mir-{number}", disease) for disease, numbers in _PAIRS.items() for number in numbers.split()]
    pairs += [(HOSTILE_MIRNA, "Asthma"), (HOSTILE_MIRNA, HOSTILE_DISEASE)]
    rows = [
        f"{mirna}\t{disease}\t{20_000_000 + 7919 * (at * 17 % len(pairs))}" for at, (mirna, disease) in enumerate(pairs)
    ]
    (folder / "pairs.tsv").write_text("\n".join(["mirna\tdisease\tpmid", *rows]))
    (folder / "lab.csv").write_text("miRNA,disease\nmiR-126-3p,lung tumors\nMIR221,lung cancer\nmiR-21,gout\n")
    data = f"--config.data.source={folder / 'pairs.tsv'}", f"--config.predict.evidence={folder / 'lab.csv'}"
    assert main(["--config=predict:quick", *data, f"--workdir={folder / 'run'}"]) == 0
    return folder / "run"
