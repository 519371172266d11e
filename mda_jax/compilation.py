"""How XLA compiles: its flags, and a cache of its programs. A user's XLA_FLAGS and cache folder win."""

import os
import warnings
from collections.abc import Callable
from importlib.metadata import entry_points
from typing import Any

import jax
from platformdirs import user_cache_path

# Tuning kernels takes longer than the networks then run, and atomic sums differ from run to run.
GPU_FLAGS = (
    "--xla_gpu_autotune_level=0",
    "--xla_gpu_enable_triton_gemm=false",
    "--xla_gpu_exclude_nondeterministic_ops=true",
)
# A third less compilation, and the programs run as fast.
_CPU_OPTIONS = {"xla_backend_optimization_level": 1, "xla_llvm_disable_expensive_passes": True}
# Where other jobs fill the cores, splitting each small operation among them only moves data between their caches.
_UNSPLIT = {"xla_disable_hlo_passes": "cpu-parallel-task-assigner"}
_CACHE_OPTIONS = {"jax_compilation_cache_max_size": 2**30, "jax_persistent_cache_min_compile_time_secs": 0.1}


def with_gpu_flags(given: str) -> str:
    """A value for XLA_FLAGS: `given`, and each of ours that it does not set."""
    return " ".join([*(flag for flag in GPU_FLAGS if flag.partition("=")[0] not in given), given]).strip()


def set_defaults() -> None:
    """The flags take effect only if JAX has computed nothing yet."""
    # XLA aborts on a flag that it no longer knows, which must never befall someone without a GPU.
    if any("cuda" in plugin.name for plugin in entry_points(group="jax_plugins")):
        os.environ["XLA_FLAGS"] = with_gpu_flags(os.environ.get("XLA_FLAGS", ""))
    if jax.config.values["jax_compilation_cache_dir"] is None:
        jax.config.update("jax_compilation_cache_dir", str(user_cache_path("mda_jax") / "compiled"))
        for name, value in _CACHE_OPTIONS.items():
            if name.upper() not in os.environ:
                jax.config.update(name, value)
        # JAX compiles again whatever it cannot read or write, so nothing but time is lost.
        warnings.filterwarnings("ignore", "Error (reading|writing) persistent compilation cache")


def in_float32(function: Callable[..., Any]) -> Callable[..., Any]:
    """A GPU would otherwise multiply in TF32, and its results would drift from a CPU's."""

    def call(*arguments: Any) -> Any:
        with jax.default_matmul_precision("float32"):
            return function(*arguments)

    return call


def jit(function: Callable[..., Any], shares_cores: bool = False) -> Callable[..., Any]:
    """`jax.jit` for a whole program; JAX allows its options on no inner function."""
    given = os.environ.get("XLA_FLAGS", "")
    ours = _CPU_OPTIONS | (_UNSPLIT if shares_cores else {})
    options = {name: value for name, value in ours.items() if name not in given}
    jitted = jax.jit(in_float32(function), compiler_options=options if jax.default_backend() == "cpu" else None)
    if not shares_cores:
        return jitted
    # Other threads would wait for all of a jitted function's first call. This way they wait only for the compiler.
    return lambda *arguments: jitted.lower(*arguments).compile()(*arguments)
