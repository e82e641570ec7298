"""Keeps the crowd's arrays: a slot for each agent, and a block of waypoints for its route."""

import math
from typing import TYPE_CHECKING, Any, TypeVar, get_args, get_type_hints

import numpy as np

from ..checks import Point
from ..jit import Struct
from ..search.grid import TerrainCosts
from ..search.nav_graph import Network
from ..search.path import Path
from ..search.scratch import new_route
from ..search.service import PathRequest
from .kernels.state import (
    FINISHED,
    LINK_REACHED,
    MAY_IMPROVE,
    NEEDS_PLAN,
    NONE,
    OFF_FIELD,
    RELOCATED,
    ROOM_STEPS,
    STUCK,
    TARGET_REACHED,
    Agents,
    Crowd,
    Goals,
    Neighbours,
    Waypoints,
)
from .kernels.stepping import LOOK_INTERVAL

if TYPE_CHECKING:
    from .shared_field import Team

Table = TypeVar("Table", bound=Struct)

PAIRS_PER_AGENT = 24  # A packed crowd has about 4. Beyond this, pairs wait for a later step.
USUAL_SPREAD = 1.5  # Agents up to this many times the median radius count as usual.
# The frequent events are reported only to those who listen.
RARE_EVENTS = (
    TARGET_REACHED
    | FINISHED
    | STUCK
    | LINK_REACHED
    | NEEDS_PLAN
    | MAY_IMPROVE
    | OFF_FIELD
    | RELOCATED
)


def resize_columns(table: Table, length: int) -> Table:
    """Give every array of a struct a new length, keeping what it holds and padding with zeros."""
    for name, hint in get_type_hints(type(table), include_extras=True).items():
        _, element, dimensions = get_args(hint)
        column = np.zeros((length, ROOM_STEPS)[:dimensions], element)  # `Goals.room` is a table.
        old = getattr(table, name)
        if isinstance(old, np.ndarray):
            column[: len(old)] = old
        setattr(table, name, column)
    return table


class Member:
    """What the crowd knows of one agent beyond its arrays."""

    __slots__ = ("network", "owner", "path", "request", "slot", "team", "terrain_costs")

    def __init__(self, slot: int, network: Network, terrain_costs: TerrainCosts) -> None:
        self.owner: Any = None  # The handle that a game holds.
        self.slot = slot  # NONE once removed.
        self.network = network
        self.terrain_costs = terrain_costs
        self.team: Team | None = None
        self.request: PathRequest | None = None
        self.path: Path | None = None


