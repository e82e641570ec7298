"""The steps that one kind of unit can take, kept in step with a board's edits."""

from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from ..checks import TerrainKey, as_cost
from ..graph.kernels.adjacency import Adjacency
from .kernels.steps import SHARED_EDGES, Steps, join_links, join_tiles
from .layout import Layout
from .tiles import Tiles


class Rules(NamedTuple):
    """How units move on tiles with four sides. If a save makes them hexagons, it is ignored."""

    diagonal_cost: float | None
    cut_corners: bool

    @classmethod
    def checked(cls, diagonal_cost: Any, cut_corners: Any, layout: Layout) -> Self:
        cost = None if diagonal_cost is None else as_cost(diagonal_cost, "diagonal_cost")
        if cost and layout.is_hexagonal:
            raise ValueError("diagonal_cost is for squares: hexagons always have six neighbours")
        return cls(cost, bool(cut_corners))

    def axes(self, layout: Layout) -> list[tuple[float, float]]:
        """The lower bounds on a path's cost that `GraphSearch` takes."""
        diagonal = self.diagonal_cost
        if layout.is_hexagonal:
            return [(1, 0), (0, 1), (1, 1)]
        if diagonal is None or diagonal >= 2:
            return [(1, 1), (1, -1)]
        if diagonal <= 1:
            return [(diagonal, 0), (0, diagonal)]
        return [(1, diagonal - 1), (1, 1 - diagonal), (diagonal - 1, 1), (1 - diagonal, 1)]

    def distance(self, layout: Layout, u: int, v: int) -> float:
        """The cost of a move on open ground."""
        diagonal = self.diagonal_cost
        if not layout.is_hexagonal and diagonal and diagonal < 1:  # A zigzag, and one plain step.
            return max(abs(u), abs(v)) * diagonal + (u + v) % 2 * (1 - diagonal)
        cost = max(abs(a * u + b * v) for a, b in self.axes(layout))
        return int(cost) if diagonal == 1 else cost


class StepGraph:
    """For one set of terrain costs. Call `sync` before each use."""

    def __init__(self, tiles: Tiles, rules: Rules, terrain_costs: TerrainKey) -> None:
        self._tiles, self._version = tiles, -1
        self.cheapest = 1.0  # No tile costs less.
        size = tiles.cells.blocked.size
        edges = Adjacency.blank(SHARED_EDGES, is_relative=True)
        edges.grow_nodes(size)
        self.steps = Steps.blank(
            surface=tiles.surface(terrain_costs),
            edges=edges,
            directions=np.zeros(size, np.uint8),
            tile_costs=np.full(size, np.inf),
            diagonal_cost=rules.diagonal_cost or 0,
            cut_corners=rules.cut_corners,
            row_cheapest=np.full(tiles.cells.height, np.inf),
        )

    def sync(self) -> None:
        cells, steps = self._tiles.cells, self.steps
        if self._version == cells.version:
            return
        changes, self._version = cells.changes_since(self._version), cells.version
        stale = steps.link_sources
        for change in changes:
            join_tiles(steps, change.box)
        if any(change.links for change in changes):
            self._read_links()
            stale = np.concatenate([stale, steps.link_sources])
        while len(stale) and not join_links(steps, stale):
            steps.edges.grow_pool()
        cheapest = float(steps.row_cheapest.min())
        self.cheapest = cheapest if cheapest < np.inf else 1.0

    def steps_from(self, node: int) -> NDArray[np.int32]:
        """Where a node's steps lead, without its links."""
        steps, edges = self.steps, self.steps.edges
        first = edges.firsts[node]
        return node + edges.targets[first : first + int(steps.directions[node]).bit_count()]

    def _read_links(self) -> None:
        ways = []
        for link in self._tiles.cells.links:
            if link.enabled:
                start, end = (self._tiles.node_of(end, "link") for end in (link.start, link.end))
                ways.append((start, end, link.cost))
                if link.bidirectional:
                    ways.append((end, start, link.cost))
        sources, targets, costs = np.array(ways, float).reshape(-1, 3).T
        self.steps.link_sources = sources.astype(np.int32)
        self.steps.link_targets = targets.astype(np.int32)
        self.steps.link_costs = costs.copy()
