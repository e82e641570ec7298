"""Finds the agents whose routes an edit has changed, with a bounded amount of work in each tick."""

from ..grid.cells import Cells, Change
from ..grid.kernels.costmap import Box
from .edits.kernels.reviewing import ANY_LINK, Area, flag_near, review_routes
from .kernels.state import NONE
from .table import AgentTable

SEPARATE_REVIEWS = 16  # More edits than this are reviewed as one.
REVIEW_BUDGET = 32_768  # Work in one update. It covers a thousand short routes.


class Reviews:
    def __init__(self, table: AgentTable, cells: Cells) -> None:
        self._table, self._cells = table, cells
        self._waiting: list[tuple[Change, bool]] = []  # True if it concerns only detours.
        self._current: tuple[Area, bool, bool, int, bool] | None = None  # For `review_routes`.
        # Slots are reviewed from the last down, so a removal never lets an agent slip past.
        self._slots_left = 0

    def add(self, changes: list[Change], *, tolls: bool = False) -> None:
        """Edits of the grid, or changes of the tolls on detours."""
        changes = changes if len(changes) <= SEPARATE_REVIEWS else [_merged(changes)]
        for change in () if tolls else changes:
            flag_near(self._table.crowd, self._area(change.box))
        self._waiting += [(change, tolls) for change in changes]
        if len(self._waiting) > SEPARATE_REVIEWS:
            kinds = {
                kind: [each for each, its in self._waiting if its == kind] for kind in (False, True)
            }
            self._waiting = [(_merged(some), kind) for kind, some in kinds.items() if some]

    def update(self) -> int:
        """Go on reviewing. Gives the work."""
        crowd, work = self._table.crowd, 0
        while work < REVIEW_BUDGET and (self._current or self._waiting):
            if self._current is None:
                change, tolls = self._waiting.pop(0)
                link = change.link.id if change.link else ANY_LINK if change.links else NONE
                self._current = self._area(change.box), change.opens, change.costs, link, tolls
                self._slots_left = crowd.count
            left, budget = min(self._slots_left, crowd.count), REVIEW_BUDGET - work
            self._slots_left, done = review_routes(crowd, *self._current, left, budget)
            work += done + 1
            if not self._slots_left:
                self._current = None
        return work

    def _area(self, box: Box) -> Area:
        size = self._cells.cell_size
        corner = complex(*self._cells.origin) - (1 + 1j) * size
        return corner + complex(*box[:2]) * size, corner + complex(*box[2:]) * size


def _merged(changes: list[Change]) -> Change:
    boxes, opens, costs, links, _ = zip(*changes, strict=True)
    left, bottom, right, top = zip(*boxes, strict=True)
    box = (min(left), min(bottom), max(right), max(top))
    return Change(box, any(opens), any(costs), any(links))
