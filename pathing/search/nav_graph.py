"""Everything precomputed for one size of body on one layer, and the bounded cache of those."""

import math
from collections.abc import Mapping
from functools import lru_cache
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from ..checks import as_cost
from ..grid.cells import Cells, Change
from ..grid.cost_layer import CostLayer, TerrainKey
from ..grid.kernels.costmap import CLEAR, HAIR, NEVER, SLACK, Box
from ..grid.kernels.graph import LINKED, NARROW, STEP_X, STEP_Y, Graph, Links, update_graph
from ..grid.kernels.placing import locate
from ..grid.kernels.regions import Race, join_regions, mark_reachable, split_regions
from ..grid.links import Link
from .landmarks import Landmarks

MAX_CUT_NODES = 4096  # After a larger cut, labelling everything afresh is about as quick.
CACHED_GRAPHS = 16
CACHED_NODES = 8_000_000  # In all, though two nav_graphs are always kept.
POINT = 0  # The size class of a body with no radius, where that may cut corners.


def _area(box: Box) -> int:
    return (box[2] - box[0]) * (box[3] - box[1])


@lru_cache(maxsize=1024)
def _wide_class(squared_diameter: int) -> int:
    """Round up to a sum of two squares: no other gap can lie between two corners of cells."""
    sides = range(math.isqrt(squared_diameter) + 1)
    return min(a * a + (math.isqrt(max(squared_diameter - a * a - 1, 0)) + 1) ** 2 for a in sides)


def size_class(cells: Cells, radius: float) -> int:
    """The squared diameter, in cells, of the widest body that fits wherever this one does."""
    radius /= cells.cell_size
    if radius <= HAIR and cells.rule not in (CLEAR, NEVER):
        return POINT
    return 1 if radius <= NARROW else _wide_class(math.ceil((2 * radius - SLACK) ** 2))


class NavGraph:
    """A `Graph` kept in step with the cells, by local repair where edits are small."""

    def __init__(self, layer: CostLayer, size: int) -> None:
        self.layer, self.cells, self.size = layer, layer.cells, size
        self.version = -1  # Of the cells, as it last saw them.
        self.revision = 0  # Goes up with each repair.
        self.links: list[Link] = []  # What each of `graph.links` came from.
        self.link_rows: dict[Link, int] = {}  # The other way round: a row for each.
        self.searched = False
        self.graph = self._new_graph()
        self.landmarks = Landmarks(self.cells, self.graph)
        self._race: Race | None = None

    def _new_graph(self) -> Graph:
        cells, nodes = self.cells, self.cells.blocked.size
        on_corners = self.size > 0 and math.ceil(math.sqrt(self.size)) % 2 == 0
        labels = nodes // 2 + 2 * MAX_CUT_NODES
        return Graph.blank(
            costmap=self.layer.costmap,
            ground=self.layer.ground,
            width=cells.width,
            radius=math.sqrt(self.size) / 2,
            shift=0.0 if on_corners else 0.5,
            diagonals=cells.rule if self.size == POINT or cells.rule == NEVER else CLEAR,
            steps=(STEP_Y * cells.width + STEP_X).astype(np.int32),
            marks=np.zeros(nodes, np.int16),
            costs=np.ones(nodes) if on_corners else self.layer.costmap.costs,
            jumps=np.zeros((nodes, 4), np.int16),
            links=_link_table([]),
            cut_nodes=np.zeros(MAX_CUT_NODES, np.int32),
            labels=np.zeros(nodes, np.int32),
            label_parents=np.zeros(labels, np.int32),
            label_reached=np.zeros(labels, bool),
        )

    def sync(self) -> None:
        if self.version != self.cells.version:
            self.layer.sync()
            self.repair(self.cells.changes_since(self.version))
            self.version = self.cells.version

    def repair(self, changes: list[Change]) -> None:
        """Follow changes that its layer already has."""
        cells, graph = self.cells, self.graph
        self.revision += 1
        graph.cut_count = 0
        # A box also has a fixed price, about that of 200 cells.
        if len(changes) > 1 and sum(_area(change.box) + 200 for change in changes) > len(
            graph.marks
        ):
            changes = cells.changes_since(-1)
        moved = [update_graph(graph, change.box) for change in changes]
        self._update_regions(moved)
        opened = [box for box, change in zip(moved, changes, strict=True) if change.opens]
        if self.links or cells.links:
            opened += self._update_links(changes, moved)
        if changes[0].box == cells.inside:
            self.landmarks.drop()
            self.searched = False
        else:
            self.landmarks.repair(opened)

    def _update_regions(self, moved: list[Box]) -> None:
        graph = self.graph
        most_labels = graph.label_count + sum(map(_area, moved)) + graph.cut_count
        if graph.cut_count > MAX_CUT_NODES or most_labels >= len(graph.label_parents):
            graph.label_count = 0
            join_regions(graph, self.cells.inside, True)
            return
        for box in moved:
            join_regions(graph, box, False)
        if graph.cut_count:
            if self._race is None:
                parents, waiting, new_labels = np.empty((3, MAX_CUT_NODES), np.int32)
                queue = np.empty(len(graph.marks), np.int32)
                self._race = Race(
                    queue=queue, parents=parents, waiting=waiting, new_labels=new_labels
                )
            split_regions(graph, self._race)

    def _update_links(self, changes: list[Change], moved: list[Box]) -> list[Box]:
        """Attach the links again if need be. Gives a box for the end of each new one."""
        graph, old = self.graph, self.graph.links
        if not any(change.links for change in changes) and not self._near_link(moved):
            return []
        rows = sorted(self._attach_links(), key=lambda row: row[0])
        self.links = [row[-1] for row in rows]
        self.link_rows = {link: row for row, link in enumerate(self.links)}
        graph.links = new = _link_table(rows)
        before, after = ({*links.sources.tolist(), *links.targets.tolist()} for links in (old, new))
        for node in before ^ after:
            graph.marks[node] ^= LINKED
            update_graph(graph, self._box_of(node))
        known = set(
            zip(old.sources.tolist(), old.targets.tolist(), old.costs.tolist(), strict=True)
        )
        return [self._box_of(row[1]) for row in rows if row[:3] not in known]

    def _near_link(self, boxes: list[Box]) -> bool:
        size, (left, bottom) = self.cells.cell_size, self.cells.origin
        reach = 2 * self.graph.radius + 5  # Farther than `attach` looks.
        return any(
            box[0] - reach < (x - left) / size < box[2] + reach
            and box[1] - reach < (y - bottom) / size < box[3] + reach
            for link in self.cells.links
            for x, y in (link.start, link.end)
            for box in boxes
        )

    def _attach_links(self) -> list["_LinkRow"]:
        rows: list[_LinkRow] = []
        size, (left, bottom) = self.cells.cell_size, self.cells.origin
        for link in self.cells.links:
            points = (link.start, link.end)
            first, second = (
                locate(self.graph, point, self.graph.radius * size)[0] for point in points
            )
            if link.enabled and first and second and first != second:
                a, b = (((x - left) / size + 1, (y - bottom) / size + 1) for x, y in points)
                rows.append((first, second, link.cost / size, (*a, *b), link))
                if link.bidirectional:
                    rows.append((second, first, link.cost / size, (*b, *a), link))
        return rows

    def _box_of(self, node: int) -> Box:
        row, column = divmod(node, self.cells.width)
        return column, row, column + 1, row + 1

    def place_of(self, node: Any) -> tuple[Any, Any]:
        """The world x and y where a node stands, or where each of an array of nodes does."""
        row, column = divmod(node, self.cells.width)
        size, (left, bottom), shift = self.cells.cell_size, self.cells.origin, self.graph.shift - 1
        return left + (column + shift) * size, bottom + (row + shift) * size

    def reachable_from(self, node: int) -> NDArray[np.bool_]:
        """Which nodes can be reached from this one, on foot or by links."""
        mark_reachable(self.graph, node, True)
        reached = self.graph.label_reached[self.regions()]
        mark_reachable(self.graph, node, False)
        return reached

    def regions(self) -> NDArray[np.int32]:
        """The region of every node."""
        roots = self.graph.label_parents[: self.graph.label_count + 1]
        while not np.array_equal(roots[roots], roots):
            roots = roots[roots]
        return roots[self.graph.labels]


