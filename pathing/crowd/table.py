"""Keeps the crowd's arrays: a slot for each agent, and a block of waypoints for its route."""

import math
from collections.abc import Hashable

import numpy as np
from numpy.typing import NDArray

from ..checks import Point
from ..search.grid import TerrainCosts
from ..search.nav_graph import NavGraph
from ..search.scratch import new_query
from .kernels import state
from .kernels.state import CAPACITY_STEPS, NONE, Agents, Crowd, Goals, Neighbours, Waypoints
from .kernels.tuning import LONGEST_STEP, LOOK_INTERVAL
from .records import AgentRecord

LONGEST_STRETCH = 64  # Waypoints that an agent holds of a longer path. Then it plans again.
# Rows are set aside for the longest routes of so many agents, so that none is moved during play.
RESERVED_ROUTES = 1024
PAIRS_PER_AGENT = 24  # A packed crowd has about 4. Beyond this, pairs wait for a later step.
USUAL_SPREAD = 1.5  # Agents up to this many times the median radius count as usual.
SEEN_AHEAD = 16  # The most that an agent steers clear of at once.
SHORTEST_STEP = 1 / 500  # Seconds. It bounds the work that one very fast agent can cause.
# The frequent events are reported only to those who listen.
RARE_EVENTS = ~(state.PATH_CHANGED | state.WAYPOINT_REACHED)


