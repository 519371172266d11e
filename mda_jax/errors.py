"""The failures that a user can act on. The command line prints them without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """A setting, file or name is wrong. The message gives the cause and the remedy."""


class MissingFileError(InputError):
    """The user's data folder lacks a public file."""


class DownloadError(InputError):
    """A public file could not be downloaded."""


class HostError(InputError):
    """Not all hosts came. JAX is still waiting for them, so the process must end at once."""


class TrainingError(RuntimeError):
    """A model diverged or gave every pair the same score."""


def did_you_mean(word: str, choices: Iterable[str]) -> str:
    """A sentence that offers the closest choice, or nothing if none is close."""
    close = get_close_matches(word, list(choices), n=1)
    return f" Did you mean {close[0]}?" if close else ""
