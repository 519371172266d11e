"""Parsing absl flags, with a short message for every mistake."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from absl import flags

from mda_jax.errors import InputError, did_you_mean
from mda_jax.settings import Setting


def parse(
    values: flags.FlagValues,
    arguments: Sequence[str],
    usage: str | None,
    known_only: bool = False,
    takes_names: bool = False,
) -> list[str]:
    """Returns the arguments that are no flags, which only a command that `takes_names` may have."""
    if {"-h", "--help"} & set(arguments):
        print(usage, end="\n\n")
        for name in values:
            if values[name].help and not name.startswith("config."):
                default = f" (default: {values[name].default})" if values[name].default else ""
                # absl appends advice on repeating a flag, which is wrong for those that take one value.
                print(f"  --{name}: {values[name].help.splitlines()[0].removesuffix(';')}{default}")
        raise SystemExit(0)
    try:
        stray = values(["mda-jax", *arguments], known_only)[1:]
    except flags.UnrecognizedFlagError as error:
        hint = did_you_mean(f"--{error.flagname}", (f"--{name}" for name in values))
        hint = f" Did you mean --config.{error.flagname}?" if f"config.{error.flagname}" in values else hint
        raise InputError(f"There is no flag --{error.flagname}.{hint or ' See --help.'}") from None
    except flags.Error as error:
        raise InputError(" ".join(str(error).split())) from None
    if stray and not (known_only or takes_names):
        raise InputError(f"Unexpected {stray[0]!r}. Flags start with two dashes, and a value with spaces needs quotes.")
    for name in values:
        if values[name].present > 1 and not isinstance(values[name], flags.MultiFlag):
            raise InputError(f"--{name} was given more than once. Give it once.")
    return stray


def define_settings(values: flags.FlagValues, described: Mapping[str, Setting], flag: Callable[[str], str]) -> None:
    """A flag for each setting, named by `flag`."""
    for key, own in described.items():
        define = flags.DEFINE_boolean if isinstance(own.default, bool) else flags.DEFINE_multi_string
        usual = f" (default: {own.default})" if own.default else ""
        define(flag(key), None, own.help + usual, flag_values=values)


def given_settings(
    values: flags.FlagValues, described: Mapping[str, Setting], flag: Callable[[str], str]
) -> dict[str, Any]:
    """The value of each that was given. A flag that takes a list may be repeated."""
    given = {key: values[flag(key)].value for key in described if values[flag(key)].present}
    return {
        key: own if isinstance(own, bool) else described[key].merged(f"--{flag(key)}", own)
        for key, own in given.items()
    }