class AgentTable:
    def __init__(self) -> None:
        self.records: list[AgentRecord] = []  # By slot.
        self.nav_graphs: list[NavGraph] = []  # As `crowd.graphs`.
        self.agents = Agents.blank()
        self.crowd = Crowd.blank(
            agents=self.agents,
            goals=Goals.blank(16, capacity=np.zeros((16, CAPACITY_STEPS))),
            waypoints=Waypoints.blank(),
            neighbours=Neighbours.blank(SEEN_AHEAD),
            graphs=[],
            goal_fields=[],
            query=new_query(),
        )
        self._waypoints_used = 0
        self._sizes_known = True
        self.teams: dict[Hashable, int] = {None: 0}  # Their numbers in `Agents.team`.
        self.has_solids = False  # Whether any agent has ever held, or had a team.
        self._joined = 0
        self._make_room(16)

    def _make_room(self, capacity: int) -> None:
        self.agents.resize(capacity)
        self._columns = list(self.agents.arrays().values())
        self._pack_routes(0)
        crowd, neighbours = self.crowd, self.crowd.neighbours
        crowd.moved, crowd.reports, neighbours.bin_of, neighbours.members = np.zeros(
            (4, capacity), np.int32
        )
        neighbours.files = np.zeros(capacity, np.uint64)
        crowd.placings, neighbours.places = np.zeros((2, capacity), complex)
        neighbours.bin_starts = np.zeros(max(2 * capacity, 256) + 1, np.int32)
        neighbours.firsts, neighbours.seconds = np.zeros((2, PAIRS_PER_AGENT * capacity), np.int32)
        neighbours.limited = np.zeros(2 * PAIRS_PER_AGENT * capacity, np.int32)
        neighbours.limit_normals = np.zeros(2 * PAIRS_PER_AGENT * capacity, complex)
        neighbours.limit_speeds = np.zeros(2 * PAIRS_PER_AGENT * capacity)
        neighbours.standing = np.zeros((PAIRS_PER_AGENT * capacity, 2), np.int32)
        neighbours.standing_spacings, neighbours.standing_shares = np.zeros(
            (2, PAIRS_PER_AGENT * capacity)
        )
        neighbours.spacings = np.zeros(PAIRS_PER_AGENT * capacity)

    def add(
        self, position: Point, radius: float, nav_graph: NavGraph, terrain_costs: TerrainCosts
    ) -> AgentRecord:
        """An idle agent. The caller sets its speed before the next step."""
        agents, slot = self.agents, len(self.records)
        if slot == len(agents.radius):
            self._make_room(2 * slot)
        for column in self._columns:
            column[slot] = 0
        record = AgentRecord(slot, nav_graph, terrain_costs)
        self.records.append(record)
        self.crowd.count += 1
        self._joined += 1
        agents.position[slot] = agents.game_position[slot] = complex(*position)
        agents.goal[slot] = agents.goal_field[slot] = agents.route_next[slot] = NONE
        agents.id[slot] = self._joined
        agents.acceleration[slot] = agents.speed_limit[slot] = math.inf
        agents.swerve[slot], agents.heading[slot], agents.direction[slot] = 1, -1j, -1j
        agents.direction_age[slot] = math.inf
        agents.wanted_events[slot] = RARE_EVENTS
        agents.look_in[slot] = self._joined * 0.618 % 1 * LOOK_INTERVAL  # Not all in one tick.
        self.set_body(record, radius, nav_graph)
        return record

    def remove(self, record: AgentRecord) -> None:
        """The last record takes over the slot."""
        last = self.records.pop()
        if last is not record:
            for column in self._columns:
                column[record.slot] = column[last.slot]
            self.records[record.slot], last.slot = last, record.slot
        record.slot = NONE
        self.crowd.count -= 1
        self._sizes_known = False

    def set_body(self, record: AgentRecord, radius: float, nav_graph: NavGraph) -> None:
        record.nav_graph = nav_graph
        if nav_graph not in self.nav_graphs:
            self.renumber_graphs()
        self.agents.graph[record.slot] = self.nav_graphs.index(nav_graph)
        self.agents.radius[record.slot] = radius
        self.agents.needs_wall_check[record.slot] = True
        self._sizes_known = False

    def renumber_graphs(self) -> None:
        """List the graphs that are in use, and let go of the rest."""
        numbers: dict[NavGraph, int] = {}
        self.agents.graph[: len(self.records)] = [
            numbers.setdefault(record.nav_graph, len(numbers)) for record in self.records
        ]
        self.nav_graphs = list(numbers)
        self.crowd.graphs = [nav_graph.graph for nav_graph in self.nav_graphs]
        for nav_graph in self.nav_graphs:
            nav_graph.sync()

    def size_bins(self) -> None:
        """Call before a step. It does nothing unless agents came, went or changed size."""
        if not self._sizes_known and self.records:
            radii, neighbours = self.agents.radius[: len(self.records)], self.crowd.neighbours
            neighbours.largest_radius = largest = radii.max()
            if largest > USUAL_SPREAD * radii.min():
                largest = radii[radii <= USUAL_SPREAD * np.median(radii)].max()
            neighbours.usual_radius = largest
        self._sizes_known = True

    def radius(self, record: AgentRecord) -> float:
        return self.agents.radius.item(record.slot)

    def route_start(self, record: AgentRecord) -> Point:
        """Where an agent is, or where it will be on the ground again."""
        on_ground = self.agents.footing[record.slot] == state.ON_GROUND
        position = (self.agents.position if on_ground else self.agents.exit).item(record.slot)
        return position.real, position.imag

    def bars(self, team: int, stands: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """By slot, who bars a team's way: all who hold, and its rivals where `stands` is true."""
        count = len(self.records)
        teams = self.agents.team[:count]
        is_rival = (teams != team) & (teams != 0) & (team != 0)
        return (self.agents.activity[:count] == state.HOLDING) | (is_rival & stands)

    def is_covered(self, record: AgentRecord, places: NDArray[np.complex128]) -> NDArray[np.bool_]:
        """For each place, whether one that this agent cannot pass or move stands on it."""
        if not self.has_solids:
            return np.zeros(len(places), bool)
        agents, count, slot = self.agents, len(self.records), record.slot
        stays = self.bars(agents.team.item(slot), agents.activity[:count] != state.WALKING)
        others = np.flatnonzero(stays & (agents.layer[:count] == agents.layer[slot]))
        gaps = np.abs(places[:, None] - agents.position[others]) - agents.radius[others]
        return (gaps < agents.radius[slot]).any(axis=1)

    def set_team(self, slot: int, team: Hashable) -> None:
        self.agents.team[slot] = self.teams.setdefault(team, len(self.teams))
        self.has_solids |= team is not None

    def longest_step(self) -> float:
        """Seconds. Where some cannot be passed, nobody may go more than its radius in a step."""
        count = len(self.records)
        if not (self.has_solids and count):
            return LONGEST_STEP
        rate = (self.agents.speed[:count] / self.agents.radius[:count]).max()
        return max(1 / max(rate, 1 / LONGEST_STEP), SHORTEST_STEP)

    def reserve_route(self, slot: int, rows: int) -> None:
        """See that an agent's block has at least this many rows, keeping its route."""
        agents = self.agents
        if rows <= agents.route_capacity[slot]:
            return
        rows = max(min(2 * rows, LONGEST_STRETCH), rows, 16)
        if self._waypoints_used + rows > len(self.crowd.waypoints.link):
            self._pack_routes(rows)
        first, old, room = (
            self._waypoints_used,
            agents.route_first[slot],
            agents.route_capacity[slot],
        )
        waypoints = self.crowd.waypoints
        if agents.route_next[slot] != NONE:
            for column in waypoints.arrays().values():
                column[first : first + room] = column[old : old + room]
            agents.route_next[slot] += first - old
            agents.route_last[slot] += first - old
        agents.route_first[slot], agents.route_capacity[slot] = first, rows
        self._waypoints_used += rows

    def _pack_routes(self, spare: int) -> None:
        """Move the blocks in use to the start of new arrays, with as much room again."""
        agents, waypoints, count = self.agents, self.crowd.waypoints, len(self.records)
        rooms = agents.route_capacity[:count]
        shifts = np.cumsum(rooms) - rooms - agents.route_first[:count]
        self._waypoints_used = used = int(rooms.sum())
        rows = np.arange(used) - np.repeat(shifts, rooms)
        for name, column in waypoints.arrays().items():
            setattr(waypoints, name, column[rows])
        reserved = 2 * LONGEST_STRETCH * min(len(agents.radius), RESERVED_ROUTES)
        waypoints.resize(max(2 * (used + spare), reserved))
        agents.route_next[:count] += shifts * (agents.route_next[:count] != NONE)
        agents.route_first[:count] += shifts
        agents.route_last[:count] += shifts
