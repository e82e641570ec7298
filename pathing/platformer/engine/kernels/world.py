"""The walls, ladders and hazards of a level, which are all called pieces, and what touches them.

A piece that moves is a mover. The index holds the box of its whole course, and where it will be is
worked out as far ahead as anybody asks.
"""

import math

from ....jit import Bytes, Flags, Floats, FloatTable, Ints, Struct, helper, inline, kernel
from .index import Box, BoxIndex, gather, meets, set_present
from .shapes import BOTTOM, LEFT, RIGHT, TIE, TOP, Shapes, overlap, ray_entry

NONE = -1
SOLID, LADDER, HAZARD = 1, 2, 4  # The kinds of piece.
LIFT = 8  # Among the kinds that a body touches: a solid that moves.
HORIZON = 512  # Frames. Nothing is played out further ahead.
FAR = 1e15  # Pixels: out of everything's way.
RAY_CELLS = 4  # A ray is followed in lengths of so many cells of the index.

Motion = tuple[float, float, float, float]  # x, y, and their changes in a frame.


class Movers(Struct):
    limits: FloatTable  # The box that it turns back at; infinite where there is no such side.
    paused: Flags  # It has a velocity, but whatever should move it has not.
    leaders: Ints  # The piece that stands for a row of tiles that move as one lift.
    decks: FloatTable  # The left and right ends of that row, about the leader's position.
    known: Ints  # Frames of `futures` that have been worked out since it last moved.
    futures: FloatTable  # A motion for each frame from now.


class World(Struct):
    shapes: Shapes
    index: BoxIndex
    movers: Movers
    # By piece.
    kinds: Bytes
    shape_rows: Ints
    motions: FloatTable  # A piece that stays where it is may still have a velocity, as a belt.
    mover_rows: Ints
    ranks: Floats  # The order in which the engine meets them.
    hits: Ints  # The solids that the last `touching` found.
    hit_count: int
    bottom: float  # What is below this has fallen out of the level.

    time: int  # Frames from now at which movers are seen.
    # While moves are being found, movers are absent, but for two lifts that are held still.
    timeless: bool
    pinned: Ints
    pins: FloatTable

    # `index.found` holds the pieces in this box, which saves most look-ups.
    near_left: float
    near_bottom: float
    near_right: float
    near_top: float
    near_margin: float  # Pixels that it has beyond what was asked for.
    near_count: int
    surprised: bool  # Whether a mover has just left the course that it was expected to take.
    met_mover: bool  # Whether a move has passed near one; callers reset it.
    work: int  # In steps through open air; callers reset it.


@kernel
def index_pieces(world: World, pieces: Ints, present: bool) -> None:
    for piece in pieces:
        set_present(world.index, piece, present)
    world.near_left = math.inf


@inline
def _bounce(
    place: float, speed: float, sides: tuple[float, float], low: float, high: float
) -> tuple[float, float]:
    """One frame along one axis: at a limit it is put back on that, and turns round."""
    if place + sides[0] <= low:
        place, speed = place + (low - (place + sides[0])), abs(speed)
    if place + sides[1] >= high:
        place, speed = place - ((place + sides[1]) - high), -abs(speed)
    return place + speed, speed


@helper
def next_motion(world: World, piece: int, motion: Motion) -> Motion:
    """A mover, one frame later."""
    box = world.shapes.boxes[world.shape_rows[piece]]
    limits = world.movers.limits[world.mover_rows[piece]]
    x, vx = _bounce(motion[0], motion[2], (box[LEFT], box[RIGHT]), limits[LEFT], limits[RIGHT])
    y, vy = _bounce(motion[1], motion[3], (box[BOTTOM], box[TOP]), limits[BOTTOM], limits[TOP])
    return x, y, vx, vy


@inline
def _read_motion(row: Floats, at: int) -> Motion:
    return row[4 * at], row[4 * at + 1], row[4 * at + 2], row[4 * at + 3]


@kernel
def move_pieces(world: World, pieces: Ints, motions: FloatTable, paused: Flags) -> None:
    """Say where movers are now."""
    movers, world.time, world.surprised = world.movers, 1, False
    for at in range(len(pieces)):
        piece, row = pieces[at], world.mover_rows[pieces[at]]
        x, y, _, _ = _mover_motion(world, piece)
        world.surprised |= abs(x - motions[at, 0]) + abs(y - motions[at, 1]) > TIE
        world.surprised |= movers.paused[row] != paused[at]
        for part in range(4):
            world.motions[piece, part] = motions[at, part]
        movers.paused[row], movers.known[row] = paused[at], 0
    world.time = 0


