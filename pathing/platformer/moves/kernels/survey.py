"""Finds the nodes that one piece gives: along its top, over a ladder, or along a lift's course.

Nodes stand on a lattice that is fixed in the world, so pieces that overlap give the same ones.
"""

import math

from ....jit import helper, inline
from ...engine.kernels.index import gather, meets
from ...engine.kernels.shapes import BOTTOM, LEFT, RIGHT, TIE, TOP, resting_height
from ...engine.kernels.world import (
    HAZARD,
    HORIZON,
    LADDER,
    NONE,
    SOLID,
    Motion,
    World,
    box_at,
    cast_ray,
    look_around,
    next_motion,
    touching,
)
from .moves import Abilities
from .nodes import (
    BOTTOM_END,
    CONDEMNED,
    DECK,
    FIRM,
    FLOOR,
    HEADING,
    LEFT_END,
    LEFT_LEDGE,
    LIFT_X,
    LIFT_Y,
    ON_LADDER,
    PERCH,
    PERIOD,
    RIDE_FRAMES,
    RIGHT_END,
    RUNG,
    STEEPEST,
    TARGET,
    TOP_END,
    MoveGraph,
    add_node,
    column_of,
    heading_of,
    new_node,
)

GENTLE = 1.01  # Rise over run. The engine takes a body up a slope of 45 degrees, and no steeper.
ROUGHNESS = 1.0  # Pixels by which the tiles of one floor may be out of line.
HOVER = 0.02  # Pixels above a floor at which a body is tried, so that no rounding puts it inside.
HALVINGS = 5  # Of a sample's width, to find where a floor ends.
TOSSING_RISE = 2.0  # Times gravity. A rider falls back onto a slower lift in nearly every frame.
LONGEST_COURSE = 8 * HORIZON  # Frames of a lift's course that are followed.


@helper
def touching_at(world: World, abilities: Abilities, x: float, y: float, kinds: int) -> int:
    """What a body would overlap with its feet at a point."""
    box = world.shapes.boxes[abilities.shape]
    x, y = x - (box[LEFT] + box[RIGHT]) / 2, y - box[BOTTOM] + HOVER
    return touching(world, abilities.shape, x, y, kinds & abilities.senses)


@inline
def _is_free(world: World, abilities: Abilities, x: float, y: float) -> bool:
    return not touching_at(world, abilities, x, y, SOLID | HAZARD)


@helper
def _top_of(world: World, abilities: Abilities, piece: int, x: float) -> tuple[float, float]:
    """The height of the feet of a body that rests on a still piece at some x, and the slope."""
    box, own = world.index.boxes[piece], world.shapes.boxes[abilities.shape]
    if not box[LEFT] + TIE < x + abilities.width / 2 < box[RIGHT] + abilities.width - TIE:
        return -math.inf, math.inf
    dx = x - (own[LEFT] + own[RIGHT]) / 2 - world.motions[piece, 0]
    height, slope = resting_height(world.shapes, abilities.shape, world.shape_rows[piece], dx)
    return world.motions[piece, 1] + height + own[BOTTOM], slope


@helper
def floor_near(world: World, abilities: Abilities, x: float, y: float, rise: float) -> float:
    """The height of a floor to walk on at some x, within `rise` of some y; or else `nan`."""
    half, rise = abilities.width / 2, rise + ROUGHNESS
    look_around(world, (x - half, y - rise, x + half, y + rise + abilities.height / 2))
    highest, steepness = -math.inf, math.inf
    for at in range(world.near_count):
        piece = world.index.found[at]
        is_still_solid = world.kinds[piece] == SOLID and world.mover_rows[piece] == NONE
        if is_still_solid and world.index.boxes[piece, TOP] >= y - rise:
            height, slope = _top_of(world, abilities, piece, x)
            if highest < height <= y + rise:
                highest, steepness = height, slope
    world.work += 1
    if highest < y - rise or steepness > GENTLE or not _is_free(world, abilities, x, highest):
        return math.nan
    return highest


@helper
def _add_floor(world: World, graph: MoveGraph, x: float, y: float, flags: int) -> int:
    abilities = graph.abilities
    if touching_at(world, abilities, x, y, LADDER):
        flags |= ON_LADDER
    if flags & FLOOR and cast_ray(world, x, y + HOVER, 0.0, -abilities.width / 2 - ROUGHNESS) <= 1:
        flags |= FIRM
    return add_node(graph, x, y, flags)


@inline
def _goes_on(world: World, abilities: Abilities, x: float, y: float, run: float) -> bool:
    return not math.isnan(floor_near(world, abilities, x + run, y, abs(run)))


