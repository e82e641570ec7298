"""`PathService`: path requests, served a bounded amount at a time."""

import math
import time
from collections import deque
from collections.abc import Callable, Generator, Iterator
from functools import partial as bind
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..checks import Point, PointLike, as_number, as_point
from ..grid.cells import locked
from ..grid.kernels.costmap import sees
from .finder import SEARCH_NODE_WORK, PathFinder
from .grid import Grid, TerrainCosts
from .kernels.field import Field
from .kernels.query import NEEDS_SEARCH, NO_WAY, place_ends
from .nav_graph import NavGraph
from .path import Path
from .scratch import add_goals, blank_field, new_field, spread_field

# Work is counted in nodes of a flow field, so that a run repeats exactly on any machine.
DEFAULT_BUDGET = 150_000  # A millisecond or two.
SLICE = 8192  # What one task does before the next has its turn.
REQUEST_WORK = 1500  # Placing the ends and building a `Path`.
WAYPOINT_WORK = 150  # Smoothing.
REMEMBERED_ANSWERS = 1024
PATIENT_RESTARTS = 2  # After so many edits under it, a search goes on and checks its result.

Task = Iterator[int]  # Each step does a slice of work and says how much.
Question = tuple[NavGraph, Point, Point, float, bool]  # With start, goal, radius and `partial`.


class PathRequest:
    """A promise of a path. Once `done`, `path` holds it, or `None` if there is no way."""

    __slots__ = ("_on_done", "_question", "cancelled", "done", "path")

    def __init__(self, question: Question) -> None:
        self._question = question
        self.done = False
        self.cancelled = False
        self.path: Path | None = None
        self._on_done: Callable[[], None] | None = None

    def cancel(self) -> None:
        """Withdraw the request. If it is not done yet, it never will be."""
        self.cancelled, self._on_done = not self.done, None


