"""A move is a short rule for which keys to hold: a walk, a climb, a drop or a jump.

The same code plays a move out ahead of time and presses the keys for real, so what was tried is
what happens. A move steers for places rather than by the clock, so it suits many starts.
"""

import math

from ....jit import Struct, helper, inline
from ...engine.kernels.shapes import LEFT, RIGHT
from ...engine.kernels.step import (
    GROUND_GAP,
    Body,
    blocked,
    feet_x,
    feet_y,
    is_harmed,
    is_near_movers,
    sense,
    step,
)
from ...engine.kernels.world import HORIZON, LADDER, LIFT, NONE, SOLID, World, motion_of

# Bits of a move's style.
JUMP = 1  # After its run-up. The bit is cleared on take-off.
KEEP_LEFT, KEEP_RIGHT = 2, 4  # Stay on that side of `via_x` until it has risen to `turn_y`,
UNDER = 8  # or with this, until it has fallen to there.
WALK, RIDE = 16, 32  # Only in a graph: edges that need no rehearsal.

GOING, SAFE, FAILED = range(3)  # How a move is getting on.

WEDGED = 8.0  # Pixels. A body that no such move to any side would free is wedged.
JAM_COST = 6.0  # Frames added to a move that goes a little way into a wall.
LIFT_RISE = 12.0  # Pixels. A lift that has run into a body further than this is crushing it.


class Abilities(Struct):
    """One body and its numbers. All the agents that have them share a graph."""

    shape: int
    width: float
    height: float
    senses: int
    speed: float
    jump_speed: float
    climb_speed: float
    gravity: float
    max_drop: float
    apex: float  # How high it jumps.
    pitch: float  # Between nodes along a floor.
    rung: float  # Between nodes up a ladder.
    ground_frames: int  # The longest that a move stays on a floor or a ladder.


class Move(Struct):
    style: int
    run_up: int  # Steps to the right, or to the left if negative, before it jumps.
    via_x: float
    turn_y: float
    aim_x: float
    aim_y: float  # Where it climbs to, on a ladder.
    lift: int  # If not `NONE`, its places move with this piece. They were set with it at:
    lift_x: float
    lift_y: float

    frames: int
    jams: int  # Frames that ended with it a little way into a wall.
    airborne: bool  # Whether it has left the ground yet.
    was_unharmed: bool  # A frame ago. So a move may start in a hazard, to get out of it.
    last_x: float
    last_y: float


@helper
def set_move(move: Move, style: int, aim_x: float, aim_y: float) -> None:
    move.style, move.aim_x, move.aim_y = style, aim_x, aim_y
    move.run_up = move.frames = move.jams = 0
    move.lift, move.airborne, move.was_unharmed = NONE, False, False


@helper
def copy_move(move: Move, copy: Move) -> None:
    copy.style, copy.run_up = move.style, move.run_up
    copy.via_x, copy.turn_y = move.via_x, move.turn_y
    copy.aim_x, copy.aim_y = move.aim_x, move.aim_y
    copy.lift, copy.lift_x, copy.lift_y = move.lift, move.lift_x, move.lift_y
    copy.frames, copy.airborne, copy.was_unharmed = move.frames, move.airborne, move.was_unharmed
    copy.last_x, copy.last_y, copy.jams = move.last_x, move.last_y, move.jams


@inline
def keep_to(side: int) -> int:
    return KEEP_RIGHT if side > 0 else KEEP_LEFT


@inline
def steer(distance: float, speed: float) -> float:
    """A key is down or up, so a place is reached to within half a step."""
    return math.copysign(speed, distance) if abs(distance) > speed / 2 else 0.0


@helper
def key_toward(world: World, body: Body, x: float, speed: float) -> float:
    """A hit box that flips may be carried past the place just by turning round to it."""
    distance = x - feet_x(world, body)
    if body.mirror != NONE and distance * body.facing < 0:
        box = world.shapes.boxes[body.mirror]
        flipped = x - body.x - (box[LEFT] + box[RIGHT]) / 2
        distance = math.copysign(max(-flipped * body.facing, 0.0), distance)
    return steer(distance, speed)


@helper
def flight_times(abilities: Abilities, launch: float, rise: float) -> tuple[float, float]:
    """When a body that sets off upward at a speed is that much higher, going up and coming down."""
    speed = launch - abilities.gravity / 2
    root = math.sqrt(max(speed * speed - 2 * abilities.gravity * rise, 0.0))
    return (speed - root) / abilities.gravity, (speed + root) / abilities.gravity


@inline
def can_jump(body: Body) -> bool:
    """As a player can, but only once it has landed, and never from a ladder."""
    return body.landed and body.ground != NONE and not body.touches & LADDER


@inline
def is_standing(body: Body) -> bool:
    return body.ground != NONE and body.vy <= 0


@inline
def _shift(world: World, move: Move) -> tuple[float, float]:
    """How far a move's places have gone with its lift."""
    if move.lift == NONE:
        return 0.0, 0.0
    x, y, _, _ = motion_of(world, move.lift)
    return x - move.lift_x, y - move.lift_y


