"""The rules that say whether a tile, object or layer blocks, what it costs and what it is."""

from __future__ import annotations

import reprlib
from collections.abc import Iterable, Mapping
from enum import Enum, auto
from typing import NamedTuple

from ...errors import LevelError
from ...limits import MAX_COST, MIN_COST
from ..fields import number_of, truth_of
from ..model import Taggable
from ..values import EnumNumber
from .names import Names, names_of
from .words import Meaning, meaning_of

BLOCKING_PROPERTIES = ("obstacle", "collides", "solid", "blocked")
WALKING_PROPERTIES = (
    *("walkable", "is_walkable", "iswalkable", "can_walk", "canwalk"),
    *("passable", "is_passable", "ispassable"),
)
# A tile of the class "wall_decor" blocks nothing, but neither does it make a hole in a wall layer.
CLASS_MEANINGS = {Meaning.WALL: True, Meaning.BACK_WALL: True, Meaning.NO_WALL: False}


class Basis(Enum):
    """What a verdict rests on, where that matters later."""

    MARK = auto()
    UNWALKABLE = auto()  # A true `walkable` on something more specific takes it back.
    BACKDROP = auto()  # It is open, but is no sign that anyone has marked the map's walls.


class Verdict(NamedTuple):
    """Whether something blocks. None leaves that to a less specific mark."""

    blocks: bool | None = None
    rule: str = ""  # the rules are for `pathing check`
    basis: Basis = Basis.MARK


class Tags(NamedTuple):
    """What something says about the ground under it."""

    verdict: Verdict = Verdict()
    cost: float | None = None
    terrain: str | None = None
    cost_rule: str = ""
    terrain_rule: str = ""
    ignore_rule: str = ""  # if it is set, nothing here blocks, however specific its mark
    is_walkable: bool = False

    @property
    def blocks(self) -> bool | None:
        return False if self.verdict.blocks and self.ignore_rule else self.verdict.blocks

    @property
    def blocks_rule(self) -> str:
        return (self.verdict.blocks and self.ignore_rule) or self.verdict.rule

    def over(self, outer: Tags) -> Tags:
        """These tags, completed by those of something less specific."""
        taken_back = self.is_walkable and outer.verdict.basis is Basis.UNWALKABLE
        verdict = outer.verdict if self.verdict.blocks is None and not taken_back else self.verdict
        cost = outer if self.cost is None else self
        terrain = outer if self.terrain is None else self
        return Tags(
            verdict,
            cost.cost,
            terrain.terrain,
            cost.cost_rule,
            terrain.terrain_rule,
            self.ignore_rule or outer.ignore_rule,
            self.is_walkable or outer.is_walkable,
        )


def folded(properties: Mapping[str, object]) -> dict[str, object]:
    """Properties by their names in lower case, without those that are empty."""
    pairs = reversed(list(properties.items()))  # Of two spellings, the first counts.
    return {key.strip().casefold(): value for key, value in pairs if value != ""}


def marks_of(item: Taggable) -> dict[str, object]:
    """Its properties and its class's, folded. A default cost of 0 is one that nobody filled in."""
    if not item.defaults:
        return folded(item.properties)
    defaults = folded(item.defaults).items()
    own = {key.strip().casefold() for key in item.properties}
    inherited = {
        key: value for key, value in defaults if key not in own and (key, value) != ("cost", 0)
    }
    return inherited | folded(item.properties)


def checked_cost(value: object, place: str, low: float = MIN_COST) -> float:
    cost = number_of(value)
    if not low <= cost <= MAX_COST:
        raise LevelError(
            f"{place}: a cost must be a number from {low:g} to {MAX_COST:g}, but is "
            f"{reprlib.repr(value)}. Correct it, or remove it for ordinary ground."
        )
    return cost