class PathService:
    """Answers requests over as many updates as they need, and starves none.

    Each request first gets one slice of work, which is enough for most. The rest wait their turn
    in a second queue, where those with one goal share a flow field if that is cheaper. The two
    queues and any other tasks take slices in rotation.

    Args:
        budget: The work of one update, in cells of a flow field.
    """

    def __init__(self, grid: Grid, *, budget: int = DEFAULT_BUDGET) -> None:
        if not isinstance(grid, Grid):
            raise TypeError(f"grid must be a pathing.Grid, not {type(grid).__name__}")
        self.budget = int(as_number(budget, "budget"))
        self.work = 0  # Done in the last update.
        self.search_milliseconds = 0.0  # Of the last update that had anything to do.
        self._use(grid)

    def _use(self, grid: Grid) -> None:
        self.grid, self._cells = grid, grid._cells
        self._new: deque[PathRequest] = deque()
        self._long: dict[tuple[NavGraph, int], deque[PathRequest]] = {}  # By goal node.
        self._tasks: dict[object, Task] = {}
        self._answers: dict[Question, Path | None] = {}
        self._answers_version = grid.version
        self._long_finder = PathFinder(grid._cells)
        _ = grid._finder.search, self._long_finder.search  # Allocated now, not during play.
        self._field: Field | None = None
        self._latest: tuple[PathFinder, NavGraph] | None = None

    @locked
    def request(
        self,
        start: PointLike,
        goal: PointLike,
        *,
        radius: float = 0,
        partial: bool = False,
        terrain_costs: TerrainCosts = None,
    ) -> PathRequest:
        """Ask for what `Grid.find_path` gives. Asking again, with no edit since, is free."""
        radius = self._cells.check_radius(radius)
        nav_graph = self.grid._nav_graphs.get(radius, terrain_costs)
        # Building a nav_graph cannot be cut into slices, so keep that out of `update`.
        if nav_graph.version < 0:
            nav_graph.sync()
        ends = as_point(start, "start"), as_point(goal, "goal")
        return self._ask((nav_graph, *ends, radius, bool(partial)))

    def _ask(self, question: Question) -> PathRequest:
        """`request` with arguments that are already checked."""
        request = PathRequest(question)
        if not self._recall(request):
            self._new.append(request)
            self._start("new", self._serve_new)
        return request

    def _start(self, name: object, task: Callable[[], Task]) -> None:
        """Give a task turns until it ends, unless one of that name is running."""
        if name not in self._tasks:
            self._tasks[name] = task()

    def _stop(self, name: object) -> None:
        self._tasks.pop(name, None)

    def _move_to(self, grid: Grid) -> None:
        """Serve another grid from now on. Requests that are not done are asked of it afresh."""
        waiting = [*self._new, *(item for queue in self._long.values() for item in queue)]
        self._use(grid)
        for request in waiting:
            nav_graph, start, goal, radius, partial = request._question
            nav_graph = grid._nav_graphs.get(radius, dict(nav_graph.layer.terrain_costs))
            request._question = (nav_graph, start, goal, radius, partial)
            self._new.append(request)
            self._start("new", self._serve_new)

    @property
    def busy(self) -> bool:
        """Whether there is work left for `update`."""
        return bool(self._tasks)

    @locked
    def update(self) -> None:
        """Do one budget's worth of work. Call it every tick."""
        self.work = 0
        if not self._tasks:
            return
        began = time.perf_counter()
        while self._tasks and self.work < max(self.budget, 1):
            name = next(iter(self._tasks))
            task = self._tasks[name] = self._tasks.pop(name)  # To the back of the line.
            work = next(task, None)
            if work is None:
                del self._tasks[name]
            else:
                self.work += work
        self.search_milliseconds = (time.perf_counter() - began) * 1000

    def visited_points(self) -> NDArray[np.float64]:
        """The places that the latest search reached, as an `(n, 2)` array."""
        if self._latest is None:
            return np.empty((0, 2))
        finder, nav_graph = self._latest
        nodes = finder.search.visited[: finder.search.visited_count]
        return np.column_stack(nav_graph.place_of(nodes))

    def _recall(self, request: PathRequest) -> bool:
        if self._answers_version != self.grid.version:
            self._answers.clear()
            self._answers_version = self.grid.version
        if request._question in self._answers:
            self._answer(request, self._answers[request._question])
        return request.done

    def _answer(self, request: PathRequest, path: Path | None) -> int:
        """Gives the work of making that answer."""
        if self._answers_version == self.grid.version:
            self._answers[request._question] = path
            if len(self._answers) > REMEMBERED_ANSWERS:
                del self._answers[next(iter(self._answers))]
        if not request.cancelled:
            request.path, request.done = path and path.copy(), True
            on_done, request._on_done = request._on_done, None
            if on_done:
                on_done()
        return REQUEST_WORK + WAYPOINT_WORK * len(path or ())

    def _begin(self, finder: PathFinder, request: PathRequest) -> int:
        """Answer a request, or else do a first slice of its search. Gives the work."""
        nav_graph, start, goal, radius, partial = request._question
        nav_graph.sync()
        outcome = place_ends(nav_graph.graph, finder.query, (start, goal), radius, True, partial)
        # Looking for the nearest place takes time of its own.
        work = 0 if finder.query.complete or not partial else SLICE
        if outcome != NEEDS_SEARCH:
            return work + self._answer(
                request, None if outcome == NO_WAY else finder.straight_path(nav_graph)
            )
        self._latest = finder, nav_graph
        if finder.advance(nav_graph, finder.query.start_node, SLICE // SEARCH_NODE_WORK):
            work += self._answer(request, finder.searched_path(nav_graph))
        return work + finder.search.work * SEARCH_NODE_WORK

    def _joins_a_queue(self, finder: PathFinder, request: PathRequest) -> bool:
        """Whether several with its goal were too far for one slice, so that it need not try."""
        if not self._long:
            return False
        nav_graph, start, goal, radius, _ = request._question
        nav_graph.sync()
        place_ends(nav_graph.graph, finder.query, (start, goal), radius, False, False)
        waiting = self._long.get((nav_graph, finder.query.goal_node), ())
        return finder.query.complete and len(waiting) > 3

    def _serve_new(self) -> Task:
        finder = self.grid._finder
        while self._new:
            request = self._new.popleft()
            if request.cancelled or self._recall(request):
                yield 20
                continue
            nav_graph = request._question[0]
            work = 200 if self._joins_a_queue(finder, request) else self._begin(finder, request)
            if not request.done:
                self._long.setdefault((nav_graph, finder.query.goal_node), deque()).append(request)
                self._start("long", self._serve_long)
                self._start(nav_graph, bind(self._build_landmarks, nav_graph))
            yield work

    def _serve_long(self) -> Task:
        while self._long:
            key = next(iter(self._long))
            waiting = self._long[key]
            work = yield from self._search(waiting[0])
            waiting.popleft()
            if work * len(waiting) > self._cells.blocked.size:
                yield from self._share_field(*key, waiting)
            del self._long[key]
            if waiting:
                self._long[key] = waiting

    def _search(self, request: PathRequest) -> Generator[int, None, int]:
        """See one request through, across updates and edits. Returns the work it took."""
        finder, nav_graph = self._long_finder, request._question[0]
        total = restarts = 0
        while not (request.cancelled or self._recall(request)):
            version, ended = self.grid.version, False
            work = self._begin(finder, request)
            while not (request.done or ended):
                total += work
                yield work
                if request.cancelled or (
                    self.grid.version != version and restarts < PATIENT_RESTARTS
                ):
                    break
                nav_graph.sync()
                ended = finder.advance(nav_graph, 0, SLICE // SEARCH_NODE_WORK)
                work = finder.search.work * SEARCH_NODE_WORK
            if ended and finder.search.costs[finder.query.goal_node] < math.inf:
                path = finder.searched_path(nav_graph)
                if self.grid.version == version or _is_walkable(path, request._question):
                    work += self._answer(request, path)
            restarts += 1
            if request.done:
                yield work
                return total + work
        return total

    def _share_field(self, nav_graph: NavGraph, goal: int, waiting: deque[PathRequest]) -> Task:
        """Answer those who wait from one field. An edit sends the rest back to single searches."""
        finder, graph, version = self._long_finder, nav_graph.graph, self.grid.version
        field = self._field = self._field or new_field(nav_graph.cells)
        nav_graph.sync()
        blank_field(field, nav_graph.cells)
        add_goals(graph, field, np.array([goal], np.int32))
        for _ in range(len(waiting)):
            _, start, end, radius, partial = waiting[0]._question
            outcome = place_ends(graph, finder.query, (start, end), radius, True, partial)
            node = finder.query.start_node
            if outcome == NO_WAY or finder.query.goal_node != goal:
                return
            while field.distances[node] > field.frontier:
                spread_field(graph, field, SLICE)
                yield field.work
                if self.grid.version != version:
                    return
            complete = finder.query.complete
            goals = {goal: end if complete else nav_graph.place_of(goal)}
            path = finder.field_path(nav_graph, field, goals, start, radius)
            if path:
                path.complete = complete
            yield self._answer(waiting.popleft(), path)
            if self.grid.version != version:
                return

    def _build_landmarks(self, nav_graph: NavGraph) -> Task:
        """Only while searches are long: then they pay for themselves."""
        while nav_graph.landmarks.missing and self._long:
            nav_graph.sync()
            yield nav_graph.landmarks.build(SLICE) + 1


def _is_walkable(path: Path, question: Question) -> bool:
    """Whether a path that was searched across edits can be walked as things now stand."""
    nav_graph, start, _, radius, _ = question
    costmap = nav_graph.graph.costmap
    skipped = {*path.links, *([] if sees(costmap, start, start, radius) else [0])}
    legs = enumerate(pairwise(path))
    return all(index in skipped or sees(costmap, a, b, radius) for index, (a, b) in legs)
