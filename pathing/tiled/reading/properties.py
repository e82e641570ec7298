"""Custom properties, completed by the Tiled project: the editor shows more than a map holds."""

from __future__ import annotations

import math
import reprlib
from pathlib import Path
from typing import Any

from ..fields import Fields, color_of, number_of, truth_of
from ..files import Files
from ..limits import MAX_DEFAULTS, MAX_NESTING
from ..values import EnumNumber, ObjectReference
from .documents import read_document

Properties = dict[str, Any]


def read_project(map_path: Path, files: Files) -> PropertyTypes:
    """From the nearest project file, in the map's folder or one above it."""
    found = (path for folder in map_path.parents for path in _projects_in(folder))
    if (path := next(found, None)) is None:
        return PropertyTypes([])
    project = read_document(files, path, "project", str(map_path))
    return PropertyTypes(project.children("propertyTypes"))


def _projects_in(folder: Path) -> list[Path]:
    """Not hidden files: macOS leaves a "._" twin beside each file that it copies to some disks."""
    return sorted(folder.glob("[!.]*.tiled-project"))


class PropertyTypes:
    """A project's classes and enums, for one reading of a map."""

    def __init__(self, types: list[Fields]) -> None:
        self._types = {each.text("name"): each for each in types}
        self._members = {
            name: {member.text("name"): member for member in each.children("members")}
            for name, each in self._types.items()
        }
        self._defaults: dict[tuple[str, bool], tuple[Properties, int]] = {}  # with their count
        self._count = self._depth = 0

    @property
    def member_names(self) -> set[str]:
        return {name for members in self._members.values() for name in members}

    def own(self, fields: Fields) -> Properties:
        """The properties that an element holds itself."""
        # A level of nesting is a list of properties and one of them.
        if _is_deeper(fields.raw.get("properties"), 2 * MAX_NESTING):
            raise fields.error(f"properties are nested deeper than the limit of {MAX_NESTING}.")
        if isinstance(fields.raw.get("properties"), dict):  # JSON before Tiled 1.2 has no types
            return dict(fields.raw["properties"])
        items = fields.children("properties")
        return {item.text("name"): self._value(item, in_class=False) for item in items}

    def defaults(self, class_name: str, use: str) -> Properties:
        """What a class gives a "map", "layer", "object" or "tile". Callers share it."""
        if class_name not in self._types:
            return {}
        uses = self._types[class_name].get("useAs", [])
        if not isinstance(uses, list):
            raise self._types[class_name].wrong("useAs", "a list")
        return self._class_defaults(class_name, in_class=False) if use in uses else {}

    def _class_defaults(self, name: str, in_class: bool) -> Properties:
        if name not in self._types:
            return {}
        kind, key = self._types[name], (name, in_class)
        if key in self._defaults:
            self._count += self._defaults[key][1]
        else:
            members = self._members[name]
            if self._depth == MAX_NESTING or _is_deeper(kind.raw, 2 * MAX_NESTING):
                raise kind.error(f"classes are nested deeper than the limit of {MAX_NESTING}.")
            before, self._depth = self._count, self._depth + 1
            values = {each: self._value(member, in_class) for each, member in members.items()}
            self._count, self._depth = self._count + len(values), self._depth - 1
            self._defaults[key] = values, self._count - before
        if self._count > MAX_DEFAULTS:
            raise kind.error(
                f"its classes give the map more than the limit of {MAX_DEFAULTS:,} values."
            )
        return self._defaults[key][0]

    def _value(self, item: Fields, in_class: bool, default: object = None) -> Any:
        """In a class a colour or a file stays text, since the JSON format saves no types there."""
        kind, value = item.text("type"), item.raw.get("value")
        match kind:
            case "class":
                return self._class_value(item, default)
            case "list":
                return [self._value(each, in_class) for each in item.children("value")]
            case "color" if not value:
                return None
            case "color" if not in_class:
                return color_of(value) or value
            case "file" if not in_class:
                return Path(item.text("value"))
            case "bool" | "int" | "float" | "object":
                value = _scalar(item, kind, value or 0)
        return self._labelled(value, _type_name(item)) if type(value) is int else value

    def _class_value(self, item: Fields, default: object) -> Properties:
        """A map holds only the members that differ from the class's, or the outer class's."""
        name, given = _type_name(item), item.raw.get("value")
        values = dict(default if isinstance(default, dict) else self._class_defaults(name, True))
        if isinstance(given, dict):
            declared = self._members.get(name, {})
            members = {
                key: Fields(_json_member(value, declared.get(key)), item.place)
                for key, value in given.items()
            }
        else:
            members = {member.text("name"): member for member in item.children("value")}
        for key, member in members.items():
            values[key] = self._value(member, True, values.get(key))
        return values

    def _labelled(self, number: int, type_name: str) -> int:
        enum = self._types.get(type_name)
        labels = enum.raw.get("values") if enum else None
        if enum is None or not isinstance(labels, list):
            return number
        if enum.flag("valuesAsFlags"):
            chosen = [label for bit, label in enumerate(labels) if number >> bit & 1]
        elif 0 <= number < len(labels):
            chosen = [labels[number]]
        else:
            return number
        return EnumNumber.of(number, ",".join(map(str, chosen)))


def _type_name(item: Fields) -> str:
    """Of its class or enum. A project spells the key with a capital."""
    return item.text("propertytype") or item.text("propertyType")


def _json_member(value: object, declared: Fields | None) -> dict[str, Any]:
    """A bare member of a class value, as a property with a type."""
    is_list = isinstance(value, list) and all(
        isinstance(item, dict) and "value" in item for item in value
    )
    kind = "list" if is_list else "class" if isinstance(value, dict) else ""
    if declared and declared.text("type") == "color" and value == "":
        kind = "color"
    return {"type": kind, "value": value, "propertytype": _type_name(declared) if declared else ""}


def _scalar(item: Fields, kind: str, value: object) -> Any:
    truth, number = truth_of(value), number_of(value)
    if kind == "bool" and truth is not None:
        return truth
    if kind == "float" and (not math.isnan(number) or str(value).lower() == "nan"):
        return number
    if kind in ("int", "object") and number.is_integer():
        return ObjectReference(number) if kind == "object" else int(number)
    raise item.error(
        f"the property {item.text('name')!r} has the type {kind} but the value "
        f"{reprlib.repr(value)}. Correct it in Tiled."
    )


def _is_deeper(value: object, levels: int) -> bool:
    members = list(value.values()) if isinstance(value, dict) else value
    if not isinstance(members, list):
        return False
    return levels == 0 or any(_is_deeper(member, levels - 1) for member in members)
