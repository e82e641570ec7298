"""Parse Tiled's XML and JSON files into one shape: that of its JSON format.

Values from XML stay text. `fields` converts and checks them for both formats alike.
"""

from __future__ import annotations

import json
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from ...errors import LevelError
from ..fields import Fields
from ..files import Files
from ..limits import MAX_ELEMENTS, MAX_NESTING

_JSON_SUFFIXES = {".json", ".tmj", ".tsj", ".tj", ".tiled-project"}
_LAYER_TYPES = {
    "layer": "tilelayer",
    "objectgroup": "objectgroup",
    "imagelayer": "imagelayer",
    "group": "group",
}
_LISTS = {"tileset": "tilesets", "tile": "tiles", "object": "objects"}
_ONLY_CHILDREN = {("template", "tileset"), ("template", "object"), ("tile", "objectgroup")}
_TOO_MANY = f"it has more than the limit of {MAX_ELEMENTS:,} elements"
_TOO_DEEP = f"it is nested deeper than the limit of {MAX_NESTING}"


def read_document(files: Files, path: Path, kind: str, user: str) -> Fields:
    """Read a map, tileset, template or project. `user` is the place that needs it, if any."""
    wanted = f"{user}: cannot read the {kind}" if user else f"Cannot read the {kind}"
    fields = Fields(files.load(path, wanted, parse_document), str(path))
    if (found := fields.text("type", kind)) != kind:
        raise fields.error(f"this is a {found!r} file, where a Tiled {kind} is needed.")
    return fields


def parse_document(path: Path, data: bytes) -> Any:
    """Parse a map, tileset or template. As in Tiled, the file's suffix names the format."""
    is_json = path.suffix.lower() in _JSON_SUFFIXES
    try:
        return _parse_json(data) if is_json else _parse_xml(data)
    except (ValueError, LookupError, expat.ExpatError) as error:
        reason = error if data.strip() else "the file is empty"
        raise LevelError(
            f"{path}: cannot be read as Tiled {'JSON' if is_json else 'XML'}: {reason}. "
            "If it is cut off or damaged, save it again from Tiled."
        ) from None


def _parse_json(data: bytes) -> Any:
    if data.count(b"{") + data.count(b"[") > MAX_ELEMENTS:
        raise ValueError(_TOO_MANY)
    try:
        return json.loads(data)
    except RecursionError:
        raise ValueError(_TOO_DEEP) from None


class _BoundedBuilder:
    """Builds an element tree within the limits."""

    def __init__(self) -> None:
        self.tree = TreeBuilder()
        self._open: list[str] = [""]
        self._count = 0

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        if self._is_cell(tag):
            # The oldest encoding has an element a cell. As CSV text it takes far less memory.
            self.tree.data(attributes.get("gid", "0") + ",")
        else:
            self._count += 1 + attributes.get("points", "").count(",")
            if self._count > MAX_ELEMENTS:
                raise ValueError(_TOO_MANY)
            self.tree.start(tag, attributes)
        self._open.append(tag)
        # Nested properties take two elements a level, and may sit inside nested groups.
        if len(self._open) > 4 * MAX_NESTING:
            raise ValueError(_TOO_DEEP)

    def end(self, tag: str) -> None:
        self._open.pop()
        if not self._is_cell(tag):
            self.tree.end(tag)

    def _is_cell(self, tag: str) -> bool:
        return tag == "tile" and self._open[-1] in ("data", "chunk")


def _refuse_entity(*_: object) -> None:
    raise ValueError("it declares an XML entity, which Tiled never does")


def _parse_xml(data: bytes) -> dict[str, Any]:
    builder = _BoundedBuilder()
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = builder.start
    parser.EndElementHandler = builder.end
    parser.CharacterDataHandler = builder.tree.data
    parser.EntityDeclHandler = _refuse_entity
    parser.Parse(data, True)
    root = builder.tree.close()
    return _convert(root) | {"type": root.tag}


def _convert(element: Element) -> dict[str, Any]:
    result: dict[str, Any] = dict(element.attrib)
    lists: dict[str, list[Any]] = {}
    for child in element:
        if (element.tag, child.tag) in _ONLY_CHILDREN:
            result[child.tag] = _convert(child)
        elif child.tag in _LAYER_TYPES:
            layer = _convert(child) | {"type": _LAYER_TYPES[child.tag]}
            lists.setdefault("layers", []).append(layer)
        elif child.tag in _LISTS:
            lists.setdefault(_LISTS[child.tag], []).append(_convert(child))
        else:
            result.update(_convert_detail(child))
    return result | lists


def _convert_detail(element: Element) -> dict[str, Any]:
    """The keys that a child element adds to its parent."""
    match element.tag:
        case "properties":
            return {"properties": [_convert_property(child) for child in element]}
        case "image":
            return {
                "image": element.get("source"),
                "imagewidth": element.get("width"),
                "imageheight": element.get("height"),
                "transparentcolor": element.get("trans"),
                "imagedata": element.findtext("data"),
            }
        case "data":
            chunks = [chunk.attrib | {"data": chunk.text} for chunk in element.findall("chunk")]
            return element.attrib | {"data": element.text, "chunks": chunks}
        case "polygon" | "polyline":
            pairs = (pair.partition(",") for pair in element.get("points", "").split())
            return {element.tag: [{"x": x, "y": y} for x, _, y in pairs]}
        case "ellipse" | "capsule" | "point":
            return {element.tag: True}
        case "animation":
            return {"animation": [frame.attrib for frame in element]}
        case "text":
            return {"text": element.attrib | {"text": element.text}}
        case "tileoffset" | "grid":
            return {element.tag: element.attrib}
    return {}


def _convert_property(element: Element) -> dict[str, Any]:
    result: dict[str, Any] = dict(element.attrib)
    if element.get("type") == "class":
        result["value"] = [_convert_property(child) for child in element.findall("*/property")]
    elif element.get("type") == "list":
        result["value"] = [_convert_property(child) for child in element.findall("item")]
    else:
        result.setdefault("value", element.text or "")  # text of several lines is the body
    return result
