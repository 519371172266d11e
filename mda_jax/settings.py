"""Typed settings: frozen dataclasses whose fields carry their defaults, ranges and help.

The ml-collections config, its validation and `mda-jax settings` are all derived from these.
"""

import ast
import math
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple, Self

from mda_jax.errors import InputError, did_you_mean

POSITIVE = 1e-12


class Setting(NamedTuple):
    default: Any
    help: str
    low: float
    high: float
    choices: Collection[str] | None
    key: str
    separator: str
    retrains: bool

    @property
    def allowed(self) -> str:
        """The values that it takes, in words; empty if any value of its type will do."""
        if self.choices is not None:
            return ", ".join(self.choices)
        if not _is_number(_items(self.default)[0] if self.default != () else ""):
            return ""
        if self.high < math.inf:
            return f"from {self.low:,} to {self.high:,}" if self.low != POSITIVE else f"positive, up to {self.high:,}"
        return "positive" if self.low == POSITIVE else f"at least {self.low:,}"

    def check(self, key: str, value: Any) -> None:
        for item in _items(value):
            if self.choices is not None and item not in self.choices:
                hint = did_you_mean(str(item), self.choices)
                raise InputError(f"{key} cannot be {item!r}. It takes: {self.allowed}.{hint}")
            if _is_number(item) and not (self.low <= item <= self.high and abs(item) != math.inf):
                raise InputError(f"{key} must be {self.allowed}, not {item}.")

    def convert(self, key: str, value: Any) -> Any:
        """A value, or its text, as this setting's type."""
        if not isinstance(self.default, tuple):
            return _convert(key, value, self.default)
        items = _split(value, self.separator) if isinstance(value, str) else _items(value)
        return tuple(_convert(key, item, self.default[0] if self.default else "") for item in items)

    def merged(self, key: str, texts: Sequence[str]) -> str:
        """The value of an option that was given several times: a list grows, and anything else must agree."""
        if isinstance(self.default, tuple) and len(texts) > 1:
            return repr(tuple(item for text in texts for item in self.convert(key, text)))
        if len(set(texts)) > 1:
            raise InputError(f"{key} was given twice, as {texts[0]!r} and as {texts[-1]!r}. Give it once.")
        return texts[0]


def setting(
    default: Any,
    help: str,
    *,
    low: float = POSITIVE,
    high: float = math.inf,
    choices: Collection[str] | None = None,
    key: str = "",
    separator: str = ",",
    retrains: bool = True,
) -> Any:
    """A field of a `Settings` class.

    `key` is its name in the config, where that is not the field's. `separator` splits the text of a tuple.
    `retrains=False` marks one that only weighs a model's finished parts, so a sweep over it trains once.
    """
    described = Setting(default, help, low, high, choices, key, separator, retrains)
    return field(default=default, metadata={"setting": described})


@dataclass(frozen=True)
class Settings:
    """A subclass's fields are each a `setting(...)`, or a nested `field(default_factory=OtherSettings)`."""

    def __post_init__(self) -> None:
        for name, key, kind in self._entries():
            if isinstance(kind, Setting):
                kind.check(key, getattr(self, name))

    @classmethod
    def _entries(cls) -> Iterator[tuple[str, str, "Setting | type[Settings]"]]:
        """Each field's name, its key in the config, and what it is."""
        for own in fields(cls):
            if described := own.metadata.get("setting"):
                yield own.name, described.key or own.name, described
            elif isinstance(own.default_factory, type) and issubclass(own.default_factory, Settings):
                yield own.name, own.name, own.default_factory

    @classmethod
    def describe(cls, prefix: str = "") -> dict[str, Setting]:
        """Every setting under its dotted key."""
        described: dict[str, Setting] = {}
        for _, key, kind in cls._entries():
            described |= {prefix + key: kind} if isinstance(kind, Setting) else kind.describe(f"{prefix}{key}.")
        return described

    @classmethod
    def from_dict(cls, values: Mapping[str, Any], prefix: str = "") -> Self:
        """The defaults, with `values` (nested or dotted) converted and checked. `prefix` is for messages."""
        given = dict(leaves(values, prefix))
        refuse_unknown_keys(given, cls.describe(prefix))
        chosen = {}
        for name, key, kind in cls._entries():
            if not isinstance(kind, Setting):
                chosen[name] = kind.from_dict(section(given, prefix + key), f"{prefix}{key}.")
            elif prefix + key in given:
                chosen[name] = kind.convert(prefix + key, given[prefix + key])
                kind.check(prefix + key, chosen[name])
        return cls(**chosen)

    def to_dict(self) -> dict[str, Any]:
        """Nested, under the config's keys."""
        values = {key: getattr(self, name) for name, key, _ in self._entries()}
        return {key: value.to_dict() if isinstance(value, Settings) else value for key, value in values.items()}


def leaves(nested: Any, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Every value of a nested dictionary or ConfigDict, under its dotted key."""
    for key, value in nested.items():
        if hasattr(value, "items"):
            yield from leaves(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def section(dotted: Mapping[str, Any], name: str) -> dict[str, Any]:
    """The entries under `name.`, without that prefix."""
    return {key.removeprefix(f"{name}."): value for key, value in dotted.items() if key.startswith(f"{name}.")}


def refuse_unknown_keys(keys: Collection[str], known: Collection[str]) -> None:
    for key in keys:
        if key not in known:
            raise InputError(f"There is no setting {key!r}.{did_you_mean(key, known)}")


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool)


def _items(value: Any) -> list[Any]:
    return list(value) if isinstance(value, list | tuple) else [value]


def _convert(key: str, value: Any, default: Any) -> Any:
    text = str(value).strip()
    try:
        if isinstance(default, bool):
            return {"true": True, "1": True, "false": False, "0": False}[text.lower()]
        return type(default)(text)
    except (KeyError, ValueError):
        kind = {bool: "true or false", int: "a whole number", float: "a number"}[type(default)]
        raise InputError(f"{key} must be {kind}, not {value!r}.") from None


def _split(text: str, separator: str) -> list[Any]:
    """A Python tuple or list, or plain items."""
    try:
        literal = ast.literal_eval(text)
    except (ValueError, SyntaxError):
        literal = None
    if isinstance(literal, list | tuple):
        return list(literal)
    return [item for item in text.split(separator) if item.strip()]