@helper
def _mover_motion(world: World, piece: int) -> Motion:
    movers, row = world.movers, world.mover_rows[piece]
    motion = _read_motion(world.motions[piece], 0)
    if world.timeless:
        leader = movers.leaders[row]
        for pin in range(2):
            if world.pinned[pin] == leader:
                x = world.pins[pin, 0] + (motion[0] - world.motions[leader, 0])
                return x, world.pins[pin, 1] + (motion[1] - world.motions[leader, 1]), 0.0, 0.0
        return FAR, FAR, 0.0, 0.0
    if world.time == 0 or movers.paused[row]:
        return motion
    future, time = movers.futures[row], min(world.time, HORIZON)
    while movers.known[row] < time:
        at = movers.known[row]
        motion = next_motion(world, piece, _read_motion(future, at - 1) if at else motion)
        future[4 * at], future[4 * at + 1], future[4 * at + 2], future[4 * at + 3] = motion
        movers.known[row] = at + 1
    return _read_motion(future, time - 1)


@inline
def motion_of(world: World, piece: int) -> Motion:
    """At `world.time`."""
    if world.mover_rows[piece] == NONE:
        return _read_motion(world.motions[piece], 0)
    return _mover_motion(world, piece)


@inline
def lift_of(world: World, piece: int) -> int:
    """The piece that stands for the lift that this one is part of, if it is."""
    if piece == NONE or world.mover_rows[piece] == NONE:
        return NONE
    return world.movers.leaders[world.mover_rows[piece]]


@helper
def _gather_near(world: World, box: Box) -> None:
    margin = world.near_margin
    box = box[LEFT] - margin, box[BOTTOM] - margin, box[RIGHT] + margin, box[TOP] + margin
    world.near_left, world.near_bottom, world.near_right, world.near_top = box
    world.near_count = gather(world.index, box)
    world.work += 2


@inline
def look_around(world: World, box: Box) -> None:
    """See to it that `index.found` has at least the pieces that meet a box."""
    across = (box[LEFT] >= world.near_left) & (box[RIGHT] <= world.near_right)
    if not (across & (box[BOTTOM] >= world.near_bottom) & (box[TOP] <= world.near_top)):
        _gather_near(world, box)


@inline
def box_at(world: World, shape: int, x: float, y: float) -> Box:
    box = world.shapes.boxes[shape]
    return box[LEFT] + x, box[BOTTOM] + y, box[RIGHT] + x, box[TOP] + y


@inline
def is_clear(world: World, box: Box) -> bool:
    """Whether a box is sure to be free of all pieces, at any time."""
    look_around(world, box)
    met = False
    for at in range(world.near_count):
        met |= meets(world.index, world.index.found[at], box)
    return not met


@inline
def overlaps_piece(world: World, shape: int, x: float, y: float, piece: int) -> bool:
    motion = motion_of(world, piece)
    return overlap(world.shapes, shape, x, y, world.shape_rows[piece], motion[0], motion[1])


@helper
def touching(world: World, shape: int, x: float, y: float, kinds: int) -> int:
    """Which of some kinds of piece a shape overlaps. The solids among them go in `hits`."""
    box, touched, count = box_at(world, shape, x, y), 0, 0
    look_around(world, box)
    for at in range(world.near_count):
        piece = world.index.found[at]
        kind = world.kinds[piece] & kinds
        if meets(world.index, piece, box) and kind and overlaps_piece(world, shape, x, y, piece):
            touched |= kind
            if kind == SOLID:
                touched |= LIFT if world.mover_rows[piece] != NONE else 0
                world.hits[count] = piece
                count += 1
    world.hit_count = count
    world.work += 1 + (world.near_count >> 3)
    return touched


@helper
def cast_ray(world: World, x: float, y: float, dx: float, dy: float) -> float:
    """The share of a ray that comes before the first solid; `inf` if there is none."""
    lengths = int((abs(dx) + abs(dy)) * world.index.cells_per_pixel / RAY_CELLS) + 1
    run_x, run_y, first = dx / lengths, dy / lengths, math.inf
    for length in range(lengths):
        left, bottom = x + run_x * length + min(run_x, 0.0), y + run_y * length + min(run_y, 0.0)
        look_around(world, (left, bottom, left + abs(run_x), bottom + abs(run_y)))
        for at in range(world.near_count):
            piece = world.index.found[at]
            if world.kinds[piece] == SOLID:
                motion, shape = motion_of(world, piece), world.shape_rows[piece]
                entry = ray_entry(world.shapes, shape, x - motion[0], y - motion[1], dx, dy)
                first = min(first, entry)
        if first * lengths <= length + 1:
            break
    return first


@kernel
def has_line_of_sight(world: World, x: float, y: float, to_x: float, to_y: float) -> bool:
    return cast_ray(world, x, y, to_x - x, to_y - y) == math.inf
