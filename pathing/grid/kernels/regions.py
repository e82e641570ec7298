"""Connected regions, so that "no way" is known without a search.

Each open node has a label, and labels form a union-find forest whose roots are regions. Opening
ground joins labels. Closing it may split a region: floods race out from the cut until at most one
is still going, so the work is that of the smaller pieces. Links lead from region to region.
"""

from ...jit import Ints, Struct, helper, inline, kernel, trailing_zeros
from .costmap import Box
from .graph import MOVES, OPEN, Graph, step_of


class Race(Struct):
    """Scratch for the floods. All but `queue` are indexed by flood, one for each cut node."""

    queue: Ints
    parents: Ints  # Floods that meet are joined.
    waiting: Ints  # How many nodes a flood has in the queue.
    new_labels: Ints  # Set when a flood runs dry.


@inline
def _root(parents: Ints, item: int) -> int:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@inline
def region_of(graph: Graph, node: int) -> int:
    """Zero for a closed node."""
    return _root(graph.label_parents, graph.labels[node])


@inline
def _new_label(graph: Graph) -> int:
    graph.label_count += 1
    graph.label_parents[graph.label_count] = graph.label_count
    return graph.label_count


@kernel
def join_regions(graph: Graph, box: Box, afresh: bool) -> None:
    """Label the nodes of a box, joining each with its neighbours. `afresh` ignores old labels."""
    directions = 0b11110000 if afresh else MOVES  # West and below are the ones already labelled.
    for row in range(box[1], box[3]):
        for node in range(row * graph.width + box[0], row * graph.width + box[2]):
            label = 0
            if graph.marks[node] & OPEN:
                label = 0 if afresh else region_of(graph, node)
                moves = graph.marks[node] & directions
                while moves:
                    other = graph.labels[node + step_of(graph, trailing_zeros(moves))]
                    moves &= moves - 1
                    if other and other != label:
                        other = _root(graph.label_parents, other)
                        graph.label_parents[label if label else other] = other
                        label = other
                label = label if label else _new_label(graph)
            graph.labels[node] = label


@inline
def _spread(graph: Graph, race: Race, node: int, queued: int) -> tuple[int, int]:
    """Flood on from a node. Gives the queue's new length and how many floods ended."""
    flood, ended = _root(race.parents, -1 - graph.labels[node]), 0
    moves = graph.marks[node] & MOVES
    while moves:
        neighbour = node + step_of(graph, trailing_zeros(moves))
        moves &= moves - 1
        if graph.labels[neighbour] > 0:
            graph.labels[neighbour] = -1 - flood
            race.queue[queued] = neighbour
            race.waiting[flood] += 1
            queued += 1
        else:
            other = _root(race.parents, -1 - graph.labels[neighbour])
            if other != flood:
                race.parents[other] = flood
                race.waiting[flood] += race.waiting[other]
                ended += 1
    race.waiting[flood] -= 1
    if race.waiting[flood] == 0:
        race.new_labels[flood] = _new_label(graph)
        ended += 1
    return queued, ended


@helper
def _split(graph: Graph, race: Race, region: int) -> None:
    """Race from the cut nodes of one region. Meanwhile a node's label is `-1 - flood`."""
    queued = 0
    for cut in range(graph.cut_count):
        node = graph.cut_nodes[cut]
        if graph.labels[node] > 0 and region_of(graph, node) == region:
            graph.cut_nodes[cut] = 0
            graph.labels[node] = -1 - queued
            race.queue[queued], race.parents[queued] = node, queued
            race.waiting[queued], race.new_labels[queued] = 1, 0
            queued += 1
    running, head = queued, 0
    while running > 1:
        queued, ended = _spread(graph, race, race.queue[head], queued)
        running -= ended
        head += 1
    for index in range(queued):
        node = race.queue[index]
        label = race.new_labels[_root(race.parents, -1 - graph.labels[node])]
        graph.labels[node] = label if label else region


@kernel
def split_regions(graph: Graph, race: Race) -> None:
    """The last step after edits: give each piece that they cut off a label of its own."""
    for cut in range(graph.cut_count):
        if graph.labels[graph.cut_nodes[cut]]:
            _split(graph, race, region_of(graph, graph.cut_nodes[cut]))


@kernel
def mark_reachable(graph: Graph, start: int, mark: bool) -> None:
    """Set `label_reached` for each region that `start` leads to. Call again to clear them."""
    links, reached = graph.links, graph.label_reached
    reached[region_of(graph, start)] = mark
    spreading = True
    while spreading:
        spreading = False
        for link in range(len(links.sources)):
            target = region_of(graph, links.targets[link])
            if not mark:
                reached[target] = False
            elif reached[region_of(graph, links.sources[link])] and not reached[target]:
                reached[target] = spreading = True


@helper
def leads_to(graph: Graph, start: int, goal: int) -> bool:
    if region_of(graph, start) == region_of(graph, goal):
        return True
    mark_reachable(graph, start, True)
    reached = graph.label_reached[region_of(graph, goal)]
    mark_reachable(graph, start, False)
    return reached
