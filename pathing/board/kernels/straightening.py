"""Straightens a cheapest path: a stretch becomes a straight line of tiles if that costs no more."""

from ...jit import Floats, Ints, Struct, helper, inline
from .lattice import Line, next_step, node_at, place_of, split_line
from .steps import Steps, step_length

ROUNDING = 1e-12  # Two sums of the same costs may differ by this share.
MOST_DIAGONAL_COST = 2.0  # Past this, two straight steps are cheaper.
NO_FIT = -1
FIRST_TRY = 4  # Steps. Lines are tried at this length, and then longer or shorter.
# The first pass cuts across each bend to some tile past its corner. The second goes the other way,
# and draws that tile in to the corner.
PASSES = 2


class Trail(Struct):
    nodes: Ints
    costs: Floats  # From its first node.


@inline
def _line(steps: Steps, trail: Trail, first: int, last: int) -> tuple[int, int, Line]:
    """Its start in the lattice, and its course."""
    lattice = steps.surface.lattice
    u, v = place_of(lattice, trail.nodes[first])
    last_u, last_v = place_of(lattice, trail.nodes[last])
    diagonals = 0 < steps.diagonal_cost <= MOST_DIAGONAL_COST
    return u, v, split_line(lattice, last_u - u, last_v - v, diagonals)


@inline
def _fit(steps: Steps, trail: Trail, first: int, last: int) -> int:
    """The first `drift` of a line that can replace the trail between two indices, or `NO_FIT`."""
    lattice = steps.surface.lattice
    first_u, first_v, line = _line(steps, trail, first, last)
    if line[2] > last - first:
        return NO_FIT
    for lean in range(2):
        u, v, node, drift, has_choice = first_u, first_v, trail.nodes[first], lean, False
        left = trail.costs[last] * (1 + ROUNDING) - trail.costs[first]
        for _ in range(line[2]):
            direction, drift = next_step(line, drift)
            u, v = u + lattice.directions[direction, 0], v + lattice.directions[direction, 1]
            before, node = node, node_at(lattice, u, v)
            has_choice |= drift == line[2]
            left -= step_length(steps, before, direction) * steps.tile_costs[node]
            if left < 0:
                break
        else:
            return lean
        if not has_choice:
            break
    return NO_FIT


@inline
def _draw(steps: Steps, trail: Trail, first: int, last: int, drift: int) -> None:
    """A line with fewer steps than it replaces repeats its last node."""
    lattice, node, cost = steps.surface.lattice, trail.nodes[first], trail.costs[first]
    u, v, line = _line(steps, trail, first, last)
    for step in range(1, last - first):
        if step <= line[2]:
            direction, drift = next_step(line, drift)
            u, v = u + lattice.directions[direction, 0], v + lattice.directions[direction, 1]
            before, node = node, node_at(lattice, u, v)
            cost += step_length(steps, before, direction) * steps.tile_costs[node]
        trail.nodes[first + step], trail.costs[first + step] = node, cost


@inline
def _pull(steps: Steps, trail: Trail, anchor: int, end: int, length: int) -> int:
    """Draw a long line from one index toward another, and give the index where it ends.

    It tries `length` steps first, doubles that while lines fit, and then bisects.
    """
    way, fits, fails, lean = 1 if end > anchor else -1, 1, abs(end - anchor) + 1, NO_FIT
    length = min(length, fails - 1)
    while length > fits:
        other = anchor + way * length
        found = _fit(steps, trail, min(anchor, other), max(anchor, other))
        if found == NO_FIT:
            fails = length
        else:
            fits, lean = length, found
        length = min(max(2 * fits, FIRST_TRY), (fits + fails) // 2)
    other = anchor + way * fits
    if lean != NO_FIT:
        _draw(steps, trail, min(anchor, other), max(anchor, other), lean)
    return other


@helper
def straighten(steps: Steps, trail: Trail, count: int) -> int:
    """In place, and gives the new count of nodes."""
    start, end, length = 0, count - 1, count
    for _ in range(PASSES):
        anchor, lines = start, 0
        while anchor != end:
            anchor, length = _pull(steps, trail, anchor, end, length), FIRST_TRY
            lines += 1
        if lines == 1:
            break
        start, end = end, start
    kept = 1
    for index in range(1, count):
        trail.nodes[kept] = trail.nodes[index]
        kept += trail.nodes[index] != trail.nodes[kept - 1]
    return kept
