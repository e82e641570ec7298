"""The queue of path requests, whose searches run as tasks of a scheduler."""

import math
from collections import deque
from collections.abc import Callable, Generator, Hashable
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..checks import Point
from .distance_field import DistanceField
from .finder import PathFinder
from .grid import Grid, search_state
from .kernels.query import NEEDS_SEARCH, NO_WAY, is_walkable, place_ends
from .nav_graph import NavGraph
from .path import Path
from .scheduler import SLICE, Scheduler, Task, slowness_of

# What the steps round a search take, in the scheduler's units of work.
REQUEST_WORK = 1400  # Placing the ends, building a `Path` and handing it over.
WAYPOINT_WORK = 3  # For an agent to take each point of the path.
QUEUEING_WORK = 200
SKIPPING_WORK = 20

FIRST_TRY = SLICE // 4  # Enough for most searches. For the rest it is wasted.
REMEMBERED_ANSWERS = 1024
PATIENT_RESTARTS = 2  # After so many edits under it, a search goes on and checks its result.
LANDMARK_SHARE = 3  # Landmarks get this many times the work of searches that lacked them.
LONG_QUEUE = 3  # Behind more than this many with its goal, a request does not try by itself.


class Question(NamedTuple):
    """The checked arguments of a request."""

    nav_graph: NavGraph
    start: Point
    goal: Point
    radius: float
    partial: bool

    @property
    def key(self) -> Hashable:
        """Equal for equal questions. It does not keep the graph alive."""
        return self[0].key, self[1:]


class PathRequest:
    """A path that has been asked for. `PathService.request` makes it.

    Attributes:
        done: Whether the answer has come.
        path: Once it is done, the `Path`, or `None` if there is no way.
        cancelled: Whether `cancel` was called.
    """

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
    has_waited: bool = False  # For its graph. It does so only once, however many edits come.