_LinkRow = tuple[int, int, float, tuple[float, ...], Link]  # Source, target, cost, ends.


def _link_table(rows: list[_LinkRow]) -> Links:
    targets = np.array([row[1] for row in rows], np.int32)
    by_target = np.argsort(targets, kind="stable").astype(np.int32)
    return Links(
        sources=np.array([row[0] for row in rows], np.int32),
        targets=targets,
        ids=np.array([row[4].id for row in rows], np.int32),
        costs=np.array([row[2] for row in rows], np.float64),
        ends=np.array([row[3] for row in rows], np.float64).reshape(-1, 4),
        sorted_targets=targets[by_target],
        by_target=by_target,
        two_way=all(row[4].bidirectional for row in rows),
    )


class NavGraphCache:
    """Shares layers and nav_graphs among all who ask for equal ones.

    Those that an agent or a field holds stay alive. Of the rest, only the latest used are kept.
    """

    def __init__(self, cells: Cells) -> None:
        self.cells = cells
        self._layers: WeakValueDictionary[TerrainKey, CostLayer] = WeakValueDictionary()
        self._alive: WeakValueDictionary[tuple[TerrainKey, int], NavGraph] = WeakValueDictionary()
        self._recent: dict[tuple[TerrainKey, int], NavGraph] = {}
        self._capacity = min(max(CACHED_NODES // cells.blocked.size, 2), CACHED_GRAPHS)

    def get(self, radius: float, terrain_costs: Mapping[str, float] | None) -> NavGraph:
        """The nav_graph for a body. It may be behind the cells: `sync` it before use."""
        prices = () if terrain_costs is None else self._terrain_key(terrain_costs)
        key = (prices, size_class(self.cells, radius))
        nav_graph = self._recent.pop(key, None) or self._alive.get(key)
        if nav_graph is None:
            layer = self._layers.get(prices) or self._layers.setdefault(
                prices, CostLayer(self.cells, prices)
            )
            nav_graph = self._alive[key] = NavGraph(layer, key[1])
        self._recent[key] = nav_graph
        if len(self._recent) > self._capacity:
            del self._recent[next(iter(self._recent))]
        return nav_graph

    def _terrain_key(self, terrain_costs: Mapping[str, float]) -> TerrainKey:
        if not isinstance(terrain_costs, Mapping):
            raise ValueError(f"terrain_costs must be a dict of names and costs: {terrain_costs!r}")
        for name in terrain_costs:
            if name not in self.cells.terrain:
                known = ", ".join(map(repr, self.cells.terrain)) or "none"
                raise ValueError(
                    f"terrain_costs names unknown terrain {name!r}; the grid has {known}"
                )
        return tuple(
            (name, as_cost(cost, f"terrain_costs[{name!r}]", infinite=True))
            for name, cost in sorted(terrain_costs.items())
        )
