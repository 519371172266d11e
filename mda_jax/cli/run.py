"""Running a config."""

import runpy
from collections.abc import Sequence
from importlib import import_module
from pathlib import Path

from absl import flags
from ml_collections import ConfigDict

from mda_jax.cli.console import note, print_tables, progress_bar
from mda_jax.cli.flags import parse
from mda_jax.config import leaves, make_config, model_names, override
from mda_jax.errors import InputError, did_you_mean
from mda_jax.report.tables import TextTable
from mda_jax.runs import new_folder_name, refuse_finished
from mda_jax.validation import validate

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


def _parse(arguments: Sequence[str], usage: str | None) -> tuple[ConfigDict, flags.FlagValues]:
    values = flags.FlagValues()
    flags.DEFINE_string("config", "", "A bundled config's name, or a file.", flag_values=values)
    flags.DEFINE_string("workdir", "", "The run folder; by default a new one under runs/.", flag_values=values)
    defaults = dict(leaves(make_config()))
    for key, default in defaults.items():
        define = flags.DEFINE_boolean if isinstance(default, bool) else flags.DEFINE_string
        define(f"config.{key}", None, key, flag_values=values)
    parse(values, arguments, usage)
    config = read_config(values.config) if values.config else make_config()
    override(config, {key: values[f"config.{key}"].value for key in defaults if values[f"config.{key}"].present})
    validate(config)
    return config, values


def settings(arguments: Sequence[str]) -> None:
    """List the bundled configs, and every key with its value."""
    config, _ = _parse(arguments, settings.__doc__)
    purposes = [
        [name, runpy.run_path(str(path))["__doc__"].splitlines()[0]] for name, path in bundled_configs().items()
    ]
    keys = [[f"--config.{key}", repr(value)] for key, value in leaves(config)]
    print_tables([TextTable("Configs", ["", ""], purposes), TextTable("Settings", ["", ""], keys)])


def run(arguments: Sequence[str]) -> None:
    config, values = _parse(arguments, None)
    if not values.config:
        raise InputError("Name a config, as in --config=demo. `mda-jax settings` lists them.")
    if config.hosts.count > 1 and not values.workdir:
        raise InputError("Several hosts need one --workdir that all of them can write to.")
    workdir = (
        Path(values.workdir).expanduser()
        if values.workdir
        else new_folder_name(f"{config.task}-{model_names(config)[0]}")
    )
    refuse_finished(workdir)
    with progress_bar() as progress:
        import_module("mda_jax.parallel").start(config)
        module, function = _TASKS.get(config.task, (config.task, "run"))
        tables = getattr(import_module(f"mda_jax.tasks.{module}"), function)(config, workdir, progress)
    print_tables(tables)
    note(f"Saved in {workdir}")
