"""Objects of class `link`: teleporters, stairs and one-way drops."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from ...errors import LevelError
from ...limits import MAX_LINKS
from ..fields import truth_of
from ..model import MapObject
from ..objects import LevelObject
from ..values import ObjectReference, Point
from .tags import checked_cost, folded


@dataclass(frozen=True)
class LevelLink:
    """A link between two world points. `name`, `id` and `properties` are those of its object."""

    start: Point
    end: Point
    cost: float
    bidirectional: bool
    enabled: bool
    name: str
    id: int
    properties: dict[str, Any] = field(compare=False)


def is_link(item: MapObject) -> bool:
    return item.shown_class.strip().casefold() == "link"


def find_links(objects: dict[MapObject, LevelObject], scaling: float) -> dict[LevelLink, str]:
    """Each link, with the place of its object for messages."""
    by_id = {described.id: described for described in objects.values()}
    sources = {item: described for item, described in objects.items() if is_link(item)}
    targets = {item: _target_id(source, item.place) for item, source in sources.items()}
    pointed_at = set(targets.values()) - {0}
    links: dict[LevelLink, str] = {}
    ways_back = set()
    for item, source in sources.items():
        if source.shape == "polyline" and len(source.points) > 1:
            end = source.points[-1]
        elif targets[item] in by_id and targets[item] not in (0, source.id):
            end = by_id[targets[item]].position
        elif not targets[item] and source.id in pointed_at:
            continue  # only the far end of another link
        else:
            raise LevelError(
                f"{item.place}: this link has no other end. Draw it as a polyline, or give it "
                "an object property that points at another object of the map."
            )
        link = _read_link(item, source, end, scaling)
        # Two pads that point at each other are one link.
        if (link.start, link.end, link.cost, link.enabled) not in ways_back:
            links[link] = item.place
        if len(links) > MAX_LINKS:
            raise LevelError(f"{item.place}: the map passes the limit of {MAX_LINKS} links.")
        if link.bidirectional:
            ways_back.add((link.end, link.start, link.cost, link.enabled))
    return links


def _target_id(source: LevelObject, place: str) -> int:
    references = {
        key: value
        for key, value in source.properties.items()
        if isinstance(value, ObjectReference) and value
    }
    if source.shape == "polyline" or not references:
        return 0
    if len(references) == 1:
        return next(iter(references.values()))
    target = folded(references).get("target")
    if not isinstance(target, int):
        raise LevelError(
            f"{place}: this link has several object properties. "
            "Name the one for its other end 'target'."
        )
    return target


def _read_link(item: MapObject, source: LevelObject, end: Point, scaling: float) -> LevelLink:
    place, marks = item.place, folded(source.properties)

    def flag(name: str, default: bool) -> bool:
        truth = default if marks.get(name) is None else truth_of(marks[name])
        if truth is None:
            raise LevelError(f"{place}: {name!r} must be true or false, but is {marks[name]!r}.")
        return truth

    own = folded(item.properties)
    if "one_way" in own and "bidirectional" not in own:
        marks.pop("bidirectional", None)  # The object's property outranks its class's.
    cost = marks.get("cost")
    return LevelLink(
        start=source.position,
        end=end,
        cost=0.0 if cost is None else checked_cost(cost, place, low=0) * scaling,  # it is a length
        bidirectional=flag("bidirectional", not flag("one_way", False)),
        enabled=flag("enabled", True),
        name=source.name,
        id=source.id,
        properties=source.properties,
    )
