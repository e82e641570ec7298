"""Every board is a lattice: in coordinates `(u, v)` a direction is the same step from any tile.

On squares those are the column and the row. On hexagons they are the usual axial coordinates.
A node is a tile's index in arrays that have one blocked tile of padding all round.
"""

from ...jit import IntTable, Struct, inline

OFF_BOARD = 0  # The node for any place that is no tile. It lies in the padding, so it is blocked.
HEXAGON_SIDES = 6
# Two directions, the count of steps, and how many of them take the second.
Line = tuple[int, int, int, int]


class Lattice(Struct):
    columns: int
    rows: int
    directions: IntTable  # In turn round a tile. Of a square's eight, the odd ones are diagonal.
    # These four are 0 or 1.
    staggered: int  # Every other row is shifted right by half a tile.
    even: int  # Those are rows 0, 2, 4 and so on.
    transposed: int  # It is columns that are shifted, up.
    diamonds: int  # The staggered tiles have four sides, and `u` and `v` go across those.


# Python calls these two as well, with numbers or arrays.


@inline
def to_tile(lattice: Lattice, u: int, v: int) -> tuple[int, int]:
    row = v - lattice.diamonds * u
    column = u + lattice.staggered * ((row + lattice.even) >> 1)
    return (row, column) if lattice.transposed else (column, row)


@inline
def to_lattice(lattice: Lattice, column: int, row: int) -> tuple[int, int]:
    if lattice.transposed:
        column, row = row, column
    u = column - lattice.staggered * ((row + lattice.even) >> 1)
    return u, row + lattice.diamonds * u


@inline
def node_at(lattice: Lattice, u: int, v: int) -> int:
    column, row = to_tile(lattice, u, v)
    if 0 <= column < lattice.columns and 0 <= row < lattice.rows:
        return (row + 1) * (lattice.columns + 2) + column + 1
    return OFF_BOARD


@inline
def place_of(lattice: Lattice, node: int) -> tuple[int, int]:
    row = node // (lattice.columns + 2)
    return to_lattice(lattice, node - row * (lattice.columns + 2) - 1, row - 1)


@inline
def stagger_parity(lattice: Lattice, u: int, v: int) -> int:
    """Tiles with the same parity have their neighbours at the same offsets in the arrays."""
    return lattice.staggered & (v - lattice.diamonds * u)


@inline
def is_hexagonal(lattice: Lattice) -> bool:
    return len(lattice.directions) == HEXAGON_SIDES


@inline
def turned(lattice: Lattice, direction: int, turn: int) -> int:
    """The direction that is `turn` places further round, up to one whole turn either way."""
    count, direction = len(lattice.directions), direction + turn
    return direction + count * ((direction < 0) - (direction >= count))


@inline
def beside(lattice: Lattice, u: int, v: int, direction: int) -> int:
    return node_at(
        lattice, u + lattice.directions[direction, 0], v + lattice.directions[direction, 1]
    )


@inline
def split_line(lattice: Lattice, u: int, v: int, diagonals: bool) -> Line:
    """A move by `(u, v)` as the fewest steps, which go in at most two directions."""
    ways, stride = lattice.directions, 1 if diagonals or is_hexagonal(lattice) else 2
    first = 0
    while True:
        second = turned(lattice, first, stride)
        firsts = u * ways[second, 1] - v * ways[second, 0]
        seconds = v * ways[first, 0] - u * ways[first, 1]
        if firsts >= 0 and seconds >= 0:
            return first, second, firsts + seconds, seconds
        first = second


@inline
def next_step(line: Line, drift: int) -> tuple[int, int]:
    """The direction that keeps nearest a line, and the new `drift`.

    Start with a `drift` of 0, or of 1 to take the other tile where the line runs between two.
    """
    first, second, steps, seconds = line
    drift += 2 * seconds
    return (second, drift - 2 * steps) if drift > steps else (first, drift)
