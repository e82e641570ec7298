"""Where one size of body can stand and step on a costmap, and how far it can jump.

Nodes are numbered like cells. A body that spans an odd number of cells stands on cell centres.
One that spans an even number stands on the cells' bottom-left corners, so that it finds the
middle of a gap two cells wide.
"""

import math

import numpy as np

from ...jit import (
    Flags,
    Floats,
    FloatTable,
    Ints,
    Shorts,
    ShortTable,
    Struct,
    helper,
    inline,
    kernel,
)
from .costmap import ALWAYS, CLEAR, NEVER, ONE_SIDE, Box, Costmap, is_clear
from .geometry import Point

# Directions run anticlockwise from east, so the odd ones are diagonal.
STEP_X = np.array([1, 1, 0, -1, -1, -1, 0, 1])
STEP_Y = np.array([0, 1, 1, 1, 0, -1, -1, -1])
ROOT_TWO = math.sqrt(2)
STEP_LENGTH = np.array([1, ROOT_TWO] * 4)
ANY_DIRECTION = 8

# A node's marks: a bit for each direction that it can step in, and these.
MOVES = 255
STRAIGHT_MOVES = 0b01010101
SPECIAL = 256  # The shortcuts of jump point search do not hold here, so every move is tried.
LINKED = 512  # A link starts or ends here.
OPEN = 1024

NARROW = 0.5  # Up to this radius a body fits in every open cell.
CHEAPER = 1 - 1e-12  # Only a cost below this share of another is cheaper, rather than rounded.


def _onward_moves(arrival: int, marks: int) -> int:
    """The moves worth trying at a node entered by `arrival`: for the rest it is a detour."""
    if arrival == ANY_DIRECTION:
        return marks & MOVES
    turns = [0, 1, 2, -1, -2] if marks & SPECIAL else [0]
    for side in (1, -1):
        if arrival % 2:
            turns.append(side)
        elif marks >> (arrival + 2 * side) % 8 & 1 and not marks >> (arrival + 3 * side) % 8 & 1:
            turns += [side, 2 * side]  # A wall beside us has just ended.
    return marks & sum(1 << (arrival + turn) % 8 for turn in set(turns))


def _allowed_moves(rule: int, around: int) -> int:
    """The moves that a diagonal rule allows, given a bit for each open neighbour."""
    sides_needed = {CLEAR: 2, ONE_SIDE: 1, ALWAYS: 0, NEVER: 3}[rule]
    for diagonal in (1, 3, 5, 7):
        if (around >> diagonal - 1 & 1) + (around >> (diagonal + 1) % 8 & 1) < sides_needed:
            around &= ~(1 << diagonal)
    return around


ONWARD = np.array([[_onward_moves(a, m) for m in range(512)] for a in range(9)], np.uint8)
ALLOWED = np.array([[_allowed_moves(r, a) for a in range(256)] for r in range(4)], np.uint8)


class Links(Struct):
    """One-way links between nodes, sorted by `sources`."""

    sources: Ints
    targets: Ints
    ids: Ints  # Of the `Link` that each came from. A two-way one has two rows.
    costs: Floats
    ends: FloatTable  # The x and y of the entrance, then of the exit.
    sorted_targets: Ints
    by_target: Ints  # The link for each of `sorted_targets`.
    two_way: bool  # Whether each has a twin that leads back.


class Graph(Struct):
    costmap: Costmap
    ground: Costmap  # The same, without obstacle sprites or the costs of detours.
    width: int
    radius: float
    shift: float  # From a node's column and row to where it stands.
    diagonals: int
    steps: Ints  # What a step in each direction adds to a node.
    marks: Shorts
    costs: Floats
    # Steps east, north, west and south to the next node where a path may turn.
    # When a wall comes first: minus the steps up to it.
    jumps: ShortTable
    links: Links
    # Nodes that lost a move in the latest edits. The count goes on where the array ends.
    cut_nodes: Ints
    cut_count: int
    # See `regions`.
    labels: Ints
    label_parents: Ints
    label_count: int
    label_reached: Flags
    # See `landmarks`.
    landmarks: FloatTable
    landmark_ready: Flags


@inline
def step_of(graph: Graph, direction: int) -> int:
    return graph.steps[direction]


