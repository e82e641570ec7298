"""Paths, ranges and views on one `Tiles`: their scratch memory, and their answers as tiles."""

from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ..checks import TerrainKey
from ..graph.search import GraphSearch
from .kernels.moves import QUEUE_FULL, Mover, find_path, find_reach
from .kernels.sight import BEAM_COLUMNS, View, find_view
from .kernels.straightening import Trail
from .kernels.surface import Surface
from .step_graph import Rules, StepGraph
from .tiles import Tile, Tiles

# Step graphs are kept for this many sets of terrain costs, or fewer if they pass this many tiles.
KEPT_GRAPHS, KEPT_TILES = 16, 1 << 22
TUPLES_AT_ONCE = 1024  # Tiles whose tuples are made together, in about 40 microseconds.


class Queries:
    """Takes nodes that have been checked. The caller holds the board's lock."""

    def __init__(self, tiles: Tiles, rules: Rules) -> None:
        self._tiles, self._rules, self._size = tiles, rules, tiles.cells.blocked.size
        self._graphs: dict[TerrainKey, StepGraph] = {}
        self._surfaces: dict[TerrainKey, Surface] = {}
        self._border_count = len(tiles.borders)
        # Making a result's tuples would take longer than finding it, so each is made only once.
        self._tuples = np.empty(self._size, object)

    def path(
        self,
        start: int,
        goal: int,
        occupied: list[int],
        passable: list[int],
        terrain_costs: TerrainKey,
    ) -> list[Tile] | None:
        if goal != start and goal in passable:
            return None
        graph, mover = self.graph(terrain_costs), self._mover
        counts = self._prepare(graph, occupied, passable)
        while (
            count := find_path(mover, graph.steps, start, goal, *counts, graph.cheapest)
        ) == QUEUE_FULL:
            mover.search.queue.grow()
        return self._as_tiles(mover.answer.nodes[:count]) if count else None

    def reach(
        self,
        start: int,
        moves: float,
        occupied: list[int],
        passable: list[int],
        terrain_costs: TerrainKey,
    ) -> dict[Tile, float]:
        graph, mover = self.graph(terrain_costs), self._mover
        counts = self._prepare(graph, occupied, passable)
        while (count := find_reach(mover, graph.steps, start, moves, *counts)) == QUEUE_FULL:
            mover.search.queue.grow()
        tiles, costs = self._as_tiles(mover.answer.nodes[:count]), mover.answer.costs[:count]
        return dict(zip(tiles, costs.tolist(), strict=True))

    def view(self, node: int, radius: float, see_over: TerrainKey) -> set[Tile]:
        self._notice_new_borders()
        surface = self._surfaces.get(see_over)
        if surface is None:
            surface = self._surfaces[see_over] = self._tiles.surface(see_over)
        view = self._view
        return set(self._as_tiles(view.nodes[: find_view(view, surface, node, radius)]))

    def neighbors(self, node: int, terrain_costs: TerrainKey) -> list[Tile]:
        return self._as_tiles(self.graph(terrain_costs).steps_from(node))

    def graph(self, terrain_costs: TerrainKey) -> StepGraph:
        """In step with every edit."""
        self._notice_new_borders()
        graph = self._graphs.pop(terrain_costs, None)
        if graph is None:
            graph = StepGraph(self._tiles, self._rules, terrain_costs)
            if len(self._graphs) >= min(max(KEPT_TILES // self._size, 2), KEPT_GRAPHS):
                del self._graphs[next(iter(self._graphs))]
        self._graphs[terrain_costs] = graph
        graph.sync()
        return graph

    def _notice_new_borders(self) -> None:
        if self._border_count != len(self._tiles.borders):
            self._border_count = len(self._tiles.borders)
            self._surfaces.clear()
            for terrain_costs, graph in self._graphs.items():
                graph.steps.surface = self._tiles.surface(terrain_costs)

    def _prepare(
        self, graph: StepGraph, occupied: list[int], passable: list[int]
    ) -> tuple[int, int]:
        """Hand the units to the kernels. Gives how many are occupied, and how many in all."""
        mover, count = self._mover, len(occupied) + len(passable)
        if mover.search.weights is not graph.steps.tile_costs:
            mover.search.weights = graph.steps.tile_costs
        if count > len(mover.units):
            mover.units = np.empty(2 * count, np.int32)
        if count:
            mover.units[:count] = occupied + passable
        return len(occupied), count

    def _as_tiles(self, nodes: NDArray[np.int32]) -> list[Tile]:
        tiles = self._tuples.take(nodes).tolist()
        if all(tiles):
            return tiles
        for first in np.unique(nodes // TUPLES_AT_ONCE) * TUPLES_AT_ONCE:
            if self._tuples[first] is None:
                part = self._tuples[first : first + TUPLES_AT_ONCE]
                rows, columns = np.divmod(first + np.arange(len(part)), self._tiles.columns + 2)
                pairs = zip((columns - 1).tolist(), (rows - 1).tolist(), strict=True)
                part[:] = np.fromiter(pairs, object)
        return self._tuples.take(nodes).tolist()

    @cached_property
    def _mover(self) -> Mover:
        rows, columns = np.indices(self._tiles.cells.blocked.shape, np.int32).reshape(2, -1) - 1
        points = np.column_stack(self._tiles.layout.place_of(columns, rows))
        edges = next(iter(self._graphs.values())).steps.edges
        search = GraphSearch(edges, points, self._rules.axes(self._tiles.layout))
        return Mover.blank(search=search.state, answer=Trail.blank(self._size))

    @cached_property
    def _view(self) -> View:
        deepest = self._tiles.columns + self._tiles.rows + 4  # A beam may go just past the rim.
        return View.blank(self._size, beams=np.zeros((2 * deepest, BEAM_COLUMNS), np.int32))
