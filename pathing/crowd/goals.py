"""Keeps track of who shares each goal, where it is, and the fields and room that go with it."""

import math
from collections.abc import Callable, Hashable

from ..checks import MAX_COORDINATE, Point
from ..search.distance_field import DistanceField
from ..search.grid import TerrainCosts
from ..search.nav_graph import NavGraph
from ..search.requests import RequestQueue
from ..search.scheduler import Task
from .capacity import measure_capacity
from .kernels.state import NONE
from .kernels.transitions import close_ranks
from .kernels.tuning import CREEPING, TARGET_SMOOTHING, TREMBLING
from .records import AgentRecord, Goal, GoalGroup, Target
from .shared_field import SharedField
from .table import AgentTable

# How many with one goal share a field. A moving goal has to be planned for over and over.
CHASERS_PER_FIELD, WALKERS_PER_FIELD = 4, 16
# A field takes time by a grid's area, and a search more nearly by its side. So on a large grid it
# takes at least one agent for every so many cells of the side.
SIDE_PER_AGENT = 32
FIELD_BYTES = 256 << 20  # For all fields, at 20 a cell. Teams beyond that make requests.
MAX_FIELDS = 32
SMALLEST_CROWD = 4  # Fewer find room at any goal.


class GoalRegistry:
    """A goal lasts from its first record's `join` to its last one's `leave`."""

    def __init__(
        self,
        table: AgentTable,
        queue: RequestQueue,
        graph_for: Callable[[float, TerrainCosts, bool], NavGraph],
    ) -> None:
        self._graph_for = graph_for
        self._table, self._queue, self._arrays = table, queue, table.crowd.goals
        self.fields: list[SharedField] = []  # As `crowd.goal_fields`.
        self._field_of: dict[GoalGroup | None, SharedField] = {}
        self._stale: dict[SharedField, None] = {}  # In the order of their turns to be remade.
        self._flood: DistanceField | None = None  # Scratch for measuring room.
        self.updates = 0
        self._goals: dict[Hashable, Goal] = {}
        self._moving: dict[Goal, Target] = {}
        self._free_indices: list[int] = []
        self._thinned: dict[Goal, None] = {}  # Those that an agent left after it had arrived.
        self._unmeasured: dict[GoalGroup, None] = {}  # Those whose `Goals.capacity` is out of date.

    def at_point(self, point: Point) -> Goal:
        return self._goals.get(point) or self._add(point, point, None, None)

    def is_taken(self, point: Point, record: AgentRecord) -> bool:
        """Whether a point is the goal of any agent but this one."""
        goal = self._goals.get(point)
        return goal is not None and not (record.group and record.group.goal is goal)

    def of_its_own(self, point: Point) -> Goal:
        """A goal that nobody else joins."""
        return self._add(object(), point, None, None)

    def at_sprite(self, target: Target, safe_distance: float | None = None) -> Goal:
        """To chase, or with a `safe_distance` to flee."""
        key = ("sprite", id(target.sprite), safe_distance)
        goal = self._goals.get(key) or self._add(key, target.centre(), target, safe_distance)
        self._moving[goal] = target
        return goal

    def _add(
        self, key: Hashable, position: Point, target: Target | None, safe: float | None
    ) -> Goal:
        arrays = self._arrays
        index = self._free_indices.pop() if self._free_indices else len(self._goals)
        if index == len(arrays.position):
            arrays.resize(2 * index)
        goal = self._goals[key] = Goal(key, index, target, safe, self.updates)
        arrays.velocity[index] = arrays.capacity_step[index] = 0
        arrays.target_id[index] = NONE
        self._place(goal, position)
        return goal

    def _place(self, goal: Goal, position: Point) -> None:
        x, y = position
        if abs(x) + abs(y) < MAX_COORDINATE:  # A sprite lost to NaN is sought where it last was.
            goal.position, self._arrays.position[goal.index] = (float(x), float(y)), complex(x, y)

    def join(self, record: AgentRecord, goal: Goal) -> None:
        group = goal.groups.get(record.nav_graph)
        if group is None:
            group = goal.groups[record.nav_graph] = GoalGroup(goal, record.nav_graph)
        if group is not record.group:
            group.records[record] = None
            self.leave(record)
            record.group, self._table.agents.goal[record.slot] = group, goal.index
            self._arrays.agent_count[goal.index] += 1
            self._forget_capacity(goal)

    def leave(self, record: AgentRecord) -> None:
        group, record.group = record.group, None
        if group is None:
            return
        agents, goal = self._table.agents, group.goal
        agents.goal[record.slot] = agents.goal_field[record.slot] = NONE
        del group.records[record]
        self._arrays.agent_count[goal.index] -= 1
        if not group.records:
            self._drop_field(group)
            self._unmeasured.pop(group, None)
            del goal.groups[group.nav_graph]
        if agents.finished[record.slot] and goal.groups:
            self._thinned[goal] = None
        if not goal.groups:
            del self._goals[goal.key]
            self._moving.pop(goal, None)
            self._free_indices.append(goal.index)

    def field_of(self, group: GoalGroup | None) -> SharedField | None:
        return self._field_of.get(group)

    def add_field(self, group: GoalGroup) -> SharedField | None:
        """Give a group a field, if it is worth one and there is memory for it."""
        goal, cells = group.goal, group.nav_graph.cells.blocked.size
        if goal.target is not None:
            enough = len(group.records) >= CHASERS_PER_FIELD
        else:  # A point that is new may be gone by the next update.
            enough = len(group.records) >= WALKERS_PER_FIELD and goal.made_in < self.updates
        enough &= len(group.records) >= math.isqrt(cells) // SIDE_PER_AGENT
        most = min(max(FIELD_BYTES // (20 * cells), 2), MAX_FIELDS)
        if goal.safe_distance is not None or (enough and len(self.fields) < most):
            record, goal_graph = next(iter(group.records)), group.nav_graph
            if goal.safe_distance is not None:  # A threat may come through narrower gaps.
                goal_graph = self._graph_for(0, record.terrain_costs, record.flies)
            self._field_of[group] = SharedField(self._table, group, len(self.fields), goal_graph)
            self.fields.append(self._field_of[group])
            self._table.crowd.goal_fields = [field.goal_field for field in self.fields]
        return self.field_of(group)

    def _drop_field(self, group: GoalGroup) -> None:
        """The last field takes over its number."""
        field = self._field_of.pop(group, None)
        if field is not None:
            self._stale.pop(field, None)
            last, goal_fields = self.fields.pop(), self._table.agents.goal_field
            if last is not field:
                goal_fields[goal_fields == last.index] = field.index
                self.fields[field.index], last.index = last, field.index
            self._table.crowd.goal_fields = [field.goal_field for field in self.fields]

    def follow_edits(self) -> None:
        """A stale field serves until the next is made."""
        for field in self.fields:
            self._forget_capacity(field.goal)

    def follow_targets(self, dt: float) -> None:
        for goal, target in self._moving.items() if dt else ():
            self._follow_target(goal, target, dt)

    def _follow_target(self, goal: Goal, target: Target, dt: float) -> None:
        """A sprite that only creeps or trembles, as a damped body does, counts as standing."""
        arrays, index, position = self._arrays, goal.index, target.centre()
        velocity, shift = arrays.velocity.item(index), complex(*position) - complex(*goal.position)
        if goal.safe_distance is None:
            arrays.target_id[index] = target.agent_id()
        if (
            target.radius() * (CREEPING * dt if velocity else TREMBLING)
            < abs(shift)
            < MAX_COORDINATE
        ):
            arrays.velocity[index] += (shift / dt - velocity) * dt / (dt + TARGET_SMOOTHING)
            self._place(goal, position)
            self._forget_capacity(goal)
        else:
            arrays.velocity[index] = 0

    def update(self) -> None:
        self._close_ranks()
        if self._next_to_measure():
            self._queue.scheduler.start("capacity", self._measure_capacity)
        for field in self.fields:
            if field not in self._stale and field.is_stale():
                self._stale[field] = None
        if self._stale:
            self._queue.scheduler.start(self, self._remake_fields)
        self.updates += 1

    def _remake_fields(self) -> Task:
        """One task for all, so that many fields never crowd out requests. New ones go first."""
        while self._stale:
            field = min(self._stale, key=lambda field: field.goal_field.ready)
            for work in field.remake():
                yield work
                if field not in self._stale:
                    break
            self._stale.pop(field, None)

    def _close_ranks(self) -> None:
        """Those that settled behind one that has gone try once more to get nearer."""
        while self._thinned:
            close_ranks(self._table.crowd, self._thinned.popitem()[0].index)

    def _forget_capacity(self, goal: Goal) -> None:
        for group in goal.groups.values():
            if len(group.records) >= SMALLEST_CROWD:
                self._unmeasured[group] = None

    def _next_to_measure(self) -> GoalGroup | None:
        """It is needed only where some have settled."""
        for group in self._unmeasured:
            index = group.goal.index
            if self._arrays.settled_area[index] and not self._arrays.velocity[index]:
                return group
        return None

    def _measure_capacity(self) -> Task:
        if group := self._next_to_measure():
            del self._unmeasured[group]
            graph, flood = group.nav_graph.graph, self._flood
            if flood is None or flood.graph.costmap is not graph.costmap:
                flood = self._flood = DistanceField(graph, traced=False)
            yield from measure_capacity(self._table, flood, group)
