"""Where one size of body can stand and step on a costmap, and how far it can jump.

Nodes are numbered like cells. A body that spans an odd number of cells stands on cell centres.
One that spans an even number stands on the cells' bottom-left corners, so that it finds the
middle of a gap two cells wide. In a slanted gap, nodes are nudged to its middle: see `gaps`.
"""

import math

import numpy as np

from ...jit import Bytes, Flags, Floats, FloatTable, Ints, Shorts, ShortTable, Struct, inline
from .costmap import ALWAYS, CLEAR, NEVER, ONE_SIDE, Box, Costmap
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
SPECIAL = 256  # The shortcuts of jump point search do not hold here, so it takes plain steps.
LINKED = 512  # A link starts or ends here.
NUDGED = 1024  # It stands off its usual place, by its row of `Graph.nudges`.
IRREGULAR = 2048  # Its moves come from geometry, not from the diagonal rule. It is special too.
OPEN = 4096

NUDGE_UNIT = 1 / 4096  # Cells.
NO_ROW = -1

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
    """A row for each way across each link. The row for the way back is `row ^ 1`."""

    row_count: int  # All rows from this on are unused.
    ids: Ints  # Of the `Link`.
    costs: Floats
    entrances: FloatTable
    enabled: Flags  # Whether the game lets this way be taken.
    placed: Flags  # Whether the body can stand at the entrance.
    usable: Flags  # Enabled, and placed at both ends.
    usable_count: int
    one_way_count: int  # Usable rows with no way back.
    least_rate: float  # No link has cost less than this for each cell of octile distance.
    sources: Ints  # The node at the entrance: its cell if it is not placed, 0 if it is unused.
    # Rows with one source form a list, which `first_rows` begins for each `LINKED` node.
    first_rows: Shorts
    next_rows: Shorts
    # Rows that leave one region for another form lists too, which are made when they are needed.
    exits_known: bool
    first_exits: Shorts  # By label.
    next_exits: Shorts
    reached: Flags  # By label: whether the region `reached_from` leads there.
    reached_from: int  # 0 when that is out of date.
    queue: Ints  # Scratch.


class Regions(Struct):
    """See `regions`."""

    tile_columns: int
    tile_count: int
    pieces: Bytes  # By node: the number of its piece within its tile, or 0 if it is closed.
    piece_counts: Bytes  # By tile.
    labels: Ints  # By piece, whose index is `number * tile_count + tile`.
    parents: Ints  # By label.
    label_count: int
    changed: Ints  # Tiles whose moves have changed. The pieces of the first few are found again.
    changed_count: int
    found_count: int
    is_changed: Flags  # By tile.
    # Nodes that lost a move in the latest edits. The count goes on where the array ends.
    cut_nodes: Ints
    cut_count: int


class Landmark(Struct):
    """See `search.kernels.landmarks`."""

    distances: Floats
    outward: bool  # Whether they are from the landmark, rather than to it.
    ready: bool


class Graph(Struct):
    costmap: Costmap
    ground: Costmap  # The same, without obstacle sprites or the costs of detours.
    is_detour: bool
    width: int
    radius: float
    shift: float  # From a node's column and row to where it stands.
    edit_reach: int  # How many cells away an edit can open, close or nudge a node.
    diagonals: int
    steps: Ints  # What a step in each direction adds to a node.
    marks: Shorts
    costs: Floats
    # Steps east, north, west and south to the next node where a path may turn.
    # When a wall comes first: minus the steps up to it.
    jumps: ShortTable
    nudges: ShortTable
    links: Links
    regions: Regions
    landmarks: list[Landmark]
    gained: bool  # Whether a move or a link has appeared, since the landmarks last looked.
    work: int  # Of building, repairing and placing, in the scheduler's units. Callers reset it.


@inline
def step_of(graph: Graph, direction: int) -> int:
    return graph.steps[direction]


@inline
def cell_of(graph: Graph, node: int) -> tuple[int, int]:
    row = int(np.int64(np.uint32(node) // np.uint32(graph.width)))  # Quicker in 32 bits.
    return node - row * graph.width, row


@inline
def usual_place(graph: Graph, node: int) -> Point:
    column, row = cell_of(graph, node)
    return column + graph.shift, row + graph.shift


@inline
def place_of(graph: Graph, node: int) -> Point:
    x, y = usual_place(graph, node)
    if graph.marks[node] & NUDGED:
        return x + graph.nudges[node, 0] * NUDGE_UNIT, y + graph.nudges[node, 1] * NUDGE_UNIT
    return x, y


@inline
def onward_moves(marks: int, arrival: int) -> int:
    return ONWARD[ANY_DIRECTION if marks & IRREGULAR else arrival, marks & (MOVES | SPECIAL)]


@inline
def first_link(graph: Graph, node: int) -> int:
    """The first row of `Links` that starts at a node. `next_rows` has the others."""
    return graph.links.first_rows[node] if graph.marks[node] & LINKED else NO_ROW


@inline
def grown(graph: Graph, box: Box, margin: int) -> Box:
    """A box with a margin round it, within the padding."""
    right = min(box[2] + margin, graph.width - 1)
    top = min(box[3] + margin, graph.costmap.height - 1)
    return max(box[0] - margin, 1), max(box[1] - margin, 1), right, top
