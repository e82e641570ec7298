"""Keeps a level's pieces in step with the game's sprite lists."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from itertools import compress, count
from operator import is_not, sub
from typing import Any, NamedTuple

from ...checks import MAX_COORDINATE, Point
from ...platformer.engine.kernels.index import Box
from ...platformer.engine.kernels.world import HAZARD, HORIZON, LADDER, SOLID
from ...platformer.engine.pieces import NO_LIMITS, Piece, Pieces, course_of
from ...platformer.engine.shapes import Shape
from .outlines import Look, look_of, outline_of, spun_outline

# Sprites that are looked at in a frame, in case the game has changed them: of each list of
# platforms, and of one other list.
SWEEP = 24
# Frames for which a sprite is still before it counts as stopped: if it has moved, and if not.
STOPPED, NEVER_STARTED = 180, 5
PAUSED = 2  # Frames for which a mover is still before it is expected to stay so.
PLATFORM_RANK = 2.0**40  # The engine meets all walls before any platform.
BOUNDARIES = "boundary_left", "boundary_bottom", "boundary_right", "boundary_top"
KINDS = {"walls": SOLID, "platforms": SOLID, "ladders": LADDER, "hazards": HAZARD}
AT_REST = 0.0, 0.0


class Layer(NamedTuple):
    name: str  # The argument that it was given as.
    kind: int
    sprites: Any


def layers_of(lists: Mapping[str, Iterable[Any]]) -> list[Layer]:
    return [Layer(name, kind, each) for name, kind in KINDS.items() for each in lists[name]]


@dataclass(eq=False, slots=True)
class _Tracked:
    """A sprite, as it was when last looked at."""

    sprite: Any
    layer: Layer
    rank: float
    look: Look
    position: Point
    velocity: Point
    moves: bool
    number: int | None = None  # Of its piece.
    corners: Any = None  # A hit box gives the same list until it changes.
    spins: bool = False
    still_frames: int = 0
    has_moved: bool = False
    # For a mover.
    boundaries: tuple[float | None, ...] = ()
    # Where the game has been seen to turn it round, on sides with no boundary.
    turns: Box = NO_LIMITS
    range: Box = NO_LIMITS  # Its position can keep within this with no need of a new course.


@dataclass(eq=False)
class _Followed:
    layer: Layer
    known: list[Any] = field(default_factory=list)
    tracked: dict[Any, _Tracked] = field(default_factory=dict)
    cursor: int = 0


class Terrain:
    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces
        self._followed: dict[tuple[int, int], _Followed] = {}
        self._changing: dict[_Tracked, None] = {}  # These are looked at in every frame.
        self._ranks = count()
        self._turn = 0

    def follow(self, layers: Iterable[Layer]) -> None:
        """Catch up with additions and kills."""
        before, self._followed = self._followed, {}
        for layer in layers:
            key = id(layer.sprites), layer.kind
            if key not in self._followed:
                self._followed[key] = before.pop(key) if key in before else _Followed(layer)
        for followed in before.values():
            self._drop(followed.tracked.values())
        for followed in self._followed.values():
            # A sprite list's own list is several times as quick to compare as a copy of it.
            given = followed.layer.sprites
            sprites = getattr(given, "sprite_list", None) or list(given)
            if sprites != followed.known:
                self._follow_list(followed, list(sprites))

    def look_at_all(self) -> None:
        """So that the next sweep finds every change."""
        for followed in self._followed.values():
            self._look_at(followed, followed.known)

    def sweep(self) -> None:
        """Once a frame: follow the sprites that move, and look at a few more for changes."""
        self._turn += 1
        for number, followed in enumerate(self._followed.values()):
            has_turn = (self._turn - number) % len(self._followed) == 0
            if has_turn or followed.layer.name == "platforms":
                first = followed.cursor if followed.cursor < len(followed.known) else 0
                followed.cursor = first + SWEEP
                self._look_at(followed, followed.known[first : followed.cursor])
        if not self._changing:
            return
        if stale := [tracked for tracked in self._changing if _examine(tracked)]:
            self._drop(stale)
            self._add(stale)
        looked_at = *self._changing, *stale
        self._changing = {each: None for each in looked_at if not _has_stopped(each)}
        if movers := [each for each in self._changing if each.moves and each.number is not None]:
            self._pieces.move(
                [each.number or 0 for each in movers],
                [(*each.position, *each.velocity) for each in movers],
                [each.still_frames >= PAUSED for each in movers],
            )

    def _follow_list(self, followed: _Followed, sprites: list[Any]) -> None:
        tracked, layer = followed.tracked, followed.layer
        before, after = _differing_parts(followed.known, sprites)
        new = [self._track(sprite, layer) for sprite in after if sprite not in tracked]
        self._add(new)
        tracked.update((each.sprite, each) for each in new)
        if len(tracked) > len(sprites):
            kept = set(after)
            self._drop([tracked.pop(sprite) for sprite in before if sprite not in kept])
        followed.known = sprites

    def _track(self, sprite: Any, layer: Layer) -> _Tracked:
        """A wall with a velocity but no boundary is taken for a belt until it is seen to move."""
        velocity, is_platform = getattr(sprite, "velocity", AT_REST), layer.name == "platforms"
        moves = any(velocity) and (is_platform or layer.kind != SOLID or _has_boundary(sprite))
        rank = next(self._ranks) + PLATFORM_RANK * is_platform
        return _Tracked(sprite, layer, rank, look_of(sprite), sprite.position, velocity, moves)

    def _add(self, new: list[_Tracked]) -> None:
        shapes: dict[Any, Shape] = {}
        added, pieces = [], []
        for tracked in new:
            points, *rest = tracked.look
            key = id(points), tracked.spins, *rest
            if (shape := shapes.get(key)) is None:
                outline = (spun_outline if tracked.spins else outline_of)(tracked.look)
                shape = shapes[key] = self._pieces.shapes.get(
                    outline, f"a sprite of {tracked.layer.name}"
                )
            (x, y), (vx, vy) = tracked.position, tracked.velocity
            if not abs(x) + abs(y) + abs(vx) + abs(vy) < MAX_COORDINATE:
                raise ValueError(
                    f"a sprite of {tracked.layer.name} is at {x, y}, moving by {vx, vy}"
                )
            if shape.collides:
                piece = Piece(tracked.layer.kind, shape, (x, y, vx, vy), tracked.rank)
                added.append(tracked)
                pieces.append(self._with_course(tracked, piece) if tracked.moves else piece)
        for tracked, number in zip(added, self._pieces.add(pieces), strict=True):
            tracked.number = number

    def _with_course(self, tracked: _Tracked, piece: Piece) -> Piece:
        self._changing[tracked] = None
        tracked.boundaries = _boundaries(tracked.sprite)
        pairs = zip(tracked.boundaries, tracked.turns, strict=True)
        left, bottom, right, top = (turn if given is None else given for given, turn in pairs)
        piece = piece._replace(limits=(left, bottom, right, top))
        course, box = course_of(piece, HORIZON), piece.shape.box
        left, bottom, right, top = map(sub, course, box)
        tracked.range = left, bottom, right, top
        return piece

    def _drop(self, gone: Iterable[_Tracked]) -> None:
        numbers = []
        for tracked in gone:
            self._changing.pop(tracked, None)
            if tracked.number is not None:
                numbers.append(tracked.number)
            tracked.number = None
        self._pieces.remove(numbers)

    def _look_at(self, followed: _Followed, sprites: list[Any]) -> None:
        for sprite in sprites:
            tracked, corners = followed.tracked[sprite], sprite.hit_box.get_adjusted_points()
            if corners is not tracked.corners:
                tracked.corners = corners
                if sprite.position != tracked.position or look_of(sprite) != tracked.look:
                    self._changing[tracked] = None


def _has_stopped(tracked: _Tracked) -> bool:
    return tracked.still_frames > (STOPPED if tracked.has_moved else NEVER_STARTED)


def _examine(tracked: _Tracked) -> bool:
    """Catch up with a sprite. True if its piece has to be made again."""
    sprite = tracked.sprite
    look, position = look_of(sprite), sprite.position
    velocity = getattr(sprite, "velocity", AT_REST)
    is_still, is_reshaped = position == tracked.position, look != tracked.look
    tracked.still_frames = tracked.still_frames + 1 if is_still and not is_reshaped else 0
    tracked.has_moved |= not is_still
    if tracked.layer.kind == HAZARD and look[2] != tracked.look[2]:
        is_reshaped, tracked.spins = not tracked.spins, True
    has_stopped = _has_stopped(tracked)
    if tracked.moves:
        is_stale = has_stopped or _leaves_course(tracked, position, velocity)
    else:
        is_stale = not is_still
    tracked.look, tracked.position, tracked.velocity = look, position, velocity
    if is_stale or is_reshaped:
        tracked.moves = any(velocity) and not has_stopped and (tracked.moves or not is_still)
    return is_stale or is_reshaped


def _differing_parts(old: list[Any], new: list[Any]) -> tuple[list[Any], list[Any]]:
    """Two lists, less the start and the end that they share. One kill leaves one sprite."""
    shorter = min(len(old), len(new))
    head = next(compress(count(), map(is_not, old, new)), shorter)
    tail = next(compress(count(), map(is_not, reversed(old), reversed(new))), shorter)
    tail = min(tail, shorter - head)
    return old[head : len(old) - tail], new[head : len(new) - tail]


def _boundaries(sprite: Any) -> tuple[float | None, ...]:
    return tuple(getattr(sprite, name, None) for name in BOUNDARIES)


def _has_boundary(sprite: Any) -> bool:
    return any(boundary is not None for boundary in _boundaries(sprite))


def _leaves_course(tracked: _Tracked, position: Point, velocity: Point) -> bool:
    """Whether a mover needs a new course. It notes where one with no boundary turns round."""
    (x, y), (left, bottom, right, top) = position, tracked.range
    if not (left <= x <= right and bottom <= y <= top):
        tracked.turns = NO_LIMITS
        return True
    if velocity == tracked.velocity or not any(velocity):
        return _boundaries(tracked.sprite) != tracked.boundaries
    turns, sprite = list(tracked.turns), tracked.sprite
    for axis, (old, new) in enumerate(zip(tracked.velocity, velocity, strict=True)):
        side = axis + 2 * (old > 0)
        if old * new < 0 and tracked.boundaries[side] is None and math.isinf(turns[side]):
            edge = (sprite.left, sprite.bottom, sprite.right, sprite.top)[side]
            edge_before = edge - position[axis] + tracked.position[axis]
            turns[side] = max(edge, edge_before) if old > 0 else min(edge, edge_before)
    has_learnt = turns != list(tracked.turns)
    tracked.turns = turns[0], turns[1], turns[2], turns[3]
    return has_learnt or [*map(abs, velocity)] != [*map(abs, tracked.velocity)]
