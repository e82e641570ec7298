"""What an agent does between the moves of its plan: careful steps, escapes, and keeping apart."""

import math

from ....jit import helper, inline
from ...engine.kernels.step import (
    GROUND_GAP,
    Body,
    copy_body,
    feet_x,
    feet_y,
    is_harmed,
    is_near_movers,
)
from ...engine.kernels.world import (
    FAR,
    HAZARD,
    LADDER,
    NONE,
    SOLID,
    World,
    cast_ray,
    lift_of,
    motion_of,
)
from ...moves.kernels.moves import (
    JUMP,
    WALK,
    copy_move,
    is_crushed,
    key_toward,
    play_frame,
    set_move,
    steer,
)
from ...moves.kernels.survey import HOVER, ROUGHNESS, touching_at
from .goals import Goal
from .rehearsal import OFF_GRAPH, begin_best, consider, consider_anything, is_in_danger
from .state import CLIMBS, FALLS, JUMPS, MOVING, RIDES, STANDS, WALKS, Pack, Runner, has_time

WATCH_FRAMES = 8  # Between looks at what movers are about to do to it.
WATCH_AHEAD = 32  # Frames.
EXIT_PLACES = 32  # To each side, half a body apart, where it looks for the end of a hazard.
SINK_FRAMES = 8  # In which a body falls `GROUND_GAP`, even with weak gravity.
SHUFFLE_SPACES = 24  # It makes do with less room after walking past so many.
SQUEEZES, SQUEEZE_RATIO = 3, 3.0  # Spacings that it tries in turn, and how much tighter each is.
SHUFFLE_SPREAD = 61  # Up to so many more frames, so that they do not all give up at one place.
# A chaser that runs in step with another drops back, but by no more than so many spaces in all,
# and this share of the frames since. So a crowd keeps its pace.
MOST_PAUSES, PAUSE_REGAIN = 4.0, 0.02
FEW_CHASERS = 12  # So few have room for a queue, so a pause of theirs counts only as:
CHEAP_PAUSE = 0.1
CLAIM_STRIDES = 7919, 104729  # Primes that mix rows and groups into a hash.


@helper
def take_step(pack: Pack, runner: Runner) -> None:
    """With the keys that are in its body, into `pack.next`. It is free of the budget.

    It looks round less widely than a rehearsal does, since the next body is somewhere else.
    """
    world = pack.world
    work, margin = world.work, world.near_margin
    world.near_margin = reach = GROUND_GAP + 2 * pack.graphs[runner.graph].abilities.speed
    copy_body(runner.body, pack.next)
    play_frame(world, pack.next)
    runner.near_movers, pack.stepped = is_near_movers(world, pack.next, reach), True
    world.time, world.work, world.near_margin = 0, work, margin


@helper
def nearest_on_lift(world: World, lift: int, x: float) -> float:
    """The nearest x that is over a lift, as it is now."""
    deck, lift_x = world.movers.decks[world.mover_rows[lift]], motion_of(world, lift)[0]
    return min(max(x, lift_x + deck[0]), lift_x + deck[1])


@helper
def _nears_end_of_lift(world: World, body: Body) -> bool:
    """Whether it walks outward past the end. On its cut corner, a body is not carried along."""
    lift, x = lift_of(world, body.ground), feet_x(world, body)
    return lift != NONE and (x - nearest_on_lift(world, lift, x)) * body.vx > 0


@helper
def _ends_in_harm(pack: Pack, runner: Runner) -> bool:
    """Whether the step that is in `pack.next` does, at once or as it settles on a cut corner."""
    if is_harmed(pack.next) or not pack.next.over_hazard:
        return is_harmed(pack.next)
    copy_body(pack.next, pack.trial)
    sinks = is_in_danger(pack.world, pack.graphs[runner.graph], pack.trial, math.nan, SINK_FRAMES)
    pack.world.time = 0
    return sinks


