"""The queue of path requests, whose searches run as tasks of a scheduler."""

import math
from collections import deque
from collections.abc import Callable, Generator
from functools import partial
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..checks import Point
from ..grid.kernels.costmap import sees
from .distance_field import DistanceField
from .finder import SEARCH_NODE_WORK, PathFinder
from .grid import Grid, search_state
from .kernels.query import NEEDS_SEARCH, NO_WAY, place_ends
from .nav_graph import NavGraph
from .path import Path
from .scheduler import SLICE, Scheduler, Task

# What the steps round a search take, in the scheduler's units of work.
REQUEST_WORK = 1500  # Placing the ends and building a `Path`.
WAYPOINT_WORK = 150  # Smoothing, for each waypoint.
QUEUEING_WORK = 200
SKIPPING_WORK = 20

REMEMBERED_ANSWERS = 1024
PATIENT_RESTARTS = 2  # After so many edits under it, a search goes on and checks its result.
LONG_QUEUE = 3  # Behind more than this many with its goal, a request does not try by itself.


class Question(NamedTuple):
    """The checked arguments of a request."""

    nav_graph: NavGraph
    start: Point
    goal: Point
    radius: float
    partial: bool


class PathRequest:
    """A promise of a path. Once `done`, `path` holds it, or `None` if there is no way."""

    __slots__ = ("cancelled", "done", "path")

    def __init__(self) -> None:
        self.done = False
        self.cancelled = False
        self.path: Path | None = None

    def cancel(self) -> None:
        """Withdraw the request. If it is not done yet, it never will be."""
        self.cancelled = not self.done


class _Job(NamedTuple):
    question: Question
    request: PathRequest
    on_done: Callable[[Path | None], None] | None


