"""Running a config."""

import runpy
import shlex
import sys
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from absl import flags
from ml_collections import ConfigDict

from mda_jax import parallel
from mda_jax.cli.console import print_tables, progress_bar
from mda_jax.cli.flags import define_settings, given_settings, parse
from mda_jax.cli.streams import note
from mda_jax.config import Config, all_settings, make_config, override
from mda_jax.errors import InputError, did_you_mean
from mda_jax.report.text import TextTable
from mda_jax.runs import new_folder_name, refuse_finished
from mda_jax.settings import leaves

# Imported on demand: the others' libraries take a second to load.
_TASKS = {"export": ("exchange", "export"), "score": ("exchange", "score")}


def bundled_configs() -> dict[str, Path]:
    """A wheel has them inside the package, and a checkout beside it."""
    package = Path(__file__).parents[1]
    folder = package / "configs" if (package / "configs").is_dir() else package.parent / "configs"
    return {path.stem: path for path in sorted(folder.glob("*.py"))}


def read_config(name: str) -> ConfigDict:
    """A bundled name or a file's path, with an optional `:variant`."""
    head, colon, tail = name.rpartition(":")
    name, variant = (head, tail) if colon and not tail.endswith(".py") else (name, "")
    bundled = bundled_configs()
    path = Path(name) if Path(name).is_file() else bundled.get(name.removeprefix("configs/").removesuffix(".py"))
    if path is None:
        hint = did_you_mean(Path(name).stem, bundled) or f" The bundled ones are: {', '.join(bundled)}."
        raise InputError(f"There is no config {name!r}.{hint}")
    try:
        get_config = runpy.run_path(str(path))["get_config"]
        return make_config(get_config(variant) if variant else get_config())
    except InputError:
        raise
    except Exception as error:
        cause = " ".join(str(error).split())
        raise InputError(
            f"{path} gave no config ({type(error).__name__}: {cause}). It must define get_config(variant='')."
        ) from None


def _parse(arguments: Sequence[str], usage: str | None) -> tuple[Config, flags.FlagValues]:
    values = flags.FlagValues()
    flags.DEFINE_string("config", "", "A bundled config's name, or a file.", flag_values=values)
    flags.DEFINE_string("workdir", "", "The run folder; by default a new one under runs/.", flag_values=values)
    # The file is read first, since it may register a model whose settings are flags too.
    parse(values, arguments, usage, known_only=True)
    config = read_config(values.config) if values.config else make_config()
    described = all_settings()
    define_settings(values, described, "config.{}".format)
    values.unparse_flags()
    parse(values, arguments, usage)
    given = given_settings(values, described, "config.{}".format)
    return Config.read(override(config, given)), values


def settings(arguments: Sequence[str]) -> None:
    """List the bundled configs, and every key with its value and meaning."""
    config, _ = _parse(arguments, settings.__doc__)
    purposes = [
        [name, runpy.run_path(str(path))["__doc__"].splitlines()[0]] for name, path in bundled_configs().items()
    ]
    values = dict(leaves(config.to_dict()))
    keys = [
        [f"--config.{key}", repr(values[key]), own.help + (f" ({own.allowed})" if own.allowed else "")]
        for key, own in all_settings().items()
    ]
    print_tables([TextTable("Configs", ["", ""], purposes), TextTable("Settings", ["", "", ""], keys)])


def run(arguments: Sequence[str]) -> None:
    config, values = _parse(arguments, None)
    if not values.config:
        raise InputError("Name a config, as in --config=demo. `mda-jax settings` lists them.")
    if config.hosts.count > 1 and not values.workdir:
        raise InputError("Several hosts need one --workdir that all of them can write to.")
    workdir = Path(values.workdir or new_folder_name(f"{config.task}-{config.models[0].name}")).expanduser()
    refuse_finished(workdir)
    try:
        with progress_bar() as progress:
            parallel.start(config.devices, config.hosts)
            module, function = _TASKS.get(config.task, (config.task, "run"))
            tables = getattr(import_module(f"mda_jax.tasks.{module}"), function)(config, workdir, progress)
    except KeyboardInterrupt:
        program = [sys.executable, sys.argv[0]] if sys.argv[0].endswith(".py") else ["mda-jax"]
        command = [*program, *arguments, *([] if values.workdir else [f"--workdir={workdir}"])]
        raise KeyboardInterrupt(f"To carry on: {shlex.join(command)}") from None
    note(f"Saved in {workdir}")
    print_tables(tables)