@helper
def _add_end(world: World, graph: MoveGraph, x: float, y: float, run: float) -> None:
    """A floor that is at a point, and not `run` further on, gets a node near its end.

    That is a step before a ledge, so that however an agent's steps fall, it can get that far.
    """
    abilities, side = graph.abilities, 1 if run > 0 else -1
    end_x, end_y, beyond = x, y, run
    for _ in range(HALVINGS):
        beyond /= 2
        height = floor_near(world, abilities, end_x + beyond, y, abs(run))
        if not math.isnan(height):
            end_x, end_y = end_x + beyond, height
    flags, inset = FLOOR | LEFT_END << column_of(side), side * min(abilities.speed, ROUGHNESS)
    if not touching_at(world, abilities, end_x + beyond, end_y, SOLID):
        flags, inset = flags | TARGET | LEFT_LEDGE << column_of(side), side * abilities.speed
    height = floor_near(world, abilities, end_x - inset, end_y, abilities.speed)
    if not math.isnan(height) and _goes_on(world, abilities, end_x, end_y, -2.2 * inset):
        x, y = end_x - inset, height
    node = _add_floor(world, graph, x, y, flags)
    if node != NONE and flags & TARGET:
        brink = _side_of_ledge(world, abilities, end_x + beyond, end_y, run)
        graph.brinks[node, column_of(side)] = brink + inset / 2


@helper
def _side_of_ledge(world: World, abilities: Abilities, x: float, y: float, run: float) -> float:
    """A rounded ledge, or a rounded body, bulges out below the last place to stand."""
    for tries in range(8):
        if not touching_at(world, abilities, x + run * tries / 2, y - abilities.height / 3, SOLID):
            return x + run * tries / 2
    return x


@helper
def _open_top(world: World, abilities: Abilities, piece: int, x: float) -> tuple[float, float]:
    """As `_top_of`, but with an infinite slope where a body cannot be."""
    y, slope = _top_of(world, abilities, piece, x)
    return y, slope if slope <= STEEPEST and _is_free(world, abilities, x, y) else math.inf


@helper
def _add_lattice_node(world: World, graph: MoveGraph, x: float, y: float, slope: float) -> None:
    """None stands beyond the node at the end of its floor."""
    abilities = graph.abilities
    margin = 1.1 * abilities.speed
    if slope > GENTLE:
        _add_floor(world, graph, x, y, PERCH)
    elif _goes_on(world, abilities, x, y, -margin) and _goes_on(world, abilities, x, y, margin):
        _add_floor(world, graph, x, y, FLOOR)


@helper
def survey_solid(world: World, graph: MoveGraph, piece: int) -> None:
    """Sample its top about a step apart, for the ends of floors and the nodes between them."""
    abilities, box = graph.abilities, world.index.boxes[piece]
    wanted = min(max(abilities.speed, abilities.width / 8), abilities.width / 3)
    samples = math.ceil(abilities.pitch / wanted - TIE)  # From one node of the lattice to the next.
    run = abilities.pitch / samples
    first = math.floor((box[LEFT] - abilities.width / 2) / run)
    before_y, before_slope = -math.inf, math.inf
    for sample in range(first, math.ceil((box[RIGHT] + abilities.width / 2) / run) + 1):
        x, before_x = sample * run, (sample - 1) * run
        y, slope = _open_top(world, abilities, piece, x)
        if slope <= GENTLE < before_slope and not _goes_on(world, abilities, x, y, -run):
            _add_end(world, graph, x, y, -run)
        leaves_piece = before_slope <= GENTLE < slope
        if leaves_piece and not _goes_on(world, abilities, before_x, before_y, run):
            _add_end(world, graph, before_x, before_y, run)
        if slope < math.inf and sample % samples == 0:
            _add_lattice_node(world, graph, x, y, slope)
        before_y, before_slope = y, slope


@helper
def is_on_ladder(world: World, abilities: Abilities, x: float, y: float) -> bool:
    return touching_at(world, abilities, x, y, SOLID | LADDER | HAZARD) == LADDER


@helper
def _survey_column(world: World, graph: MoveGraph, piece: int, x: float, flags: int) -> None:
    """Rungs on the lattice, and at the ladder's very bottom and top."""
    abilities, box = graph.abilities, world.index.boxes[piece]
    margin = max(abilities.climb_speed, ROUGHNESS)
    lowest, highest = box[BOTTOM] - abilities.height + margin, box[TOP] - margin
    first, last = math.ceil(lowest / abilities.rung) - 1, math.floor(highest / abilities.rung) + 1
    side = (flags & RIGHT_END != 0) - (flags & LEFT_END != 0)
    for row in range(first, last + 1):
        y, end = min(max(row * abilities.rung, lowest), highest), (row == last) - (row == first)
        if not is_on_ladder(world, abilities, x, y):
            continue
        if end and touching_at(world, abilities, x, y + 2 * end * margin, LADDER):
            continue
        if side and touching_at(world, abilities, x + 2 * side * abilities.speed, y, LADDER):
            continue
        add_node(graph, x, y, flags | (TOP_END if end > 0 else BOTTOM_END if end < 0 else 0))


