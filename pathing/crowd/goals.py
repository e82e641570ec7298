"""Keeps track of who shares each goal, where it is, and the fields and room that go with it."""

import math
from collections.abc import Hashable
from typing import Any

from ..checks import MAX_COORDINATE, Point
from ..search.service import PathService
from .capacity import measure_room
from .kernels.state import NONE
from .shared_field import Goal, SharedField, Team
from .table import Member, Roster, resize_columns

# How many with one goal share a field. A moving goal has to be planned for over and over.
CHASERS_PER_FIELD, WALKERS_PER_FIELD = 4, 16
FIELD_BYTES = 256 << 20  # For all fields, at 20 a cell. Teams beyond that make requests.
MAX_FIELDS = 32
THRONG = 4  # Fewer find room at any goal.
CREEPING, TREMBLING = 0.2, 0.1  # In a chased sprite's radii: a second, and from where it stood.


class GoalBook:
    """A goal lasts from its first member's `join` to its last one's `leave`."""

    def __init__(self, roster: Roster, service: PathService) -> None:
        self._roster, self._service, self._arrays = roster, service, roster.crowd.goals
        self.fields: list[SharedField] = []  # As `crowd.guides`.
        self.updates = 0
        self._goals: dict[Hashable, Goal] = {}
        self._moving: dict[Goal, None] = {}
        self._free_indices: list[int] = []
        self._thinned: dict[Team, None] = {}  # Those that an agent left after it had arrived.
        self._unmeasured: dict[Team, None] = {}  # Those whose `Goals.room` is out of date.

    def at_point(self, point: Point) -> Goal:
        return self._goals.get(point) or self._add(point, point, None, None)

    def at_sprite(self, target: Any, radius: float, safe_distance: float | None = None) -> Goal:
        """To chase, or with a `safe_distance` to flee."""
        key = ("sprite", id(target), safe_distance)
        goal = self._goals.get(key) or self._add(key, target.position, target, safe_distance)
        self._arrays.radius[goal.index], self._moving[goal] = radius, None
        return goal

    def _add(self, key: Hashable, position: Point, target: Any, safe: float | None) -> Goal:
        index = self._free_indices.pop() if self._free_indices else len(self._goals)
        if index == len(self._arrays.radius):
            resize_columns(self._arrays, 2 * index)
        goal = self._goals[key] = Goal(key, index, target, safe, self.updates)
        self._arrays.radius[index] = self._arrays.room_step[index] = 0
        self._place(goal, position)
        return goal

    def _place(self, goal: Goal, position: Point) -> None:
        x, y = position
        if abs(x) + abs(y) < MAX_COORDINATE:  # A sprite lost to NaN is sought where it last was.
            self._arrays.moving[goal.index] = goal.target is not None and goal.position != (x, y)
            goal.position, self._arrays.position[goal.index] = (float(x), float(y)), complex(x, y)

    def join(self, member: Member, goal: Goal) -> None:
        team = goal.teams.get(member.network)
        if team is None:
            team = goal.teams[member.network] = Team(goal, member.network)
        if team is not member.team:
            team.members[member] = None
            self.leave(member)
            member.team, self._roster.agents.goal[member.slot] = team, goal.index
            self._arrays.agent_count[goal.index] += 1
            self._forget_room(goal)

    def leave(self, member: Member) -> None:
        team, member.team = member.team, None
        if team is None:
            return
        agents, goal = self._roster.agents, team.goal
        agents.goal[member.slot] = agents.guide[member.slot] = NONE
        del team.members[member]
        self._arrays.agent_count[goal.index] -= 1
        if not team.members:
            self._drop_field(team)
            self._unmeasured.pop(team, None)
            del goal.teams[team.network]
        elif agents.finished[member.slot]:
            self._thinned[team] = None
        if not goal.teams:
            del self._goals[goal.key]
            self._moving.pop(goal, None)
            self._free_indices.append(goal.index)

    def add_field(self, team: Team) -> SharedField | None:
        """Give a team a field, if it is worth one and there is memory for it."""
        goal = team.goal
        if goal.target is not None:
            enough = len(team.members) >= CHASERS_PER_FIELD
        else:  # A point that is new may be gone by the next update.
            enough = len(team.members) >= WALKERS_PER_FIELD and goal.made_in < self.updates
        most = min(max(FIELD_BYTES // (20 * team.network.cells.blocked.size), 2), MAX_FIELDS)
        if goal.safe_distance is not None or (enough and len(self.fields) < most):
            networks = self._service.grid._networks
            team.field = SharedField(self._roster, team, len(self.fields), networks)
            self.fields.append(team.field)
            self._roster.crowd.guides = [field.guide for field in self.fields]
        return team.field

    def _drop_field(self, team: Team) -> None:
        """The last field takes over its number."""
        field, team.field = team.field, None
        if field is not None:
            self._service._stop(field)
            last, guides = self.fields.pop(), self._roster.agents.guide
            if last is not field:
                guides[guides == last.index] = field.index
                self.fields[field.index], last.index = last, field.index
            self._roster.crowd.guides = [field.guide for field in self.fields]

    def follow_edits(self, links: bool) -> None:
        """A stale field serves until the next is made, unless links have changed."""
        for field in self.fields:
            self._forget_room(field.goal)
            field.guide.ready &= not links

    def follow_targets(self, dt: float) -> None:
        """A sprite that only creeps or trembles, as a damped body does, counts as standing."""
        arrays = self._arrays
        for goal in self._moving:
            position, size = goal.target.position, arrays.radius.item(goal.index)
            slack = size * (CREEPING * dt if arrays.moving[goal.index] else TREMBLING)
            stands = math.dist(position, goal.position) < slack
            self._place(goal, goal.position if stands else position)
            if arrays.moving[goal.index]:
                self._forget_room(goal)

    def update(self) -> None:
        self._close_ranks()
        self._measure_one_room()
        for field in self.fields:
            if field.is_stale():
                self._service._start(field, field.remake)
        self.updates += 1

    def _close_ranks(self) -> None:
        """Those that settled behind a mate that has gone try once more to get nearer."""
        returns_left = self._roster.agents.returns_left
        while self._thinned:
            slots = [member.slot for member in self._thinned.popitem()[0].members]
            returns_left[slots] = returns_left[slots].clip(min=1)

    def _forget_room(self, goal: Goal) -> None:
        for team in goal.teams.values():
            if len(team.members) >= THRONG:
                self._unmeasured[team] = None

    def _measure_one_room(self) -> None:
        """It is needed only where some have settled."""
        for team in self._unmeasured:
            index = team.goal.index
            if self._arrays.settled_area[index] and not self._arrays.moving[index]:
                del self._unmeasured[team]
                measure_room(self._roster, self._service.grid._finder, team)
                return
