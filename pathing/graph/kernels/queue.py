"""A priority queue of nodes for keys that are often equal, as they are on a board.

Nodes with one key form a stack, and only the stacks are in the heap. So most pushes and pops touch
no heap at all. Of equally good nodes the latest comes out first, unless the one that was on top has
a lower rank.
"""

import math

import numpy as np

from ...jit import Floats, Ints, Struct, inline
from ...search.kernels.heap import Heap, pop, push

END = -1
SLOTS = 256  # A key whose slot has been taken by another just starts a second stack.
SLOTS_PER_UNIT = 37.3  # Of a key. Near whole numbers and halves then get different slots.
# Keys are rounded to 38 bits, so that sums of the same costs in another order are equal.
ROUNDER = 2.0**15 + 1
LARGEST_KEY = 1e15  # Larger keys share this one's slot, as they would overflow an integer.


class Queue(Struct):
    heap: Heap  # Of each stack, its key and its oldest entry.
    # By entry. The oldest of a stack leads to the newest, and that one to the next newest.
    nodes: Ints
    ranks: Floats
    nexts: Ints
    used: int
    # By slot: a key that is in the heap, or NaN; and that stack's oldest entry.
    slot_keys: Floats
    slot_stacks: Ints

    def __init__(self) -> None:
        heap = Heap()
        super().__init__(
            heap=heap,
            nodes=np.empty_like(heap.nodes),
            ranks=np.empty_like(heap.keys),
            nexts=np.empty_like(heap.nodes),
            slot_keys=np.full(SLOTS, math.nan),
            slot_stacks=np.zeros(SLOTS, np.int32),
        )

    def grow(self) -> None:
        self.heap.grow()
        self.resize(len(self.heap.keys), ("nodes", "ranks", "nexts"))


@inline
def _slot(key: float) -> int:
    return int(min(key, LARGEST_KEY) * SLOTS_PER_UNIT) & (SLOTS - 1)


@inline
def has_room(queue: Queue, count: int) -> bool:
    return queue.used + count + 2 < len(queue.nodes)


@inline
def clear(queue: Queue) -> None:
    for index in range(1, queue.heap.size + 1):
        queue.slot_keys[_slot(queue.heap.keys[index])] = math.nan
    queue.heap.size = queue.used = 0


@inline
def put(queue: Queue, key: float, node: int, rank: float) -> None:
    large = key * ROUNDER
    key = large - (large - key)
    slot, entry = _slot(key), queue.used
    queue.nodes[entry], queue.ranks[entry], queue.used = node, rank, entry + 1
    if queue.slot_keys[slot] == key:
        oldest = queue.slot_stacks[slot]
        top = max(queue.nexts[oldest], oldest)
        queue.nexts[entry], queue.nexts[oldest] = queue.nexts[oldest], entry
        other, other_rank = queue.nodes[top], queue.ranks[top]
        best = other if other_rank < rank else node
        queue.nodes[entry], queue.nodes[top] = best, node + other - best
        queue.ranks[entry], queue.ranks[top] = min(rank, other_rank), max(rank, other_rank)
    else:
        queue.slot_keys[slot], queue.slot_stacks[slot], queue.nexts[entry] = key, entry, END
        push(queue.heap, key, entry)


@inline
def peek(queue: Queue) -> int:
    oldest = queue.heap.nodes[1]
    return queue.nodes[max(queue.nexts[oldest], oldest)]


@inline
def drop(queue: Queue) -> None:
    """Take out the node that `peek` gives."""
    heap = queue.heap
    newest = queue.nexts[heap.nodes[1]]
    if newest == END:
        queue.slot_keys[_slot(heap.keys[1])] = math.nan
        pop(heap)
    else:
        queue.nexts[heap.nodes[1]] = queue.nexts[newest]
