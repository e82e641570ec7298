"""Agents that have the same goal, and the flow field that they share."""

import math
from collections.abc import Hashable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..checks import Point
from ..grid.kernels.placing import find_footing, locate
from ..search.finder import SEARCH_NODE_WORK, Finder
from ..search.kernels.escape import plan_escape
from ..search.kernels.query import NO_WAY, place_ends
from ..search.nav_graph import Network, Networks
from ..search.path import Path
from ..search.scratch import add_goals, blank_field, new_field, spread_field
from ..search.service import SLICE, Task
from .kernels.routes import list_followers
from .kernels.state import Guide
from .table import Member, Roster

MARGIN = 12  # Cells that a field goes on past its farthest follower, who may be pushed about.
OVERSHOOT = 1.25  # One that flees runs to this many times its safe distance, so as not to stutter.
LAST_RESORT = 1e7  # Added to the way to a place that is only near the goal, in cheapest steps.


class Goal:
    """A point or a sprite that some agents walk to, or away from."""

    def __init__(
        self, key: Hashable, index: int, target: Any, safe_distance: float | None, made_in: int
    ) -> None:
        self.key = key
        self.index = index  # In `Crowd.goals`.
        self.target = target  # Anything with a `position`, or None for a fixed point.
        self.safe_distance = safe_distance  # Set when it is fled from.
        self.position: Point = (0.0, 0.0)
        self.made_in = made_in  # The number of the update.
        self.teams: dict[Network, Team] = {}


class Team:
    """Those of a goal's agents that use one network."""

    def __init__(self, goal: Goal, network: Network) -> None:
        self.goal, self.network = goal, network
        self.members: dict[Member, None] = {}  # A set that keeps its order, so that runs repeat.
        self.field: SharedField | None = None


class SharedField:
    """A team's field. The next one is made aside, a slice at a time, while agents follow this."""

    def __init__(self, roster: Roster, team: Team, index: int, networks: Networks) -> None:
        self.index = index  # In `Crowd.guides`.
        self.guide = Guide(field=new_field(team.network.cells))
        self.guide.flees = team.goal.safe_distance is not None
        self.wanted = True  # Set to have it made again though nothing has changed.
        self._roster, self.goal, self.network = roster, team.goal, team.network
        self._radius = team.network.graph.radius * team.network.cells.cell_size
        # A threat may come through gaps that those who flee it cannot.
        prices = dict(team.network.view.prices)
        self._threat_network = networks.get(0, prices) if self.guide.flees else team.network
        self._spare = new_field(team.network.cells)
        self._made_for: tuple[int, float, float, int] | None = None

    def _state(self) -> tuple[int, float, float, int]:
        """All that the field depends on: the goal's node and cell, and the grid's version."""
        (x, y), cells = self.goal.position, self.network.cells
        column, row = (
            (x - cells.origin[0]) // cells.cell_size,
            (y - cells.origin[1]) // cells.cell_size,
        )
        return locate(self.network.graph, (x, y), self._radius)[0], column, row, cells.version

    def is_stale(self) -> bool:
        if self.wanted or self._made_for != self._state():
            return True
        self.guide.goal_x, self.guide.goal_y = self.goal.position
        return False

    def path_from(self, finder: Finder, start: Point, radius: float) -> Path | None:
        guide = self.guide
        if not guide.ready:
            return None
        goals = {guide.goal_node: (guide.goal_x, guide.goal_y)}
        return finder.field_path(self.network, guide.field, goals, start, radius)

    def remake(self) -> Task:
        self.network.sync()
        guide, state, position = self.guide, self._state(), self.goal.position
        self.wanted = False
        blank_field(self._spare, self.network.cells)
        safe_distance = self.goal.safe_distance
        if safe_distance is None:
            yield from self._spread_to_followers(position, state[0])
            guide.field, self._spare = self._spare, guide.field
            guide.goal_node = state[0]
        else:
            yield from self._plan_escape(position, safe_distance)
        if self._made_for is not None and self._made_for[-1] != state[-1]:
            agents = self._roster.agents
            agents.route_age[agents.guide == self.index] = math.inf
        self._made_for, guide.ready = state, True
        guide.goal_x, guide.goal_y = position

    def _spread_to_followers(self, position: Point, goal_node: int) -> Task:
        graph, field, crowd = self.network.graph, self._spare, self._roster.crowd
        nodes, regions = np.empty((2, crowd.count), np.int32)
        count = list_followers(crowd, self.index, nodes, regions)
        nodes, substitutes = nodes[:count], []
        # One follower from each region finds out where that region's way should end.
        for node in _one_from_each(regions[:count], nodes):
            ends = (self.network.place_of(node), position)
            outcome = place_ends(graph, crowd.route, ends, self._radius, False, True)
            if outcome != NO_WAY and not crowd.route.complete:
                substitutes.append(crowd.route.goal_node)
                yield SLICE
                self.network.sync()
        seeds = [goal_node] * bool(goal_node) + substitutes
        distances = np.zeros(len(seeds))
        if not graph.links.two_way:  # A way to the goal may also lead to a substitute.
            distances[bool(goal_node) :] = LAST_RESORT * graph.surface.cheapest
        add_goals(graph, field, np.array(seeds, np.int32), distances)
        margin, farthest = MARGIN * graph.surface.cheapest, nodes[0] if count else 0
        while not spread_field(graph, field, SLICE):
            yield field.work
            self.network.sync()
            if count and field.distances[farthest] + margin <= field.frontier:
                farthest = nodes[field.distances[nodes].argmax()]
                if field.distances[farthest] + margin <= field.frontier:
                    return

    def _plan_escape(self, position: Point, safe_distance: float) -> Task:
        self._threat_network.sync()
        graph, threat, cells = self._threat_network.graph, self._spare, self.network.cells
        safe = OVERSHOOT * safe_distance / cells.cell_size
        node = locate(graph, find_footing(graph, position, 0.0)[1], 0.0)[0]
        add_goals(graph, threat, np.array([node] * bool(node), np.int32))
        usual_cost = self._usual_cost(node, math.ceil(safe))
        limit = (safe + 2) * usual_cost
        while not spread_field(graph, threat, SLICE // 8) and threat.frontier < limit:
            yield threat.work
            self._threat_network.sync()
        nodes = np.flatnonzero(threat.distances < math.inf).astype(np.int32)
        yield len(nodes) * SEARCH_NODE_WORK
        escape = self.guide.field
        blank_field(escape, cells)
        while not plan_escape(self.network.graph, threat, escape, nodes, safe, 1 / usual_cost):
            escape.heap.grow()
        self.guide.calm_below = safe * (1 - 1 / OVERSHOOT)
        self.guide.goal_node = 0

    def _usual_cost(self, node: int, reach: int) -> float:
        """Of the open ground within `reach` cells of a node. It turns costs into distances."""
        surface, cells = self.network.graph.surface, self.network.cells
        if surface.uniform:
            return surface.cheapest
        around = tuple(
            slice(max(middle - reach, 0), middle + reach + 1, reach // 16 + 1)
            for middle in divmod(node, cells.width)
        )
        costs, blocked = (
            table.reshape(cells.blocked.shape)[around] for table in (surface.costs, surface.blocked)
        )
        return surface.cheapest if blocked.all() else float(costs[blocked == 0].mean())


def _one_from_each(regions: NDArray[np.int32], nodes: NDArray[np.int32]) -> list[int]:
    if len(regions) and (regions == regions[0]).all():
        return [int(nodes[0])]
    return nodes[np.unique(regions, return_index=True)[1]].tolist()
