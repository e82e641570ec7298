"""One frame of a body's motion, with the same results as `arcade.PhysicsEnginePlatformer`.

The engine's oddities are all kept, since a jump that only just works depends on them.
"""

import math

import numpy as np

from ....jit import Struct, helper, inline
from .index import meets
from .shapes import BOTTOM, LEFT, RIGHT, TIE, TOP, resting_height, within_radii
from .world import (
    HAZARD,
    LADDER,
    NONE,
    SOLID,
    World,
    box_at,
    is_clear,
    look_around,
    motion_of,
    overlaps_piece,
    touching,
)

GROUND_GAP = 5.0  # Pixels. The engine's `can_jump` looks this far down.
LANDING_STEP, BUMP_STEP = 0.25, 1.0  # Pixels by which it backs out of a floor and of a ceiling.
MOST_TRIES = 64  # Far more than any of the engine's searches by halves or doubles takes.
SPLITTER = 2.0**27 + 1  # Cuts a float into two halves, whose products with 100 are exact.


class Body(Struct):
    shape: int
    mirror: int  # The shape that the game gives it when it turns round, or `NONE`.
    facing: int  # -1 or 1: the way that it goes with `shape`, if it has a mirror.
    # Whether the game flips it, and moves lifts, between our update and that of its own engine.
    flips_early: bool
    lifts_early: bool
    x: float  # The sprite's position and velocity.
    y: float
    vx: float
    vy: float
    gravity: float
    senses: int  # The kinds of piece that count for it.
    touches: int  # The kinds that it overlaps.
    ground: int  # A solid within `GROUND_GAP` below it, or `NONE`.
    over_hazard: bool  # Whether one is as near below it, so that it may yet sink into that.
    landed: bool  # Whether a solid stopped its fall in the last step.


@inline
def copy_body(body: Body, copy: Body) -> None:
    copy.x, copy.y, copy.vx, copy.vy = body.x, body.y, body.vx, body.vy
    copy.shape, copy.mirror, copy.facing = body.shape, body.mirror, body.facing
    copy.flips_early, copy.lifts_early = body.flips_early, body.lifts_early
    copy.gravity, copy.senses = body.gravity, body.senses
    copy.touches, copy.ground, copy.landed = body.touches, body.ground, body.landed
    copy.over_hazard = body.over_hazard


@inline
def feet_x(world: World, body: Body) -> float:
    """The middle of the hit box. Plans are about feet, so they suit a box that flips or shifts."""
    box = world.shapes.boxes[body.shape]
    return body.x + (box[LEFT] + box[RIGHT]) / 2


@inline
def feet_y(world: World, body: Body) -> float:
    return body.y + world.shapes.boxes[body.shape, BOTTOM]


@inline
def blocked(world: World, body: Body, x: float, y: float) -> bool:
    return touching(world, body.shape, x, y, SOLID) != 0


@helper
def sense(world: World, body: Body) -> None:
    """Bring `touches` and `ground` up to date. `step` relies on that."""
    body.touches = touching(world, body.shape, body.x, body.y, body.senses)
    below = touching(world, body.shape, body.x, body.y - GROUND_GAP, SOLID | body.senses & HAZARD)
    body.ground, body.over_hazard = NONE, below & HAZARD != 0
    for at in range(world.hit_count):  # Of a lift and firm ground, it is on the ground.
        if body.ground == NONE or world.mover_rows[body.ground] != NONE:
            body.ground = world.hits[at]


@inline
def _hundredths(value: float) -> float:
    """As Python's `round(value, 2)`, which goes by the exact value when the product is a tie."""
    scaled = value * 100
    whole = np.rint(scaled)
    if abs(scaled - whole) == 0.5:
        high = value * SPLITTER - (value * SPLITTER - value)
        error = (high * 100 - scaled) + (value - high) * 100
        if error:
            whole = scaled + math.copysign(0.5, error)
    return whole / 100


@helper
def _push_out(world: World, body: Body) -> None:
    """Try up, down, right, left and then the diagonals, twice as far each round."""
    distance = 1.0
    for _ in range(MOST_TRIES):
        for way in range(8):
            sign = 1 - 2 * (way & 1)
            dx = 0 if way < 2 else sign if way < 4 else 1 if way < 6 else -1
            dy = 0 if 2 <= way < 4 else sign
            x, y = body.x + dx * distance, body.y + dy * distance
            if not blocked(world, body, x, y):
                body.x, body.y = x, y
                return
        distance *= 2


@inline
def _sort_hits(world: World) -> None:
    hits = world.hits
    for at in range(1, world.hit_count):
        while at and world.ranks[hits[at]] < world.ranks[hits[at - 1]]:
            hits[at], hits[at - 1] = hits[at - 1], hits[at]
            at -= 1


