"""Predict which microRNAs are linked to which diseases.

Ask. The first question trains on all of HMDD, in under a minute; --run=DIR asks a run of your own.
  mda-jax rank (--disease=NAME | --mirna=NAME)     New candidates, with chances and reasons
  mda-jax known (--disease=NAME | --mirna=NAME)    What is published already
  mda-jax explain --disease=NAME --mirna=NAME      One pair, with the miRNA's targets
  mda-jax prioritise --disease=NAME --table=FILE   The unreported hits of your own screen
  mda-jax panel --mirnas=FILE|A,B,C                The diseases that a list points to
  mda-jax enrich (--disease=NAME | --mirnas=...)   What a list has in common
  mda-jax page [--output=FILE.html]                One offline page that does most of this
  mda-jax methods                                  A paragraph for a paper
  mda-jax case-studies                             The two papers' case studies

Train and evaluate. Start with --config=demo, which needs no download.
  mda-jax --config=NAME_OR_FILE[:paper|:quick] [--config.KEY=VALUE ...] [--workdir=DIR]
  mda-jax compare RUN [RUN ...] [--output=FILE]    Finished evaluations as one table or figure
  mda-jax settings [--config=NAME_OR_FILE]         The bundled configs, and every key

Each command has its own --help.
"""

import atexit
import gc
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
    "compare": ("compare", "compare"),
    "rank": ("shortlists", "rank"),
    "enrich": ("shortlists", "enrich"),
    "case-studies": ("shortlists", "case_studies"),
    "prioritize": ("questions", "prioritise"),
    **{name: ("questions", name) for name in ("known", "explain", "prioritise", "panel", "methods", "page")},
}
_MISTAKE, _FAILURE, _INTERRUPTED = 2, 1, 130


def main(argv: Sequence[str] | None = None) -> int:
    gc.set_threshold(50_000)  # Imports and tracing make millions of objects, and hardly any garbage.
    atexit.register(gc.freeze)  # Nor need the exit search them.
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