class Roster:
    def __init__(self) -> None:
        self.members: list[Member] = []  # By slot.
        self.networks: list[Network] = []  # As `crowd.graphs`.
        self.agents = Agents()
        self.crowd = Crowd(
            agents=self.agents,
            goals=resize_columns(Goals(), 16),
            waypoints=resize_columns(Waypoints(), 1024),
            neighbours=Neighbours(),
            graphs=[],
            guides=[],
            route=new_route(),
        )
        self._waypoints_used = 0
        self._sizes_known = True
        self._joined = 0
        self._make_room(16)

    def _make_room(self, capacity: int) -> None:
        resize_columns(self.agents, capacity)
        self._columns = [
            item for item in vars(self.agents).values() if isinstance(item, np.ndarray)
        ]
        crowd, neighbours = self.crowd, self.crowd.neighbours
        crowd.moved, crowd.reports, neighbours.bin_of, neighbours.members = np.zeros(
            (4, capacity), np.int32
        )
        neighbours.places = np.zeros(capacity, complex)
        neighbours.bin_starts = np.zeros(max(2 * capacity, 256) + 1, np.int32)
        neighbours.firsts, neighbours.seconds = np.zeros((2, PAIRS_PER_AGENT * capacity), np.int32)
        neighbours.spacings, neighbours.shares = np.zeros((2, PAIRS_PER_AGENT * capacity))

    def add(
        self, position: Point, radius: float, network: Network, terrain_costs: TerrainCosts
    ) -> Member:
        """A resting agent. The caller sets its speed before the next step."""
        agents, slot = self.agents, len(self.members)
        if slot == len(agents.radius):
            self._make_room(2 * slot)
        for column in self._columns:
            column[slot] = 0
        member = Member(slot, network, terrain_costs)
        self.members.append(member)
        self.crowd.count += 1
        self._joined += 1
        agents.position[slot] = agents.origin[slot] = complex(*position)
        agents.goal[slot] = agents.guide[slot] = agents.route_next[slot] = NONE
        agents.acceleration[slot] = math.inf
        agents.wanted_events[slot] = RARE_EVENTS
        agents.look_in[slot] = self._joined * 0.618 % 1 * LOOK_INTERVAL  # Not all in one tick.
        self.set_body(member, radius, network)
        return member

    def remove(self, member: Member) -> None:
        """The last member takes over the slot."""
        last = self.members.pop()
        if last is not member:
            for column in self._columns:
                column[member.slot] = column[last.slot]
            self.members[member.slot], last.slot = last, member.slot
        member.slot = NONE
        self.crowd.count -= 1
        self._sizes_known = False

    def set_body(self, member: Member, radius: float, network: Network) -> None:
        member.network = network
        if network not in self.networks:
            self.renumber_networks()
        self.agents.graph[member.slot] = self.networks.index(network)
        self.agents.radius[member.slot] = radius
        self.agents.unsure[member.slot] = True
        self._sizes_known = False

    def renumber_networks(self) -> None:
        """List the networks that are in use, and let go of the rest."""
        numbers: dict[Network, int] = {}
        self.agents.graph[: len(self.members)] = [
            numbers.setdefault(member.network, len(numbers)) for member in self.members
        ]
        self.networks = list(numbers)
        self.crowd.graphs = [network.graph for network in self.networks]
        for network in self.networks:
            network.sync()

    def size_bins(self) -> None:
        """Call before a step. It does nothing unless agents came, went or changed size."""
        if not self._sizes_known and self.members:
            radii, neighbours = self.agents.radius[: len(self.members)], self.crowd.neighbours
            neighbours.largest_radius = largest = radii.max()
            if largest > USUAL_SPREAD * radii.min():
                largest = radii[radii <= USUAL_SPREAD * np.median(radii)].max()
            neighbours.usual_radius = largest
        self._sizes_known = True

    def reserve_route(self, slot: int, rows: int) -> None:
        """See that an agent's block has at least this many rows, keeping its route."""
        agents = self.agents
        if rows <= agents.route_room[slot]:
            return
        rows = max(2 * rows, 16)
        if self._waypoints_used + rows > len(self.crowd.waypoints.link):
            self._pack_routes(rows)
        first, old, room = self._waypoints_used, agents.route_first[slot], agents.route_room[slot]
        waypoints = self.crowd.waypoints
        if agents.route_next[slot] != NONE:
            for column in (waypoints.position, waypoints.beyond, waypoints.link):
                column[first : first + room] = column[old : old + room]
            agents.route_next[slot] += first - old
            agents.route_last[slot] += first - old
        agents.route_first[slot], agents.route_room[slot] = first, rows
        self._waypoints_used += rows

    def _pack_routes(self, spare: int) -> None:
        """Move the blocks in use to the start of new arrays, with as much room again."""
        agents, waypoints, count = self.agents, self.crowd.waypoints, len(self.members)
        rooms = agents.route_room[:count]
        shifts = np.cumsum(rooms) - rooms - agents.route_first[:count]
        self._waypoints_used = used = int(rooms.sum())
        rows = np.arange(used) - np.repeat(shifts, rooms)
        waypoints.position = waypoints.position[rows]
        waypoints.beyond, waypoints.link = waypoints.beyond[rows], waypoints.link[rows]
        resize_columns(waypoints, max(2 * (used + spare), 1024))
        agents.route_next[:count] += shifts * (agents.route_next[:count] != NONE)
        agents.route_first[:count] += shifts
        agents.route_last[:count] += shifts
