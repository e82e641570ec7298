"""Takes agents across links."""

import cmath
import math

import numpy as np

from ..grid.cells import Link
from ..grid.kernels.costmap import sees
from ..grid.kernels.geometry import GOLDEN_ANGLE
from .kernels.state import WALKING
from .table import Member, Roster

# Places to try at a crowded exit, in diameters: a sunflower spiral, so the nearest come first.
_LANDINGS = [cmath.rect(0.6 * math.sqrt(index), GOLDEN_ANGLE * index) for index in range(40)]


def link_ahead(roster: Roster, member: Member) -> Link | None:
    """The link at whose entrance an agent stands, unless it is off or gone by now."""
    row = roster.agents.route_next[member.slot]
    entrance, exit = roster.crowd.waypoints.position[row : row + 2].tolist()
    # A route's points are up to a body and a cell away from the link's own.
    nearest, least = None, 4 * (roster.agents.radius[member.slot] + member.network.cells.cell_size)
    for link in member.network.links:
        ends = complex(*link.start), complex(*link.end)
        for start, end in (ends, ends[::-1]) if link.bidirectional else (ends,):
            miss = abs(start - entrance) + abs(end - exit)
            if miss < least and link.enabled:
                nearest, least = link, miss
    return nearest


def exit_ahead(roster: Roster, member: Member) -> complex:
    return roster.crowd.waypoints.position.item(roster.agents.route_next[member.slot] + 1)


def cross(roster: Roster, member: Member) -> complex:
    """Put an agent down at the far end of its link, on the nearest free spot. Gives that spot."""
    agents, slot = roster.agents, member.slot
    landing = _landing(roster, member, exit_ahead(roster, member))
    agents.position[slot] = agents.origin[slot] = landing
    agents.route_next[slot] += 1
    if agents.route_next[slot] < agents.route_last[slot]:
        agents.route_next[slot] += roster.crowd.waypoints.link[agents.route_next[slot]] < 0
    agents.activity[slot], agents.unsure[slot] = WALKING, True
    agents.stall[slot] = agents.deflection[slot] = 0
    return landing


def _landing(roster: Roster, member: Member, exit: complex) -> complex:
    agents, count = roster.agents, len(roster.members)
    radius, surface = agents.radius.item(member.slot), member.network.graph.surface
    near = np.abs(agents.position[:count] - exit) < 9 * radius + agents.radius[:count]
    near[member.slot] = False
    others, spacings = agents.position[:count][near], agents.radius[:count][near] + radius
    for offset in _LANDINGS if agents.avoids[member.slot] else ():
        place = exit + 2 * radius * offset
        free = (np.abs(others - place) >= 0.9 * spacings).all()
        if free and sees(surface, (exit.real, exit.imag), (place.real, place.imag), radius):
            return place
    return exit
