"""Whole runs through the command line: messages, the folder, resuming, devices and hosts."""

import json
import shlex
import signal
import socket
import subprocess
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mda_jax.cli.run import bundled_configs, read_config
from mda_jax.config import Config
from mda_jax.grids import grid_points
from mda_jax.models import dmfvae

CHEAP = "--config=demo", "--config.model=knn"
DMFVAE = "--config=dmfvae_hmdd32:quick", "--config.data.source=demo", "--config.dmfvae.latent_size=16"


def metrics(folder):
    return json.loads((Path(folder) / "metrics.json").read_text())


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition):
    deadline = time.time() + 120
    while not condition():
        assert time.time() < deadline
        time.sleep(0.005)


def finish(process):
    _, errors = process.communicate(timeout=400)
    assert process.returncode == 0, errors
    return errors


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("--config=demo --config.protocol.fold=3", "Did you mean --config.protocol.folds?"),
        ("--config=demo --seed=3", "Did you mean --config.seed?"),
        ("--config=demo config.seed=3", "two dashes"),
        ("--config=configs/dmfvae_hmdd33.py", "Did you mean dmfvae_hmdd3"),
        ("--config=demo:paper", "no variant 'paper'"),
        ("--config.seed=1", "Name a config"),
        ("--config=demo --config.protocol.folds=1", "from 2 to"),
        ("--config=demo --config.seed=x", "whole number"),
        ("--config=demo --config.fusion.learning_rate=nan", "must be positive"),
        ("--config=demo --config.model=fussion", "Did you mean fusion?"),
        ("--config=demo --config.data.source=nowhere.csv", "neither a file nor"),
        ("--config=demo --config.protocol.diseases=Gout", "'Gout', which is not in"),
        ("--config=demo --config.protocol.split=time --config.protocol.cut=1990", "run from 2005"),
        ("--config=demo --config.model=dmfvae --config.dmfvae.layers=9", "too few"),
        ("--config=fusion_time --config.protocol.features=all_known", "train_only"),
        ("--config=demo --config.task=sweep", "sweep.grid"),
        ("--config=dmfvae_hmdd32", "no download: mda-jax --config=demo"),
        ("--config=demo --config.protocol.repeats=1000000000", "from 1 to 1,000"),
        ("--config=demo --config.protocol.cut=2015", "means nothing to the pairs split"),
        ("--config=demo --config.seed=1 --config.seed=2", "--config.seed was given twice"),
        ("--config=demo --workdir=a --workdir=b", "--workdir was given more than once"),
        ("rank --run=a --disease=x --disease=y", "--disease was given more than once"),
        ("rnak", "Did you mean rank?"),
    ],
)
def test_a_mistake_gets_one_line_and_leaves_no_folder(cli, arguments, cause):
    status, output, errors = cli(*arguments.split())
    assert (status, output) == (2, "") and cause in errors.splitlines()[-1]
    assert not Path("runs").exists()


@pytest.mark.parametrize("name", bundled_configs())
def test_bundled_configs_are_valid(name):
    config = Config.read(read_config(f"{name}:quick"))
    assert config.protocol.features == "train_only"
    assert config.task != "sweep" or len(grid_points(config.sweep.grid, "grid")) > 1


def test_a_run_folder_is_complete_and_never_overwritten(cli):
    named = "--config.protocol.diseases=Simulated disease 0070;SIM0003"
    status, output, _ = cli(*CHEAP, named, "--config.protocol.features=all_known", "--workdir=run")
    assert status == 0 and "popularity" in output and "±" in output
    manifest, result = json.loads(Path("run/manifest.json").read_text()), metrics("run")
    assert {"roc.png", "pr.png", "recall.png", "report.html", "data_account.json"} < set(manifest["files"])
    entry = result["models"]["knn"]["balanced"]["auroc"]
    assert len(entry["folds"]) == 5 and entry["mean"] == pytest.approx(np.mean(entry["folds"]))
    assert len(result["per_disease"]["knn"]) == 2 and result["paired_t_tests"]
    for text in (output, manifest["warning"], result["warning"], Path("run/report.html").read_text()):
        assert "visible to the features" in text
    assert cli(*CHEAP, "--workdir=run")[0] == 2 and metrics("run") == result
    assert "holds no run" in cli(*CHEAP, "--workdir=.")[2]
    assert "not predictions" in cli("rank", "--run=run", "--disease=x")[2]