@inline
def cell_of(graph: Graph, node: int) -> tuple[int, int]:
    row = int(np.int64(np.uint32(node) // np.uint32(graph.width)))  # Quicker in 32 bits.
    return node - row * graph.width, row


@inline
def place_of(graph: Graph, node: int) -> Point:
    column, row = cell_of(graph, node)
    return column + graph.shift, row + graph.shift


@inline
def onward_moves(graph: Graph, node: int, arrival: int) -> int:
    return ONWARD[arrival, graph.marks[node] & (MOVES | SPECIAL)]


@helper
def first_at_least(values: Ints, wanted: int) -> int:
    """Binary search of sorted values."""
    low, high = 0, len(values)
    while low < high:
        middle = (low + high) >> 1
        if values[middle] < wanted:
            low = middle + 1
        else:
            high = middle
    return low


@inline
def grown(graph: Graph, box: Box, margin: int) -> Box:
    """A box with a margin round it, within the padding."""
    right = min(box[2] + margin, graph.width - 1)
    top = min(box[3] + margin, graph.costmap.height - 1)
    return max(box[0] - margin, 1), max(box[1] - margin, 1), right, top


@helper
def _update_nodes(graph: Graph, box: Box) -> None:
    costmap, width = graph.costmap, graph.width
    for row in range(box[1], box[3]):
        for node in range(row * width + box[0], row * width + box[2]):
            fits = not costmap.blocked[node]
            if fits and graph.radius > NARROW:
                place = place_of(graph, node)
                fits = is_clear(costmap, place, place, graph.radius)
            graph.marks[node] = graph.marks[node] & ~OPEN | OPEN * fits
            if graph.shift == 0:  # On a corner, the costliest of the four cells counts.
                costs, below = costmap.costs, node - width
                graph.costs[node] = max(
                    costs[node], costs[node - 1], costs[below], costs[below - 1]
                )


@helper
def _squeezes(graph: Graph, node: int, around: int) -> int:
    """Diagonal moves between two closed nodes, through a slanted gap that a wide body fits."""
    moves = 0
    for direction in range(1, 8, 2):
        sides = 1 << direction - 1 | 1 << (direction + 1 & 7)
        if around >> direction & 1 and not around & sides:
            ahead = place_of(graph, node + step_of(graph, direction))
            moves |= (
                is_clear(graph.costmap, place_of(graph, node), ahead, graph.radius) << direction
            )
    return moves


@inline
def _find_moves(graph: Graph, node: int) -> int:
    """The `MOVES` and `SPECIAL` marks of an open node."""
    around = 0
    for direction in range(8):
        around |= (graph.marks[node + step_of(graph, direction)] >= OPEN) << direction
    moves = int(ALLOWED[graph.diagonals, around])
    special = graph.marks[node] & LINKED != 0 or (graph.diagonals != CLEAR and moves != MOVES)
    if graph.radius > NARROW and graph.diagonals == CLEAR and moves != around:
        squeezes = _squeezes(graph, node, around)
        moves |= squeezes
        special |= squeezes != 0
    if not graph.costmap.uniform:
        for direction in range(8):
            differs = graph.costs[node + step_of(graph, direction)] != graph.costs[node]
            special |= differs & (around >> direction & 1 != 0)
    return moves | SPECIAL * special


@helper
def _update_moves(graph: Graph, box: Box) -> None:
    for row in range(box[1], box[3]):
        for node in range(row * graph.width + box[0], row * graph.width + box[2]):
            old = graph.marks[node]
            new = _find_moves(graph, node) if old & OPEN else 0
            graph.marks[node] = old & (OPEN | LINKED) | new
            if old & OPEN and old & ~new & MOVES:
                if graph.cut_count < len(graph.cut_nodes):
                    graph.cut_nodes[graph.cut_count] = node
                graph.cut_count += 1


@inline
def _update_jump(graph: Graph, node: int, direction: int) -> bool:
    """Work out a jump from the next node's. True if it changed."""
    ahead, way = node + step_of(graph, direction), direction >> 1
    jump = int(graph.jumps[ahead, way])
    jump += 1 if jump > 0 else -1
    if graph.marks[ahead] & SPECIAL or onward_moves(graph, ahead, direction) & ~(1 << direction):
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
    columns, rows = right - left, top - bottom
    for row in range(rows):
        for column in range(columns):
            node = (first_row + sense * row) * graph.width + first_column + sense * column
            _update_jump(graph, node, direction)
            if (column == columns - 1) if abs(step) == 1 else (row == rows - 1):
                node -= step
                while graph.marks[node] & OPEN and _update_jump(graph, node, direction):
                    node -= step


@kernel
def update_graph(graph: Graph, changed: Box) -> Box:
    """Follow a change to a box of the costmap. Gives the box in which moves may have changed."""
    touched = grown(graph, changed, 0 if graph.radius <= NARROW else int(graph.radius) + 2)
    _update_nodes(graph, touched)
    moved = grown(graph, touched, 1)
    _update_moves(graph, moved)
    for direction in range(0, 8, 2):
        _update_jumps(graph, grown(graph, moved, 1), direction)
    return moved
