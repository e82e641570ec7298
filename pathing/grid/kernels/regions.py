"""Connected regions, so that "no way" is known without a search.

The grid is divided into square tiles, and the nodes that are joined within a tile form a piece.
Each piece has a label, and labels form a union-find forest whose roots are regions. An edit finds
the pieces of its own tiles afresh, and joins them to their neighbours.

Closing ground may split a region. Floods race out from the cut, a piece at a time, until at most
one is still going, so the work is that of the smaller parts. If those are large too, all pieces are
joined afresh, which looks only at the borders of tiles.
"""

from ...jit import Ints, Struct, helper, inline, kernel, trailing_zeros
from .costmap import ALWAYS, Box
from .graph import (
    IRREGULAR,
    MOVES,
    NO_ROW,
    OPEN,
    STEP_X,
    STEP_Y,
    STRAIGHT_MOVES,
    Graph,
    cell_of,
    grown,
    step_of,
)

TILE_BITS = 4
TILE = 1 << TILE_BITS  # Nodes a side.
MOST_PIECES = TILE * TILE // 2  # In a tile, as on a chessboard.
EARLIER = 0b11110000  # The moves west and down, to nodes that a scan has already passed.
MOST_CONTACTS = 12 * TILE  # Three moves from each node of each side.
BORDER_WORK, TILE_WORK = 16, 100  # In the scheduler's units.


class RegionScratch(Struct):
    # By the numbers that a scan of one tile gives at first.
    drafts: Ints  # A union-find forest.
    inherited: Ints  # The label of its nodes from before the edit.
    # Pairs of pieces that meet at a tile's border.
    insides: Ints
    outsides: Ints
    # For a race. All but `queue` are by flood, of which there is one for each cut piece.
    queue: Ints
    floods: Ints  # A union-find forest: floods that meet are joined.
    waiting: Ints  # How many pieces a flood has in the queue.
    new_labels: Ints  # Set when a flood runs dry.


@inline
def root_of(parents: Ints, item: int) -> int:
    while parents[item] != item:
        parents[item] = parents[parents[item]]
        item = parents[item]
    return item


@inline
def tile_at(graph: Graph, column: int, row: int) -> int:
    return (row >> TILE_BITS) * graph.regions.tile_columns + (column >> TILE_BITS)


@inline
def _piece_at(graph: Graph, column: int, row: int) -> int:
    number = graph.regions.pieces[row * graph.width + column]
    return number * graph.regions.tile_count + tile_at(graph, column, row)


@inline
def region_of_piece(graph: Graph, number: int, tile: int) -> int:
    regions = graph.regions
    return root_of(regions.parents, regions.labels[number * regions.tile_count + tile])


@helper
def region_of(graph: Graph, node: int) -> int:
    """Zero for a closed node."""
    column, row = cell_of(graph, node)
    return region_of_piece(graph, graph.regions.pieces[node], tile_at(graph, column, row))


@helper
def box_of_tile(graph: Graph, tile: int) -> Box:
    row = tile // graph.regions.tile_columns
    left, bottom = (tile - row * graph.regions.tile_columns) * TILE, row * TILE
    return grown(graph, (left, bottom, left + TILE, bottom + TILE), 0)


@inline
def _new_label(graph: Graph) -> int:
    regions, graph.links.exits_known = graph.regions, False
    regions.label_count += 1
    regions.parents[regions.label_count] = regions.label_count
    return regions.label_count


@helper
def _unite(graph: Graph, first: int, second: int) -> int:
    """Two labels have met, within a tile or across a border. Gives their one label; 0 is none."""
    parents = graph.regions.parents
    a, b = root_of(parents, first), root_of(parents, second)
    if a and b and a != b:
        parents[max(a, b)], graph.links.exits_known = min(a, b), False
    return a or b


@inline
def _joining_moves(graph: Graph, marks: int) -> int:
    """Most diagonal moves join nothing that two straight ones do not."""
    return marks & (MOVES if marks & IRREGULAR or graph.diagonals == ALWAYS else STRAIGHT_MOVES)


@inline
def _leaving_moves(box: Box, column: int, row: int) -> int:
    across = 0b00111000 * (column == box[0]) | 0b10000011 * (column == box[2] - 1)
    return across | 0b11100000 * (row == box[1]) | 0b00001110 * (row == box[3] - 1)


