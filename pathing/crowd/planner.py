"""Sees that every agent has a route to its goal: from a request of its own, or a shared field."""

import math
from functools import partial
from itertools import islice

import numpy as np

from ..checks import Point
from ..grid.cell_grid import cells_of
from ..grid.kernels.placing import locate
from ..search.grid import Grid, TerrainCosts, search_state
from ..search.kernels.polyline import LOOSE
from ..search.nav_graph import NavGraph
from ..search.path import Path
from ..search.requests import REQUEST_WORK, Question
from ..search.scheduler import Task
from ..search.scratch import grow_query
from ..search.service import PathService, queue_of
from .detours import Detours
from .goals import GoalRegistry
from .kernels import transitions
from .kernels.following import next_aim
from .kernels.routes import offer_route, renew_routes
from .kernels.state import (
    MAY_IMPROVE,
    NEEDS_DETOUR,
    NEEDS_PLAN,
    NONE,
    OFF_FIELD,
    ON_GROUND,
    ON_LINK,
    PLANNING,
    RESTING,
    WALKING,
)
from .kernels.tuning import GOAL_DRIFT
from .marches import March, Marches
from .nearest import Chooser
from .records import AgentRecord, Goal, Target
from .reviews import Reviews
from .shared_field import SharedField
from .strolls import Strolls
from .table import LONGEST_STRETCH, AgentTable

FIELD_ROUTE_ROWS = 8  # `reserve_route` gives twice that: the stretch read off a field fits.
PLANS_PER_UPDATE = 128  # More than the service answers in one, at its usual budget.
# In the scheduler's units: making a request, and the making of an edit.
PLAN_WORK, EDIT_WORK = 400, 3000
IMPROVEMENTS = 16  # While so many wait for a plan, only one an update looks for a better way.


