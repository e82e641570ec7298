"""Everything precomputed for one size of body on one layer, kept in step with the cells."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import Change, area, bands
from ..grid.cost_layer import CostLayer
from ..grid.kernels.building import ALL_STAGES, JUMPS_UPRIGHT, LINKS, update_graph
from ..grid.kernels.costmap import Box
from ..grid.kernels.graph import NARROW, NUDGE_UNIT, NUDGED
from ..grid.kernels.links import set_link
from ..grid.kernels.regions import TILE, TILE_WORK, update_regions
from .kernels.heap import UNLIMITED
from .landmarks import Landmarks
from .scheduler import SLICE, Task
from .tables import MAX_CUT_NODES, new_graph, new_region_scratch, reserve_link_rows

BOX_CELLS = 200  # Repairing a box takes as long as building this many cells, besides its own.
BOX_WORK = 300  # The Python round the repair of one box, in the scheduler's units.
BAND_CELLS = 16_384  # So many are built in one step, or fewer for a wide body.
CHANGES_PER_STEP = 32
SMALL_GRID = 8192  # Cells. So many are built at once, as they take under a millisecond.


class NavGraph:
    """A `Graph` that follows small edits by local repair, and large ones by building afresh.

    Nobody may read `graph` unless `version` is that of the cells: `sync` or `catch_up` first.
    """

    def __init__(self, layer: CostLayer, size: float) -> None:
        self.layer, self.cells, self.size = layer, layer.cells, size
        self.key = object()  # Stands for it where a reference would keep its memory alive.
        self.version = -1  # Of the cells, as it last saw them.
        self.revision = 0  # Goes up with each repair.
        self.searched = False
        self.graph = new_graph(layer, size)
        self.landmarks = Landmarks(self.graph)
        self._scratch = new_region_scratch(self.graph)
        self._steps: Task | None = None  # Of a long catching up.
        self._moved: list[tuple[Box, bool]] = []  # What landmarks have yet to follow.

    @property
    def is_near(self) -> bool:
        """Whether `sync` would take no more than a few slices of work."""
        cells = self.cells
        if self.version == cells.version or len(self.graph.marks) <= SMALL_GRID:
            return True
        if self.version < 0 or cells.version - self.version > CHANGES_PER_STEP:
            return False
        return sum(area(change.box) for change in cells.changes_since(self.version)) < SMALL_GRID

    def sync(self) -> int:
        """Follow every edit now. Gives the work."""
        work = 0
        while self.version != self.cells.version:
            work += self._advance()
        return work

    def catch_up(self) -> Task:
        """`sync`, a slice at a time. Several tasks may take turns at it."""
        while self.version != self.cells.version:
            work = self._advance()
            if self.version != self.cells.version:
                yield work
            else:  # A pause now could let in another edit, and so on for ever.
                return

    def _advance(self) -> int:
        """One step of building, or of repair. Gives the work."""
        before = self.graph.work
        if self._steps is None:
            changes = self.cells.changes_since(self.version)
            if len(changes) <= CHANGES_PER_STEP and changes[0].box != self.cells.inside:
                return self._follow(changes) + self.graph.work - before
            self._steps = self._follow_many(changes)
        work = next(self._steps, 0)
        if self.version == self.cells.version:
            self._steps = None
        return work + BOX_WORK + self.graph.work - before

    def _follow(self, changes: list[Change]) -> int:
        """Repair for the oldest changes that it has not seen."""
        self.layer.sync()
        self.version += len(changes)
        self.repair(changes, last=self.version == self.cells.version)
        return BOX_WORK * (len(changes) + 1)

    def _follow_many(self, changes: list[Change]) -> Task:
        """Each step of repair takes on more changes than have come since the last, so it ends."""
        cells, work = self.cells, sum(area(change.box) + BOX_CELLS for change in changes)
        if work > len(self.graph.marks) or changes[0].box == cells.inside:
            yield from self._build()
        latest = cells.version
        while self.version != cells.version:
            changes, count = cells.changes_since(self.version), cells.version - latest
            latest = cells.version
            if changes[0].box == cells.inside:  # Edits outran the log, and would do so again.
                yield sum(self._build())
            else:
                yield self._follow(changes[-CHANGES_PER_STEP - count :])

    def _build(self) -> Task:
        """Edits that come meanwhile are repaired afterwards."""
        cells, graph, version = self.cells, self.graph, self.cells.version
        self.revision += 1
        self.landmarks.drop()
        self.version, self.searched, self._moved = -1, False, []
        yield from self.layer.catch_up()
        size = int(BAND_CELLS / max(graph.radius, 1))
        for stage in range(ALL_STAGES):
            if stage == LINKS:
                yield from self._set_all_links()
            for box in bands(cells.inside, size, upright=stage == JUMPS_UPRIGHT):
                update_graph(graph, box, stage)
                yield 0
        graph.regions.cut_count = MAX_CUT_NODES + 1  # So that all pieces are joined afresh.
        while not update_regions(graph, self._scratch, SLICE // TILE_WORK):
            yield 0
        self.version = version

    def _set_all_links(self) -> Task:
        for row in range(0, self.cells.links.row_count, 2):
            self._set_link(row)
            yield 0

    def repair(self, changes: list[Change], last: bool = True) -> None:
        """Follow changes that its layer already has. Unless they are the `last`, more must come."""
        graph, moved, enough = self.graph, self._moved, self.graph.work + 4 * SLICE
        self.revision += 1
        for change in changes:
            # Regions follow each edit at once if they can, since then their work stays beside it.
            # A wide body's moves agree only once all edits are in.
            if moved and graph.radius <= NARROW and graph.work < enough:
                update_regions(graph, self._scratch, UNLIMITED)
            for box in self._set_link(change.link.row) if change.link else (change.box,):
                moved.append((update_graph(graph, box, ALL_STAGES), change.opens))
        if last:
            update_regions(graph, self._scratch, UNLIMITED)
            for box, opens in moved:
                self.landmarks.follow(box, opens or graph.gained)
            moved.clear()
            if graph.gained:
                graph.gained = False

    def _set_link(self, row: int) -> list[Box]:
        """Copy the link that has this row now. Gives a box at each end, where it is and was."""
        graph, link = self.graph, self.cells.links.at_row(row)
        reserve_link_rows(graph, row + 2)
        nodes = graph.links.sources[row : row + 2].tolist()
        if link is None:
            set_link(graph, row, -1, ((0.0, 0.0), (0.0, 0.0)), 0.0, 0)
        else:
            ways = link.enabled * (1 + link.bidirectional)
            nodes += set_link(graph, row, link.id, (link.start, link.end), link.cost, ways)
        cells = [divmod(node, graph.width) for node in dict.fromkeys(nodes) if node]
        return [(x, y, x + 1, y + 1) for y, x in cells]

    def place_of(self, node: Any) -> tuple[Any, Any]:
        """The world x and y where a node stands, or where each of an array of nodes does."""
        row, column = divmod(node, self.cells.width)
        size, (left, bottom), shift = self.cells.cell_size, self.cells.origin, self.graph.shift - 1
        if len(self.graph.nudges):
            nudge = NUDGE_UNIT * (self.graph.marks[node] & NUDGED != 0) * self.graph.nudges[node].T
            east, north = nudge if isinstance(node, np.ndarray) else nudge.tolist()
            column, row = column + east, row + north
        return left + (column + shift) * size, bottom + (row + shift) * size

    def regions(self) -> NDArray[np.int32]:
        """The region of every node."""
        regions, (height, width) = self.graph.regions, self.cells.blocked.shape
        roots = regions.parents[: regions.label_count + 1]
        while not np.array_equal(roots[roots], roots):
            roots = roots[roots]
        tiles = np.arange(height)[:, None] // TILE * regions.tile_columns + np.arange(width) // TILE
        return roots[regions.labels.reshape(-1, regions.tile_count)[regions.pieces, tiles.ravel()]]
