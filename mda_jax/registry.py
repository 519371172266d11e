"""Definitions by name: how models, splits and public data sets are added."""

from typing import Protocol, TypeVar


class Named(Protocol):
    @property
    def name(self) -> str: ...


Definition = TypeVar("Definition", bound=Named)


class Registry(dict[str, Definition]):
    def __init__(self, *definitions: Definition) -> None:
        super().__init__((definition.name, definition) for definition in definitions)

    def register(self, definition: Definition) -> None:
        """A later definition replaces one of the same name, as when a notebook's cell is run again."""
        self[definition.name] = definition
