"""Works out a box of a graph from its costmap: nodes, links, moves and then jumps."""

from ...jit import helper, inline, kernel, trailing_zeros
from .costmap import CLEAR, SLACK, Box, nearest_wall
from .gaps import LONGEST_NUDGE, count_legs, nudge
from .graph import (
    ALLOWED,
    IRREGULAR,
    LINKED,
    MOVES,
    NARROW,
    NUDGED,
    OPEN,
    SPECIAL,
    Graph,
    grown,
    onward_moves,
    place_of,
    step_of,
    usual_place,
)
from .links import attach_links
from .regions import tile_at

# The stages of `update_graph`. Each has to be done for all of a box before the next.
NODES, LINKS, STEPS, JUMPS_ACROSS, JUMPS_UPRIGHT, ALL_STAGES = range(6)

# Work, in the scheduler's units.
NODES_PER_WORK = 3  # In one stage.
ROWS_PER_WORK = 2  # Of those that are scanned for walls round a wide body.


@inline
def _find_wide_nodes(graph: Graph, first: int, end: int) -> None:
    """Along part of a row. Clearance changes by a cell a node at most, so most need no look."""
    reach, known, state = 2 * graph.radius, 0, 0
    for node in range(first, end):
        known -= 1
        if graph.costmap.blocked[node]:
            known, state = max(known, 0) * (state == 0), 0
        elif known < 0:
            gap, wall = nearest_wall(graph.costmap, usual_place(graph, node), reach)
            spare = gap - graph.radius + SLACK
            known, state = int(max(spare, -spare - LONGEST_NUDGE, 0.0)), OPEN * (spare >= 0)
            graph.work += int(2 * reach + 4) // ROWS_PER_WORK
            if -LONGEST_NUDGE < spare < 0 < gap:
                state = (OPEN | NUDGED) * nudge(graph, node, wall)
                graph.work += int(reach + 6) // ROWS_PER_WORK
        graph.marks[node] = graph.marks[node] & ~(OPEN | NUDGED) | state


@helper
def _update_nodes(graph: Graph, box: Box) -> None:
    costs, blocked, width = graph.costmap.costs, graph.costmap.blocked, graph.width
    for row in range(box[1], box[3]):
        first, end = row * width + box[0], row * width + box[2]
        if graph.radius > NARROW:
            _find_wide_nodes(graph, first, end)
        else:
            for node in range(first, end):
                graph.marks[node] = graph.marks[node] & ~OPEN | OPEN * (not blocked[node])
        for node in range(first, end if graph.shift == 0 else first):
            below = node - width  # On a corner, the costliest of the four cells counts.
            graph.costs[node] = max(costs[node], costs[node - 1], costs[below], costs[below - 1])


@helper
def _find_wide_moves(graph: Graph, node: int, around: int) -> int:
    """The moves of a wide body beside a wall, with `IRREGULAR` if the rule does not give them."""
    nudged = MOVES * (graph.marks[node] & NUDGED != 0)
    for direction in range(8):
        nudged |= (graph.marks[node + step_of(graph, direction)] & NUDGED != 0) << direction
    moves = int(ALLOWED[graph.diagonals, around & ~nudged])
    doubtful, marks = around & ~moves, IRREGULAR * (nudged != 0)
    while doubtful:
        direction = trailing_zeros(doubtful)
        doubtful &= doubtful - 1
        sides = 1 << (direction - 1 & 7) | 1 << (direction + 1 & 7)
        other = node + step_of(graph, direction)
        if _is_plain(graph, node) and _is_plain(graph, other) and around & ~nudged & sides:
            continue  # Two steps round the side do the same.
        a, b = place_of(graph, min(node, other)), place_of(graph, max(node, other))
        graph.work += int(2 * graph.radius + 8) // ROWS_PER_WORK
        if count_legs(graph.costmap, a, b, graph.radius):
            marks |= IRREGULAR | 1 << direction
    return marks | moves


@inline
def _is_plain(graph: Graph, node: int) -> bool:
    return graph.marks[node] & NUDGED == 0


