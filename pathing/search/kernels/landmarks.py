"""Landmarks: distance fields of far-flung nodes, which bound the cost between any two nodes.

All that the bound needs is that no move changes a field by more than it costs. That stays true when
ground closes or gets costlier. When it opens or gets cheaper, the drop is spread from there.
"""

import math

from ...grid.kernels.costmap import Box
from ...grid.kernels.geometry import Point, distance
from ...grid.kernels.graph import NO_ROW, OPEN, Graph, first_link, place_of
from ...grid.kernels.regions import box_of_tile, region_of, region_of_piece
from ...jit import Floats, Ints, Struct, helper, inline, kernel
from .field import AT_GOAL, BATCH, NODE_SHIFT, Field, has_room_for_batch, step_from
from .frontier import next_bucket, take_from_bucket
from .heap import push

FEWEST_PIECES = 8  # A smaller region is searched quickly without landmarks.


class LandmarkFields(Struct):
    fields: list[Field]  # As `Graph.landmarks`.


@inline
def _leave_linked_regions_out(graph: Graph, sizes: Ints) -> None:
    """Links carry a landmark's field to other regions, where a second goal would spoil it."""
    links, largest = graph.links, 0
    for row in range(links.row_count):
        region = region_of(graph, links.sources[row])
        if links.usable[row] or links.usable[row ^ 1]:
            smaller, largest = (
                (largest, region) if sizes[region] > sizes[largest] else (region, largest)
            )
            sizes[smaller] *= smaller == largest


@kernel
def choose_landmark(graph: Graph, spot: Point, gaps: Floats, sizes: Ints, nodes: Ints) -> None:
    """Find in each region a node that is about the nearest to a spot. The arrays are by label."""
    regions = graph.regions
    for tile in range(regions.tile_count):
        left, bottom, right, top = box_of_tile(graph, tile)
        gap = distance(spot, ((left + right) / 2, (bottom + top) / 2))
        for number in range(1, regions.piece_counts[tile] + 1):
            region = region_of_piece(graph, number, tile)
            sizes[region] += 1
            if gap < gaps[region]:
                gaps[region], nodes[region] = gap, tile
    _leave_linked_regions_out(graph, sizes)
    for region in range(len(nodes)):
        left, bottom, right, top = box_of_tile(graph, nodes[region])
        nodes[region], least = 0, math.inf
        for row in range(bottom, top if sizes[region] >= FEWEST_PIECES else 0):
            for node in range(row * graph.width + left, row * graph.width + right):
                gap = distance(spot, place_of(graph, node))
                if gap < least and region_of(graph, node) == region:
                    nodes[region], least = node, gap
            graph.work += right - left
    graph.work += 2 * regions.tile_count + graph.links.row_count


@inline
def _rewind(graph: Graph, field: Field) -> None:
    """Move all that waits in buckets to the heap, so that the wave can start again lower down."""
    queue = field.queue
    graph.work += queue.waiting
    while queue.waiting:
        while queue.heads[queue.bucket]:
            entry = take_from_bucket(queue)
            push(queue.heap, queue.keys[entry], queue.nodes[entry])
        next_bucket(queue)
    queue.floor = math.inf
    queue.bucket_width, queue.buckets_per_cost = graph.costmap.cheapest, 1 / graph.costmap.cheapest


@helper
def _add_to_batch(graph: Graph, field: Field, node: int, count: int) -> int:
    """Gives the batch's new size, or -1 if the queue is out of room. Node 0 ends the batch."""
    if count == BATCH or not node:
        if not has_room_for_batch(graph, field):
            return -1
        step_from(graph, field, count)
        graph.work, count = graph.work + 2 * count, 0
    field.special[count] = node << NODE_SHIFT | AT_GOAL
    return count + (graph.marks[node] & OPEN != 0 and field.distances[node] < math.inf)


@inline
def _step_from_box(graph: Graph, field: Field, box: Box) -> bool:
    """Try every move from a box, and both ways across its links. False if out of room."""
    count = 0
    for line in range(box[1], box[3]):
        for node in range(line * graph.width + box[0], line * graph.width + box[2]):
            count, row = _add_to_batch(graph, field, node, count), first_link(graph, node)
            while row != NO_ROW and count >= 0:
                count = _add_to_batch(graph, field, graph.links.sources[row ^ 1], count)
                row = graph.links.next_rows[row]
            if count < 0:
                return False
    return _add_to_batch(graph, field, 0, count) >= 0


@kernel
def disturb_landmarks(graph: Graph, landmarks: LandmarkFields, box: Box, opens: bool) -> int:
    """Follow `update_graph`. A landmark that is left with more to do is no longer ready.

    Gives a bit for each that is not; or minus one more than the index of one that is out of room.
    """
    unsettled = 0
    for index in range(len(landmarks.fields)):
        landmark, field = graph.landmarks[index], landmarks.fields[index]
        queue = field.queue
        # A wave that is under way may have counted on a move that has now closed.
        if opens or queue.waiting or queue.heap.size:
            _rewind(graph, field)
            if not _step_from_box(graph, field, box):
                return -1 - index
            landmark.ready &= queue.heap.size == 0
        unsettled |= (not landmark.ready) << index
    return unsettled
