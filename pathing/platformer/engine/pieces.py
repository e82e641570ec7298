"""Owns a level's pieces, and logs the boxes in which they change."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .kernels.index import Box, BoxIndex
from .kernels.shapes import BOTTOM, LEFT, RIGHT, TOP
from .kernels.world import HORIZON, NONE, SOLID, Motion, Movers, World, index_pieces, move_pieces
from .shapes import Shape, ShapeTable

Boxes = NDArray[np.float64]

NO_LIMITS: Box = (-math.inf, -math.inf, math.inf, math.inf)
CELL_SIZES = 32.0, 256.0  # Pixels. Between these, a cell of the index is two pieces wide.
CELLS_PER_PIECE = 16  # On average, at most. Levels of a few huge pieces get larger cells.
LEAST_BUCKETS = 4096
SEAM = 1.0  # Pixels. Moving tiles with no more than this between them are one lift.


class Piece(NamedTuple):
    kind: int
    shape: Shape
    motion: Motion
    rank: float = 0.0
    limits: Box | None = None  # Only a mover has these.


class Pieces:
    """A piece is known by its number. To change one, remove it and add another."""

    def __init__(self) -> None:
        self.shapes = ShapeTable()
        tables = {"limits": 4, "decks": 2, "futures": 4 * HORIZON}
        self.world = World.blank(
            shapes=self.shapes.arrays,
            index=BoxIndex(CELL_SIZES[1], 1),
            movers=Movers.blank(0, **{name: np.zeros((0, size)) for name, size in tables.items()}),
            motions=np.zeros((0, 4)),
            pinned=np.full(2, NONE, np.int32),
            pins=np.zeros((2, 2)),
            near_left=math.inf,
            bottom=math.inf,
        )
        self.pieces: dict[int, Piece] = {}
        self.movers: dict[int, None] = {}
        self._spare: list[int] = []
        self._spare_mover_rows: list[int] = []
        self._indexed_for = 0  # The count of entries that the index was made to suit.
        self._edits: list[Boxes] = []
        self.has_changed = False  # Since edits were last taken.

    def add(self, pieces: Sequence[Piece]) -> list[int]:
        if not pieces:
            return []
        world, numbers = self.world, self._take_numbers(len(pieces))
        self.pieces.update(zip(numbers, pieces, strict=True))
        rows = np.array(numbers, np.int32)
        kinds, shapes, motions, ranks, limits = zip(*pieces, strict=True)
        world.kinds[rows], world.motions[rows], world.ranks[rows] = kinds, motions, ranks
        world.shape_rows[rows], world.mover_rows[rows] = [shape.row for shape in shapes], NONE
        boxes = world.shapes.boxes[world.shape_rows[rows]] + world.motions[rows][:, [0, 1, 0, 1]]
        for at in [at for at, box in enumerate(limits) if box] if any(limits) else ():
            self._add_mover(numbers[at])
            boxes[at] = course_of(pieces[at])
        self._index(rows, boxes)
        self._note_change(rows)
        return numbers

    def remove(self, numbers: Sequence[int]) -> None:
        if not numbers:
            return
        rows = np.array(numbers, np.int32)
        index_pieces(self.world, rows, False)
        for number in numbers:
            if self.pieces.pop(number).limits:
                del self.movers[number]
                self._spare_mover_rows.append(int(self.world.mover_rows[number]))
        self._spare += numbers
        self._note_change(rows)

    def move(
        self, numbers: Sequence[int], motions: Sequence[Motion], paused: Sequence[bool]
    ) -> None:
        """Say where movers are now, each within its course."""
        move_pieces(
            self.world, np.array(numbers, np.int32), np.array(motions, float), np.array(paused)
        )

    def take_edits(self) -> Boxes | None:
        """The boxes in which the moves may have changed since the last call."""
        edits, self._edits, self.has_changed = self._edits, [], False
        return np.concatenate(edits) if edits else None

    def lifts(self) -> list[int]:
        """The pieces that stand for lifts."""
        world = self.world
        solid = [number for number in self.movers if world.kinds[number] == SOLID]
        return [each for each in solid if world.movers.leaders[world.mover_rows[each]] == each]

    def course(self, lift: int) -> Box:
        """The box that the whole of a lift keeps within."""
        world = self.world
        left, bottom, right, top = world.index.boxes[lift].tolist()
        deck_right = world.movers.decks[world.mover_rows[lift], 1]
        return left, bottom, right + deck_right - self.pieces[lift].shape.box[RIGHT], top

    def _take_numbers(self, count: int) -> list[int]:
        world = self.world
        if len(self._spare) < count:
            old = len(world.kinds)
            new = max(2 * old, old + count)
            world.resize(new, ("kinds", "shape_rows", "motions", "mover_rows", "ranks", "hits"))
            world.index.reserve(new, 0)
            self._spare[:0] = reversed(range(old, new))
        numbers = self._spare[-count:][::-1]
        del self._spare[-count:]
        return numbers

    def _add_mover(self, number: int) -> None:
        movers = self.world.movers
        if not self._spare_mover_rows:
            count = len(movers.known)
            movers.resize(2 * count + 4)
            self._spare_mover_rows += range(count, len(movers.known))
        row = self.world.mover_rows[number] = self._spare_mover_rows.pop()
        movers.limits[row], movers.leaders[row] = self.pieces[number].limits, number
        movers.known[row], movers.paused[row] = 0, False
        self.movers[number] = None

    def _index(self, rows: NDArray[np.int32], boxes: Boxes) -> None:
        """A new index is made whenever the level has grown severalfold."""
        world, index = self.world, self.world.index
        index.boxes[rows] = boxes
        world.bottom = min(world.bottom, boxes[:, BOTTOM].min())
        entries = index.entry_count + _cell_count(boxes, index)
        if entries > 4 * self._indexed_for:
            rows = np.array(list(self.pieces), np.int32)
            boxes, all_boxes = index.boxes[rows], index.boxes
            size = _cell_size(boxes)
            index = world.index = BoxIndex(size, max(4 * len(rows), LEAST_BUCKETS))
            world.near_margin = size / 2
            index.reserve(len(all_boxes), 0)
            index.boxes[:] = all_boxes
            entries = self._indexed_for = _cell_count(boxes, index)
        index.reserve(0, entries)
        index_pieces(world, rows, True)

    def _note_change(self, rows: NDArray[np.int32]) -> None:
        """Hazards and ladders that move are no part of any graph."""
        world, self.has_changed = self.world, True
        moving, solid = world.mover_rows[rows] != NONE, world.kinds[rows] == SOLID
        if (lasting := rows[solid | ~moving]).size:
            self._edits.append(world.index.boxes[lasting])
        if (solid & moving).any():
            self._join_decks()

    def _join_decks(self) -> None:
        """The leftmost tile of each row that moves as one leads it."""
        world, movers = self.world, self.world.movers
        rows: dict[tuple[float, ...], tuple[int, float]] = {}  # Each one's leader and right end.
        solid = [number for number in self.movers if world.kinds[number] == SOLID]
        for number in sorted(solid, key=lambda number: world.motions[number, 0]):
            (x, y, vx, vy), piece = world.motions[number].tolist(), self.pieces[number]
            box = np.add(piece.shape.box, (x, y, x, y))
            room = np.where([vx, vy, vx, vy], piece.limits - box, 0)
            key = (vx, vy, *np.round([box[TOP], *room]).tolist())
            leader, end = rows.get(key, (number, -math.inf))
            leader = leader if box[LEFT] <= end + SEAM else number
            rows[key] = leader, box[RIGHT]
            movers.leaders[world.mover_rows[number]] = leader
            deck = self.pieces[leader].shape.box[LEFT], box[RIGHT] - world.motions[leader, 0]
            movers.decks[world.mover_rows[leader]] = deck


def course_of(piece: Piece, frames: int = 2 * HORIZON) -> Box:
    """The box that a mover keeps within: for so many frames, on a side with no limit near."""
    x, y, vx, vy = piece.motion
    box, limits = piece.shape.box, piece.limits or NO_LIMITS
    lows, highs = [], []
    for place, speed, low, high in ((x, abs(vx), LEFT, RIGHT), (y, abs(vy), BOTTOM, TOP)):
        ends = [place + box[low], place + box[high]]
        for side, sign in ((low, -1), (high, 1)):
            unlimited = place + box[side] + sign * frames * speed
            is_near = speed and abs(limits[side] - place) < 16 * HORIZON * speed
            ends.append(limits[side] + sign * speed if is_near else unlimited)
        lows.append(min(ends) - SEAM)
        highs.append(max(ends) + SEAM)
    return lows[0], lows[1], highs[0], highs[1]


def _cell_size(boxes: Boxes) -> float:
    sides = boxes[:, 2:] - boxes[:, :2]
    usual = np.sort(sides.max(axis=1))[len(sides) // 2]
    least = math.sqrt(sides.prod(axis=1).mean() / CELLS_PER_PIECE)
    return max(np.clip(2 * usual, *CELL_SIZES), least)


def _cell_count(boxes: Boxes, index: BoxIndex) -> int:
    cells = np.floor(boxes * index.cells_per_pixel)
    return int((cells[:, 2:] - cells[:, :2] + 1).prod(axis=1).sum())
