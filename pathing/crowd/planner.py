"""Sees that every agent has a route to its goal: from a request of its own, or a shared field."""

import math
from functools import partial
from itertools import islice
from typing import Any

from ..checks import Point
from ..grid.cell_grid import cells_of
from ..grid.cells import Change
from ..grid.kernels.placing import locate
from ..search.grid import Grid, search_state
from ..search.kernels.polyline import LOOSE
from ..search.path import Path
from ..search.requests import Question
from ..search.scratch import grow_query
from ..search.service import PathService, queue_of
from .goals import GoalRegistry
from .kernels.following import next_aim
from .kernels.routes import offer_route, renew_routes, review_routes
from .kernels.state import (
    FINISHED,
    NEEDS_PLAN,
    NONE,
    OFF_FIELD,
    ON_LINK,
    PLANNING,
    RESTING,
    RETURNS,
    WALKING,
)
from .records import AgentRecord, Goal
from .shared_field import SharedField
from .table import AgentTable

FIELD_ROUTE_ROWS = 8  # `reserve_route` gives twice that: the stretch read off a field fits.
PLANS_PER_UPDATE = 256
SEPARATE_REVIEWS = 16  # More edits than this in one update are reviewed as one.


class Planner:
    def __init__(self, table: AgentTable, grid: Grid) -> None:
        self.table = table
        self.service = PathService(grid)
        self._queue = queue_of(self.service)
        self.goals = GoalRegistry(table, self._queue)
        self._unplanned: dict[AgentRecord, bool] = {}  # True where the old way may be kept.
        self._version = grid.version

    @property
    def grid(self) -> Grid:
        return self._queue.grid

    def go_to(self, record: AgentRecord, point: Point) -> None:
        """A goal near the last one is taken in stride, so a target may be set every tick."""
        agents, slot = self.table.agents, record.slot
        drift = abs(complex(*point) - agents.route_goal[slot])
        if record.request is not None and agents.activity[slot] == PLANNING:
            in_stride = drift <= 0.25 * abs(complex(*point) - agents.position[slot])
        elif self._is_tracking(record, point):
            in_stride, agents.activity[slot] = True, WALKING
        else:
            in_stride = agents.activity[slot] == WALKING and drift <= 0.25 * agents.remaining[slot]
        self._join(record, self.goals.at_point(point), 0.0)
        if not in_stride:
            self.restart(record)
        elif drift > record.nav_graph.cells.cell_size / 2:
            self._unplanned[record] = False

    def _is_tracking(self, record: AgentRecord, point: Point) -> bool:
        """Whether the last update's goal has only been nudged, as when it follows a sprite."""
        agents, goal = self.table.agents, record.group and record.group.goal
        if not goal or goal.target is not None or goal.made_in != self.goals.updates - 1:
            return False
        has_route = agents.route_next[record.slot] != NONE
        on_its_way = has_route and agents.activity[record.slot] in (RESTING, WALKING)
        return on_its_way and math.dist(point, goal.position) < agents.radius[record.slot]

    def chase(self, record: AgentRecord, target: Any, target_radius: float, stop: float) -> None:
        self._join(record, self.goals.at_sprite(target, target_radius), stop)
        self.restart(record)

    def flee(self, record: AgentRecord, target: Any, safe_distance: float) -> None:
        self._join(record, self.goals.at_sprite(target, 0.0, safe_distance), 0.0)
        self.restart(record)

    def stop(self, record: AgentRecord) -> None:
        self.goals.leave(record)
        self._drop_route(record, RESTING)
        self._unplanned.pop(record, None)

    def restart(self, record: AgentRecord) -> None:
        """Throw away an agent's route, and plan a new one."""
        self._drop_route(record, PLANNING)
        self._unplanned[record] = False

    def _drop_route(self, record: AgentRecord, activity: int) -> None:
        agents, slot = self.table.agents, record.slot
        self._cancel(record)
        record.path = None
        agents.activity[slot], agents.route_next[slot], agents.awake[slot] = activity, NONE, True
        agents.stall_time[slot] = agents.blocked_time[slot] = agents.milling[slot] = 0
        agents.finished[slot] = agents.events[slot] = 0
        agents.returns_left[slot] = RETURNS

    @staticmethod
    def _cancel(record: AgentRecord) -> None:
        if record.request is not None:
            record.request.cancel()
            record.request = None

    def _join(self, record: AgentRecord, goal: Goal, stop_distance: float) -> None:
        self.goals.join(record, goal)
        self.table.agents.stop_distance[record.slot] = stop_distance

    def _follow_field(self, record: AgentRecord, field: SharedField) -> None:
        self._cancel(record)
        record.path = None
        self.table.reserve_route(record.slot, FIELD_ROUTE_ROWS)
        self.table.agents.goal_field[record.slot] = field.index
        self.table.agents.route_age[record.slot] = math.inf

    def change_body(self, record: AgentRecord, radius: float) -> None:
        """Also moves an agent onto the service's grid, if that is new."""
        nav_graph = search_state(self.grid).nav_graphs.get(radius, record.terrain_costs)
        changed, group = nav_graph is not record.nav_graph, record.group
        self.table.set_body(record, radius, nav_graph)
        if group is not None:
            self.goals.join(record, group.goal)
            if changed and self.table.agents.activity[record.slot] != ON_LINK:
                self.restart(record)
            self._unplanned[record] = False

    def move_to(self, grid: Grid) -> None:
        """Carry on with another grid, as when a reload resizes the map."""
        self._queue.move_to(grid)
        self._version = grid.version
        for record in self.table.records:
            record.nav_graph = search_state(grid).nav_graphs.get(
                self._radius(record), record.terrain_costs
            )
        self.table.renumber_graphs()
        for record in self.table.records:
            self.change_body(record, self._radius(record))
            if record.group is not None and self.table.agents.activity[record.slot] != ON_LINK:
                self.restart(record)

    def _radius(self, record: AgentRecord) -> float:
        return self.table.agents.radius.item(record.slot)

    def follow_edits(self) -> bool:
        """Bring nav_graphs up to date and flag the agents whose way changed. True if any edit."""
        cells = cells_of(self.grid)
        if self._version == cells.version:
            return False
        for nav_graph in self.table.nav_graphs:
            nav_graph.sync()
        changes = cells.changes_since(self._version)
        self._version = cells.version
        corner = complex(*cells.origin) - (1 + 1j) * cells.cell_size
        for box, *kinds in changes if len(changes) <= SEPARATE_REVIEWS else [_merged(changes)]:
            low, high = (corner + complex(*xy) * cells.cell_size for xy in (box[:2], box[2:]))
            review_routes(self.table.crowd, (low, high), *kinds)
        self.goals.follow_edits(links=any(change.links for change in changes))
        return True

    def handle_request(self, record: AgentRecord, events: int) -> None:
        """Act on a kernel's call for a plan."""
        group = record.group
        if group is None:
            return
        if not events & OFF_FIELD:
            optional = not events & NEEDS_PLAN and self._unplanned.get(record, True)
            self._unplanned[record] = optional
        elif not locate(record.nav_graph.graph, self._position(record), self._radius(record))[0]:
            self._give_up(record)
        elif field := self.goals.field_of(group):
            field.wanted = True

    def _position(self, record: AgentRecord) -> Point:
        position = self.table.agents.position.item(record.slot)
        return position.real, position.imag

    def _give_up(self, record: AgentRecord) -> None:
        """The body fits nowhere. It tries again after the next edit."""
        agents, slot = self.table.agents, record.slot
        news = not agents.finished[slot]
        self._drop_route(record, RESTING)
        agents.finished[slot], agents.route_complete[slot] = True, False
        agents.events[slot] = FINISHED * news

    def path_of(self, record: AgentRecord) -> Path | None:
        field = self.goals.field_of(record.group)
        if field is None or record.path is not None:
            return record.path
        return field.path_from(
            search_state(self.grid).finder, self._position(record), self._radius(record)
        )

    def next_point(self, record: AgentRecord) -> Point | None:
        if record.group is None or self.table.agents.activity[record.slot] != WALKING:
            return None
        aim = next_aim(self.table.crowd, record.slot)
        return aim.real, aim.imag

    def update(self, dt: float) -> None:
        self.goals.follow_targets(dt)
        if self._unplanned:
            self._plan_some()
        self.goals.update()
        self.service.update()
        renew_routes(self.table.crowd, dt)

    def _plan_some(self) -> None:
        """Joining a field is so cheap that it counts for a fraction of a plan."""
        allowance = 4 * PLANS_PER_UPDATE
        for record in list(islice(self._unplanned, allowance)):
            group = record.group
            if group is None or self.table.agents.activity[record.slot] == ON_LINK:
                del self._unplanned[record]  # It plans afresh when it is handed back.
                continue
            if allowance <= 0:
                return
            field = self.goals.field_of(group)
            if field is None and (field := self.goals.add_field(group)):
                for mate in group.records:
                    self._follow_field(mate, field)
            if field is not None:
                self._follow_field(record, field)
                del self._unplanned[record]
                allowance -= 1
            elif record.request is None:
                self._request(record, group.goal.position, self._unplanned.pop(record))
                allowance -= 4

    def _request(self, record: AgentRecord, goal: Point, optional: bool) -> None:
        agents = self.table.agents
        if agents.activity[record.slot] == PLANNING:
            agents.route_goal[record.slot] = complex(*goal)
        question = Question(
            record.nav_graph, self._position(record), goal, self._radius(record), True
        )
        request = self._queue.ask(question, partial(self._take_answer, record, goal, optional))
        record.request = None if request.done else request

    def _take_answer(
        self, record: AgentRecord, goal: Point, optional: bool, path: Path | None
    ) -> None:
        record.request = None
        if self.table.agents.activity[record.slot] == ON_LINK:
            return
        if path is None:
            self._give_up(record)
        else:
            self._load(record, path)
            if offer_route(self.table.crowd, record.slot, complex(*goal), -1.0, optional):
                record.path = path

    def _load(self, record: AgentRecord, path: Path) -> None:
        """Put a path where `offer_route` reads it."""
        query, size = self.table.crowd.query, len(path)
        line = query.smoother.line
        while len(line.kinds) < size:
            grow_query(query)
        self.table.reserve_route(record.slot, size)
        line.points[:size], line.kinds[:size], line.size = path.points, LOOSE, size
        for segment, link in path.links.items():
            line.kinds[segment] = record.nav_graph.link_rows[link]
        query.complete, query.cost = path.complete, path.cost


def _merged(changes: list[Change]) -> Change:
    boxes, opens, costs, links = zip(*changes, strict=True)
    left, bottom, right, top = zip(*boxes, strict=True)
    box = (min(left), min(bottom), max(right), max(top))
    return Change(box, any(opens), any(costs), any(links))
