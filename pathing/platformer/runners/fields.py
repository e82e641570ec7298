"""Works out the way to each goal on one graph, between that graph's repairs."""

import math
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ...checks import Point
from ...graph.search import GraphSearch
from ..engine.kernels.world import NONE
from ..moves.builder import SLICE, GraphBuilder
from ..moves.kernels import nodes
from .kernels.goals import FLEE, INCOMPLETE, Goal, aim_goal, publish_field
from .kernels.state import Pack

Nodes = NDArray[np.integer]

# Work is counted in the step's units, of which a frame has `planner.PLANNING_BUDGET`.
EDGES_PER_WORK = 6
GOAL_WORK = 1000  # What Python spends on any goal.
# A goal that keeps moving gets new fields only as often as this much work a frame allows.
REFRESH_WORK = 1500
SLACK = 40.0  # Frames. A field covers ways that are this much longer than its agents' own.
FRAMES_PER_PIXEL = 20.0  # That an agent would travel to wait one pixel nearer to its goal.
URGENCY = 3.0  # Frames that one who flees would travel, to be one frame further from the threat.
THREAT_COST = 8.0  # Times the usual cost, for the ground right beside a threat.
THREAT_WIDTHS = 3  # Of a body, over which that extra cost fades.
BAN_FRAMES = 3600  # Until moves that failed in play are given another chance.
SEEDS_PER_SLICE = 8000
KEPT_PLACES = 2048  # Answers of `places_near`.


@dataclass(eq=False)
class SharedGoal:
    """A goal and its agents. Those who chase or flee one sprite on one graph share theirs."""

    key: Hashable
    number: int
    struct: Goal
    fields: "Fields"
    safe_distance: float = 0.0
    members: dict[int, None] = field(default_factory=dict)  # Their runners' numbers.
    planned_for: tuple[int, float, float] = (NONE, math.inf, math.inf)  # A node, or else a place.
    rests_until: int = 0  # A frame.


