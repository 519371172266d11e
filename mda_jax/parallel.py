"""Running a model's folds side by side. This is the only code that knows about devices and hosts."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jax
import numpy as np

from mda_jax import compilation
from mda_jax.errors import HostError, InputError
from mda_jax.models.contract import Inputs, Model, State
from mda_jax.settings import Settings, setting

MODES = ("auto", "sequential", "threads", "vmap", "pmap")
_log = logging.getLogger(__name__)
_FOLDS_ON_A_DEVICE = 10  # At once, under vmap and pmap.
_CELLS_ON_A_DEVICE = 10_000_000


@dataclass(frozen=True)
class HostSettings(Settings):
    count: int = setting(1, "How many processes share the jobs.", low=1, high=10_000)
    index: int = setting(-1, "This process's number, from 0; -1 takes it from SLURM.", low=-1)
    coordinator: str = setting("", "HOST:PORT of process 0; by default from SLURM.")
    bind: str = setting("", "HOST:PORT on which process 0 listens, if not the coordinator's.")
    timeout: int = setting(120, "Seconds to wait for all hosts to start.", low=1, high=86_400)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.index >= self.count:
            raise InputError(f"hosts.index is {self.index}, but hosts.count is {self.count}.")


def start(devices: int, hosts: HostSettings) -> None:
    """Set JAX up for this process. It must come before any array is made."""
    compilation.set_defaults()
    # Folds are run from several threads; each call must compute in its own, not wait in one queue.
    jax.config.update("jax_cpu_enable_async_dispatch", False)
    if devices:
        jax.config.update("jax_num_cpu_devices", devices)
    if hosts.count > 1:
        _join(hosts)


def _join(hosts: HostSettings) -> None:
    _log.info("Waiting up to %d s for all %d hosts", hosts.timeout, hosts.count)
    # Hosts exchange results through the run folder, so they need no collectives, nor a port for them.
    jax.config.update("jax_cpu_collectives_implementation", None)
    by_hand, failures = hosts.index >= 0, []

    def connect() -> None:
        try:
            jax.distributed.initialize(
                coordinator_address=hosts.coordinator or None,
                num_processes=hosts.count,
                process_id=hosts.index if by_hand else None,
                coordinator_bind_address=hosts.bind or hosts.coordinator or None,
                cluster_detection_method="deactivate" if by_hand else None,
                initialization_timeout=2 * hosts.timeout + 60,
            )
        except (ValueError, RuntimeError) as error:
            failures.append(error)

    # When its own time is up JAX aborts the process, so the waiting is done here.
    connecting = threading.Thread(target=connect, daemon=True)
    connecting.start()
    connecting.join(hosts.timeout)
    if connecting.is_alive():
        raise HostError(
            f"Not all {hosts.count} hosts came within {hosts.timeout} s. Check that each was started and can reach "
            f"{hosts.coordinator or 'the first'}, or raise hosts.timeout."
        )
    if failures:
        raise InputError(f"Cannot join the hosts ({failures[0]}). Outside SLURM set hosts.coordinator and hosts.index.")


def host() -> tuple[int, int]:
    """This host's index, and the number of hosts."""
    return jax.process_index(), jax.process_count()


def choose_mode(mode: str) -> str:
    """On a CPU, one compiled fold to a thread beats batching, which overflows the cache."""
    if mode != "auto":
        return mode
    if jax.default_backend() == "cpu":
        return "threads"
    return "pmap" if jax.local_device_count() > 1 else "vmap"


def batch_size(mode: str, cells: int) -> int:
    """How many folds of a grid of `cells` go into one call."""
    on_a_device = min(_FOLDS_ON_A_DEVICE, max(1, _CELLS_ON_A_DEVICE // cells))
    return {"vmap": on_a_device, "pmap": on_a_device * jax.local_device_count()}.get(mode, 1)


class Runner:
    """A model's `fit` and `score`, compiled once and mapped over folds."""

    def __init__(self, model: Model, mode: str) -> None:
        def fit(seed: Any, inputs: Inputs) -> State:
            return model.fit(jax.random.key(seed), inputs)

        def fit_and_score(seed: jax.Array, inputs: Inputs) -> tuple[State, jax.Array]:
            state = fit(seed, inputs)
            return state, model.score(state, inputs)

        self._mode = "sequential" if model.on_host else mode
        # Compiled apart, a `fit` that does not depend on the grid's shape is found in the cache for any data.
        shares_cores = mode == "threads"
        self._fit = fit if model.on_host else compilation.jit(fit, shares_cores)
        self._score = model.score if model.on_host else compilation.jit(model.score, shares_cores)
        self._vmapped = compilation.jit(jax.vmap(fit_and_score))
        # Not shard_map: by default it sums the gradients of zero-initialised biases across folds.
        self._pmapped = jax.pmap(jax.vmap(compilation.in_float32(fit_and_score)), devices=jax.local_devices())

    def _one(self, seed: np.uint32, inputs: Inputs) -> tuple[State, jax.Array]:
        state = self._fit(seed, inputs)
        return state, self._score(state, inputs)

    def __call__(self, seeds: Sequence[int], inputs: Sequence[Inputs]) -> list[tuple[State, np.ndarray]]:
        """Each fold's state and output, on the host."""
        folds = [(np.uint32(seed), own) for seed, own in zip(seeds, inputs, strict=True)]
        shapes = [jax.tree.map(np.shape, own) for own in inputs]
        if self._mode not in ("vmap", "pmap") or any(shape != shapes[0] for shape in shapes):
            return [jax.device_get(self._one(*fold)) for fold in folds]
        n_devices = jax.local_device_count() if self._mode == "pmap" else 1
        padded = folds + folds[:1] * (-len(folds) % n_devices)
        stacked = jax.tree.map(lambda *leaves: np.stack(leaves), *padded)
        if self._mode == "pmap":
            stacked = jax.tree.map(
                lambda leaf: leaf.reshape(n_devices, len(padded) // n_devices, *leaf.shape[1:]), stacked
            )
            results = jax.device_get(self._pmapped(*stacked))
            results = jax.tree.map(lambda leaf: leaf.reshape(len(padded), *leaf.shape[2:]), results)
        else:
            results = jax.device_get(self._vmapped(*stacked))
        return [jax.tree.map(lambda leaf, at=at: leaf[at], results) for at in range(len(folds))]
