"""The default properties of a Tiled project's classes, which Tiled shows but saves in no map."""

from __future__ import annotations

from pathlib import Path

from ..files import Files
from ..model import ClassDefaults
from .tilesets import read_document


def read_class_defaults(map_path: Path, files: Files) -> ClassDefaults:
    """From the nearest project file, in the map's folder or one above it."""
    found = (path for folder in map_path.parents for path in _projects_in(folder))
    if (path := next(found, None)) is None:
        return {}
    defaults: ClassDefaults = {}
    for entry in read_document(files, path, "project", str(map_path)).children("propertyTypes"):
        uses = entry.get("useAs", [])
        if not isinstance(uses, list):
            raise entry.wrong("useAs", "a list")
        members = {each.text("name"): each.get("value", "") for each in entry.children("members")}
        defaults |= {(str(use), entry.text("name")): members for use in uses}
    return defaults


def _projects_in(folder: Path) -> list[Path]:
    """Not hidden files: macOS leaves a "._" twin beside each file that it copies to some disks."""
    return sorted(folder.glob("[!.]*.tiled-project"))
