"""The adjacency list of a board: the steps and links that one kind of unit can take.

An edge's cost is multiplied by that of the tile it enters, and its target is relative. So all tiles
that are open in the same directions share one block of edges, and the blocks stay in the cache.
"""

import math

from ...graph.kernels.adjacency import NO_EDGE, Adjacency, add_edge
from ...jit import Bytes, Floats, Ints, Struct, helper, inline, kernel
from .lattice import beside, is_hexagonal, place_of, stagger_parity, turned
from .surface import Surface, closed_borders, cost_of, is_closed

DIAGONAL_REACH = 2  # Rows or columns. Staggered diamonds that share a corner are this far apart.
BLOCK = 8  # Edges, one for each direction.
SHARED_EDGES = 2 * 256 * BLOCK  # A block for each set of directions, in even and in odd rows.


class Steps(Struct):
    surface: Surface
    edges: Adjacency  # The shared blocks come first. A tile with links has one of its own.
    directions: Bytes  # By node, a bit for each direction that has a step.
    tile_costs: Floats  # By node; infinite for a wall. They are the search's weights.
    diagonal_cost: float  # 0 for no diagonal steps.
    cut_corners: bool
    row_cheapest: Floats  # The least cost of a tile, by row.
    # A row for each way that a link can be taken.
    link_sources: Ints
    link_targets: Ints
    link_costs: Floats


@inline
def _is_diagonal(steps: Steps, direction: int) -> bool:
    return direction & 1 == 1 and not is_hexagonal(steps.surface.lattice)


@inline
def step_length(steps: Steps, node: int, direction: int) -> float:
    """What a step costs on ordinary ground. Infinite if there is no such step."""
    length = steps.diagonal_cost if _is_diagonal(steps, direction) else 1.0
    return length if (steps.directions[node] >> direction) & 1 else math.inf


@inline
def _can_turn_corner(steps: Steps, node: int, u: int, v: int, direction: int) -> bool:
    """Whether a diagonal step gets past its corner, which can be walked round on two sides.

    Cutting corners, it slips between two blocked tiles, but never through a thin wall.
    """
    surface, lattice = steps.surface, steps.surface.lattice
    open_sides, has_thin_wall = 0, False
    for turn in range(-1, 2, 2):
        out, back = turned(lattice, direction, turn), turned(lattice, direction, -turn)
        side = beside(lattice, u, v, out)
        if is_closed(surface, node, out) or is_closed(surface, side, back):
            has_thin_wall = True
        elif cost_of(surface, side) < math.inf:
            open_sides += 1
    return open_sides == 2 or (steps.cut_corners and (open_sides == 1 or not has_thin_wall))


@inline
def _open_directions(steps: Steps, node: int, u: int, v: int) -> int:
    """A blocked tile has them too, so it can be left."""
    surface, lattice = steps.surface, steps.surface.lattice
    closed, bits = closed_borders(surface, node), 0
    corners_matter = len(surface.borders) > 0 or not steps.cut_corners
    for direction in range(len(lattice.directions)):
        is_diagonal = _is_diagonal(steps, direction)
        if (closed >> direction) & 1 or (is_diagonal and not steps.diagonal_cost):
            continue
        if is_diagonal and corners_matter and not _can_turn_corner(steps, node, u, v, direction):
            continue
        if cost_of(surface, beside(lattice, u, v, direction)) < math.inf:
            bits |= 1 << direction
    return bits


@helper
def _join(steps: Steps, node: int) -> None:
    """Replace a node's edges with its steps."""
    lattice, edges = steps.surface.lattice, steps.edges
    u, v = place_of(lattice, node)
    steps.directions[node] = _open_directions(steps, node, u, v)
    steps.tile_costs[node] = cost_of(steps.surface, node)
    edge = first = (2 * steps.directions[node] + stagger_parity(lattice, u, v)) * BLOCK
    for direction in range(len(lattice.directions)):
        length = step_length(steps, node, direction)
        if length < math.inf:
            edges.targets[edge], edges.costs[edge] = beside(lattice, u, v, direction) - node, length
            edge += 1
    edges.firsts[node] = first
    edges.counts[node] = edges.capacities[node] = edge - first


@kernel
def join_tiles(steps: Steps, box: tuple[int, int, int, int]) -> None:
    """Redo all steps that depend on a box of padded tiles. Their links are left out."""
    lattice, width = steps.surface.lattice, steps.surface.lattice.columns + 2
    left, right = max(box[0] - DIAGONAL_REACH, 1), min(box[2] + DIAGONAL_REACH, width - 1)
    bottom, top = max(box[1] - DIAGONAL_REACH, 1), min(box[3] + DIAGONAL_REACH, lattice.rows + 1)
    for row in range(bottom, top):
        for node in range(row * width + left, row * width + right):
            _join(steps, node)
    for row in range(box[1], box[3]):
        cheapest = math.inf
        for node in range(row * width + 1, (row + 1) * width - 1):
            cheapest = min(cheapest, steps.tile_costs[node])
        steps.row_cheapest[row] = cheapest


@kernel
def join_links(steps: Steps, stale: Ints) -> bool:
    """Give links their edges. `stale` has all tiles that had any. False if the pool must grow."""
    for node in stale:
        _join(steps, node)
    steps.edges.used = SHARED_EDGES
    for link in range(len(steps.link_sources)):
        source, target = steps.link_sources[link], steps.link_targets[link]
        # The search multiplies the tile's cost back in. For a wall that is NaN, which is no way.
        cost = steps.link_costs[link] / steps.tile_costs[target]
        if add_edge(steps.edges, source, target - source, cost) == NO_EDGE:
            return False
    return True