def test_a_killed_run_carries_on_to_the_same_result(cli, launch, tmp_path):
    command = *CHEAP, "--config.protocol.repeats=20"
    process = launch(*command, f"--workdir={tmp_path / 'killed'}")
    wait_until(lambda: len(list(tmp_path.glob("killed/jobs/point*"))) >= 3)
    process.send_signal(signal.SIGSTOP)
    assert "Another process is writing" in cli(*command, "--workdir=killed")[2]
    process.kill()
    process.communicate()
    assert not Path("killed/manifest.json").exists()
    assert "has not finished" in cli("rank", "--run=killed", "--disease=x")[2]
    assert "seed was 0, not 1" in cli(*command, "--config.seed=1", "--workdir=killed")[2]
    assert "Carrying on" in cli(*command, "--workdir=killed")[2]
    assert cli(*command, "--workdir=whole")[0] == 0 and metrics("killed") == metrics("whole")


def test_processes_devices_and_hosts_agree(launch, tmp_path):
    def start(name, *more, hash_seed="1"):
        return launch(*DMFVAE, f"--workdir={tmp_path / name}", *more, PYTHONHASHSEED=hash_seed)

    finish(start("first", "--config.parallel=sequential"))
    finish(start("second", hash_seed="2"))
    expected = metrics(tmp_path / "first")
    assert metrics(tmp_path / "second") == expected

    for mode, devices in (("vmap", 1), ("pmap", 1), ("pmap", 2), ("pmap", 8)):
        finish(start(f"{mode}{devices}", f"--config.parallel={mode}", f"--config.devices={devices}"))
        ours, theirs = (
            m["models"]["dmfvae"]["unbalanced"]["auroc"]["folds"]
            for m in (metrics(tmp_path / f"{mode}{devices}"), expected)
        )
        assert ours == pytest.approx(theirs, abs=2e-3)

    address = f"127.0.0.1:{free_port()}"
    hosts = "--config.hosts.count=2", f"--config.hosts.coordinator={address}"
    processes = [start("hosts", *hosts, "--config.parallel=pmap", f"--config.hosts.index={at}") for at in range(2)]
    try:
        assert all("Running 5 jobs" in finish(process) for process in processes)
    finally:
        for process in processes:
            process.kill()
    assert metrics(tmp_path / "hosts")["models"]["dmfvae"]["unbalanced"]["auroc"]["folds"] == pytest.approx(
        theirs, abs=2e-3
    )


def test_a_sweep_reuses_stages_and_equals_single_runs(cli, monkeypatch):
    calls, embed = [], dmfvae._node2vec
    monkeypatch.setattr(dmfvae, "_node2vec", lambda *arguments: calls.append(1) or embed(*arguments))
    short = *DMFVAE, "--config.protocol.folds=2"
    assert (
        cli(*short, "--config.task=sweep", "--config.sweep.grid=dmfvae.features=embedding,both", "--workdir=sweep")[0]
        == 0
    )
    assert len(calls) == 2 and Path("sweep/sweep.png").stat().st_size
    assert cli(*short, "--workdir=single")[0] == 0
    alone, both = metrics("sweep")["points"]
    assert both["models"] == metrics("single")["models"] != alone["models"]


def test_tower_weights_share_one_training(cli):
    grid = "--config.sweep.grid=cnnmda.left_weight=0,0.4,1"
    status, _, errors = cli(
        "--config=demo:quick",
        "--config.model=cnnmda",
        "--config.protocol.folds=2",
        "--config.task=sweep",
        grid,
        "--workdir=run",
    )
    assert status == 0 and "Running 4 jobs" in errors
    assert len({point["models"]["cnnmda"]["ranking"]["map"]["mean"] for point in metrics("run")["points"]}) == 3


def test_grids():
    assert grid_points("a=1,2; b=(8,4) | c=x", "grid") == [
        {"a": "1", "b": "(8,4)"},
        {"a": "2", "b": "(8,4)"},
        {"c": "x"},
    ]


