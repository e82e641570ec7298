"""Ways round agents that cannot be passed: holders, and standing agents of another team.

Most are simply walked round. Once an agent is barred by one, its group plans on a graph where the
cells under them carry a huge toll. It then takes any other way, and if there is none it waits.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ..grid.cells import Change
from ..grid.cost_layer import TerrainKey, TollLayer
from ..search.nav_graph import NavGraph
from .kernels.state import GROUND, WALKING
from .kernels.tuning import WAITING_TIME
from .table import AgentTable

REFRESH_INTERVAL = 0.25  # Seconds between looks at where they stand.


class Detours:
    def __init__(self, table: AgentTable) -> None:
        self._table = table
        self._graphs: dict[tuple[int, TerrainKey, float], NavGraph] = {}  # By team, costs and size.
        self._refresh_in = 0.0

    def graph_for(self, usual: NavGraph, team: int) -> NavGraph:
        key = team, usual.layer.terrain_costs, usual.size
        if key not in self._graphs:
            layer = TollLayer(usual.cells, usual.layer.terrain_costs)
            layer.set_tolls(self._barred_nodes(usual, team))
            self._graphs[key] = NavGraph(layer, usual.size)
        return self._graphs[key]

    def update(self, dt: float) -> Iterator[list[Change]]:
        """Move the tolls with those who stand. Gives the changes to each graph."""
        self._refresh_in -= dt
        if self._refresh_in > 0 or not self._graphs:
            return
        self._refresh_in = REFRESH_INTERVAL
        self._forget_unused()
        for (team, _, _), nav_graph in self._graphs.items():
            assert isinstance(nav_graph.layer, TollLayer)
            if nav_graph.version < 0:
                continue  # It is being built.
            nav_graph.sync()
            if changes := nav_graph.layer.set_tolls(self._barred_nodes(nav_graph, team)):
                nav_graph.repair(changes)
                yield changes

    def _forget_unused(self) -> None:
        table = self._table
        numbers = np.unique(table.agents.graph[: len(table.records)])
        used = {table.nav_graphs[number] for number in numbers}
        used |= {graph for graph in self._graphs.values() if graph.version < 0}
        if not used.issuperset(self._graphs.values()):
            self._graphs = {key: graph for key, graph in self._graphs.items() if graph in used}
            table.renumber_graphs()

    def _barred_nodes(self, nav_graph: NavGraph, team: int) -> NDArray[np.intp]:
        """The cells whose middles one of the team cannot stand on, and those that hold a centre."""
        agents, cells, count = self._table.agents, nav_graph.cells, len(self._table.records)
        stands = (agents.activity[:count] != WALKING) | (agents.stall_time[:count] > WAITING_TIME)
        bars = self._table.bars(team, stands) & (agents.layer[:count] == GROUND)
        centres = (
            (agents.position[:count][bars] - complex(*cells.origin)) / cells.cell_size + 1 + 1j
        )
        radii = agents.radius[:count][bars] / cells.cell_size
        reaches = np.minimum(radii + np.minimum(radii, 0.5), max(cells.width, cells.height))
        span = np.arange(-np.ceil(reaches.max(initial=0)), np.ceil(reaches.max(initial=0)) + 1)
        offsets = (span[:, None] + span * 1j).ravel()
        around = (np.floor(centres.real) + np.floor(centres.imag) * 1j)[:, None] + offsets
        barred = around[
            (abs(around + 0.5 + 0.5j - centres[:, None]) < reaches[:, None]) | (offsets == 0)
        ]
        x, y = barred.real, barred.imag
        inside = (x >= 1) & (x < cells.width - 1) & (y >= 1) & (y < cells.height - 1)
        return np.unique((y * cells.width + x)[inside].astype(np.intp))
