"""The files beside a map, which its layers, tilesets and templates all draw on."""

from __future__ import annotations

from pathlib import Path

from ..fields import Fields
from ..files import Files, beside
from ..images import Images
from .documents import read_document
from .object_reader import place_of
from .properties import read_project


class Sources:
    def __init__(self, map_path: Path, files: Files, images: Images) -> None:
        self.files, self.images = files, images
        self.types = read_project(map_path, files)
        self._templates: dict[tuple[Path, str], tuple[Path, Fields]] = {}

    def template(self, instance: Fields, home: Path) -> tuple[Path, Fields]:
        """The file and the document of the template of an object that is written in `home`."""
        key = (home, instance.text("template"))
        if key not in self._templates:
            path = beside(*key)
            document = read_document(self.files, path, "template", place_of(instance))
            if "object" not in document:
                raise document.wrong("object", "there")
            if "template" in document.child("object"):
                raise document.error(
                    "a template cannot use a template. Detach its object in Tiled."
                )
            self._templates[key] = path, document
        return self._templates[key]