@helper
def _back_out_of_floor(world: World, body: Body, piece: int) -> None:
    if not overlaps_piece(world, body.shape, body.x, body.y, piece):
        return
    x, y, _, _ = motion_of(world, piece)
    shapes, shape = world.shapes, world.shape_rows[piece]
    height = resting_height(shapes, body.shape, shape, body.x - x)[0]
    if within_radii(shapes, body.shape, shape, body.x - x, height):
        while body.y < y + height - TIE:  # These need no test.
            body.y += LANDING_STEP
    while overlaps_piece(world, body.shape, body.x, body.y, piece):
        body.y += LANDING_STEP


@inline
def _move_up_or_down(world: World, body: Body) -> None:
    body.y += body.vy
    if blocked(world, body, body.x, body.y):
        _sort_hits(world)
        first, body.landed = world.hits[0], body.vy < 0
        if body.landed:
            for at in range(world.hit_count):
                _back_out_of_floor(world, body, world.hits[at])
                body.x += motion_of(world, world.hits[at])[2]
        while body.vy > 0 and blocked(world, body, body.x, body.y):
            body.y -= BUMP_STEP
        body.vy = min(0.0, motion_of(world, first)[3])
        world.work += 2
    body.y = _hundredths(body.y)


@helper
def _ramp_height(world: World, body: Body, x: float, most: float) -> float:
    """From a rise that is thought to be free, come down by whole pixels to the last that is."""
    rise = most
    while rise > 0:
        rise -= 1
        if blocked(world, body, x, body.y + rise):
            break
    return rise + 1


@inline
def _move_across(world: World, body: Body, start_x: float, start_y: float) -> None:
    """The whole stride, or that up a ramp, or else the most that a search by halves finds.

    The stride is from where the frame began, so it undoes what a lift carried. A ramp is tried at
    the height where the frame began, and so are all the tries after it.
    """
    sign, stride = math.copysign(1.0, body.vx), abs(body.vx)
    fits, most, height, rise = 0.0, stride, body.y, 0.0
    for _ in range(MOST_TRIES):
        x = start_x + stride * sign
        if not blocked(world, body, x, height):
            fits = stride
            if most <= fits:
                break
            stride = (most + fits) // 2 + (most + fits) % 2
            continue
        height = start_y + stride
        if not blocked(world, body, x, height):
            rise = _ramp_height(world, body, x, stride)
            break
        most = stride - 1
        if most <= fits:
            stride = fits
            break
        stride = (most + fits) // 2
    body.x, body.y = start_x + stride * sign, body.y + rise


@helper
def _step_among_pieces(world: World, body: Body) -> None:
    if body.touches & SOLID:
        _push_out(world, body)
    start_x, start_y = body.x, body.y
    _move_up_or_down(world, body)
    if body.vx:
        _move_across(world, body, start_x, start_y)
    sense(world, body)


@helper
def step(world: World, body: Body) -> None:
    """Movers stay as they are at `world.time`."""
    if not body.touches & LADDER:
        body.vy -= body.gravity
    body.landed = False
    world.work += 1
    box = box_at(world, body.shape, body.x, body.y + body.vy)
    left, right = box[LEFT] + min(body.vx, 0.0) - TIE, box[RIGHT] + max(body.vx, 0.0) + TIE
    around = left, box[BOTTOM] - GROUND_GAP - LANDING_STEP, right, box[TOP] + LANDING_STEP
    if body.touches & SOLID or not is_clear(world, around):
        _step_among_pieces(world, body)
    else:
        body.x, body.y = body.x + body.vx, _hundredths(body.y + body.vy)
        body.touches, body.ground, body.over_hazard = 0, NONE, False


@helper
def stand_at(world: World, body: Body, x: float, y: float) -> None:
    """Put a body's feet at a point, at rest."""
    body.x = body.y = body.vx = body.vy = 0.0
    body.x, body.y = x - feet_x(world, body), y - feet_y(world, body)
    sense(world, body)
    body.landed = body.ground != NONE


@helper
def is_near_movers(world: World, body: Body, reach: float) -> bool:
    """Whether the course of any comes within a distance of it."""
    if len(world.movers.known) == 0:
        return False
    left, bottom, right, top = box_at(world, body.shape, body.x, body.y)
    box, near = (left - reach, bottom - reach, right + reach, top + reach), False
    look_around(world, box)
    for at in range(world.near_count):
        piece = world.index.found[at]
        near |= world.mover_rows[piece] != NONE and meets(world.index, piece, box)
    return near


@inline
def is_harmed(body: Body) -> bool:
    return body.touches & HAZARD != 0
