"""Takes agents across links."""

import cmath
import math

import numpy as np

from ..grid.kernels.costmap import sees
from ..grid.kernels.geometry import GOLDEN_ANGLE
from ..grid.links import Link
from .kernels.transitions import walk
from .records import AgentRecord
from .table import AgentTable

# Places to try at a crowded exit, in diameters: a sunflower spiral, so the nearest come first.
_LANDINGS = [cmath.rect(0.6 * math.sqrt(index), GOLDEN_ANGLE * index) for index in range(40)]


def link_ahead(table: AgentTable, record: AgentRecord) -> Link | None:
    """The link at whose entrance an agent stands, unless it is off or gone by now."""
    link_id = table.crowd.waypoints.link.item(table.agents.route_next[record.slot])
    link = record.nav_graph.cells.links.get(link_id)
    return link if link and link.enabled else None


def exit_ahead(table: AgentTable, record: AgentRecord) -> complex:
    return table.crowd.waypoints.position.item(table.agents.route_next[record.slot] + 1)


def cross(table: AgentTable, record: AgentRecord) -> complex:
    """Put an agent down at the far end of its link, on the nearest free spot. Gives that spot."""
    agents, slot = table.agents, record.slot
    landing = _landing(table, record, exit_ahead(table, record))
    agents.position[slot] = agents.game_position[slot] = landing
    agents.route_next[slot] += 1
    if agents.route_next[slot] < agents.route_last[slot]:
        agents.route_next[slot] += table.crowd.waypoints.link[agents.route_next[slot]] < 0
    agents.needs_wall_check[slot] = True
    walk(agents, slot)
    return landing


def _landing(table: AgentTable, record: AgentRecord, exit: complex) -> complex:
    agents, count = table.agents, len(table.records)
    radius, costmap = agents.radius.item(record.slot), record.nav_graph.graph.costmap
    near = np.abs(agents.position[:count] - exit) < 9 * radius + agents.radius[:count]
    near[record.slot] = False
    others, spacings = agents.position[:count][near], agents.radius[:count][near] + radius
    for offset in _LANDINGS if agents.layer[record.slot] else ():
        place = exit + 2 * radius * offset
        free = (np.abs(others - place) >= 0.9 * spacings).all()
        if free and sees(costmap, (exit.real, exit.imag), (place.real, place.imag), radius):
            return place
    return exit
