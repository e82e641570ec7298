"""Checked access to a parsed document, with errors that say where the fault is."""

from __future__ import annotations

import math
import re
import reprlib
from collections.abc import Collection
from typing import Any

from ..errors import LevelError
from .limits import MAX_NUMBER
from .values import Color

_TRUTHS = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def truth_of(value: object) -> bool | None:
    """What a bool, a number or text such as "False" says; None if it says neither."""
    if isinstance(value, int | float):
        return bool(value)
    return _TRUTHS.get(value.strip().lower()) if isinstance(value, str) else None


def number_of(value: object) -> float:
    """The number in a number or text such as "2.5"; NaN, which fails every range, otherwise."""
    try:
        if isinstance(value, bool):
            raise TypeError
        return float(value)  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError):
        return math.nan


def color_of(value: object) -> Color | None:
    """The colour in text such as "#RRGGBB" or "#AARRGGBB"; None otherwise."""
    if not (isinstance(value, str) and re.fullmatch(r"#?([0-9a-fA-F]{2}){3,4}", value)):
        return None
    alpha, red, green, blue = bytes.fromhex(value.removeprefix("#").rjust(8, "f"))
    return Color(red, green, blue, alpha)


class Fields:
    """One element of a document. `place` names it, as in "yard.tmx, layer 'Walls'"."""

    def __init__(self, raw: object, place: str) -> None:
        if not isinstance(raw, dict):
            raise LevelError(f"{place}: {reprlib.repr(raw)} is not what Tiled writes here.")
        self.raw: dict[str, Any] = raw
        self.place = place

    def __contains__(self, key: str) -> bool:
        return self.raw.get(key) is not None

    def at(self, place: str) -> Fields:
        return Fields(self.raw, place)

    def error(self, message: str) -> LevelError:
        return LevelError(f"{self.place}: {message}")

    def wrong(self, key: str, expected: str) -> LevelError:
        found = reprlib.repr(self.raw[key]) if key in self else "missing"
        return self.error(f"{key!r} must be {expected}, but is {found}. Correct it in Tiled.")

    def get(self, key: str, default: object) -> Any:
        return self.raw[key] if key in self else default

    def text(self, key: str, default: str = "") -> str:
        value = self.get(key, default)
        if not isinstance(value, str):
            raise self.wrong(key, "text")
        return value

    def choice(self, key: str, choices: Collection[str], default: str) -> str:
        value = self.text(key) or default
        if value not in choices:
            raise self.wrong(key, "one of " + ", ".join(choices))
        return value

    def number(self, key: str, default: float = 0.0) -> float:
        value = number_of(self.get(key, default))
        if not abs(value) <= MAX_NUMBER:
            raise self.wrong(key, f"a number no larger than {MAX_NUMBER:,.0f}")
        return value

    def integer(
        self, key: str, default: int | None = 0, low: float = -MAX_NUMBER, high: float = MAX_NUMBER
    ) -> int:
        """A whole number; with a default of None it must be there."""
        value = number_of(self.get(key, default))
        if not (low <= value <= high and value.is_integer()):
            raise self.wrong(key, f"a whole number from {low:,.0f} to {high:,.0f}")
        return int(value)

    def fraction(self, key: str) -> float:
        return min(max(self.number(key, 1.0), 0.0), 1.0)

    def flag(self, key: str, default: bool = False) -> bool:
        value = truth_of(self.get(key, default))
        if value is None:
            raise self.wrong(key, "true or false")
        return value

    def color(self, key: str) -> Color | None:
        color = color_of(self.text(key))
        if color is None and self.text(key).removeprefix("#"):
            raise self.wrong(key, "a colour, #RRGGBB or #AARRGGBB")
        return color

    def child(self, key: str) -> Fields:
        return Fields(self.get(key, {}), self.place)

    def children(self, key: str) -> list[Fields]:
        items = self.get(key, [])
        if not isinstance(items, list):
            raise self.wrong(key, "a list")
        return [Fields(item, self.place) for item in items]

    def class_name(self) -> str:
        """The class of a tile or object, which only Tiled 1.9 saves as "class"."""
        return self.text("class") or self.text("type")
