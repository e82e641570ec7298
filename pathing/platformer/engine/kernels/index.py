"""A spatial hash of numbered boxes. It has no edge, so a level can grow in any direction."""

import math

import numpy as np

from ....jit import Flags, FloatTable, Ints, Struct, helper, inline
from .shapes import BOTTOM, LEFT, RIGHT, TIE, TOP

Box = tuple[float, float, float, float]  # Left, bottom, right, top.

ROW_STRIDE = 1021  # Buckets between rows of cells: a prime, so that rows seldom share them.


class BoxIndex(Struct):
    cells_per_pixel: float
    heads: Ints  # A linked list of entries for each bucket, and one of spare entries. 0 ends one.
    spare: int
    unused: int  # The first entry that has never been used.
    entry_count: int
    nexts: Ints
    items: Ints
    # By item.
    boxes: FloatTable
    present: Flags
    seen: Flags  # All false between gatherings.
    found: Ints  # What `gather` found.

    def __init__(self, cell_size: float, least_buckets: int) -> None:
        ints, flags = np.zeros(0, np.int32), np.zeros(0, bool)
        super().__init__(
            cells_per_pixel=1 / cell_size,
            heads=np.zeros(1 << least_buckets.bit_length(), np.int32),
            unused=1,
            **dict.fromkeys(("nexts", "items", "found"), ints),
            **dict.fromkeys(("present", "seen"), flags),
            boxes=np.zeros((0, 4)),
        )

    def reserve(self, items: int, entries: int) -> None:
        """Make room for so many in all. An item takes an entry in each cell that it touches."""
        if items > len(self.boxes):
            self.resize(items, ("boxes", "present", "seen"))
            self.resize(items + 1, ("found",))
        if entries >= len(self.items):
            self.resize(max(entries + 1, 2 * len(self.items)), ("nexts", "items"))


@inline
def _cell(index: BoxIndex, coordinate: float) -> int:
    return math.floor(coordinate * index.cells_per_pixel)


@inline
def _bucket(index: BoxIndex, column: int, row: int) -> int:
    return (column + row * ROW_STRIDE) & (len(index.heads) - 1)


@inline
def _link(index: BoxIndex, bucket: int, item: int) -> None:
    entry = index.spare
    if entry:
        index.spare = index.nexts[entry]
    else:
        entry = index.unused
        index.unused += 1
    index.items[entry], index.nexts[entry] = item, index.heads[bucket]
    index.heads[bucket] = entry
    index.entry_count += 1


@inline
def _unlink(index: BoxIndex, bucket: int, item: int) -> None:
    before, entry = 0, index.heads[bucket]
    while index.items[entry] != item:
        before, entry = entry, index.nexts[entry]
    if before:
        index.nexts[before] = index.nexts[entry]
    else:
        index.heads[bucket] = index.nexts[entry]
    index.nexts[entry], index.spare = index.spare, entry
    index.entry_count -= 1


@helper
def set_present(index: BoxIndex, item: int, present: bool) -> None:
    """Put an item in or take it out. Its box must be set, and must not change while it is in."""
    if index.present[item] == present:
        return
    index.present[item], box = present, index.boxes[item]
    # A tile that just fills a cell is not in those beyond.
    right, top = max(box[RIGHT] - TIE, box[LEFT]), max(box[TOP] - TIE, box[BOTTOM])
    for row in range(_cell(index, box[BOTTOM]), _cell(index, top) + 1):
        for column in range(_cell(index, box[LEFT]), _cell(index, right) + 1):
            if present:
                _link(index, _bucket(index, column, row), item)
            else:
                _unlink(index, _bucket(index, column, row), item)


@inline
def meets(index: BoxIndex, item: int, box: Box) -> bool:
    own = index.boxes[item]
    across = (own[LEFT] <= box[RIGHT]) & (own[RIGHT] >= box[LEFT])
    return across & (own[BOTTOM] <= box[TOP]) & (own[TOP] >= box[BOTTOM])


@helper
def gather(index: BoxIndex, box: Box) -> int:
    """List in `found` the items that overlap a box, and give their count."""
    count, first, last = 0, _cell(index, box[LEFT]), _cell(index, box[RIGHT])
    for row in range(_cell(index, box[BOTTOM]), _cell(index, box[TOP]) + 1):
        for column in range(first, last + 1):
            entry = index.heads[_bucket(index, column, row)]
            while entry:
                item, entry = index.items[entry], index.nexts[entry]
                is_new = meets(index, item, box) & (not index.seen[item])  # No branch to miss.
                index.seen[item] |= is_new
                index.found[count] = item
                count += is_new
    for at in range(count):
        index.seen[index.found[at]] = False
    return count
