"""The open list of a search: a small heap, fed from a ring of buckets.

Only the nodes that will come up soon are sorted. The rest wait unsorted in the bucket for their
key, which costs next to nothing, and many of them are superseded before their turn comes.
"""

import math

import numpy as np

from ...jit import Floats, Ints, Struct, helper, inline
from .heap import Heap, least_key, push

BUCKETS = 256
BUCKETS_PER_STEP = 16  # A bucket spans this fraction of the cheapest step.
SMALL_HEAP = 16  # Up to this size the heap alone is quicker.


class Frontier(Struct):
    heap: Heap  # Also takes keys beyond the ring.
    floor: float  # No bucket holds a key below this.
    buckets_per_cost: float
    bucket: int  # The one that starts at `floor`.
    waiting: int  # Entries in all buckets.
    heads: Ints  # Each bucket is a linked list of entries, and so are the spare ones. 0 ends one.
    spare: int
    unused: int  # The first entry that has never been used.
    nexts: Ints
    keys: Floats
    nodes: Ints

    def __init__(self) -> None:
        heap, heads = Heap(), np.zeros(BUCKETS, np.int32)
        nexts, nodes = np.empty((2, len(heap.keys)), np.int32)
        super().__init__(heap=heap, heads=heads, nexts=nexts, keys=heap.keys.copy(), nodes=nodes)

    def grow(self) -> None:
        self.heap.grow()
        size = len(self.heap.keys)
        self.nexts, self.keys = np.resize(self.nexts, size), np.resize(self.keys, size)
        self.nodes = np.resize(self.nodes, size)


@helper
def clear_frontier(frontier: Frontier, cheapest: float) -> None:
    for bucket in range(BUCKETS if frontier.waiting else 0):
        frontier.heads[bucket] = 0
    frontier.heap.size = frontier.waiting = frontier.spare = 0
    frontier.unused, frontier.buckets_per_cost = 1, BUCKETS_PER_STEP / cheapest


@inline
def has_room(frontier: Frontier, count: int) -> bool:
    return frontier.heap.size + frontier.waiting + count + 2 < len(frontier.keys)


@inline
def add(frontier: Frontier, key: float, node: int) -> None:
    if frontier.waiting == 0:
        frontier.floor = least_key(frontier.heap) if frontier.heap.size > SMALL_HEAP else math.inf
    ahead = (key - frontier.floor) * frontier.buckets_per_cost
    if not 0 <= ahead < BUCKETS:
        push(frontier.heap, key, node)
        return
    entry, bucket = frontier.spare, frontier.bucket + int(ahead) & BUCKETS - 1
    if entry:
        frontier.spare = frontier.nexts[entry]
    else:
        entry = frontier.unused
        frontier.unused += 1
    frontier.keys[entry], frontier.nodes[entry] = key, node
    frontier.nexts[entry], frontier.heads[bucket] = frontier.heads[bucket], entry
    frontier.waiting += 1


@inline
def bring_up_least(frontier: Frontier, states: Ints, superseded: int) -> None:
    """Put the least key on top of the heap. Nodes with that bit in their state are dropped."""
    while frontier.waiting and least_key(frontier.heap) >= frontier.floor:
        entry, frontier.heads[frontier.bucket] = frontier.heads[frontier.bucket], 0
        frontier.bucket = frontier.bucket + 1 & BUCKETS - 1
        frontier.floor += 1 / frontier.buckets_per_cost
        while entry:
            if not states[frontier.nodes[entry]] & superseded:
                push(frontier.heap, frontier.keys[entry], frontier.nodes[entry])
            following = frontier.nexts[entry]
            frontier.nexts[entry], frontier.spare = frontier.spare, entry
            frontier.waiting -= 1
            entry = following
