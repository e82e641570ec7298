"""Shares out a budget of work among long tasks, so that none of them makes a slow frame.

Work is counted, not timed, so that a run repeats on any machine. One unit is about what a cell of
a flow field takes over uneven ground: some 12 ns on a desktop processor.
"""

from collections.abc import Callable, Iterator

SLICE = 8192  # Work that one task does before the next has its turn: about a tenth of a ms.
LEAST_SHARE = 4  # Tasks get one part in this many of a budget, whatever else was charged to it.
UNCACHED_CELLS, UNCACHED_SLOWNESS = 400_000, 1.75

Task = Iterator[int]  # Each step does at most about a slice of work, and says how much.


def slowness_of(cells: int) -> float:
    """Searches and fields count for more on a grid whose tables outgrow the processor's cache."""
    return UNCACHED_SLOWNESS if cells > UNCACHED_CELLS else 1.0


class Scheduler:
    """Tasks take turns, a slice each."""

    def __init__(self) -> None:
        self._tasks: dict[object, Task] = {}  # The next to run comes first.
        self._charged = 0

    @property
    def busy(self) -> bool:
        return bool(self._tasks)

    def start(self, name: object, task: Callable[[], Task]) -> None:
        """Give a task turns until it ends, unless one of that name is running."""
        if name not in self._tasks:
            self._tasks[name] = task()

    def stop(self, name: object) -> None:
        self._tasks.pop(name, None)

    def clear(self) -> None:
        self._tasks.clear()

    def charge(self, work: int) -> None:
        """Take work that could not wait out of the budget of the run that is on, or the next."""
        self._charged += work

    def run(self, budget: int) -> int:
        """Run slices until the budget is used or nothing is left. Gives the work done."""
        done, least = 0, budget // LEAST_SHARE + 1
        while self._tasks and done < (left := max(budget - self._charged, least)):
            name = next(iter(self._tasks))
            task = self._tasks[name] = self._tasks.pop(name)  # To the back of the line.
            turn_ends = min(done + SLICE, left)
            for work in task:
                done += work
                if done >= turn_ends or self._tasks.get(name) is not task:
                    break
            else:
                self.stop(name)
        self._charged = 0
        return done