@inline
def _draft_pieces(graph: Graph, scratch: RegionScratch, tile: int, box: Box) -> int:
    """Give each node the number of a neighbour, or a new one. Gives how many were used."""
    regions, drafts, count = graph.regions, scratch.drafts, 0
    for row in range(box[1], box[3]):
        for column in range(box[0], box[2]):
            node, number = row * graph.width + column, 0
            marks = graph.marks[node]
            moves = _joining_moves(graph, marks) & EARLIER & ~_leaving_moves(box, column, row)
            while moves:
                other = int(regions.pieces[node + step_of(graph, trailing_zeros(moves))])
                moves &= moves - 1
                if number and other != number:
                    a, b = root_of(drafts, number), root_of(drafts, other)
                    drafts[max(a, b)] = min(a, b)
                number = other
            if marks & OPEN and not number:
                count = number = min(count + 1, MOST_PIECES)
                drafts[number], scratch.inherited[number] = number, 0
            if number and regions.pieces[node]:
                old = regions.labels[regions.pieces[node] * regions.tile_count + tile]
                if old != scratch.inherited[number]:
                    scratch.inherited[number] = _unite(graph, old, scratch.inherited[number])
            regions.pieces[node] = number
    return count


@helper
def _find_pieces(graph: Graph, scratch: RegionScratch, tile: int) -> None:
    """Each unites the labels that its nodes had. One of new nodes alone has 0."""
    regions, drafts, box, count = graph.regions, scratch.drafts, box_of_tile(graph, tile), 0
    for draft in range(1, _draft_pieces(graph, scratch, tile, box) + 1):
        is_root = drafts[draft] == draft  # Else its parent is lower, and has its final number.
        count += is_root
        drafts[draft] = count if is_root else drafts[drafts[draft]]
        piece = drafts[draft] * regions.tile_count + tile
        so_far = 0 if is_root else regions.labels[piece]
        regions.labels[piece] = _unite(graph, scratch.inherited[draft], so_far)
    regions.piece_counts[tile] = count
    for row in range(box[1], box[3]):
        for node in range(row * graph.width + box[0], row * graph.width + box[2]):
            regions.pieces[node] = drafts[regions.pieces[node]]
    graph.work += TILE_WORK


@helper
def _list_contacts(graph: Graph, scratch: RegionScratch, tile: int, directions: int) -> int:
    """The pairs of pieces that moves in these directions join across a tile's border."""
    box, count, last = box_of_tile(graph, tile), 0, (0, 0)
    for row in range(box[1], box[3]):
        stride = 1 if row in (box[1], box[3] - 1) else max(box[2] - box[0] - 1, 1)
        for column in range(box[0], box[2], stride):
            moves = _joining_moves(graph, graph.marks[row * graph.width + column])
            moves &= _leaving_moves(box, column, row) & directions
            while moves:
                way = trailing_zeros(moves)
                moves &= moves - 1
                inside = _piece_at(graph, column, row)
                outside = _piece_at(graph, column + STEP_X[way], row + STEP_Y[way])
                scratch.insides[count], scratch.outsides[count] = inside, outside
                count += inside != last[0] or outside != last[1]
                last = (inside, outside)
    graph.work += BORDER_WORK
    return count


@helper
def _join(graph: Graph, scratch: RegionScratch, tile: int, directions: int) -> None:
    """Join a tile's pieces to their neighbours. Those that then have no label get one."""
    regions, labels = graph.regions, graph.regions.labels
    for contact in range(_list_contacts(graph, scratch, tile, directions)):
        inside, outside = scratch.insides[contact], scratch.outsides[contact]
        label = _unite(graph, labels[inside], labels[outside]) or _new_label(graph)
        labels[inside] = labels[outside] = label
    for number in range(1, regions.piece_counts[tile] + 1):
        piece = number * regions.tile_count + tile
        labels[piece] = labels[piece] or _new_label(graph)


@helper
def _join_afresh(graph: Graph, scratch: RegionScratch) -> None:
    regions = graph.regions
    regions.label_count = 0
    for tile in range(regions.tile_count):
        for number in range(1, regions.piece_counts[tile] + 1):
            regions.labels[number * regions.tile_count + tile] = 0
    for tile in range(regions.tile_count):
        _join(graph, scratch, tile, EARLIER)


