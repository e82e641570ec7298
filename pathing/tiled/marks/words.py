"""What the words in a name say about walls."""

from __future__ import annotations

import re
from enum import Enum
from functools import lru_cache
from itertools import pairwise

_SINGULARS = ("wall", "obstacle", "collision", "blocking", "blocked", "solid")
_BLOCKING = {word + ending for word in _SINGULARS for ending in ("", "s")}
_NEGATED = {no + word for no in ("no", "non", "not") for word in _BLOCKING}
_WALL = {"wall", "walls"}
_BACKDROP = {
    *("background", "backgrounds", "bg", "backdrop", "shadow", "shadows"),
    *("decor", "deco", "decoration", "decorations", "decorative", "decal", "decals"),
}
_BEHIND = {"back", "behind", "rear"}
_SIDES = {"left", "right", "top", "bottom", "north", "south", "east", "west"}
_FILLERS = {"layer", "tile", "tiles", "static"}


class Meaning(Enum):
    """Each value is an example of a name with that meaning."""

    NOTHING = "wallpaper"
    WALL = "ObstacleLayer"
    NO_WALL = "non-blocking"
    BACKDROP = "wall_decor"
    BACK_WALL = "walls_back"  # A backdrop in a side view, and a real wall seen from above.
    PLATFORMS = "Platforms"

    @property
    def blocks(self) -> bool:
        return self in (Meaning.WALL, Meaning.BACK_WALL)


@lru_cache(maxsize=1024)
def meaning_of(name: str) -> Meaning:
    # Read it with and without the breaks at capitals, for "wALLs" as well as "BackWalls".
    for text in (_spaced(name), name):
        words = _words(text)
        joined = {*words, *(first + second for first, second in pairwise(words))}
        if joined & _NEGATED:
            return Meaning.NO_WALL
        if found := _BLOCKING.intersection(words):
            # "decor_collision" and "walls and decor" do block.
            if found - _WALL or re.search(r"[&+]", name) or {"and", "with"} & joined:
                return Meaning.WALL
            if joined & _BACKDROP:
                return Meaning.BACKDROP
            return Meaning.BACK_WALL if joined & _BEHIND else Meaning.WALL
    is_platforms = _is_only(name, {"platform", "platforms"}, _FILLERS)
    return Meaning.PLATFORMS if is_platforms else Meaning.NOTHING


@lru_cache(maxsize=1024)
def names_a_wall(name: str) -> bool:
    """True for "Wall", "wall_12" and "left wall". A "wall switch" is no wall."""
    return _is_only(name, _BLOCKING, _SIDES)


def _is_only(name: str, wanted: set[str], allowed: set[str]) -> bool:
    for text in (_spaced(name), name):
        words = {word for word in _words(text) if not word.isdigit()} - allowed
        if words and words <= wanted:
            return True
    return False


def _spaced(name: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})", " ", name)


def _words(text: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", text.lower())
