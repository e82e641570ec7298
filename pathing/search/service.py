"""`PathService`: path requests, served a bounded amount at a time."""

import time

import numpy as np
from numpy.typing import NDArray

from ..checks import PointLike, as_number, as_point
from .grid import Grid, TerrainCosts, search_state
from .requests import PathRequest, Question, RequestQueue

DEFAULT_BUDGET = 200_000  # About two milliseconds.


class PathService:
    """Finds paths a little at a time, so that a long search never makes a slow frame.

    Every request gets its answer. A search that an edit interrupts starts again, twice at most.
    After that it goes on and checks its result, so it may miss a shortcut that opened meanwhile.

    Args:
        grid: The `Grid` to search.
        budget: How much work one `update` does. The default takes about two milliseconds. It counts
            work rather than time, so that the same inputs give the same run on any machine.

    Attributes:
        work: How much work the last update did. It may go a little past the budget.
        search_milliseconds: How long the last update that had any work took.
    """

    def __init__(self, grid: Grid, *, budget: int = DEFAULT_BUDGET) -> None:
        if not isinstance(grid, Grid):
            raise TypeError(f"grid must be a pathing.Grid, not {type(grid).__name__}")
        self.budget = budget
        self.work = 0  # Done in the last update.
        self.search_milliseconds = 0.0  # Of the last update that had anything to do.
        self._queue = RequestQueue(grid)

    @property
    def grid(self) -> Grid:
        """The grid that it searches."""
        return self._queue.grid

    @property
    def budget(self) -> int:
        """How much work one `update` does. You can set it."""
        return self._budget

    @budget.setter
    def budget(self, budget: int) -> None:
        self._budget = max(int(as_number(budget, "budget")), 1)

    @property
    def busy(self) -> bool:
        """Whether there is work left for `update`."""
        return self._queue.scheduler.busy

    def request(
        self,
        start: PointLike,
        goal: PointLike,
        *,
        radius: float = 0,
        partial: bool = False,
        terrain_costs: TerrainCosts = None,
    ) -> PathRequest:
        """Ask for a path, and get a `PathRequest` that `update` will answer.

        `start`, `goal`, `radius`, `partial` and `terrain_costs` are as for `Grid.find_path`. If the
        grid has not changed, asking the same again is answered at once.
        """
        cells, nav_graphs, _ = search_state(self.grid)
        ends = as_point(start, "start"), as_point(goal, "goal")
        radius = cells.check_radius(radius)
        with cells.current().lock:
            nav_graph = nav_graphs.get(radius, terrain_costs)
            return self._queue.ask(Question(nav_graph, *ends, radius, bool(partial)))

    def update(self) -> None:
        """Do one budget's worth of work. Call it every tick."""
        if not self.busy:
            self.work = self._queue.scheduler.run(0)  # It forgets what was charged to this update.
            return
        began = time.perf_counter()
        with search_state(self.grid).cells.current().lock:
            self.work = self._queue.scheduler.run(self._budget)
        self.search_milliseconds = (time.perf_counter() - began) * 1000

    def visited_points(self) -> NDArray[np.float64]:
        """The places that the latest search looked at, as an array with a row for each."""
        return self._queue.visited_points()


def queue_of(service: PathService) -> RequestQueue:
    """For the crowd, whose own requests and tasks share the service's budget."""
    return service._queue