@helper
def try_step(pack: Pack, runner: Runner, vx: float, vy: float) -> bool:
    """Take a step if it gets somewhere, keeps its hold and does no harm. `vy` is for ladders."""
    body, after = runner.body, pack.next
    on_ladder = body.touches & LADDER != 0
    body.vx, body.vy = vx, vy if on_ladder else body.vy
    take_step(pack, runner)
    holds = after.ground != NONE and not _nears_end_of_lift(pack.world, after)
    holds |= after.touches & LADDER != 0
    is_elsewhere = (vx != 0 and after.x != body.x) or (on_ladder and after.y != body.y)
    if holds and is_elsewhere and (is_harmed(body) or not _ends_in_harm(pack, runner)):
        return True
    body.vx, body.vy, pack.stepped = 0.0, 0.0 if on_ladder else body.vy, False
    return False


@helper
def begin_hop(pack: Pack, runner: Runner, x: float) -> bool:
    """Nothing holds a body to a slope, so it goes down one in hops. It takes no other drop."""
    world, speed = pack.world, pack.graphs[runner.graph].abilities.speed
    start_x, start_y = feet_x(world, runner.body), feet_y(world, runner.body)
    node, runner.node = runner.node, NONE  # So that this is not taken for a drop.
    for aim in (x, start_x + math.copysign(speed, x - start_x)):
        set_move(pack.candidate, WALK, aim, start_y)
        pack.best_total = math.inf
        consider(pack, runner, OFF_GRAPH)
        run, drop = abs(feet_x(world, pack.trial) - start_x), start_y - feet_y(world, pack.trial)
        if run > 0 and drop <= run + speed + ROUGHNESS and begin_best(pack, runner):
            runner.improvising = False
            return True
    runner.node = node
    return False


@helper
def _walking_key(pack: Pack, body: Body, x: float, speed: float) -> float:
    """A lift carries only a body that stands, so one as quick as the body does better.

    One that rises tosses its rider up, though, and carries it only in the frames when it lands.
    """
    world, trial = pack.world, pack.trial
    key = key_toward(world, body, x, speed)
    if (
        lift_of(world, body.ground) == NONE
        or motion_of(world, body.ground)[2] * key < speed * speed
    ):
        return key
    copy_body(body, trial)
    trial.vx = 0.0
    play_frame(world, trial)
    world.time = 0
    return 0.0 if trial.landed else key


@helper
def walk_toward(pack: Pack, runner: Runner, x: float, y: float) -> bool:
    """One careful step toward a place for its feet. False if it is there, or can take none."""
    world, abilities, body = pack.world, pack.graphs[runner.graph].abilities, runner.body
    vx, vy = _walking_key(pack, body, x, abilities.speed), 0.0
    if body.touches & LADDER and (body.ground == NONE or y > feet_y(world, body) + abilities.pitch):
        vy = steer(y - feet_y(world, body), abilities.climb_speed)
    if not (vx or vy):
        return False
    runner.intent = x if lift_of(world, body.ground) == NONE else math.nan
    return runner.halted or try_step(pack, runner, vx, vy)


@helper
def go_toward(pack: Pack, runner: Runner, x: float, y: float) -> bool:
    """As `walk_toward`, but down slopes too."""
    if walk_toward(pack, runner, x, y):
        return True
    if not _walking_key(pack, runner.body, x, pack.graphs[runner.graph].abilities.speed):
        return False
    return not has_time(pack) or begin_hop(pack, runner, x)


@helper
def escape(pack: Pack, runner: Runner, bar: float) -> bool:
    """Begin any move from the ground that ends safely, under `bar` frames from its goal."""
    pack.best_total = math.inf
    consider_anything(pack, runner, 0, bar)
    if pack.graphs[runner.graph].abilities.jump_speed:
        consider_anything(pack, runner, JUMP, bar)
    return begin_best(pack, runner)


@helper
def recover(pack: Pack, runner: Runner) -> None:
    """In the air with no good plan: steer for the best landing. If none is safe, it keeps on."""
    pack.best_total = math.inf
    if runner.moving:
        copy_move(runner.move, pack.candidate)
        pack.candidate.frames = 0
        consider(pack, runner, math.inf)
    consider_anything(pack, runner, 0, math.inf)
    if not begin_best(pack, runner):
        if not runner.moving:
            set_move(runner.move, 0, feet_x(pack.world, runner.body), FAR)
        runner.moving, runner.node, runner.improvising = True, NONE, True


@helper
def _dodge(pack: Pack, runner: Runner) -> bool:
    """To a place that is still safe once the danger has come; or failing that, for a while."""
    pack.extra_linger = WATCH_AHEAD
    has_begun = escape(pack, runner, math.inf)
    pack.extra_linger = 0
    return has_begun or escape(pack, runner, math.inf)