@helper
def survey_ladder(world: World, graph: MoveGraph, piece: int) -> None:
    """Columns up its middle, and at its rims, where a body only just holds on."""
    abilities, box = graph.abilities, world.index.boxes[piece]
    width, flags = box[RIGHT] - box[LEFT], RUNG | ON_LADDER
    count = math.ceil(width / (3 * abilities.pitch)) | 1  # One is at the very middle.
    for column in range(count):
        x = box[LEFT] + width * (column + 0.5) / count
        _survey_column(world, graph, piece, x, flags | FIRM | TARGET)
    reach = abilities.width / 2 - abilities.speed
    _survey_column(world, graph, piece, box[LEFT] - reach, flags | LEFT_END)
    _survey_column(world, graph, piece, box[RIGHT] + reach, flags | RIGHT_END)


@helper
def _deck_end(
    world: World, abilities: Abilities, lift: int, motion: Motion, side: int
) -> tuple[float, float, float]:
    """Where to stand at one end of a lift, and the x that is just clear of that end.

    Beside a wall it stands wholly on the lift, or at the middle. If it cannot, its x is `nan`.
    """
    deck, half = world.movers.decks[world.mover_rows[lift]], abilities.width / 2
    middle, room = motion[0] + (deck[0] + deck[1]) / 2, (deck[1] - deck[0]) / 2
    y = motion[1] + world.shapes.boxes[world.shape_rows[lift], TOP]
    brink = middle + side * (room + half + abilities.speed / 2 + ROUGHNESS)
    for out in (room + half / 2 - abilities.speed, room - half - ROUGHNESS, 0.0):
        x = middle + side * max(out, ROUGHNESS / 4)
        if _is_free(world, abilities, x, y + ROUGHNESS):
            return x, y, brink
    return math.nan, y, brink


@helper
def _station_at(
    world: World, graph: MoveGraph, lift: int, motion: Motion, side: int
) -> tuple[int, bool]:
    """The node for one end of a lift, and whether its course has been here before."""
    x, y, brink = _deck_end(world, graph.abilities, lift, motion, side)
    heading, end = heading_of(motion[2], motion[3]), LEFT_END << column_of(side)
    near = 2 * (abs(motion[2]) + abs(motion[3]))
    across = near + abs(brink - motion[0])
    for at in range(gather(graph.nodes, (x - across, y - near, x + across, y + near))):
        node = graph.nodes.found[at]
        is_alike = graph.lifts[node] == lift and graph.flags[node] & (end | CONDEMNED) == end
        station = graph.stations[node]
        if is_alike and station[HEADING] == heading and abs(station[LIFT_X] - motion[0]) <= near:
            return node, True
    node = new_node(graph, x, y, DECK | TARGET | end | LEFT_LEDGE << column_of(side))
    if node != NONE:
        graph.lifts[node], graph.brinks[node, column_of(side)] = lift, brink
        station = graph.stations[node]
        station[LIFT_X], station[LIFT_Y], station[HEADING] = motion[0], motion[1], heading
        station[PERIOD] = _period(world, lift)
    return node, False


@helper
def _period(world: World, lift: int) -> float:
    """Frames for a round trip, along the axis where that takes longer."""
    course, box = world.index.boxes[lift], world.shapes.boxes[world.shape_rows[lift]]
    longest = 0.0
    for axis in range(2):
        speed = abs(world.motions[lift, 2 + axis])
        room = (course[2 + axis] - course[axis]) - (box[2 + axis] - box[axis])
        longest = max(longest, 2 * room / speed if speed else 0.0)
    return longest


@inline
def _passes_station(gap: float, before: Motion, after: Motion) -> bool:
    turns = heading_of(before[2], before[3]) != heading_of(after[2], after[3])
    return turns or before[0] // gap != after[0] // gap or before[1] // gap != after[1] // gap


@helper
def _throws_off(world: World, abilities: Abilities, lift: int, motion: Motion) -> bool:
    """Whether a rider would slip off the back, however it walked.

    A lift that rises quickly tosses its rider up, and so carries it in only about half the frames.
    """
    deck, slip = world.movers.decks[world.mover_rows[lift]], (abs(motion[2]) - abilities.speed) / 2
    is_tossed = motion[3] > TOSSING_RISE * abilities.gravity
    return is_tossed and slip * _period(world, lift) / 2 > (deck[1] - deck[0]) / 2


@helper
def survey_lift(world: World, graph: MoveGraph, lift: int, side: int) -> None:
    """Follow one end round its course. No ride leads through a wall or a hazard."""
    now = world.motions[lift]
    motion, last, since, lapped = (now[0], now[1], now[2], now[3]), NONE, 0, False
    for _ in range(LONGEST_COURSE):
        before, motion = motion, next_motion(world, lift, motion)
        box = box_at(world, world.shape_rows[lift], motion[0], motion[1])
        if not meets(world.index, lift, box):
            break
        since += 1
        if math.isnan(_deck_end(world, graph.abilities, lift, motion, side)[0]):
            last = NONE
        elif _passes_station(graph.station_gap, before, motion) or (last == NONE and since > 1):
            node, known = _station_at(world, graph, lift, motion, side)
            is_ride = last != NONE and node != last
            if is_ride and not _throws_off(world, graph.abilities, lift, before):
                graph.onwards[last], graph.stations[last, RIDE_FRAMES] = node, since
            if known and node != last:
                if lapped:
                    break
                lapped = True
            last, since = node, 0
