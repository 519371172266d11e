"""Writing to a stream whose reader may have gone."""

import os
import sys
from typing import TextIO


def silence(stream: TextIO) -> None:
    """Send the rest to nowhere, which also stops a second error at exit."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def note(message: str) -> None:
    """Progress and notes. That nobody reads them is no reason to stop a run."""
    try:
        print(message, file=sys.stderr, flush=True)
    except BrokenPipeError:
        silence(sys.stderr)
