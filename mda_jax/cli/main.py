"""Predict which microRNAs are linked to which diseases.

  mda-jax --config=NAME_OR_FILE[:paper|:quick] [--config.KEY=VALUE ...] [--workdir=DIR]
      Evaluate, sweep or predict. Start with --config=demo, which needs no download.
  mda-jax settings [--config=NAME_OR_FILE]
      List the bundled configs, and every key with its value.
  mda-jax rank --run=DIR (--disease=NAME | --mirna=NAME) [--top=20] [--status=all] [--format=tsv]
      A shortlist with reasons and evidence, from a run of --config=predict.
  mda-jax enrich --run=DIR --disease=NAME [--top=50] [--sets=families,FILE.gmt]
      What the miRNAs of a shortlist have in common.
  mda-jax case-studies --run=DIR
      The two papers' case studies, each hit rate beside its base rate.

Each command has its own --help.
"""

import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module

from mda_jax.cli.streams import note, silence
from mda_jax.errors import HostError, InputError, TrainingError, did_you_mean

# Imported on demand, since JAX takes seconds to load and `rank` does without it.
_COMMANDS = {
    "settings": ("run", "settings"),
    "rank": ("shortlists", "rank"),
    "enrich": ("shortlists", "enrich"),
    "case-studies": ("shortlists", "case_studies"),
}
_MISTAKE, _FAILURE, _INTERRUPTED = 2, 1, 130


def main(argv: Sequence[str] | None = None) -> int:
    arguments = list(sys.argv[1:] if argv is None else argv)
    command = arguments.pop(0) if arguments and not arguments[0].startswith("-") else ""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # Names and TSV must not depend on the locale.
    try:
        if not command and (not arguments or {"-h", "--help"} & set(arguments)):
            print(__doc__)
            return 0
        if command and command not in _COMMANDS:
            hint = did_you_mean(command, _COMMANDS) or " Flags start with two dashes; see mda-jax --help."
            raise InputError(f"There is no command {command!r}.{hint}")
        module, function = _COMMANDS.get(command, ("run", "run"))
        getattr(import_module(f"mda_jax.cli.{module}"), function)(arguments)
        sys.stdout.flush()
    except BrokenPipeError:  # As with `| head`. Results are printed only once the work is done and saved.
        silence(sys.stdout)
    except (InputError, TrainingError, OSError) as error:
        note(f"Error: {error}")
        if isinstance(error, HostError):
            os._exit(_MISTAKE)
        return _MISTAKE if isinstance(error, InputError) else _FAILURE
    except KeyboardInterrupt as interrupt:
        note(" ".join(["Interrupted.", *interrupt.args]))
        return _INTERRUPTED
    return 0