@inline
def _spread(graph: Graph, scratch: RegionScratch, piece: int, queued: int) -> tuple[int, int]:
    """Flood on from a piece. Gives the queue's new length and how many floods ended."""
    regions, labels = graph.regions, graph.regions.labels
    flood, ended = root_of(scratch.floods, -1 - labels[piece]), 0
    for contact in range(_list_contacts(graph, scratch, piece % regions.tile_count, MOVES)):
        neighbour = scratch.outsides[contact]
        if scratch.insides[contact] != piece:
            continue
        if labels[neighbour] > 0:
            labels[neighbour], scratch.queue[queued] = -1 - flood, neighbour
            scratch.waiting[flood] += 1
            queued += 1
        other = root_of(scratch.floods, -1 - labels[neighbour])
        if other != flood:
            scratch.floods[other] = flood
            scratch.waiting[flood] += scratch.waiting[other]
            ended += 1
    scratch.waiting[flood] -= 1
    if scratch.waiting[flood] == 0:
        scratch.new_labels[flood] = _new_label(graph)
        ended += 1
    return queued, ended


@inline
def _race(graph: Graph, scratch: RegionScratch, region: int) -> bool:
    """Race from the cuts in one region. Meanwhile a label is `-1 - flood`. False if it gave up."""
    regions, labels, queued = graph.regions, graph.regions.labels, 0
    for cut in range(regions.cut_count):
        column, row = cell_of(graph, regions.cut_nodes[cut])
        piece = _piece_at(graph, column, row)
        if labels[piece] > 0 and root_of(regions.parents, labels[piece]) == region:
            labels[piece] = -1 - queued
            scratch.queue[queued], scratch.floods[queued] = piece, queued
            scratch.waiting[queued], scratch.new_labels[queued] = 1, 0
            queued += 1
        if labels[piece] < 0:
            regions.cut_nodes[cut] = 0
    running, head = queued, 0
    while running > 1:
        if head > regions.tile_count // 4 + 16 or queued + MOST_CONTACTS > len(scratch.queue):
            return False
        queued, ended = _spread(graph, scratch, scratch.queue[head], queued)
        running -= ended
        head += 1
    for index in range(queued):
        piece = scratch.queue[index]
        labels[piece] = scratch.new_labels[root_of(scratch.floods, -1 - labels[piece])] or region
    return True


@kernel
def update_regions(graph: Graph, scratch: RegionScratch, most_tiles: int) -> bool:
    """Follow the changes that `update_graph` has noted. False if it has to be called again."""
    regions, count = graph.regions, graph.regions.changed_count
    first, regions.found_count = regions.found_count, min(regions.found_count + most_tiles, count)
    for index in range(first, regions.found_count):
        _find_pieces(graph, scratch, regions.changed[index])
    if regions.found_count < count:
        return False
    most_labels = regions.label_count + MOST_PIECES * count + regions.cut_count
    local = regions.cut_count <= len(regions.cut_nodes) and most_labels < len(regions.parents)
    for index in range(count):
        regions.is_changed[regions.changed[index]] = False
        if local:
            _join(graph, scratch, regions.changed[index], MOVES)
    for cut in range(regions.cut_count * local):
        region = region_of(graph, regions.cut_nodes[cut])
        if region and not _race(graph, scratch, region):
            local = False
            break
    regions.changed_count = regions.found_count = regions.cut_count = 0
    if not local:
        _join_afresh(graph, scratch)
    return True


@inline
def _list_exits(graph: Graph) -> None:
    links = graph.links
    for label in range(graph.regions.label_count + 1):
        links.first_exits[label] = NO_ROW
    for row in range(links.row_count):
        region = region_of(graph, links.sources[row])
        if region != region_of(graph, links.sources[row ^ 1]):
            links.next_exits[row], links.first_exits[region] = links.first_exits[region], row
    links.exits_known, links.reached_from = True, 0
    graph.work += links.row_count


@helper
def region_leads_to(graph: Graph, start: int, goal: int) -> bool:
    """Whether there is a way from one region to another. Asking again from `start` is free."""
    links = graph.links
    if start == goal or not links.usable_count:
        return start == goal
    if not links.exits_known:
        _list_exits(graph)
    if links.reached_from != start:
        for label in range(graph.regions.label_count + 1):
            links.reached[label] = False
        links.reached_from, links.reached[start], links.queue[0], queued = start, True, start, 1
        while queued:
            queued -= 1
            row = int(links.first_exits[links.queue[queued]])
            while row != NO_ROW:
                region = region_of(graph, links.sources[row ^ 1])
                if links.usable[row] and not links.reached[region]:
                    links.reached[region], links.queue[queued] = True, region
                    queued += 1
                row = links.next_exits[row]
                graph.work += 1
    return links.reached[goal]