@inline
def _find_moves(graph: Graph, node: int) -> int:
    """The `MOVES`, `IRREGULAR` and `SPECIAL` marks of an open node."""
    around, near = 0, int(graph.marks[node])
    for direction in range(8):
        marks = graph.marks[node + step_of(graph, direction)]
        around |= (marks >= OPEN) << direction
        near |= marks
    moves = int(ALLOWED[graph.diagonals, around])
    if graph.radius > NARROW and (around != MOVES or near & NUDGED):
        moves = _find_wide_moves(graph, node, around)
    special = graph.marks[node] & LINKED or moves > MOVES
    special |= graph.diagonals != CLEAR and moves != MOVES
    if not graph.costmap.uniform:
        for direction in range(8):
            differs = graph.costs[node + step_of(graph, direction)] != graph.costs[node]
            special |= differs & (around >> direction & 1 != 0)
    return moves | SPECIAL * (special != 0)


@helper
def _update_moves(graph: Graph, box: Box) -> None:
    """It notes what `regions` and landmarks have to follow."""
    regions, gained = graph.regions, 0
    for row in range(box[1], box[3]):
        for column in range(box[0], box[2]):
            node = row * graph.width + column
            old = graph.marks[node]
            new = _find_moves(graph, node) if old & OPEN else 0
            graph.marks[node] = old & (OPEN | NUDGED | LINKED) | new
            gained |= new & ~old & MOVES
            if old & OPEN and old & ~new & MOVES:
                if regions.cut_count < len(regions.cut_nodes):
                    regions.cut_nodes[regions.cut_count] = node
                regions.cut_count += 1
            tile = tile_at(graph, column, row)
            if not regions.is_changed[tile] and (
                (old ^ new) & MOVES or (old >= OPEN) != (regions.pieces[node] > 0)
            ):
                regions.changed[regions.changed_count], regions.is_changed[tile] = tile, True
                regions.changed_count += 1
    graph.gained |= gained != 0


@inline
def _update_jump(graph: Graph, node: int, direction: int) -> bool:
    """Work out a jump from the next node's. True if it changed."""
    ahead, way = node + step_of(graph, direction), direction >> 1
    jump, marks = int(graph.jumps[ahead, way]), graph.marks[ahead]
    jump += 1 if jump > 0 else -1
    if marks & SPECIAL or onward_moves(marks & MOVES, direction) & ~(1 << direction):
        jump = 1
    jump *= graph.marks[node] >> direction & 1
    changed = graph.jumps[node, way] != jump
    graph.jumps[node, way] = jump
    return changed


@helper
def _update_jumps(graph: Graph, box: Box, direction: int) -> None:
    """Sweep the box against `direction`, then on past its edge for as long as jumps change."""
    left, bottom, right, top = box
    step = step_of(graph, direction)
    first_column, first_row, sense = (right - 1, top - 1, -1) if step > 0 else (left, bottom, 1)
    columns, rows, beyond = right - left, top - bottom, 0
    for row in range(rows):
        for column in range(columns):
            node = (first_row + sense * row) * graph.width + first_column + sense * column
            _update_jump(graph, node, direction)
            if (column == columns - 1) if abs(step) == 1 else (row == rows - 1):
                node -= step
                while graph.marks[node] & OPEN and _update_jump(graph, node, direction):
                    node -= step
                    beyond += 1
    graph.work += (columns * rows + 2 * beyond) // NODES_PER_WORK


@kernel
def update_graph(graph: Graph, box: Box, stage: int) -> Box:
    """Do one stage for a box. Or do all after an edit there, and give the box of changed moves."""
    every = stage == ALL_STAGES
    if every or stage == NODES:
        box = grown(graph, box, graph.edit_reach * every)
        _update_nodes(graph, box)
    if (every or stage == LINKS) and graph.links.row_count:
        box = attach_links(graph, box)
    if every or stage == STEPS:
        box = grown(graph, box, every)
        _update_moves(graph, box)
    graph.work += (box[2] - box[0]) * (box[3] - box[1]) * (1 + every) // NODES_PER_WORK
    for direction in range(0, 8, 2):
        if every or stage == JUMPS_ACROSS + (direction >> 1 & 1):
            _update_jumps(graph, grown(graph, box, every), direction)
    return box