class RequestQueue:
    """Starves nobody: each request first gets a short try, which is enough for most.

    The rest wait their turn in a second queue, where those with one goal share a field if that is
    cheaper. Each queue is one task of the scheduler.
    """

    def __init__(self, grid: Grid) -> None:
        self.scheduler = Scheduler()
        self._use(grid)

    def _use(self, grid: Grid) -> None:
        self.grid = grid
        self._cells, self._nav_graphs, self._finder = search_state(grid)
        self._slowness = slowness_of(self._cells.blocked.size)
        self._new: deque[_Job] = deque()
        self._long: dict[tuple[NavGraph, int], deque[_Job]] = {}  # By goal node.
        self._answers: dict[Hashable, Path | None] = {}
        self._answers_version = grid.version
        self._long_finder = PathFinder(self._cells)
        _ = self._finder.search, self._long_finder.search  # Allocated now, not during play.
        self._field: DistanceField | None = None
        self._latest: tuple[PathFinder, NavGraph] | None = None
        self._landmark_credit: dict[NavGraph, int] = {}

    def ask(
        self, question: Question, on_done: Callable[[Path | None], None] | None = None
    ) -> PathRequest:
        """`on_done` gets the answer, which may be before this returns."""
        job = _Job(question, PathRequest(), on_done)
        if not self._recall(job):
            self._enqueue(job)
        return job.request

    @property
    def waiting(self) -> int:
        """How many new requests wait, and how many goals of long ones."""
        return len(self._new) + len(self._long)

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
            self._enqueue(_Job(old._replace(nav_graph=nav_graph), job.request, job.on_done))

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
        if (key := job.question.key) in self._answers:
            self._answer(job, self._answers[key])
        return job.request.done

    def _answer(self, job: _Job, path: Path | None) -> int:
        """Gives the work of making that answer."""
        if self._answers_version == self._cells.version:
            self._answers[job.question.key] = path
            if len(self._answers) > REMEMBERED_ANSWERS:
                del self._answers[next(iter(self._answers))]
        request = job.request
        if not (request.cancelled or request.done):
            request.path, request.done = path and path.copy(), True
            if job.on_done:
                job.on_done(request.path)
        return REQUEST_WORK + WAYPOINT_WORK * len(path or ())

    def _solve(self, finder: PathFinder, job: _Job) -> Generator[int, None, int]:
        """Work on a request, and pause after each slice. Returns the work since the last pause.

        Whoever resumes it brings the graph up to date first. If edits have spoilt the path that it
        finds, the request stays open.
        """
        nav_graph, start, goal, radius, partial = job.question
        graph, query, version = nav_graph.graph, finder.query, self._cells.version
        before = graph.work
        outcome = place_ends(graph, query, (start, goal), radius, True, partial)
        work = graph.work - before
        if outcome == NO_WAY:
            return work + self._answer(job, None)
        if outcome == NEEDS_SEARCH:
            self._latest, node = (finder, nav_graph), query.start_node
            while not finder.advance(nav_graph, node, FIRST_TRY if node else SLICE):
                yield work + self._count_search(finder, nav_graph)
                node = work = 0
            work += self._count_search(finder, nav_graph)
            if finder.search.costs[query.goal_node] == math.inf:
                return work
            finder.trace(nav_graph)
        return work + (yield from self._finish(finder, job, version))

    def _finish(self, finder: PathFinder, job: _Job, version: int) -> Generator[int, None, int]:
        """Smooth a trail that was found in that version of the grid, as `_solve` does."""
        nav_graph, smoother = job.question.nav_graph, finder.query.smoother
        while (path := finder.shape(nav_graph, SLICE)) is None:
            yield smoother.work
        if self._cells.version == version or is_walkable(nav_graph.graph, finder.query):
            return smoother.work + self._answer(job, path)
        return smoother.work

    def _count_search(self, finder: PathFinder, nav_graph: NavGraph) -> int:
        """The work of the last slice of a search. It earns the graph some for its landmarks."""
        work = int(finder.search.work * self._slowness)
        if nav_graph.landmarks.missing and LANDMARK_SHARE * work >= SLICE // 2:
            credit = self._landmark_credit.get(nav_graph, 0)
            self._landmark_credit[nav_graph] = credit + LANDMARK_SHARE * work
            self.scheduler.start("landmarks", self._build_landmarks)
        return work

    def _joins_a_queue(self, finder: PathFinder, question: Question) -> bool:
        """Whether several with its goal were too far for a first try, so that it need not try."""
        if not self._long:
            return False
        nav_graph, start, goal, radius, _ = question
        place_ends(nav_graph.graph, finder.query, (start, goal), radius, False, False)
        waiting = self._long.get((nav_graph, finder.query.goal_node), ())
        return finder.query.complete and len(waiting) > LONG_QUEUE

    def _serve_new(self) -> Task:
        while self._new:
            job = self._new.popleft()
            if job.request.cancelled or self._recall(job):
                yield SKIPPING_WORK
                continue
            nav_graph, finder, work, goal = job.question.nav_graph, self._finder, QUEUEING_WORK, 0
            if nav_graph.is_near or job.has_waited:
                work += nav_graph.sync()
                if not self._joins_a_queue(finder, job.question):
                    work += _first_step(self._solve(finder, job))
                goal = finder.query.goal_node
            if not job.request.done:
                self._long.setdefault((nav_graph, goal), deque()).append(job)
                self.scheduler.start("long", self._serve_long)
            yield work

    def _serve_long(self) -> Task:
        while self._long:
            nav_graph, goal = key = next(iter(self._long))
            waiting = self._long[key]
            if goal:
                work = yield from self._see_through(waiting[0])
                waiting.popleft()
                if work * len(waiting) > self._cells.blocked.size // 2:
                    yield from self._until_edited(self._share_field(nav_graph, goal, waiting))
            else:  # They wait for the graph to be built, and have not had their first try.
                yield from nav_graph.catch_up()
                self._new.extendleft(job._replace(has_waited=True) for job in reversed(waiting))
                self.scheduler.start("new", self._serve_new)
                waiting.clear()
            del self._long[key]
            if waiting:
                self._long[key] = waiting

    def _see_through(self, job: _Job) -> Generator[int, None, int]:
        """Answer one request, across updates and edits. Returns the work of its last search."""
        nav_graph, request = job.question.nav_graph, job.request
        total = restarts = 0
        while not (request.cancelled or self._recall(job)):
            yield from nav_graph.catch_up()
            steps, version, total = self._solve(self._long_finder, job), self._cells.version, 0
            try:
                while not request.cancelled:
                    total += (work := next(steps))
                    yield work
                    if self._cells.version != version and restarts < PATIENT_RESTARTS:
                        break
                    yield from nav_graph.catch_up()
            except StopIteration as end:
                total += end.value
                yield end.value
            restarts += 1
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
        yield from nav_graph.catch_up()
        shared.graph = graph
        yield from shared.clear()
        shared.start([goal])
        for _ in range(len(waiting)):
            _, start, end, radius, partial = waiting[0].question
            outcome = place_ends(graph, finder.query, (start, end), radius, True, partial)
            if outcome == NO_WAY or finder.query.goal_node != goal:
                return
            yield from shared.cover(np.array([finder.query.start_node], np.int32))
            if outcome == NEEDS_SEARCH:
                finder.trace_down(
                    nav_graph, shared.field, {goal: end} if finder.query.complete else {}, radius
                )
            work = yield from self._finish(finder, waiting[0], self._cells.version)
            waiting.popleft()
            yield work

    def _build_landmarks(self) -> Task:
        credits = self._landmark_credit
        while credits:
            nav_graph = max(credits, key=credits.__getitem__)
            yield from nav_graph.catch_up()
            work = nav_graph.landmarks.build(SLICE)
            credits[nav_graph] -= work
            if credits[nav_graph] <= 0 or not nav_graph.landmarks.missing:
                del credits[nav_graph]
            yield work


def _first_step(steps: Generator[int, None, int]) -> int:
    try:
        return next(steps)
    except StopIteration as end:
        return end.value
