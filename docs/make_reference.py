"""Writes docs/api.md from the docstrings, so that the reference and `help()` say the same.

python docs/make_reference.py
"""

import inspect
import re
from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import Any

import pathing
from pathing.scene.side_view.gizmos import PlatformGizmos
from pathing.scene.top_down.gizmos import Gizmos

PAGE = Path(__file__).with_name("api.md")
# In the order of the page. Games get the gizmos from a navigation, and never import them.
FIRST = [
    "load_level",
    "Level",
    "LevelObject",
    "GridManager",
    "Navigation",
    "NavigationAgent",
    "Status",
    "PlatformNavigation",
    "PlatformAgent",
    "Board",
    "Grid",
]
PUBLIC = {name: getattr(pathing, name) for name in FIRST + pathing.__all__}
PUBLIC |= {"Gizmos": Gizmos, "PlatformGizmos": PlatformGizmos}
HEADERS = {
    "Args": "Argument",
    "Attributes": "Attribute",
    "Events": "Event",
    "Shared": "In many methods",
}
SECTION = re.compile(r"^(\w+):\n((?:    .*\n?)+)", re.MULTILINE)
ENTRY = re.compile(r"^    (\S.*?): (.*(?:\n        .*)*)", re.MULTILINE)


def members_of(kind: type) -> dict[str, Any]:
    """Its public methods and properties, with those of our base classes first."""
    bases = [base for base in reversed(kind.__mro__) if base.__module__.startswith("pathing")]
    return {
        name: getattr(kind, name)
        for base in bases
        for name, member in vars(base).items()
        if isinstance(member, property | cached_property | classmethod | staticmethod)
        or inspect.isfunction(member)
        if not name.startswith("_") and name != "set_handler"
    }


def parameters_of(item: Any) -> list[inspect.Parameter]:
    """A class has them only if games make it, which its docstring shows by listing them."""
    if not callable(item) or (inspect.isclass(item) and "Args:" not in (item.__doc__ or "")):
        return []
    return [each for each in inspect.signature(item).parameters.values() if each.name != "self"]


def call_of(name: str, item: Any) -> str:
    bare = [each.replace(annotation=each.empty) for each in parameters_of(item)]
    is_called = bare or (inspect.isroutine(item) and not isinstance(item, cached_property))
    return f"{name}{inspect.Signature(bare)}" if is_called else name


def as_table(section: re.Match[str]) -> str:
    if section[1] not in HEADERS:
        return f"{section[1]}: {' '.join(section[2].split())}\n"
    rows = [f"| {HEADERS[section[1]]} | Meaning |", "|---|---|"]
    for names, text in ENTRY.findall(section[2]):
        code = re.sub(r"(\w+(?:\(.*?\))?)", r"`\1`", names)
        rows.append(f"| {code} | {' '.join(text.split())} |")
    return "\n".join(rows) + "\n"


def text_of(item: Any) -> str:
    text = SECTION.sub(as_table, inspect.getdoc(item) or "")
    return re.sub(r"^>>> .*(\n.+)*", r"```python\n\g<0>\n\n```", text, flags=re.MULTILINE).strip()


def blocks() -> Iterator[str]:
    yield "# API reference"
    yield "<!-- Made from the docstrings by make_reference.py. Edit those, and run it. -->"
    yield text_of(pathing)
    yield ", ".join(f"[`{name}`](#{name.lower()})" for name in PUBLIC)
    first_owner: dict[Any, str] = {}
    for name, item in PUBLIC.items():
        yield f"## {name}"
        if parameters_of(item):
            yield f"`{call_of(name, item)}`"
        yield text_of(item)
        members = members_of(item) if inspect.isclass(item) else {}
        for owner in dict.fromkeys(
            first_owner[each] for each in members.values() if each in first_owner
        ):
            shared = [key for key, each in members.items() if first_owner.get(each) == owner]
            yield f"As for [`{owner}`](#{owner.lower()}): `{'`, `'.join(shared)}`."
        for key, member in members.items():
            if first_owner.setdefault(member, name) == name:
                yield f"#### `{call_of(key, member)}`"
                yield text_of(member)


def reference() -> str:
    return "\n\n".join(blocks()) + "\n"


if __name__ == "__main__":
    PAGE.write_text(reference(), encoding="utf-8", newline="\n")