def test_outside_popularity_scores_like_the_built_in_one(cli):
    base = "--config=demo", "--config.model=popularity", "--config.protocol.folds=2"
    assert cli(*base, "--config.task=export", "--workdir=splits")[0] == 0
    for fold in range(2):
        train, table = (
            pd.read_csv(f"splits/repeat0_fold{fold}_{name}.tsv", sep="\t") for name in ("train", "candidates")
        )
        pairs = train.drop_duplicates(["mirna", "disease"])
        mirna, disease = (table[side].map(pairs[side].value_counts()).fillna(0) + 0.5 for side in ("mirna", "disease"))
        table.assign(score=mirna * disease).to_csv(f"repeat0_fold{fold}_scores.tsv", sep="\t", index=False)
    score = *base, "--config.task=score", "--config.score.folder=."
    assert cli(*score, "--workdir=scored")[0] == 0
    assert metrics("scored")["models"]["outside"] == metrics("scored")["models"]["popularity"]
    for fold in range(2):
        path = f"repeat0_fold{fold}_scores.tsv"
        own = pd.read_csv(path, sep="\t").rename(columns={"score": "counts"})
        own.assign(reversed=-own.counts).to_csv(f"splits/{path}", sep="\t", index=False)
    assert cli(*base, "--config.task=score", "--config.score.folder=splits", "--workdir=several")[0] == 0
    several = metrics("several")["models"]
    areas = [several[name]["ranking"]["auroc"]["mean"] for name in ("counts", "reversed")]
    assert several["counts"] == several["popularity"] and sum(areas) == pytest.approx(1)
    assert cli("compare", "scored", "several")[0] == 0
    table.assign(score=mirna)[3:].to_csv("repeat0_fold1_scores.tsv", sep="\t", index=False)
    assert "lacks 3 candidates" in cli(*score, "--workdir=again")[2]


def test_exported_annotations_are_the_folds_own(cli, public_data):
    assert cli("--config=fusion_time", "--config.task=export", "--workdir=splits")[0] == 0
    mirnas, diseases, targets = (
        pd.read_csv(f"splits/repeat0_fold0_{name}.tsv", sep="\t", index_col=0)
        for name in ("mirnas", "diseases", "targets")
    )
    assert "UAGCUUAUCAGACUGAUGUUGA" in mirnas.loc["hsa-mir-21", "sequences"]
    assert diseases.loc["Asthma", "mesh"] == "D001249" and "C08.127.108" in diseases.loc["Asthma", "tree_numbers"]
    assert "PTEN" in set(targets.loc["hsa-mir-21", "gene"]) and targets.pmid.max() <= 28_000_000


def test_ctrl_c_prints_the_command_that_carries_on(cli, launch):
    process = launch(*CHEAP, "--config.protocol.repeats=10")
    wait_until(lambda: list(Path().glob("runs/*/jobs/point*")))
    process.send_signal(signal.SIGINT)
    command = process.communicate()[1].partition("To carry on: ")[2].splitlines()[0]
    assert process.returncode == 130 and not list(Path().glob("runs/*/manifest.json"))
    assert "Carrying on" in subprocess.run(shlex.split(command), check=True, capture_output=True, text=True).stderr
    assert len(list(Path().glob("runs/*/manifest.json"))) == 1 and not list(Path().glob("runs/*/.*"))


def test_a_run_whose_reader_leaves_still_finishes(cli, launch):
    process = launch(*CHEAP, "--workdir=run")
    process.stdout.close()
    process.stderr.close()
    assert process.wait() == 0 and Path("run/manifest.json").exists()


@pytest.mark.parametrize("index", [0, 1])
def test_a_host_that_never_comes_is_a_clear_error(cli, launch, index):
    port = free_port()
    hosts = {"count": 2, "index": index, "coordinator": f"127.0.0.1:{port}", "timeout": 2}
    process = launch(*CHEAP, "--workdir=run", *(f"--config.hosts.{key}={value}" for key, value in hosts.items()))

    def listening():
        sockets = [line.split() for file in Path("/proc/net").glob("tcp*") for line in file.read_text().splitlines()]
        return [own[1] for own in sockets if own[1].endswith(f":{port:04X}") and own[3] == "0A"]

    if index == 0 and Path("/proc/net/tcp").exists():
        wait_until(listening)
        assert all("0100007F:" in address for address in listening())  # 127.0.0.1, and not every interface.
    errors = process.communicate(timeout=60)[1]
    assert process.returncode == 2 and "Not all 2 hosts came within 2 s" in errors.splitlines()[-1]


def test_the_papers_diseases_are_no_requirement(cli):
    status, _, errors = cli("--config=cnnmda_hmdd20", "--config.model=knn", "--config.data.source=demo")
    assert status == 0 and "0 of the paper's 15 diseases" in errors