class Fields:
    def __init__(self, builder: GraphBuilder, pack: Pack, number: int) -> None:
        self.builder, self.number = builder, number
        self.user_count = 0
        self.goals: dict[SharedGoal, None] = {}
        self._pack, self._world, self._graph = pack, builder.pieces.world, builder.graph
        self._queue: dict[SharedGoal, None] = {}
        self._job: tuple[SharedGoal, Iterator[None]] | None = None
        self._repair_frames = 0  # That the last repair took. Searches get as many before the next.
        self._bans_end = math.inf
        self._known_places: dict[tuple[int, float], Nodes] = {}
        self._search = self._quick_search = GraphSearch(self._graph.forward)

    @property
    def busy(self) -> bool:
        graph = self._graph
        return bool(self._queue or self._job or not graph.settled or graph.ban_count)

    def request(self, goal: SharedGoal) -> None:
        self._queue[goal] = None

    def forget(self, goal: SharedGoal) -> None:
        del self.goals[goal]
        self._queue.pop(goal, None)
        if self._job and self._job[0] is goal:
            self._job = None

    def follow(self, goal: SharedGoal, has_moved: bool, is_urgent: bool = False) -> None:
        """Call each frame for a goal that moves, or with `is_urgent` just when it does."""
        struct = goal.struct
        if has_moved:
            aim_goal(self._world, self._graph, struct)
        node, x, y = goal.planned_for
        if struct.node == NONE:
            moved = math.dist((x, y), (struct.x, struct.y))
            is_stale = node != NONE or moved > self.builder.abilities.pitch
        else:
            is_stale = node != struct.node
        if is_stale and (is_urgent or self._pack.frame >= goal.rests_until):
            self.request(goal)

    def work(self, repair_budget: float, search_budget: float) -> None:
        """Until `world.work` passes the budget. A search never sees a graph in mid-repair."""
        builder = self.builder
        if self._graph.ban_count:
            self._bans_end = min(self._bans_end, self._pack.frame + BAN_FRAMES)
            if self._pack.frame >= self._bans_end:
                self._bans_end = math.inf
                builder.lift_bans()
        may_start = self._job is None and not (self._queue and self._repair_frames)
        if builder.repairing or (may_start and not self._graph.settled):
            self._repair_frames = self._repair_frames + 1 if builder.repairing else 1
            builder.advance(repair_budget)
            if builder.repairing:
                return
            self._make_searches()
            self._known_places.clear()
            self._queue |= self.goals
        self._repair_frames = max(self._repair_frames - 1, 0)
        while self._world.work < search_budget and (self._job or self._queue):
            if self._job is None:
                goal = next(iter(self._queue))
                del self._queue[goal]
                self._job = goal, self._plan(goal)
            if next(self._job[1], True):
                self._job = None

    def _make_searches(self) -> None:
        """No way is quicker than a run along the fastest lift."""
        graph, world = self._graph, self._world
        carried = np.abs(world.motions[self.builder.pieces.lifts(), 2]).max(initial=0.0)
        axes = np.array([(1 / (self.builder.abilities.speed + carried), 0.0)])
        if self._search.state.points is not graph.points:
            self._search = GraphSearch(graph.backward, graph.points, axes)
            self._quick_search = GraphSearch(graph.forward, graph.points, axes)
        self._search.state.axes = self._quick_search.state.axes = axes

    def _plan(self, goal: SharedGoal) -> Iterator[None]:
        struct, spent = goal.struct, 0
        aim_goal(self._world, self._graph, struct)
        goal.planned_for, goal.rests_until = (struct.node, struct.x, struct.y), 1 << 60
        self._world.work += GOAL_WORK
        self._search.weights[self._search.reached()] = 1
        for work in self._flee(goal) if struct.kind == FLEE else self._approach(goal):
            self._world.work += work
            spent += work
            yield
        struct.wanted = False
        goal.rests_until = self._pack.frame + (spent + GOAL_WORK) // REFRESH_WORK

    def _finish(self) -> Iterator[int]:
        """Run the search to its end, giving the work of each slice."""
        search, done = self._search, False
        while not done:
            search.state.work = 0
            done = search.advance(SLICE * EDGES_PER_WORK)
            yield search.state.work // EDGES_PER_WORK

    def _seeds(self, goal: Goal) -> Nodes:
        if goal.lift != NONE:
            return np.flatnonzero((self._graph.lifts == goal.lift) & (self._graph.flags != 0))
        return np.array([goal.node] if goal.node != NONE else [], np.int32)

    def _approach(self, goal: SharedGoal) -> Iterator[int]:
        """Search back from the goal. For agents that it misses, every node becomes a lesser goal.

        Each costs more the further it is from the goal, so they go to the nearest that they can.
        """
        search, graph, struct = self._search, self._graph, goal.struct
        wanted = self._pack.nodes[np.fromiter(goal.members, int, len(goal.members))]
        wanted, search.edges = wanted[wanted != NONE], graph.backward
        search.start(self._seeds(struct), wanted=wanted, slack=SLACK)
        place = struct.x, struct.y
        yield from self._finish()
        if search.state.missing or not search.state.listed_count:
            # No place that is further off than an agent's own is of any use to it.
            furthest = self._shortfall(wanted, place).max() if len(wanted) else math.inf
            for first in range(0, len(graph.flags), SEEDS_PER_SLICE):
                seeds = first + np.flatnonzero(graph.flags[first : first + SEEDS_PER_SLICE])
                seeds = seeds[np.abs(graph.points[seeds, 0] - place[0]) <= furthest]
                distances = self._shortfall(seeds, place)
                is_near = distances <= furthest
                search.seed(seeds[is_near], INCOMPLETE + FRAMES_PER_PIXEL * distances[is_near])
                yield GOAL_WORK + len(seeds)
            yield from self._finish()
        yield self._publish(struct, search.reached())

    def _shortfall(self, places: Nodes, point: Point) -> NDArray[np.float64]:
        """Pixels from each node to the point, with its penalty."""
        return np.hypot(*(self._graph.points[places] - point).T) + self._waiting_penalty(places)

    def _waiting_penalty(self, places: Nodes) -> NDArray[np.float64]:
        """Pixels to add for waiting on the very brink of a ledge, or on a lift."""
        flags, abilities = self._graph.flags[places], self.builder.abilities
        brink = abilities.width + 2 * abilities.pitch
        return brink * (flags & nodes.FIRM == 0) + INCOMPLETE / 1000 * (flags & nodes.DECK != 0)

    def _flee(self, goal: SharedGoal) -> Iterator[int]:
        """Find how soon the threat could be at each node, and then the way to where it is late."""
        search, graph = self._search, self._graph
        abilities, struct = self.builder.abilities, goal.struct
        safe = (goal.safe_distance + abilities.pitch) / abilities.speed
        seeds, frames = self._seeds(struct), np.zeros(())
        if not len(seeds):  # It is where this body cannot go, so it counts as the crow flies.
            frames = np.hypot(*(graph.points - (struct.x, struct.y)).T) / abilities.speed
            seeds = np.flatnonzero((frames < safe) & (graph.flags != 0))
            frames = frames[seeds]
        search.edges = graph.forward
        search.start(seeds, frames, limit=safe + 2 * SLACK)
        yield from self._finish()
        near = search.reached()
        frames = search.costs[near]
        closeness = np.maximum(1 - frames * abilities.speed / (THREAT_WIDTHS * abilities.width), 0)
        search.weights[near] = 1 + THREAT_COST * closeness
        penalty = self._waiting_penalty(near) / abilities.speed * URGENCY
        costs = URGENCY * np.maximum(safe - frames, 0) + penalty
        search.edges = graph.backward
        search.start(near, costs, wanted=near)
        yield from self._finish()
        yield self._publish(struct, near)

    def _publish(self, goal: Goal, covered: Nodes) -> int:
        size = 1 << (len(covered) * 3 // 2 + 1).bit_length()
        if not size <= len(goal.keys) <= 8 * size:
            goal.resize(size)
        publish_field(goal, self._search.state, np.asarray(covered, np.int32))
        return len(covered) // 4

    # Questions that are answered at once.

    def finish_repair(self) -> None:
        if self.builder.repairing:
            self.work(math.inf, 0)

    def has_way(self, start: int, goal: Goal) -> bool:
        """Neither this nor the methods below may be called while the graph is being repaired."""
        aim_goal(self._world, self._graph, goal)
        search, ends = self._quick_search, self._seeds(goal)
        if start == NONE or not len(ends):
            return False
        search.edges = self._graph.forward
        search.start([start], wanted=ends, any_one=True)
        search.advance()
        return search.found is not None

    def places_near(self, start: int, distance: float) -> NDArray[np.float64]:
        """Firm places for feet within a distance along the way, from which there is a way back."""
        known, key = self._known_places, (start, distance)
        self._world.work += GOAL_WORK
        if key not in known:
            if len(known) == KEPT_PLACES:
                del known[next(iter(known))]
            known[key] = self._find_places(start, distance)
        return self._graph.points[known[key]]

    def _find_places(self, start: int, distance: float) -> Nodes:
        search, graph = self._quick_search, self._graph
        limit, found = distance / self.builder.abilities.speed, []
        for edges, reach in ((graph.forward, limit), (graph.backward, 2 * limit + 4 * SLACK)):
            search.edges, search.state.work = edges, 0
            search.start([start], limit=reach)
            search.advance(SLICE * EDGES_PER_WORK)
            found.append(search.reached())
            self._world.work += GOAL_WORK // 2 + search.state.work // EDGES_PER_WORK
        places = found[0][search.costs[found[0]] < math.inf]
        firm_floor = nodes.FIRM | nodes.FLOOR
        return places[graph.flags[places] & firm_floor == firm_floor]

    def node_at(self, point: Point, scratch: Goal) -> int:
        scratch.target.shape, (scratch.target.x, scratch.target.y) = NONE, point
        aim_goal(self._world, self._graph, scratch)
        return scratch.node
