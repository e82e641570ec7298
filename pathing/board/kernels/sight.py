"""Field of view by symmetric shadowcasting, on squares and hexagons alike.

The view is split into sectors, one between each two directions. A sector's row at depth `d` has
columns 0 to `d`, and a wall casts the shadow of its width along that row. An open tile is seen if
its centre is lit, which makes sight symmetric, and a wall if any of it is.
"""

import math

from ...jit import Flags, Ints, IntTable, Struct, helper, inline, kernel
from .lattice import (
    OFF_BOARD,
    beside,
    is_hexagonal,
    next_step,
    node_at,
    place_of,
    split_line,
    to_tile,
    turned,
)
from .surface import Surface, closed_borders, cost_of, is_closed

# Low and high slope, each as a numerator and a denominator so that ties are exact.
Beam = tuple[int, int, int, int]
BEAM_COLUMNS = 5  # In `View.beams`: a depth, and a beam.
SQUARE_SIDES = 0b01010101  # Of the bits of `Borders`.


class View(Struct):
    nodes: Ints  # Those that are seen.
    count: int
    is_listed: Flags  # By node. All false between calls.
    # Beams yet to be followed, each with its depth. They never overlap and each is about a tile
    # wide or holds one that is, so twice the greatest depth is room enough.
    beams: IntTable
    beam_count: int
    # The viewer.
    u: int
    v: int
    radius: float


@inline
def _is_opaque(surface: Surface, node: int) -> bool:
    return surface.blocked[node] and cost_of(surface, node) == math.inf


@inline
def _is_far_off(surface: Surface, u: int, v: int) -> bool:
    """A line between two tiles may cross a notch in a staggered board's rim, but no more."""
    lattice = surface.lattice
    column, row = to_tile(lattice, u, v)
    in_reach = -1 <= column <= lattice.columns and -1 <= row <= lattice.rows
    return not (lattice.staggered and in_reach)


@inline
def _list(view: View, node: int) -> None:
    if not view.is_listed[node] and node != OFF_BOARD:
        view.is_listed[node], view.nodes[view.count] = True, node
        view.count += 1


@inline
def _push(view: View, depth: int, beam: Beam) -> None:
    row = view.beams[view.beam_count]
    row[0], row[1], row[2], row[3], row[4] = depth, beam[0], beam[1], beam[2], beam[3]
    view.beam_count += 1


@inline
def _scan_row(view: View, surface: Surface, sector: int, depth: int, beam: Beam) -> None:
    """List what a beam lights in one row, and push the parts of it that get past."""
    lattice, ways = surface.lattice, surface.lattice.directions
    # On squares, depth is counted along the one of the two directions that is not diagonal.
    is_square, following = not is_hexagonal(lattice), turned(lattice, sector, 1)
    ahead, aside = (following, sector) if is_square and sector & 1 else (sector, following)
    side_u, side_v = ways[aside, 0] - ways[ahead, 0], ways[aside, 1] - ways[ahead, 1]
    low, low_base, high, high_base = beam
    first = (2 * depth * low + low_base) // (2 * low_base)
    last = (2 * depth * high + high_base - 1) // (2 * high_base)
    is_lit = False  # Whether light gets through the column before.
    for column in range(first, last + 1):
        u = view.u + depth * ways[ahead, 0] + column * side_u
        v = view.v + depth * ways[ahead, 1] + column * side_v
        node = node_at(lattice, u, v)
        is_wall = _is_far_off(surface, u, v) if node == OFF_BOARD else _is_opaque(surface, node)
        if is_square and depth * depth + column * column > view.radius * view.radius:
            node = OFF_BOARD
        if is_wall:
            _list(view, node)
            if is_lit:
                _push(view, depth + 1, (low, low_base, 2 * column - 1, 2 * depth))
        else:
            if not is_lit and column > first:
                low, low_base = 2 * column - 1, 2 * depth
            if column * low_base >= depth * low and column * high_base <= depth * high:
                _list(view, node)
        is_lit = not is_wall
    if is_lit:
        _push(view, depth + 1, (low, low_base, high, high_base))


@inline
def _cast(view: View, surface: Surface, sector: int) -> None:
    view.beam_count = 0
    _push(view, 1, (0, 1, 1, 1))
    while view.beam_count:
        view.beam_count -= 1
        row = view.beams[view.beam_count]
        if row[0] <= view.radius:
            _scan_row(view, surface, sector, row[0], (row[1], row[2], row[3], row[4]))


@inline
def _seals(surface: Surface, node: int, other: int) -> bool:
    """Light passes a wall's corners, but not where a thin wall joins on to one."""
    sides = 0xFF if is_hexagonal(surface.lattice) else SQUARE_SIDES
    return closed_borders(surface, other) & sides != 0 and _is_opaque(surface, node)


@helper
def _passes_thin_walls(view: View, surface: Surface, target: int) -> bool:
    """Whether the line to a tile, or else the one just to its other side, crosses none."""
    lattice, (target_u, target_v) = surface.lattice, place_of(surface.lattice, target)
    line = split_line(lattice, target_u - view.u, target_v - view.v, False)
    for lean in range(2):
        u, v, drift = view.u, view.v, lean
        node = node_at(lattice, u, v)
        for step in range(line[2]):
            direction, drift = next_step(line, drift)
            u, v = u + lattice.directions[direction, 0], v + lattice.directions[direction, 1]
            before, node = node, node_at(lattice, u, v)
            # Along a staggered rim, one of the two lines runs outside it and round any thin wall.
            if node == OFF_BOARD or is_closed(surface, before, direction):
                break
            if step and _seals(surface, before, node):
                break
            if node != target and _seals(surface, node, before):
                break
        else:
            return True
    return False


@inline
def _drop_behind_thin_walls(view: View, surface: Surface) -> None:
    count, view.count = view.count, 0
    for index in range(count):
        node = view.nodes[index]
        view.is_listed[node] = False
        if _passes_thin_walls(view, surface, node):
            _list(view, node)


@inline
def _hexagon_distance(view: View, u: int, v: int) -> int:
    return max(abs(u - view.u), abs(v - view.v), abs(u + v - view.u - view.v))


@inline
def _light_notches(view: View, surface: Surface) -> None:
    """A wall of hexagons is a zigzag, which would hide every other tile of itself.

    So walls beside or behind an open tile are seen with it.
    """
    lattice = surface.lattice
    for index in range(view.count):
        node = view.nodes[index]
        if index and _is_opaque(surface, node):
            continue
        u, v = place_of(lattice, node)
        for direction in range(len(lattice.directions)):
            wall = beside(lattice, u, v, direction)
            if _is_opaque(surface, wall) and not is_closed(surface, node, direction):
                step = lattice.directions[direction]
                depth = _hexagon_distance(view, u + step[0], v + step[1])
                if _hexagon_distance(view, u, v) <= depth <= view.radius:
                    _list(view, wall)


@kernel
def find_view(view: View, surface: Surface, node: int, radius: float) -> int:
    """Write the nodes that are seen from this one, itself first, and give their count."""
    view.u, view.v = place_of(surface.lattice, node)
    view.radius, view.count = radius, 0
    _list(view, node)
    for sector in range(len(surface.lattice.directions)):
        _cast(view, surface, sector)
    if len(surface.borders):
        _drop_behind_thin_walls(view, surface)
    if is_hexagonal(surface.lattice):
        _light_notches(view, surface)
    for index in range(view.count):
        view.is_listed[view.nodes[index]] = False
    return view.count