class RequestQueue:
    """Starves nobody: each request first gets one slice of work, which is enough for most.

    The rest wait their turn in a second queue, where those with one goal share a field if that is
    cheaper. Each queue is one task of the scheduler.
    """

    def __init__(self, grid: Grid) -> None:
        self.scheduler = Scheduler()
        self._use(grid)

    def _use(self, grid: Grid) -> None:
        self.grid = grid
        self._cells, self._nav_graphs, self._finder = search_state(grid)
        self._new: deque[_Job] = deque()
        self._long: dict[tuple[NavGraph, int], deque[_Job]] = {}  # By goal node.
        self._answers: dict[Question, Path | None] = {}
        self._answers_version = grid.version
        self._long_finder = PathFinder(self._cells)
        _ = self._finder.search, self._long_finder.search  # Allocated now, not during play.
        self._field: DistanceField | None = None
        self._latest: tuple[PathFinder, NavGraph] | None = None

    def ask(
        self, question: Question, on_done: Callable[[Path | None], None] | None = None
    ) -> PathRequest:
        """`on_done` gets the answer, which may be before this returns."""
        job = _Job(question, PathRequest(), on_done)
        if not self._recall(job):
            self._enqueue(job)
        return job.request

    def _enqueue(self, job: _Job) -> None:
        self._new.append(job)
        self.scheduler.start("new", self._serve_new)

    def move_to(self, grid: Grid) -> None:
        """Serve another grid from now on. Requests that are not done are asked of it afresh."""
        waiting = [*self._new, *(job for queue in self._long.values() for job in queue)]
        self.scheduler.clear()
        self._use(grid)
        for job in waiting:
            old = job.question
            nav_graph = self._nav_graphs.get(old.radius, dict(old.nav_graph.layer.terrain_costs))
            self._enqueue(job._replace(question=old._replace(nav_graph=nav_graph)))

    def visited_points(self) -> NDArray[np.float64]:
        if self._latest is None:
            return np.empty((0, 2))
        finder, nav_graph = self._latest
        nodes = finder.search.visited[: finder.search.visited_count]
        return np.column_stack(nav_graph.place_of(nodes))

    def forget_answers(self) -> None:
        self._answers.clear()

    def _recall(self, job: _Job) -> bool:
        """Answer from memory, if nothing was edited since the same was asked. True if done."""
        if self._answers_version != self._cells.version:
            self._answers.clear()
            self._answers_version = self._cells.version
        if job.question in self._answers:
            self._answer(job, self._answers[job.question])
        return job.request.done

    def _answer(self, job: _Job, path: Path | None) -> int:
        """Gives the work of making that answer."""
        if self._answers_version == self._cells.version:
            self._answers[job.question] = path
            if len(self._answers) > REMEMBERED_ANSWERS:
                del self._answers[next(iter(self._answers))]
        request = job.request
        if not (request.cancelled or request.done):
            request.path, request.done = path and path.copy(), True
            if job.on_done:
                job.on_done(request.path)
        return REQUEST_WORK + WAYPOINT_WORK * len(path or ())

    def _begin(self, finder: PathFinder, job: _Job) -> int:
        """Answer a request, or else do a first slice of its search. Gives the work."""
        nav_graph, start, goal, radius, partial = job.question
        nav_graph.sync()
        outcome = place_ends(nav_graph.graph, finder.query, (start, goal), radius, True, partial)
        # Looking for the nearest place takes time of its own.
        work = 0 if finder.query.complete or not partial else SLICE
        if outcome != NEEDS_SEARCH:
            path = None if outcome == NO_WAY else finder.straight_path(nav_graph)
            return work + self._answer(job, path)
        self._latest = finder, nav_graph
        if finder.advance(nav_graph, finder.query.start_node, SLICE // SEARCH_NODE_WORK):
            work += self._answer(job, finder.searched_path(nav_graph))
        return work + finder.search.work * SEARCH_NODE_WORK

    def _joins_a_queue(self, finder: PathFinder, question: Question) -> bool:
        """Whether several with its goal were too far for one slice, so that it need not try."""
        if not self._long:
            return False
        nav_graph, start, goal, radius, _ = question
        nav_graph.sync()
        place_ends(nav_graph.graph, finder.query, (start, goal), radius, False, False)
        waiting = self._long.get((nav_graph, finder.query.goal_node), ())
        return finder.query.complete and len(waiting) > LONG_QUEUE

    def _serve_new(self) -> Task:
        finder = self._finder
        while self._new:
            job = self._new.popleft()
            if job.request.cancelled or self._recall(job):
                yield SKIPPING_WORK
                continue
            nav_graph, waits = job.question.nav_graph, self._joins_a_queue(finder, job.question)
            work = QUEUEING_WORK if waits else self._begin(finder, job)
            if not job.request.done:
                self._long.setdefault((nav_graph, finder.query.goal_node), deque()).append(job)
                self.scheduler.start("long", self._serve_long)
                self.scheduler.start(nav_graph, partial(self._build_landmarks, nav_graph))
            yield work

    def _serve_long(self) -> Task:
        while self._long:
            key = next(iter(self._long))
            waiting = self._long[key]
            work = yield from self._search(waiting[0])
            waiting.popleft()
            if work * len(waiting) > self._cells.blocked.size:
                yield from self._until_edited(self._share_field(*key, waiting))
            del self._long[key]
            if waiting:
                self._long[key] = waiting

    def _search(self, job: _Job) -> Generator[int, None, int]:
        """See one request through, across updates and edits. Returns the work it took."""
        finder, nav_graph, request = self._long_finder, job.question.nav_graph, job.request
        total = restarts = 0
        while not (request.cancelled or self._recall(job)):
            version, ended = self._cells.version, False
            work = self._begin(finder, job)
            while not (request.done or ended):
                total += work
                yield work
                edited = self._cells.version != version
                if request.cancelled or (edited and restarts < PATIENT_RESTARTS):
                    break
                nav_graph.sync()
                ended = finder.advance(nav_graph, 0, SLICE // SEARCH_NODE_WORK)
                work = finder.search.work * SEARCH_NODE_WORK
            if ended and finder.search.costs[finder.query.goal_node] < math.inf:
                path = finder.searched_path(nav_graph)
                if self._cells.version == version or _is_walkable(path, job.question):
                    work += self._answer(job, path)
            restarts += 1
            if request.done:
                yield work
                return total + work
        return total

    def _until_edited(self, task: Task) -> Task:
        version = self._cells.version
        for work in task:
            yield work
            if self._cells.version != version:
                return

    def _share_field(self, nav_graph: NavGraph, goal: int, waiting: deque[_Job]) -> Task:
        """Answer those who wait from one field."""
        finder, graph = self._long_finder, nav_graph.graph
        shared = self._field = self._field or DistanceField(graph)
        nav_graph.sync()
        shared.graph = graph
        shared.start([goal])
        for _ in range(len(waiting)):
            _, start, end, radius, partial = waiting[0].question
            outcome = place_ends(graph, finder.query, (start, end), radius, True, partial)
            if outcome == NO_WAY or finder.query.goal_node != goal:
                return
            yield from shared.cover(np.array([finder.query.start_node], np.int32))
            complete = finder.query.complete
            goals = {goal: end if complete else nav_graph.place_of(goal)}
            path = finder.field_path(nav_graph, shared.field, goals, start, radius)
            if path:
                path.complete = complete
            yield self._answer(waiting.popleft(), path)

    def _build_landmarks(self, nav_graph: NavGraph) -> Task:
        """Only while searches are long: then they pay for themselves."""
        while nav_graph.landmarks.missing and self._long:
            nav_graph.sync()
            yield nav_graph.landmarks.build(SLICE) + 1


def _is_walkable(path: Path, question: Question) -> bool:
    """Whether a path that was searched across edits can be walked as things now stand."""
    costmap, start, radius = question.nav_graph.graph.costmap, question.start, question.radius
    skipped = {*path.links, *([] if sees(costmap, start, start, radius) else [0])}
    legs = enumerate(pairwise(path))
    return all(index in skipped or sees(costmap, a, b, radius) for index, (a, b) in legs)
