"""The open list of a search or a field: a ring of buckets, and a heap.

Entries wait unsorted in the bucket for their key, which costs next to nothing. A search moves each
bucket in turn into the heap, by when many of its entries are superseded. A field need not sort at
all. Keys beyond the ring go straight into the heap.
"""

import math

import numpy as np

from ...jit import Floats, Ints, Struct, helper, inline
from .heap import Heap, least_key, push

BUCKETS = 1024  # A power of two. For a search they span about twenty usual steps.
SMALL_HEAP = 16  # Up to this size a search is quicker with the heap alone.


class Frontier(Struct):
    heap: Heap
    floor: float  # No bucket holds a key below this.
    bucket_width: float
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
        self.resize(len(self.heap.keys), ("nexts", "keys", "nodes"))


@helper
def clear_frontier(frontier: Frontier, bucket_width: float) -> None:
    for bucket in range(BUCKETS if frontier.waiting else 0):
        frontier.heads[bucket] = 0
    frontier.heap.size = frontier.waiting = frontier.spare = 0
    frontier.unused, frontier.floor = 1, math.inf
    frontier.bucket_width, frontier.buckets_per_cost = bucket_width, 1 / bucket_width


@inline
def has_room(frontier: Frontier, count: int) -> bool:
    return frontier.heap.size + frontier.waiting + count + 2 < len(frontier.keys)


@inline
def put_in_bucket(frontier: Frontier, bucket: int, key: float, node: int) -> None:
    entry = frontier.spare
    if entry:
        frontier.spare = frontier.nexts[entry]
    else:
        entry = frontier.unused
        frontier.unused += 1
    frontier.keys[entry], frontier.nodes[entry] = key, node
    frontier.nexts[entry], frontier.heads[bucket] = frontier.heads[bucket], entry
    frontier.waiting += 1


@inline
def take_from_bucket(frontier: Frontier) -> int:
    """The next entry of the current bucket, whose key and node last until another is put in."""
    entry = frontier.heads[frontier.bucket]
    frontier.heads[frontier.bucket] = frontier.nexts[entry]
    frontier.nexts[entry], frontier.spare = frontier.spare, entry
    frontier.waiting -= 1
    return entry


@inline
def next_bucket(frontier: Frontier) -> None:
    frontier.bucket = frontier.bucket + 1 & BUCKETS - 1
    frontier.floor += frontier.bucket_width


@inline
def add(frontier: Frontier, key: float, node: int) -> None:
    ahead = (key - frontier.floor) * frontier.buckets_per_cost
    if 0 <= ahead < BUCKETS:
        put_in_bucket(frontier, frontier.bucket + int(ahead) & BUCKETS - 1, key, node)
    else:
        push(frontier.heap, key, node)


@inline
def seek_bucket(frontier: Frontier) -> bool:
    """Go on to a bucket that has something in it. False if the heap has to come first."""
    while frontier.waiting and least_key(frontier.heap) >= frontier.floor:
        if frontier.heads[frontier.bucket]:
            return True
        next_bucket(frontier)
    return False


@inline
def bring_up_least(frontier: Frontier, states: Ints, superseded: int) -> None:
    """Put the least key on top of the heap. Nodes with that bit in their state are dropped."""
    while frontier.waiting and least_key(frontier.heap) >= frontier.floor:
        while frontier.heads[frontier.bucket]:
            entry = take_from_bucket(frontier)
            if not states[frontier.nodes[entry]] & superseded:
                push(frontier.heap, frontier.keys[entry], frontier.nodes[entry])
        next_bucket(frontier)
    if frontier.waiting == 0:
        frontier.floor = least_key(frontier.heap) if frontier.heap.size > SMALL_HEAP else math.inf
