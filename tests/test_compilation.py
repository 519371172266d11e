import os
import subprocess
import sys
from types import SimpleNamespace

import jax
import numpy as np
import pytest

from mda_jax import compilation
from mda_jax.threads import thread_map


def test_threads_share_one_compilation_for_each_shape(caplog):
    def doubled(values):
        return 2 * values

    program, arguments = compilation.jit(doubled, shares_cores=True), [np.arange(3 + at % 2) + at for at in range(8)]

    def call(values):
        with jax.log_compiles():
            return program(values).tolist()

    assert list(thread_map(call, arguments, spare=3)) == [(2 * own).tolist() for own in arguments]
    assert caplog.text.count("Finished XLA compilation") == 2


def test_a_users_own_flag_wins():
    flags = compilation.with_gpu_flags("--xla_gpu_autotune_level=4 --xla_dump_to=x").split()
    assert flags == [*compilation.GPU_FLAGS[1:], "--xla_gpu_autotune_level=4", "--xla_dump_to=x"]


@pytest.mark.parametrize(("plugins", "expected"), [([], ()), (["xla_cuda13"], compilation.GPU_FLAGS)])
def test_the_gpu_flags_are_set_only_where_a_gpu_could_be_used(monkeypatch, plugins, expected):
    monkeypatch.setenv("XLA_FLAGS", "")
    monkeypatch.setattr(compilation, "entry_points", lambda group: [SimpleNamespace(name=name) for name in plugins])
    compilation.set_defaults()
    assert tuple(os.environ["XLA_FLAGS"].split()) == expected


@pytest.mark.parametrize(("flags", "accepted"), [(compilation.with_gpu_flags(""), True), ("--xla_gpu_none=1", False)])
def test_this_jax_accepts_the_gpu_flags(flags, accepted):
    command = [sys.executable, "-c", "import jax; jax.numpy.ones(2).sum()"]
    process = subprocess.run(command, env=os.environ | {"XLA_FLAGS": flags}, capture_output=True)
    assert (process.returncode == 0) == accepted


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME moves the cache only on Linux")
def test_a_full_damaged_or_unusable_cache_changes_nothing(launch, tmp_path, monkeypatch):
    monkeypatch.delenv("JAX_COMPILATION_CACHE_DIR")

    def run(name, cache):
        arguments = "--config=demo:quick", "--config.model=nmf", "--config.protocol.folds=2"
        process = launch(*arguments, f"--workdir={tmp_path / name}", XDG_CACHE_HOME=str(cache))
        output, notes = process.communicate()
        assert process.returncode == 0 and "Warning" not in notes and "rror" not in notes
        return output

    expected = run("empty", tmp_path)
    entries = list(tmp_path.glob("mda_jax/compiled/*-cache"))
    assert entries and run("full", tmp_path) == expected
    for entry in entries:
        entry.write_bytes(entry.read_bytes()[:100])
    assert run("damaged", tmp_path) == expected
    assert run("unusable", entries[0]) == expected  # Not even root can make a folder inside a file.
