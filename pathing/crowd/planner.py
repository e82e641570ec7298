"""Sees that every agent has a route to its goal: from a request of its own, or a shared field."""

import math
from functools import partial
from itertools import islice
from typing import Any

from ..checks import Point
from ..grid.cells import Change
from ..grid.kernels.placing import locate
from ..search.grid import Grid
from ..search.kernels.polyline import LOOSE
from ..search.path import Path
from ..search.scratch import grow_route
from ..search.service import PathService
from .goals import GoalBook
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
from .shared_field import Goal, SharedField
from .table import Member, Roster

FIELD_ROUTE_ROWS = 8  # `reserve_route` gives twice that: the stretch read off a field fits.
PLANS_PER_UPDATE = 256
SEPARATE_REVIEWS = 16  # More edits than this in one update are reviewed as one.


class Planner:
    def __init__(self, roster: Roster, grid: Grid) -> None:
        self.roster = roster
        self.service = PathService(grid)
        self.goals = GoalBook(roster, self.service)
        self._unplanned: dict[Member, bool] = {}  # True where the old way may be kept.
        self._version = grid.version

    def go_to(self, member: Member, point: Point) -> None:
        """A goal near the last one is taken in stride, so a target may be set every tick."""
        agents, slot = self.roster.agents, member.slot
        drift = abs(complex(*point) - agents.route_goal[slot])
        if member.request is not None and agents.activity[slot] == PLANNING:
            in_stride = drift <= 0.25 * abs(complex(*point) - agents.position[slot])
        elif self._is_tracking(member, point):
            in_stride, agents.activity[slot] = True, WALKING
        else:
            in_stride = agents.activity[slot] == WALKING and drift <= 0.25 * agents.remaining[slot]
        self._join(member, self.goals.at_point(point), 0.0)
        if not in_stride:
            self.restart(member)
        elif drift > member.network.cells.cell_size / 2:
            self._unplanned[member] = False

    def _is_tracking(self, member: Member, point: Point) -> bool:
        """Whether the last update's goal has only been nudged, as when it follows a sprite."""
        agents, goal = self.roster.agents, member.team and member.team.goal
        if not goal or goal.target is not None or goal.made_in != self.goals.updates - 1:
            return False
        has_route = agents.route_next[member.slot] != NONE
        on_its_way = has_route and agents.activity[member.slot] in (RESTING, WALKING)
        return on_its_way and math.dist(point, goal.position) < agents.radius[member.slot]

    def chase(self, member: Member, target: Any, target_radius: float, stop: float) -> None:
        self._join(member, self.goals.at_sprite(target, target_radius), stop)
        self.restart(member)

    def flee(self, member: Member, target: Any, safe_distance: float) -> None:
        self._join(member, self.goals.at_sprite(target, 0.0, safe_distance), 0.0)
        self.restart(member)

    def stop(self, member: Member) -> None:
        self.goals.leave(member)
        self._drop_route(member, RESTING)
        self._unplanned.pop(member, None)

    def restart(self, member: Member) -> None:
        """Throw away an agent's route, and plan a new one."""
        self._drop_route(member, PLANNING)
        self._unplanned[member] = False

    def _drop_route(self, member: Member, activity: int) -> None:
        agents, slot = self.roster.agents, member.slot
        self._cancel(member)
        member.path = None
        agents.activity[slot], agents.route_next[slot], agents.awake[slot] = activity, NONE, True
        agents.stall[slot] = agents.held[slot] = agents.milling[slot] = 0
        agents.finished[slot] = agents.events[slot] = 0
        agents.returns_left[slot] = RETURNS

    @staticmethod
    def _cancel(member: Member) -> None:
        if member.request is not None:
            member.request.cancel()
            member.request = None

    def _join(self, member: Member, goal: Goal, stop_distance: float) -> None:
        self.goals.join(member, goal)
        self.roster.agents.stop_distance[member.slot] = stop_distance

    def _follow_field(self, member: Member, field: SharedField) -> None:
        self._cancel(member)
        member.path = None
        self.roster.reserve_route(member.slot, FIELD_ROUTE_ROWS)
        self.roster.agents.guide[member.slot] = field.index
        self.roster.agents.route_age[member.slot] = math.inf

    def change_body(self, member: Member, radius: float) -> None:
        """Also moves an agent onto the service's grid, if that is new."""
        network = self.service.grid._networks.get(radius, member.terrain_costs)
        changed, team = network is not member.network, member.team
        self.roster.set_body(member, radius, network)
        if team is not None:
            self.goals.join(member, team.goal)
            if changed and self.roster.agents.activity[member.slot] != ON_LINK:
                self.restart(member)
            self._unplanned[member] = False

    def move_to(self, grid: Grid) -> None:
        """Carry on with another grid, as when a reload resizes the map."""
        self.service._move_to(grid)
        self._version = grid.version
        for member in self.roster.members:
            member.network = grid._networks.get(self._radius(member), member.terrain_costs)
        self.roster.renumber_networks()
        for member in self.roster.members:
            self.change_body(member, self._radius(member))
            if member.team is not None and self.roster.agents.activity[member.slot] != ON_LINK:
                self.restart(member)

    def _radius(self, member: Member) -> float:
        return self.roster.agents.radius.item(member.slot)

    def follow_edits(self) -> bool:
        """Bring networks up to date and flag the agents whose way changed. True if any edit."""
        cells = self.service.grid._cells
        if self._version == cells.version:
            return False
        for network in self.roster.networks:
            network.sync()
        changes = cells.changes_since(self._version)
        self._version = cells.version
        corner = complex(*cells.origin) - (1 + 1j) * cells.cell_size
        for box, *kinds in changes if len(changes) <= SEPARATE_REVIEWS else [_merged(changes)]:
            low, high = (corner + complex(*xy) * cells.cell_size for xy in (box[:2], box[2:]))
            review_routes(self.roster.crowd, (low, high), *kinds)
        self.goals.follow_edits(links=any(change.links for change in changes))
        return True

    def heed(self, member: Member, events: int) -> None:
        """Act on a kernel's call for a plan."""
        team = member.team
        if team is None:
            return
        if not events & OFF_FIELD:
            optional = not events & NEEDS_PLAN and self._unplanned.get(member, True)
            self._unplanned[member] = optional
        elif not locate(member.network.graph, self._position(member), self._radius(member))[0]:
            self._give_up(member)
        elif team.field is not None:
            team.field.wanted = True

    def _position(self, member: Member) -> Point:
        position = self.roster.agents.position.item(member.slot)
        return position.real, position.imag

    def _give_up(self, member: Member) -> None:
        """The body fits nowhere. It tries again after the next edit."""
        agents, slot = self.roster.agents, member.slot
        news = not agents.finished[slot]
        self._drop_route(member, RESTING)
        agents.finished[slot], agents.route_complete[slot] = True, False
        agents.events[slot] = FINISHED * news

    def path_of(self, member: Member) -> Path | None:
        field = member.team.field if member.team else None
        if field is None or member.path is not None:
            return member.path
        return field.path_from(
            self.service.grid._finder, self._position(member), self._radius(member)
        )

    def next_point(self, member: Member) -> Point | None:
        if member.team is None or self.roster.agents.activity[member.slot] != WALKING:
            return None
        aim = next_aim(self.roster.crowd, member.slot)
        return aim.real, aim.imag

    def update(self, dt: float) -> None:
        self.goals.follow_targets(dt)
        if self._unplanned:
            self._plan_some()
        self.goals.update()
        self.service.update()
        renew_routes(self.roster.crowd, dt)

    def _plan_some(self) -> None:
        """Joining a field is so cheap that it counts for a fraction of a plan."""
        allowance = 4 * PLANS_PER_UPDATE
        for member in list(islice(self._unplanned, allowance)):
            team = member.team
            if team is None or self.roster.agents.activity[member.slot] == ON_LINK:
                del self._unplanned[member]  # It plans afresh when it is handed back.
                continue
            if allowance <= 0:
                return
            if team.field is None and (field := self.goals.add_field(team)):
                for mate in team.members:
                    self._follow_field(mate, field)
            if team.field is not None:
                self._follow_field(member, team.field)
                del self._unplanned[member]
                allowance -= 1
            elif member.request is None:
                self._request(member, team.goal.position, self._unplanned.pop(member))
                allowance -= 4

    def _request(self, member: Member, goal: Point, optional: bool) -> None:
        agents = self.roster.agents
        if agents.activity[member.slot] == PLANNING:
            agents.route_goal[member.slot] = complex(*goal)
        question = (member.network, self._position(member), goal, self._radius(member), True)
        member.request = request = self.service._ask(question)
        request._on_done = partial(self._take_answer, member, goal, optional)
        if request.done:
            self._take_answer(member, goal, optional)

    def _take_answer(self, member: Member, goal: Point, optional: bool) -> None:
        request, member.request = member.request, None
        path = request.path if request else None
        if self.roster.agents.activity[member.slot] == ON_LINK:
            return
        if path is None:
            self._give_up(member)
        else:
            self._load(member, path)
            if offer_route(self.roster.crowd, member.slot, complex(*goal), -1.0, optional):
                member.path = path

    def _load(self, member: Member, path: Path) -> None:
        """Put a path where `offer_route` reads it."""
        route, size = self.roster.crowd.route, len(path)
        line = route.smoother.line
        while len(line.kinds) < size:
            grow_route(route)
        self.roster.reserve_route(member.slot, size)
        line.points[:size], line.kinds[:size], line.size = path.points, LOOSE, size
        for segment, link in path.links.items():
            line.kinds[segment] = member.network.links.index(link)
        route.complete, route.cost = path.complete, path.cost


def _merged(changes: list[Change]) -> Change:
    boxes, opens, prices, links = zip(*changes, strict=True)
    left, bottom, right, top = zip(*boxes, strict=True)
    box = (min(left), min(bottom), max(right), max(top))
    return Change(box, any(opens), any(prices), any(links))