@helper
def _nearest_exit(pack: Pack, runner: Runner) -> float:
    """The nearest x that is clear of hazards, along a level floor with no wall; or else `nan`."""
    world, abilities = pack.world, pack.graphs[runner.graph].abilities
    x, y = feet_x(world, runner.body), feet_y(world, runner.body)
    nearest, places, stride = math.nan, EXIT_PLACES + 1, max(abilities.width / 2, abilities.speed)
    for side in (runner.heading, -runner.heading):
        for place in range(1, places):
            there = x + side * place * stride
            kinds = touching_at(world, abilities, there, y + ROUGHNESS, SOLID | HAZARD)
            if kinds & SOLID or not touching_at(world, abilities, there, y - GROUND_GAP, SOLID):
                break
            if not kinds:
                nearest, places = there, place
                break
    return nearest


@helper
def leave_hazard(pack: Pack, runner: Runner) -> bool:
    """Out of one that has come to where it stands: by one move, or else by a longer walk."""
    if not is_harmed(runner.body) or not has_time(pack):
        return False
    is_due = pack.world_changed or (pack.frame + runner.number) % WATCH_FRAMES == 0
    runner.halted = False
    leaves = is_due and escape(pack, runner, math.inf)
    if not leaves:
        y = feet_y(pack.world, runner.body)
        leaves = walk_toward(pack, runner, _nearest_exit(pack, runner), y)
    if leaves:
        runner.settled, runner.state = False, MOVING
    return leaves


@helper
def _keeps_up(pack: Pack, runner: Runner) -> bool:
    """Whether `pack.trial` only slipped off a slanting lift, which a rider prevents by walking."""
    world, lift = pack.world, lift_of(pack.world, runner.body.ground)
    if lift == NONE or not runner.waited or is_harmed(pack.trial) or is_crushed(world, pack.trial):
        return False
    _, _, vx, vy = motion_of(world, lift)
    return vy != 0 and 0 < abs(vx) <= pack.graphs[runner.graph].abilities.speed


@helper
def watch_movers(pack: Pack, runner: Runner) -> bool:
    """Halt for a lift or a hazard that is about to cross its walk. True if it has to dodge one."""
    world, graph, trial = pack.world, pack.graphs[runner.graph], pack.trial
    intent, runner.intent = runner.intent, math.nan
    runner.halted &= runner.near_movers
    runner.watch_in = runner.watch_in - 1 if runner.near_movers else 0
    is_due = runner.near_movers and runner.watch_in <= 0
    if not is_due or is_harmed(runner.body) or not has_time(pack):
        return False
    runner.watch_in = WATCH_FRAMES
    for aim in (intent, math.nan):
        copy_body(runner.body, trial)
        is_safe = not is_in_danger(world, graph, trial, aim, WATCH_AHEAD) or _keeps_up(pack, runner)
        world.time = 0
        if is_safe:
            runner.halted = math.isnan(aim) and not math.isnan(intent)
            return False
    runner.halted = False
    return _dodge(pack, runner)


@inline
def _cell_of(world: World, body: Body, goal: Goal, heading: int, squeeze: int) -> tuple[int, float]:
    """The hash of a body's place, and the pixels that chasers keep apart at that squeeze."""
    x, y, space = feet_x(world, body), feet_y(world, body), goal.spacing / SQUEEZE_RATIO**squeeze
    cell = math.floor(x / space) + CLAIM_STRIDES[0] * math.floor(y / (2 * space) + 0.5)
    return cell + CLAIM_STRIDES[1] * (SQUEEZES * (3 * goal.group + heading) + squeeze), space


@inline
def _claim(pack: Pack, runner: Runner, goal: Goal, heading: int, squeeze: int) -> None:
    place = _cell_of(pack.world, runner.body, goal, heading, squeeze)[0] & (len(pack.claims) - 1)
    pack.claims[place], pack.claim_frames[place] = runner.number, pack.frame