class Planner:
    def __init__(self, table: AgentTable, grid: Grid) -> None:
        self.table = table
        self.service = PathService(grid)
        self._queue = queue_of(self.service)
        self.goals = GoalRegistry(table, self._queue, self.graph_for)
        self._unplanned: dict[AgentRecord, bool] = {}  # True where the old way may be kept.
        self._version = grid.version
        self._detours = Detours(table)
        self._reviews = Reviews(table, cells_of(grid))
        self._next_graphs: dict[AgentRecord, NavGraph] = {}  # Those that are being built.
        self._marches = Marches(table, self._queue, self.goals)
        self.chooser = Chooser(table, self._queue, self.goals)
        self._sky: Grid | None = None
        self.strolls = Strolls(table, self.service)

    @property
    def grid(self) -> Grid:
        return self._queue.grid

    def grid_for(self, flies: bool) -> Grid:
        """Fliers plan on a grid of the same size with nothing on it, which is made on first use."""
        if not flies:
            return self.grid
        if self._sky is None:
            grid = self.grid
            self._sky = Grid(
                np.zeros_like(grid.blocked), origin=grid.origin, cell_size=grid.cell_size
            )
        return self._sky

    def graph_for(
        self, radius: float, terrain_costs: TerrainCosts, flies: bool, passing: bool = False
    ) -> NavGraph:
        nav_graphs = search_state(self.grid_for(flies)).nav_graphs
        return nav_graphs.get(radius, None if flies else terrain_costs, passing=passing)

    def add(
        self, centre: complex, radius: float, terrain_costs: TerrainCosts, flies: bool
    ) -> AgentRecord:
        nav_graph = self.graph_for(radius, terrain_costs, flies)
        position, costs = (centre.real, centre.imag), terrain_costs and dict(terrain_costs)
        record = self.table.add(position, radius, nav_graph, None if flies else costs)
        record.flies = flies
        return record

    def _charge(self, work: int) -> None:
        """Take work that was done outside the service out of this update's budget."""
        self._queue.scheduler.charge(work)

    def go_to(self, record: AgentRecord, point: Point, stop_distance: float = 0.0) -> None:
        """A goal near the last one is taken in stride, so a target may be set every tick."""
        agents, slot, old = self.table.agents, record.slot, record.group
        was_marching = record in self._marches
        drift = abs(complex(*point) - agents.route_goal[slot])
        if record.request is not None and agents.activity[slot] == PLANNING:
            in_stride = drift <= GOAL_DRIFT * abs(complex(*point) - agents.position[slot])
        elif in_stride := self._is_tracking(record, point):
            transitions.walk(agents, slot)
        else:
            is_under_way = agents.activity[slot] == WALKING and not agents.finished[slot]
            in_stride = is_under_way and drift <= GOAL_DRIFT * agents.remaining[slot]
        self._join(record, goal := self.goals.at_point(point), stop_distance)
        if not (in_stride and old) or agents.scripted[slot] or was_marching:
            self.restart(record)
            return
        goal.barred_teams |= old.goal.barred_teams
        if drift > record.nav_graph.cells.cell_size / 2:
            self._unplanned[record] = False

    def _is_tracking(self, record: AgentRecord, point: Point) -> bool:
        """Whether the last update's goal has only been nudged, as when it follows a sprite."""
        agents, goal = self.table.agents, record.group and record.group.goal
        if not goal or goal.target is not None or goal.made_in != self.goals.updates - 1:
            return False
        has_route = agents.route_next[record.slot] != NONE
        on_its_way = has_route and agents.activity[record.slot] in (RESTING, WALKING)
        return on_its_way and math.dist(point, goal.position) < agents.radius[record.slot]

    def chase(self, record: AgentRecord, target: Target, stop_distance: float) -> None:
        self._join(record, self.goals.at_sprite(target), stop_distance)
        self.restart(record)

    def flee(self, record: AgentRecord, target: Target, safe_distance: float) -> None:
        self._join(record, self.goals.at_sprite(target, safe_distance), 0.0)
        self.restart(record)

    def follow_path(self, record: AgentRecord, points: list[Point]) -> None:
        """No search is made, and walls do not count."""
        self.stop(record)
        self._join(record, self.goals.of_its_own(points[-1]), 0.0)
        here = self.table.agents.position.item(record.slot)
        line = np.array([(here.real, here.imag), *points])
        length = float(np.hypot(*np.diff(line, axis=0).T).sum())
        self.table.agents.scripted[record.slot] = True
        self.table.agents.footing[record.slot] = ON_GROUND
        self._take_answer(record, points[-1], False, Path(line, length, length, True))

    def start_march(self, march: March) -> None:
        """Its members have just been sent to their places. They wait for its one search instead."""
        members = [record for record in march.records if self._takes_plans(record)]
        for record in members:
            if record.request or self.table.agents.activity.item(record.slot) != PLANNING:
                self.restart(record)
            self._unplanned.pop(record, None)
        self._marches.start(march, members)

    def await_choice(self, record: AgentRecord) -> None:
        """An agent with no goal yet is planning, while the `chooser` picks one."""
        self.stop(record)
        transitions.await_route(self.table.agents, record.slot)

    def stop(self, record: AgentRecord, holds: bool = False) -> None:
        self._marches.leave(record)
        self.chooser.cancel(record)
        self.goals.leave(record)
        self._cancel(record)
        self._unplanned.pop(record, None)
        self.table.has_solids |= holds
        transitions.stand(self.table.agents, record.slot, holds)

    def restart(self, record: AgentRecord) -> None:
        """Throw away an agent's route, and plan a new one."""
        self._cancel(record)
        self._unplanned[record] = False
        transitions.await_route(self.table.agents, record.slot)

    @staticmethod
    def _cancel(record: AgentRecord) -> None:
        if record.request is not None:
            record.request.cancel()
        record.request = record.path = None

    def _join(self, record: AgentRecord, goal: Goal, stop_distance: float) -> None:
        self._marches.leave(record)
        self.chooser.cancel(record)
        self.goals.join(record, goal)
        self.table.agents.stop_distance[record.slot] = stop_distance

    def _follow_field(self, record: AgentRecord, field: SharedField) -> None:
        self._cancel(record)
        self.table.reserve_route(record.slot, FIELD_ROUTE_ROWS)
        self.table.agents.goal_field[record.slot] = field.index
        self.table.agents.needs_route[record.slot] = True

    def change_body(self, record: AgentRecord, radius: float) -> None:
        self.table.set_body(record, radius, record.nav_graph)
        self._choose_graph(record)
        if record.group is not None:
            self._unplanned[record] = False

    def _graph_wanted(self, record: AgentRecord) -> NavGraph:
        """The one for an agent's size, terrain costs and any detour."""
        group, radius = record.group, self.table.radius(record)
        nav_graph = self.graph_for(radius, record.terrain_costs, record.flies, passing=True)
        team = self.table.agents.team.item(record.slot)
        if group is not None and team in group.goal.barred_teams and not record.flies:
            return self._detours.graph_for(nav_graph, team)
        return nav_graph

    def _choose_graph(self, record: AgentRecord) -> None:
        """While a large graph is being built, the agent goes on with its old one and its route."""
        if (
            record in self._next_graphs
            or (wanted := self._graph_wanted(record)) is record.nav_graph
        ):
            return
        if wanted.is_near:
            self._charge(wanted.sync())
            self._put_on_graph(record, wanted)
            self._cancel(record)
        else:
            self._next_graphs[record] = wanted
            self._queue.scheduler.start("graphs", self._build_graphs)

    def _put_on_graph(self, record: AgentRecord, nav_graph: NavGraph) -> None:
        self.table.set_body(record, self.table.radius(record), nav_graph)
        if record.group is not None:
            self.goals.join(record, record.group.goal)

    def _build_graphs(self) -> Task:
        """An agent plans on each graph as it comes, so one that keeps growing is never left out."""
        while self._next_graphs:
            record, nav_graph = next(iter(self._next_graphs.items()))
            yield from nav_graph.catch_up()
            del self._next_graphs[record]
            if record.slot != NONE:
                self._put_on_graph(record, nav_graph)
                if self._graph_wanted(record) is nav_graph:
                    self._cancel(record)
                self._unplanned[record] = False
                self._plan(record)
                self._choose_graph(record)
            yield REQUEST_WORK

    def move_to(self, grid: Grid) -> None:
        """Carry on with another grid, as when a reload resizes the map."""
        self._queue.move_to(grid)
        self._version, self._detours, self._sky = grid.version, Detours(self.table), None
        self._reviews, self._next_graphs = Reviews(self.table, cells_of(grid)), {}
        for record in self.table.records:
            record.nav_graph = self.graph_for(
                self.table.radius(record), record.terrain_costs, record.flies
            )
        self.table.renumber_graphs()
        self.table.agents.needs_wall_check[:] = True
        for record in self.table.records:
            if record.group is not None:
                self.goals.join(record, record.group.goal)
                if self._takes_plans(record):
                    self.restart(record)
        self._marches.follow_edits()
        self.chooser.forget_grid()

    def _takes_plans(self, record: AgentRecord) -> bool:
        agents = self.table.agents
        return agents.activity[record.slot] != ON_LINK and not agents.scripted[record.slot]

    def follow_edits(self) -> bool:
        """Bring graphs up to date and flag the agents whose way changed. True if any may have."""
        cells, work = cells_of(self.grid), 0
        if self._version != cells.version:
            work = sum([nav_graph.sync() for nav_graph in self.table.nav_graphs])
            work += EDIT_WORK * (cells.version - self._version)
            self._reviews.add(cells.changes_since(self._version))
            self._version = cells.version
            self._marches.follow_edits()
            self.goals.follow_edits()
        if work := work + self._reviews.update():
            self._charge(work)
        return work > 0

    def handle_request(self, record: AgentRecord, events: int) -> None:
        """Act on a kernel's call for a plan."""
        agents, group = self.table.agents, record.group
        if group is None:
            return
        team = agents.team.item(record.slot)
        if events & NEEDS_DETOUR and team not in group.goal.barred_teams:
            group.goal.barred_teams.add(team)
            self._unplanned |= dict.fromkeys(group.records, False)
        if events & NEEDS_PLAN and agents.activity[record.slot] == PLANNING:
            self.restart(record)
        elif events & (NEEDS_PLAN | MAY_IMPROVE):
            self._unplanned[record] = not events & NEEDS_PLAN and self._unplanned.get(record, True)
        if not events & OFF_FIELD:
            return
        if not locate(
            record.nav_graph.graph, self.table.route_start(record), self.table.radius(record)
        )[0]:
            self._give_up(record)
        elif field := self.goals.field_of(group):
            field.wanted = True

    def _give_up(self, record: AgentRecord) -> None:
        self._cancel(record)
        transitions.give_up(self.table.agents, record.slot)

    def path_of(self, record: AgentRecord) -> Path | None:
        field = self.goals.field_of(record.group)
        if field is None or record.path is not None:
            return record.path
        return field.path_from(
            search_state(self.grid).finder,
            self.table.route_start(record),
            self.table.radius(record),
        )

    def next_point(self, record: AgentRecord) -> Point | None:
        if record.group is None or self.table.agents.activity[record.slot] != WALKING:
            return None
        aim = next_aim(self.table.crowd, record.slot)
        return aim.real, aim.imag

    def update(self, dt: float) -> None:
        self.strolls.renew_budget()
        self.goals.follow_targets(dt)
        for changes in self._detours.update(dt):
            self._queue.forget_answers()
            self._reviews.add(changes, tolls=True)
        if self._unplanned:
            self._plan_some()
        self.goals.update()
        self.service.update()
        self._marches.update(dt)
        waiting = len(self._unplanned) + self._queue.waiting
        renew_routes(self.table.crowd, dt, max(IMPROVEMENTS - waiting, 1))

    def _plan_some(self) -> None:
        work = 0
        for record in list(islice(self._unplanned, 8 * PLANS_PER_UPDATE)):
            if record.group and (
                record.group.goal.barred_teams or record.nav_graph.layer.is_detour
            ):
                self._choose_graph(record)
            work += self._plan(record)
            if work >= PLANS_PER_UPDATE * PLAN_WORK:
                break
        self._charge(work)

    def _plan(self, record: AgentRecord) -> int:
        """Have an agent join a field or make a request, unless it has one open. Gives the work."""
        group = record.group
        if group is None or not self._takes_plans(record) or record in self._next_graphs:
            del self._unplanned[record]  # It plans afresh when it is handed back.
            return 0
        field = self.goals.field_of(group)
        if field is None and (field := self.goals.add_field(group)):
            for member in group.records:
                self._follow_field(member, field)
        if field is not None:
            self._follow_field(record, field)
            del self._unplanned[record]
            return PLAN_WORK // 8
        if record.request is not None:
            return 0
        self._request(record, group.goal.position, self._unplanned.pop(record))
        return PLAN_WORK

    def _request(self, record: AgentRecord, goal: Point, optional: bool) -> None:
        agents = self.table.agents
        if agents.activity[record.slot] == PLANNING:
            agents.route_goal[record.slot] = complex(*goal)
        question = Question(
            record.nav_graph, self.table.route_start(record), goal, self.table.radius(record), True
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
        is_scripted = self.table.agents.scripted[record.slot]
        self.table.reserve_route(record.slot, size if is_scripted else min(size, LONGEST_STRETCH))
        line.points[:size], line.kinds[:size], line.size = path.points, LOOSE, size
        for segment, link in path.links.items():
            line.kinds[segment] = record.nav_graph.cells.links.row_of(link)
        query.complete, query.cost = path.complete, path.cost
