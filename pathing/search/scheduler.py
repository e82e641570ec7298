"""Shares out a budget of work among long tasks, so that none of them makes a slow frame.

Work is counted in nodes of a flow field, not in seconds, so that a run repeats on any machine.
"""

from collections.abc import Callable, Iterator

SLICE = 8192  # Work that one task does before the next has its turn: about a tenth of a ms.

Task = Iterator[int]  # Each step does a slice of work and says how much.


class Scheduler:
    """Tasks take turns, a slice each."""

    def __init__(self) -> None:
        self._tasks: dict[object, Task] = {}  # The next to run comes first.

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

    def run(self, budget: int) -> int:
        """Run slices until the budget is used or nothing is left. Gives the work done."""
        done = 0
        while self._tasks and done < budget:
            name = next(iter(self._tasks))
            task = self._tasks[name] = self._tasks.pop(name)  # To the back of the line.
            work = next(task, None)
            if work is None:
                del self._tasks[name]
            else:
                done += work
        return done