@helper
def press_keys(world: World, abilities: Abilities, body: Body, move: Move) -> None:
    """Set the body's velocity for this frame, as a player's keys would."""
    y = feet_y(world, body)
    move.frames += 1
    move.last_x, move.last_y = body.x, body.y
    if move.style & JUMP:
        if move.run_up or not can_jump(body):
            body.vx = steer(move.run_up * abilities.speed, abilities.speed)
            move.run_up -= (move.run_up > 0) - (move.run_up < 0)
            return
        body.vy, move.airborne = abilities.jump_speed, True
        move.style &= ~JUMP
    shift_x, shift_y = _shift(world, move)
    aim = move.aim_x + shift_x
    if move.style & (KEEP_LEFT | KEEP_RIGHT):
        if move.style & UNDER:  # That is the ledge that it leaves, which no lift moves.
            via, is_past = move.via_x, y <= move.turn_y
        else:
            via, is_past = move.via_x + shift_x, y >= move.turn_y + shift_y or body.vy <= 0
        if is_past:
            move.style &= ~(KEEP_LEFT | KEEP_RIGHT | UNDER)
        else:
            aim = min(aim, via) if move.style & KEEP_LEFT else max(aim, via)
    body.vx = key_toward(world, body, aim, abilities.speed)
    if body.touches & LADDER:
        body.vy = steer(move.aim_y - y, abilities.climb_speed)


@inline
def is_crushed(world: World, body: Body) -> bool:
    return body.touches & LIFT != 0 and blocked(world, body, body.x, body.y + LIFT_RISE)


@helper
def _is_wedged(world: World, body: Body) -> bool:
    """The engine can leave a body in a corner. From deep in one, it throws it through the wall."""
    for side in (-1, 1):
        if not blocked(world, body, body.x + side * WEDGED, body.y):
            return False
        if not blocked(world, body, body.x, body.y + side * WEDGED):
            return False
    return True


@inline
def frames_of(move: Move) -> float:
    """What a move that has been played costs. One that stays out of walls is better."""
    return move.frames + JAM_COST * min(move.jams, 1)


@helper
def judge(world: World, abilities: Abilities, body: Body, move: Move) -> int:
    """Before each frame. A move ends on the first floor or ladder that it comes to from the air."""
    if is_harmed(body) and move.was_unharmed:
        return FAILED
    move.was_unharmed = not is_harmed(body)
    fallen = feet_y(world, body) + abilities.height < world.bottom
    if fallen or move.frames >= HORIZON or is_crushed(world, body):
        return FAILED
    is_jammed = body.touches & (SOLID | LIFT) == SOLID and move.frames > 0
    if is_jammed:
        move.jams += body.mirror == NONE
        if _is_wedged(world, body):
            return FAILED
    on_ladder = body.touches & LADDER != 0
    if move.style & JUMP:
        return FAILED if on_ladder or move.frames > abilities.ground_frames else GOING
    move.airborne |= body.ground == NONE and not on_ladder
    if move.airborne:
        over = on_ladder or can_jump(body)
    else:
        over = move.frames > 0 and _is_there(world, abilities, body, move)
    if over and is_jammed:  # Let go of the keys, and see where the engine pushes it out to.
        move.style, move.lift = 0, NONE
        move.aim_x, move.aim_y = feet_x(world, body), feet_y(world, body)
    if not over or is_jammed:
        return GOING
    return SAFE if move.was_unharmed else FAILED


@helper
def _is_there(world: World, abilities: Abilities, body: Body, move: Move) -> bool:
    """Whether a walk or a climb has got as far as it will."""
    if move.frames > abilities.ground_frames or (body.x == move.last_x and body.y == move.last_y):
        return True
    aim = move.aim_x + _shift(world, move)[0]
    if move.style & UNDER or key_toward(world, body, aim, abilities.speed):
        return False
    climb = steer(move.aim_y - feet_y(world, body), abilities.climb_speed)
    return not (body.touches & LADDER and climb)


@helper
def _turn_round(world: World, body: Body) -> None:
    if body.mirror != NONE and body.vx * body.facing < 0:
        body.shape, body.mirror, body.facing = body.mirror, body.shape, -body.facing
        sense(world, body)


@helper
def _move_lifts(world: World, body: Body) -> None:
    world.time += 1
    if not world.timeless and is_near_movers(world, body, GROUND_GAP + abs(body.vx) + abs(body.vy)):
        world.met_mover = True
        sense(world, body)


@helper
def play_frame(world: World, body: Body) -> None:
    """A step, with what the game does before or after it: it moves lifts, and may flip a sprite."""
    if body.flips_early:
        _turn_round(world, body)
    if body.lifts_early:
        _move_lifts(world, body)
    step(world, body)
    _turn_round(world, body)
    if not body.lifts_early:
        _move_lifts(world, body)


@helper
def play_out(world: World, abilities: Abilities, body: Body, move: Move) -> bool:
    """Play a move to its end, changing the body and the move. True if that is safe."""
    while True:
        outcome = judge(world, abilities, body, move)
        if outcome != GOING:
            return outcome == SAFE
        press_keys(world, abilities, body, move)
        play_frame(world, body)
