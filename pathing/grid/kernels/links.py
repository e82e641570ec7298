"""Keeps a graph's links on its nodes. No change takes longer for there being many links."""

from ...jit import helper, inline, kernel
from .costmap import HAIR, Box, cell_index, to_cells
from .geometry import Point, clamp, distance
from .graph import (
    LINKED,
    NARROW,
    NO_ROW,
    ROOT_TWO,
    Graph,
    Links,
    cell_of,
    first_link,
    grown,
    place_of,
)
from .placing import CORNER, SIGHT, attach

ATTACHING_WORK = 10  # In the scheduler's units, for each cell of a body's width.


@helper
def _move_row(graph: Graph, row: int, node: int) -> None:
    """Take a row from the list of its source, and put it in that of another node, or of none."""
    links, old = graph.links, graph.links.sources[row]
    if old and links.first_rows[old] == row:
        links.first_rows[old] = links.next_rows[row]
        graph.marks[old] &= ~(LINKED * (links.next_rows[row] == NO_ROW))
    elif old:
        before = links.first_rows[old]
        while links.next_rows[before] != row:
            before = links.next_rows[before]
        links.next_rows[before] = links.next_rows[row]
    if node:
        links.next_rows[row], links.first_rows[node] = first_link(graph, node), row
        graph.marks[node] |= LINKED
    links.sources[row], links.exits_known = node, False


@helper
def _decide_use(graph: Graph, row: int) -> None:
    """For both ways across a link."""
    links = graph.links
    placed = links.placed[row] and links.placed[row ^ 1]
    placed &= links.sources[row] != links.sources[row ^ 1]
    links.one_way_count -= links.usable[row] != links.usable[row ^ 1]
    for way in (row, row ^ 1):
        usable = placed and links.enabled[way]
        links.usable_count += int(usable) - int(links.usable[way])
        links.usable[way] = usable
    links.one_way_count += links.usable[row] != links.usable[row ^ 1]
    links.reached_from = 0
    if placed:
        (x, y), (to_x, to_y) = (
            cell_of(graph, links.sources[row]),
            cell_of(graph, links.sources[row ^ 1]),
        )
        across, up = abs(to_x - x), abs(to_y - y)
        octile = max(across, up) + (ROOT_TWO - 1) * min(across, up)
        links.least_rate = min(links.least_rate, links.costs[row] / octile)
        graph.gained = True


@inline
def entrance_of(links: Links, row: int) -> Point:
    return links.entrances[row, 0], links.entrances[row, 1]


@inline
def _home_of(graph: Graph, row: int) -> int:
    """The cell of a row's entrance. A reload may leave that off the grid."""
    x, y = entrance_of(graph.links, row)
    return cell_index(
        graph.costmap, (clamp(x, 1, graph.width - 2), clamp(y, 1, graph.costmap.height - 2))
    )


@kernel
def set_link(
    graph: Graph, row: int, id: int, ends: tuple[Point, Point], cost: float, ways: int
) -> tuple[int, int]:
    """Write the link whose first row this is; with an `id` of -1, that there is none.

    `ways` is 0 if it is off, 1 if it is one-way, and else 2. Gives the nodes of its ends, round
    which `update_graph` has to follow. The rest is in world units.
    """
    links = graph.links
    links.row_count = max(links.row_count, row + 2)
    for way in range(2):
        entrance = to_cells(graph.costmap, ends[way])
        if id < 0 or not links.sources[row + way] or entrance != entrance_of(links, row + way):
            links.entrances[row + way, 0], links.entrances[row + way, 1] = entrance
            links.placed[row + way] = False
            _move_row(graph, row + way, 0 if id < 0 else _home_of(graph, row + way))
        links.ids[row + way], links.enabled[row + way] = id, way < ways
        links.costs[row + way] = cost / graph.costmap.cell_size
    _decide_use(graph, row)
    return links.sources[row], links.sources[row + 1]


@inline
def _attach_row(graph: Graph, row: int, box: Box, farthest: float) -> int:
    """Place a row again if a node in the box could matter to it. Gives its source."""
    links, entrance = graph.links, entrance_of(graph.links, row)
    inside = clamp(entrance[0], box[0], box[2]), clamp(entrance[1], box[1], box[3])
    if links.placed[row]:
        farthest = min(farthest, 2 * distance(entrance, place_of(graph, links.sources[row])) + 1)
    if distance(entrance, inside) <= farthest:
        graph.work += int(ATTACHING_WORK * (1 + 2 * graph.radius))
        node = attach(graph, entrance, max(graph.radius, HAIR))[0]
        if (node != 0) != links.placed[row] or (node and node != links.sources[row]):
            links.placed[row] = node != 0
            _move_row(graph, row, node or _home_of(graph, row))
            _decide_use(graph, row)
    return links.sources[row]


@helper
def attach_links(graph: Graph, box: Box) -> Box:
    """Follow a change to the nodes of a box. Gives it, grown to hold the nodes that links moved."""
    farthest = 0.0 if graph.radius <= NARROW else CORNER * graph.radius + SIGHT + 1
    around, changed = grown(graph, box, int(2 * farthest)), box
    for line in range(around[1], around[3]):
        for node in range(line * graph.width + around[0], line * graph.width + around[2]):
            row = first_link(graph, node)
            while row != NO_ROW:
                following = graph.links.next_rows[row]
                source = _attach_row(graph, row, box, farthest)
                for moved in (node, source):
                    x, y = cell_of(graph, moved)
                    if source != node or graph.gained:
                        left, bottom, right, top = changed
                        changed = min(left, x), min(bottom, y), max(right, x + 1), max(top, y + 1)
                row = following
    return changed