class Rules:
    """The conventions, as changed by the arguments of `load_level`."""

    def __init__(
        self,
        obstacles: Iterable[str] | None,
        extra_obstacles: Iterable[str],
        ignore: Iterable[str],
        costs: Mapping[str, float] | None,
    ) -> None:
        if not isinstance(costs, Mapping | None):
            raise LevelError(f"costs must be a dict of names and numbers, not {costs!r}.")
        self.by_convention = obstacles is None
        self._obstacles = Names("obstacles", obstacles)
        self._extra = Names("extra_obstacles", extra_obstacles)
        self._ignored = Names("ignore", ignore)
        self._cost_names = Names("costs", costs)
        self.arguments = (self._obstacles, self._extra, self._ignored, self._cost_names)
        self._costs = {
            name.casefold(): checked_cost(cost, f"costs[{name!r}]")
            for name, cost in (costs or {}).items()
        }

    def tags_of(
        self, item: Taggable, kind: str, meanings: Mapping[Meaning, bool] = CLASS_MEANINGS
    ) -> Tags:
        """The tags on `item` itself. `kind` is "tile", "object", "layer" or "group".

        `meanings` says which kinds of name block and which open, if not as for a class.
        """
        if not (item.name or item.class_name or item.properties or item.defaults or kind == "tile"):
            return Tags()
        marks = marks_of(item)
        walkable = _first_truth(marks, WALKING_PROPERTIES, False) if self.by_convention else None
        verdict = self._verdict(item, kind, marks, meanings)
        if walkable and not walkable[0] and not verdict.blocks:
            verdict = Verdict(True, f"false {kind} property {walkable[1]!r}", Basis.UNWALKABLE)
        cost, cost_rule = self._cost(item, kind, marks)
        ignored = self._ignored.match(item, kind)
        return Tags(
            verdict,
            cost,
            _terrain(marks.get("terrain")),
            cost_rule,
            f"{kind} property 'terrain'",
            ignored[1] if ignored else "",
            bool(walkable and walkable[0]),
        )

    def _verdict(
        self, item: Taggable, kind: str, marks: dict[str, object], meanings: Mapping[Meaning, bool]
    ) -> Verdict:
        """An argument of the game's outranks a property, and a property outranks a name."""
        if extra := self._extra.match(item, kind):
            return Verdict(True, extra[1])
        keys = BLOCKING_PROPERTIES if self.by_convention else self._obstacles.folded
        if found := _first_truth(marks, keys, True):
            return Verdict(found[0], f"{kind} property {found[1]!r}")
        for what, name in names_of(item):
            if not self.by_convention:
                if name.casefold() in self._obstacles.folded:
                    return Verdict(True, f"{kind} {what} {name!r}")
            elif what == "class" or (what == "name" and kind != "object"):
                meaning = meaning_of(name)
                if meaning in meanings:
                    basis = Basis.BACKDROP if meaning is Meaning.BACKDROP else Basis.MARK
                    return Verdict(meanings[meaning], f"{kind} {what} {name!r}", basis)
        return Verdict()

    def _cost(
        self, item: Taggable, kind: str, marks: dict[str, object]
    ) -> tuple[float | None, str]:
        if named := self._cost_names.match(item, kind):
            return self._costs[named[0]], named[1]
        if marks.get("cost") is None:
            return None, ""
        return checked_cost(marks["cost"], item.place), f"{kind} property 'cost'"


def _first_truth(
    marks: dict[str, object], keys: Iterable[str], stronger: bool
) -> tuple[bool, str] | None:
    """What these properties say, and which one says it. Where they differ, `stronger` wins."""
    truths = [(truth_of(marks[key]), key) for key in keys if key in marks]
    for wanted in (stronger, not stronger):
        for truth, key in truths:
            if truth is wanted:
                return wanted, key
    return None


def _terrain(value: object) -> str | None:
    name = (value.label if isinstance(value, EnumNumber) else str(value)).strip()
    if value is None or isinstance(value, dict | list) or name.lower() in ("true", "false"):
        return None  # no name: the game has its own meaning for the word
    return name or None
