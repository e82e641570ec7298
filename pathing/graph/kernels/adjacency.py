"""An adjacency list that kernels can edit.

A node's edges lie side by side in one pool, so reading them is as quick as in a packed list. When
they outgrow their block they move to one twice as large, at the pool's end.
"""

from ...jit import Floats, FloatTable, Ints, Struct, helper, inline

NO_EDGE = -1
SMALLEST_BLOCK = 8  # Edges.


class Adjacency(Struct):
    # By node.
    firsts: Ints
    counts: Ints
    capacities: Ints
    # By edge.
    targets: Ints
    costs: Floats  # Zero or more.
    notes: FloatTable  # Any count of numbers that the owner keeps with each edge.
    used: int  # The part of the pool that has been given out.
    # Targets are counted from their source, so that nodes with like edges can share one block.
    # Only the search knows of this: the functions below take targets as they are stored.
    is_relative: bool

    def grow_nodes(self, node_count: int) -> None:
        """The new nodes have no edges."""
        self.resize(node_count, ("firsts", "counts", "capacities"))

    def grow_pool(self, least: int = 0) -> None:
        size = max(2 * len(self.targets), least, SMALLEST_BLOCK)
        self.resize(size, ("targets", "costs", "notes"))


@inline
def _copy_edge(edges: Adjacency, old: int, new: int) -> None:
    edges.targets[new], edges.costs[new] = edges.targets[old], edges.costs[old]
    for column in range(len(edges.notes[old])):
        edges.notes[new, column] = edges.notes[old, column]


@helper
def add_edge(edges: Adjacency, source: int, target: int, cost: float) -> int:
    """Gives the edge; or `NO_EDGE`, with nothing changed, if the pool has to grow first."""
    count = edges.counts[source]
    if count == edges.capacities[source]:
        capacity = max(2 * count, SMALLEST_BLOCK)
        if edges.used + capacity > len(edges.targets):
            return NO_EDGE
        for offset in range(count):
            _copy_edge(edges, edges.firsts[source] + offset, edges.used + offset)
        edges.firsts[source], edges.capacities[source] = edges.used, capacity
        edges.used += capacity
    edge = edges.firsts[source] + count
    edges.targets[edge], edges.costs[edge] = target, cost
    edges.counts[source] = count + 1
    return edge


@helper
def find_edge(edges: Adjacency, source: int, target: int) -> int:
    """The first edge from one node to another, or `NO_EDGE`."""
    first = edges.firsts[source]
    for edge in range(first, first + edges.counts[source]):
        if edges.targets[edge] == target:
            return edge
    return NO_EDGE


@helper
def remove_edge(edges: Adjacency, source: int, target: int) -> None:
    """The source's last edge takes its place."""
    edge = find_edge(edges, source, target)
    if edge != NO_EDGE:
        edges.counts[source] -= 1
        _copy_edge(edges, edges.firsts[source] + edges.counts[source], edge)
