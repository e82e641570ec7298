"""Owns one body's graph of moves, and repairs it near each edit, a slice at a time."""

from collections.abc import Generator, Iterator

import numpy as np
from numpy.typing import NDArray

from ...graph.kernels.adjacency import SMALLEST_BLOCK, Adjacency
from ..engine.kernels.index import BoxIndex
from ..engine.kernels.step import Body
from ..engine.kernels.world import HAZARD, NONE
from ..engine.pieces import LEAST_BUCKETS, Boxes, Pieces
from ..engine.shapes import Shape
from .abilities import Numbers, abilities_of
from .kernels import nodes
from .kernels.moves import Move
from .kernels.nodes import MoveGraph
from .kernels.repair import CONNECT, LINK, REMOVE, SURVEY, repair_some

SLICE = 2000  # Work, between chances to stop.
ROWS_PER_WORK = 8  # Boxes that NumPy compares in the time of a unit of work.
FEW_EDITS = 8  # More than this are merged, in squares of `MERGED_EDIT` pixels.
MERGED_EDIT = 512.0
EDGES_PER_NODE = 24  # Room that is made at first.

Mask = NDArray[np.bool_]


class GraphBuilder:
    """`version` goes up with each repair that ends. It is 0 until the graph is first built."""

    def __init__(self, pieces: Pieces, shape: Shape, numbers: Numbers) -> None:
        self.pieces, self.shape, self.numbers = pieces, shape, numbers
        self.abilities = abilities = abilities_of(shape, numbers)
        buckets = max(2 * len(pieces.pieces), LEAST_BUCKETS)
        tables = {"points": 2, "brinks": 2, "spans": 4, "stations": nodes.STATION_COLUMNS}
        self.graph = MoveGraph.blank(
            0,
            abilities=abilities,
            **{name: np.zeros((0, columns)) for name, columns in tables.items()},
            neighbors=np.zeros((0, 2), np.int32),
            nodes=BoxIndex(3 * abilities.pitch, buckets),
            targets=BoxIndex(abilities.apex + 4 * abilities.pitch, buckets),
            forward=Adjacency.blank(notes=np.zeros((0, nodes.NOTE_COLUMNS))),
            backward=Adjacency.blank(),
            station_gap=max(abilities.apex / 2, abilities.height),
            body=Body(
                shape=shape.row, gravity=numbers.gravity, senses=abilities.senses, mirror=NONE
            ),
            move=Move(),
            played=Move(),
        )
        self.version = 0
        self._edits: list[Boxes] = []
        self._repair: Iterator[None] | None = self._steps(None)

    @property
    def repairing(self) -> bool:
        """Whether it is part of the way through a repair, and so not fit to search."""
        return self._repair is not None

    def note_edits(self, boxes: Boxes) -> None:
        self._edits.append(boxes)
        self.graph.settled = False

    def lift_bans(self) -> None:
        """Give the moves that failed in play another chance."""
        graph = self.graph
        graph.flags[graph.flags & nodes.BANNED != 0] |= nodes.DIRTY
        graph.ban_count = 0
        self.note_edits(np.zeros((0, 4)))

    def advance(self, budget: float) -> None:
        """Go on with a repair, or start one, until `world.work` passes the budget."""
        if self._repair is None and self._edits:
            self._repair, self._edits = self._steps(np.concatenate(self._edits)), []
        for _ in self._repair or ():
            if self.pieces.world.work >= budget:
                return
        if self._repair is not None:
            self._repair, self.graph.settled = None, not self._edits
            self.version += 1

    def _steps(self, edits: Boxes | None) -> Iterator[None]:
        """With no edits given, the whole level is new."""
        graph, world = self.graph, self.pieces.world
        pieces, lifts = world.index.present.copy(), self.pieces.lifts()
        if edits is not None:
            pieces, lifts = yield from self._condemn(_merged(edits))
        kinds = world.kinds[: len(pieces)] & self.abilities.senses & ~np.uint8(HAZARD)
        pieces &= (world.mover_rows[: len(pieces)] == NONE) & (kinds != 0)
        yield from self._run(SURVEY, np.flatnonzero(pieces))
        yield from self._run(SURVEY, np.array(lifts, int))
        yield from self._run(REMOVE, np.flatnonzero(graph.flags & nodes.CONDEMNED))
        dirty = np.flatnonzero(graph.flags & nodes.DIRTY)
        for edges in (graph.forward, graph.backward):
            if len(edges.targets) < EDGES_PER_NODE * len(dirty):
                edges.grow_pool(2 * EDGES_PER_NODE * len(dirty))
        yield from self._run(LINK, dirty)
        yield from self._run(CONNECT, dirty)

    def _condemn(self, edits: Boxes) -> Generator[None, None, tuple[Mask, list[int]]]:
        """Flag the nodes that edits may change, and give the pieces and lifts to survey again."""
        graph, world, abilities = self.graph, self.pieces.world, self.abilities
        half, height = abilities.width / 2, abilities.height
        # Added to a box of the level, `to_feet` gives all places for feet that the box affects.
        # Added to that, `to_level` gives all of the level that those places depend on.
        margin = abilities.pitch + 4 * abilities.speed + half
        to_feet = np.array([-margin, -margin - height, margin, margin])
        to_level = np.array([-half, -abilities.width, half, height])
        courses = {lift: np.array(self.pieces.course(lift)) for lift in self.pieces.lifts()}
        lifts = [
            lift for lift, box in courses.items() if _meeting(edits + to_feet, box + to_feet).any()
        ]
        on_lift = graph.flags & nodes.DECK != 0
        is_kept = np.isin(graph.lifts, list(courses.keys() - set(lifts)))
        graph.flags[on_lift & ~is_kept] |= nodes.CONDEMNED
        pieces = np.zeros(len(world.kinds), bool)
        for box in edits + to_feet:
            is_near = _meeting(graph.nodes.boxes, box) & graph.nodes.present
            graph.flags[is_near & ~on_lift] |= nodes.CONDEMNED
            pieces |= _meeting(world.index.boxes[: len(pieces)], box + to_level)
            yield from self._make_dirty(box)
        for lift in lifts:
            yield from self._make_dirty(courses[lift] + to_feet)
        return pieces, lifts

    def _make_dirty(self, box: NDArray[np.float64]) -> Iterator[None]:
        graph = self.graph
        graph.flags[_meeting(graph.spans, box) & graph.nodes.present] |= nodes.DIRTY
        self.pieces.world.work += 3 * len(graph.spans) // ROWS_PER_WORK + SLICE // 2
        yield

    def _run(self, stage: int, numbers: NDArray[np.integer]) -> Iterator[None]:
        graph, world, items = self.graph, self.pieces.world, numbers.astype(np.int32)
        while len(items):
            items = items[repair_some(world, graph, stage, items, world.work + SLICE) :]
            if graph.full and stage == SURVEY:
                # A lift's stations are all found in one go, so any that it has got are given up.
                is_partial = (graph.lifts == items[0]) & (graph.flags & nodes.DECK != 0)
                graph.flags[is_partial] |= nodes.CONDEMNED
                self._grow_nodes(len(items))
            elif graph.full:
                for edges in (graph.forward, graph.backward):
                    if edges.used + 2 * edges.counts.max() + SMALLEST_BLOCK > len(edges.targets):
                        edges.grow_pool()
            yield

    def _grow_nodes(self, pieces_left: int) -> None:
        graph, old = self.graph, len(self.graph.flags)
        count = max(2 * old, 256, 2 * pieces_left)
        graph.resize(count)
        graph.spares[: count - old] = np.arange(count - 1, old - 1, -1)
        graph.spare_count = count - old
        for index in (graph.nodes, graph.targets):
            index.reserve(count, count)
        for edges in (graph.forward, graph.backward):
            edges.grow_nodes(count)


def _meeting(boxes: Boxes, box: NDArray[np.float64]) -> Mask:
    left, bottom, right, top = boxes.T
    return (left <= box[2]) & (right >= box[0]) & (bottom <= box[3]) & (top >= box[1])


def _merged(edits: Boxes) -> Boxes:
    if len(edits) <= FEW_EDITS:
        return edits
    _, squares = np.unique(edits[:, :2] // MERGED_EDIT @ (1, 1j), return_inverse=True)
    lows, highs = np.full((2, squares.max() + 1, 2), [[[np.inf]], [[-np.inf]]])
    np.minimum.at(lows, squares, edits[:, :2])
    np.maximum.at(highs, squares, edits[:, 2:])
    return np.hstack([lows, highs])