@helper
def _is_crowded(pack: Pack, runner: Runner, goal: Goal, heading: int, squeeze: int) -> bool:
    """Whether another chaser of its sprite, going the same way or at rest, has claimed its place.

    On the move, the one in front has the better claim. At rest, the one that came first in this
    frame has.
    """
    world, mask = pack.world, len(pack.claims) - 1
    x, y = feet_x(world, runner.body), feet_y(world, runner.body)
    cell, space = _cell_of(world, runner.body, goal, heading, squeeze)
    for near in range(2 if heading else 9):
        offset = near * heading if heading else near % 3 - 1 + CLAIM_STRIDES[0] * (near // 3 - 1)
        place = (cell + offset) & mask
        if pack.claim_frames[place] >= pack.frame - abs(heading):
            other = pack.runners[pack.claims[place]]
            dx, dy = feet_x(world, other.body) - x, feet_y(world, other.body) - y
            is_first = dx * heading > 0 or (dx * heading == 0 and other.number < runner.number)
            is_near = abs(dx) < space and abs(dy) < space and other.number != runner.number
            if is_near and (is_first or not heading):
                return True
    return False


@helper
def _takes_place(pack: Pack, runner: Runner, goal: Goal, squeeze: int) -> bool:
    """A place to rest has to be free at its squeeze and each tighter one, and is claimed at all."""
    for tighter in range(squeeze, SQUEEZES):
        if _is_crowded(pack, runner, goal, 0, tighter):
            return False
    for tighter in range(squeeze, SQUEEZES):
        _claim(pack, runner, goal, 0, tighter)
    return True


@helper
def stays_behind(pack: Pack, runner: Runner, goal: Goal) -> bool:
    """Whether a chaser waits a frame, so as not to run as one sprite with another."""
    abilities = pack.graphs[runner.graph].abilities
    runner.pauses = max(runner.pauses - PAUSE_REGAIN, 0.0)
    is_crowded = _is_crowded(pack, runner, goal, runner.heading, 0)
    _claim(pack, runner, goal, runner.heading, 0)
    if not is_crowded or runner.near_movers:
        return False
    if runner.pauses * abilities.speed >= MOST_PAUSES * goal.spacing:
        return False
    runner.pauses += 1.0 if goal.chaser_count > FEW_CHASERS else CHEAP_PAUSE
    return True


@helper
def spread_out(pack: Pack, runner: Runner, goal: Goal, to_target: float) -> None:
    """A chaser that has arrived steps aside until it has a place of its own, turning at ledges."""
    world, abilities, body = pack.world, pack.graphs[runner.graph].abilities, runner.body
    patience = SHUFFLE_SPACES * goal.spacing / abilities.speed + runner.number % SHUFFLE_SPREAD
    squeeze = max(int(2 * runner.shuffles / patience) - 1, 0)  # Each lasts half as long again.
    if squeeze >= SQUEEZES or _takes_place(pack, runner, goal, squeeze):
        return
    if not runner.side:
        keeps_back = runner.stop_distance >= 0
        runner.side = 1 - 2 * (to_target > 0 if keeps_back else runner.number & 1)
    runner.shuffles += 1
    x, y, side = feet_x(world, body), feet_y(world, body), runner.side
    if body.ground == NONE:
        went = try_step(pack, runner, 0.0, side * abilities.climb_speed)
    else:
        ahead, depth = x + side * abilities.speed, abilities.width / 2 + 2 * abilities.speed
        is_firm = cast_ray(world, ahead, y + abilities.speed + HOVER, 0.0, -depth - ROUGHNESS) <= 1
        is_over_gap = cast_ray(world, x, y + HOVER, 0.0, -depth) > 1
        is_firm |= is_over_gap and runner.shuffles < abilities.width
        went = is_firm and go_toward(pack, runner, ahead, y)
    runner.side = side if went else -side


@inline
def motion_kind(world: World, runner: Runner, body: Body) -> int:
    runner.heading = runner.heading if body.vx == 0 else 1 if body.vx > 0 else -1
    if body.touches & LADDER and (body.ground == NONE or body.vy > 0):
        return CLIMBS
    is_hop = runner.moving and runner.move.style & WALK != 0
    is_flying = runner.moving and runner.move.airborne and not (body.landed and body.ground != NONE)
    if not is_hop and (is_flying or body.ground == NONE):
        return JUMPS if body.vy > 0 else FALLS
    has_just_landed = runner.moving and runner.move.airborne
    if lift_of(world, body.ground) != NONE and (has_just_landed or not body.vx):
        return RIDES
    return WALKS if body.vx else STANDS
