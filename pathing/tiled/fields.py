"""Checked access to a parsed document, with errors that say where the fault is."""

from __future__ import annotations

import math
import re
import reprlib
from collections.abc import Collection
from typing import Any

from ..errors import LevelError
from .limits import MAX_NESTING, MAX_NUMBER
from .values import Color, ObjectReference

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


def _is_deeper(value: object, levels: int) -> bool:
    members = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(members, list):
        return False
    return levels == 0 or any(_is_deeper(member, levels - 1) for member in members)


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
        digits = self.text(key).removeprefix("#")
        if not digits:
            return None
        if not re.fullmatch(r"([0-9a-fA-F]{2}){3,4}", digits):
            raise self.wrong(key, "a colour, #RRGGBB or #AARRGGBB")
        alpha, red, green, blue = bytes.fromhex(digits.rjust(8, "f"))
        return Color(red, green, blue, alpha)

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

    def properties(self) -> dict[str, Any]:
        """Custom properties, by name."""
        # A level of nesting is a list of properties and one of them.
        if _is_deeper(self.raw.get("properties"), 2 * MAX_NESTING):
            raise self.error(f"properties are nested deeper than the limit of {MAX_NESTING}.")
        return self._members("properties")

    def _members(self, key: str) -> dict[str, Any]:
        if isinstance(self.raw.get(key), dict):  # JSON before Tiled 1.2, and JSON class values
            return dict(self.raw[key])
        return {item.text("name"): item._property_value() for item in self.children(key)}

    def _property_value(self) -> Any:
        kind, value = self.text("type"), self.raw.get("value")
        match kind:
            case "class":
                return self._members("value")
            case "list":
                return [item._property_value() for item in self.children("value")]
            case "color":
                return value or None
            case "bool" | "int" | "float" | "object":
                return self._scalar(kind, value or 0)
        return value

    def _scalar(self, kind: str, value: object) -> Any:
        truth, number = truth_of(value), number_of(value)
        if kind == "bool" and truth is not None:
            return truth
        if kind == "float" and (not math.isnan(number) or str(value).lower() == "nan"):
            return number
        if kind in ("int", "object") and number.is_integer():
            return ObjectReference(number) if kind == "object" else int(number)
        raise self.error(
            f"the property {self.text('name')!r} has the type {kind} but the value "
            f"{reprlib.repr(value)}. Correct it in Tiled."
        )
