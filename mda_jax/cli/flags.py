"""Parsing absl flags, with a short message for every mistake."""

from collections.abc import Sequence

from absl import flags

from mda_jax.errors import InputError, did_you_mean


def parse(values: flags.FlagValues, arguments: Sequence[str], usage: str | None, known_only: bool = False) -> None:
    if {"-h", "--help"} & set(arguments):
        print(usage, end="\n\n")
        for name in values:
            if values[name].help and not name.startswith("config."):
                default = f" (default: {values[name].default})" if values[name].default else ""
                print(f"  --{name}: {values[name].help}{default}")
        raise SystemExit(0)
    try:
        stray = values(["mda-jax", *arguments], known_only)[1:]
    except flags.UnrecognizedFlagError as error:
        hint = did_you_mean(f"--{error.flagname}", (f"--{name}" for name in values))
        hint = f" Did you mean --config.{error.flagname}?" if f"config.{error.flagname}" in values else hint
        raise InputError(f"There is no flag --{error.flagname}.{hint or ' See --help.'}") from None
    except flags.Error as error:
        raise InputError(" ".join(str(error).split())) from None
    if stray and not known_only:
        raise InputError(f"Unexpected {stray[0]!r}. Flags start with two dashes, and a value with spaces needs quotes.")
