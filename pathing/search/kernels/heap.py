"""A binary min-heap of nodes. Callers see to it that there is room."""

import math

import numpy as np

from ...jit import Floats, Ints, Struct, inline

# How a resumable kernel stopped.
DONE, OUT_OF_BUDGET, OUT_OF_ROOM = range(3)
UNLIMITED = 1 << 60  # A budget that no kernel can use up.


class Heap(Struct):
    size: int
    keys: Floats  # The root is at 1.
    nodes: Ints

    def __init__(self) -> None:
        super().__init__(keys=np.empty(1024), nodes=np.empty(1024, np.int32))

    def grow(self) -> None:
        self.keys = np.resize(self.keys, 2 * len(self.keys))
        self.nodes = np.resize(self.nodes, 2 * len(self.nodes))


@inline
def has_room(heap: Heap, count: int) -> bool:
    return heap.size + count + 2 < len(heap.keys)


@inline
def least_key(heap: Heap) -> float:
    return heap.keys[1] if heap.size else math.inf


@inline
def _lift(heap: Heap, hole: int, key: float, node: int) -> None:
    keys, nodes = heap.keys, heap.nodes
    while hole > 1 and keys[hole >> 1] > key:
        keys[hole] = keys[hole >> 1]
        nodes[hole] = nodes[hole >> 1]
        hole >>= 1
    keys[hole] = key
    nodes[hole] = node


@inline
def push(heap: Heap, key: float, node: int) -> None:
    heap.size += 1
    _lift(heap, heap.size, key, node)


@inline
def pop(heap: Heap) -> int:
    """Sink the hole to a leaf, then lift the last entry into it: no branch is a coin toss."""
    keys, nodes = heap.keys, heap.nodes
    least, last = nodes[1], heap.size
    heap.size = last - 1
    hole = 1
    while 2 * hole < last:
        child = 2 * hole
        child += keys[child + 1] < keys[child]
        keys[hole] = keys[child]
        nodes[hole] = nodes[child]
        hole = child
    _lift(heap, hole, keys[last], nodes[last])
    return least
