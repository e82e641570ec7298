"""One frame for every agent: choose its keys, take its step, and note what has happened."""

import math

from ....jit import Ints, helper, inline, kernel
from ...engine.kernels.shapes import TIE
from ...engine.kernels.step import LANDING_STEP, blocked, copy_body, feet_y, sense
from ...engine.kernels.world import LADDER, NONE, World
from ...moves.kernels.moves import GOING, is_standing, judge, play_frame, press_keys
from ...moves.kernels.nodes import MoveGraph, locate, locate_near
from ...moves.kernels.survey import ROUGHNESS
from .arrival import (
    approach,
    is_near_enough,
    is_nearly_there,
    offset_to,
    stays_settled,
    touches_target,
)
from .footwork import (
    escape,
    leave_hazard,
    motion_kind,
    recover,
    spread_out,
    stays_behind,
    take_step,
    watch_movers,
)
from .goals import CHASE, Goal
from .pursuit import follow_field
from .rehearsal import OFF_GRAPH, is_same_landing, rehearse
from .state import (
    ARRIVED,
    GOT_STUCK,
    IDLE,
    MOVING,
    PATH_CHANGED,
    STUCK,
    UNREACHABLE,
    WAITING,
    WAYPOINT_REACHED,
    Pack,
    Runner,
    announce,
    finish,
    has_time,
    settle,
    want_field,
)

STUCK_FRAMES = 180  # One that is trying to move and gets nowhere for so long is stuck.
QUEUE_FRAMES = 20  # One that stands behind another for longer is waiting, not just dropping back.


@helper
def _pursue(pack: Pack, runner: Runner, goal: Goal, touches: bool) -> None:
    """For a runner that stands, or holds a ladder."""
    world, body = pack.world, runner.body
    runner.settled = runner.settled and stays_settled(pack, runner, goal)
    if runner.settled:
        if goal.chaser_count > 1:
            spread_out(pack, runner, goal, offset_to(world, body, goal.target)[0])
        return
    graph, was_waiting, runner.state = pack.graphs[runner.graph], runner.state == WAITING, MOVING
    if goal.kind == CHASE and is_near_enough(pack, runner, goal, touches):
        settle(runner, goal, runner.node, True)
    elif goal.chaser_count > 1 and stays_behind(pack, runner, goal):
        runner.state = WAITING if was_waiting or runner.stalled > QUEUE_FRAMES else MOVING
    elif is_nearly_there(world, graph, body, goal) and approach(pack, runner, goal):
        return
    elif runner.node != NONE:
        follow_field(pack, runner, goal)
    elif not goal.serial or not graph.settled:
        want_field(pack, runner)
    elif has_time(pack) and not escape(pack, runner, OFF_GRAPH):
        settle(runner, goal, NONE, False)


@helper
def _check_move(pack: Pack, runner: Runner, has_new_field: bool) -> None:
    """A move goes on unless it is over, or something has changed and it no longer does its job."""
    world, graph = pack.world, pack.graphs[runner.graph]
    if judge(world, graph.abilities, runner.body, runner.move) != GOING:
        runner.moving = False
        announce(runner, WAYPOINT_REACHED * (runner.move.airborne and runner.goal != NONE))
        return
    runner.needs_rehearsal |= runner.disturbed or pack.world_changed
    runner.needs_rehearsal |= has_new_field and runner.improvising
    runner.needs_rehearsal |= world.surprised and runner.meets_mover
    if not runner.needs_rehearsal or not has_time(pack):
        return
    runner.needs_rehearsal = False
    still_works = not runner.improvising and rehearse(pack, runner, runner.move, False) < OFF_GRAPH
    if still_works and is_same_landing(graph, runner.node, pack.landing):
        return
    if runner.move.airborne:
        recover(pack, runner)
    else:
        runner.moving = False


@helper
def _choose_keys(pack: Pack, runner: Runner, touches: bool) -> None:
    world, graph, body = pack.world, pack.graphs[runner.graph], runner.body
    has_new_field = runner.goal != NONE and runner.serial != pack.goals[runner.goal].serial
    if runner.moving:
        _check_move(pack, runner, has_new_field)
    if not runner.moving:
        body.vx = 0.0
        body.vy = 0.0 if body.touches & LADDER else body.vy
        if not (is_standing(body) or body.touches & LADDER):
            runner.settled = False
            if has_time(pack) and feet_y(world, body) > world.bottom and not runner.frozen:
                recover(pack, runner)
        elif not runner.frozen:
            if not runner.settled or pack.world_changed:
                last = runner.node if graph.settled and not runner.near_movers else NONE
                runner.node = locate_near(world, graph, body, last)
            is_dodging = leave_hazard(pack, runner) or watch_movers(pack, runner)
            if not is_dodging and runner.goal != NONE:
                _pursue(pack, runner, pack.goals[runner.goal], touches)
        elif runner.settled:
            runner.settled = stays_settled(pack, runner, pack.goals[runner.goal])
    if runner.moving:
        pack.stepped, runner.state = False, MOVING
        press_keys(world, graph.abilities, body, runner.move)
    if has_new_field:
        runner.serial = pack.goals[runner.goal].serial
        announce(runner, PATH_CHANGED * (not runner.settled))


@helper
def _note_progress(pack: Pack, runner: Runner, touches: bool) -> None:
    body, abilities = runner.body, pack.graphs[runner.graph].abilities
    if runner.goal == NONE:
        runner.state = IDLE
    elif touches:
        finish(runner, pack.goals[runner.goal], True)
    elif not runner.settled and (runner.reached or runner.state == MOVING):
        runner.finished = runner.reached = False
    if runner.finished:
        runner.state = ARRIVED if runner.reached else UNREACHABLE
    elif runner.frozen and runner.goal != NONE and not runner.moving:
        runner.state = WAITING
    is_elsewhere = abs(body.x - runner.stall_x) + abs(body.y - runner.stall_y) > 2 * abilities.speed
    if is_elsewhere or runner.state not in (MOVING, STUCK) or runner.frozen or runner.near_movers:
        runner.stall_x, runner.stall_y = body.x, body.y
        runner.stalled = runner.stalled_steps = 0
    runner.stalled += 1
    runner.stalled_steps += body.vx != 0 and not runner.disturbed
    if runner.stalled > STUCK_FRAMES:
        announce(runner, GOT_STUCK * (runner.stalled == STUCK_FRAMES + 1))
        runner.state = STUCK


@helper
def _locate_runner(world: World, graph: MoveGraph, runner: Runner) -> None:
    """After the game has changed its body."""
    body = runner.body
    from_other = abs(body.x - runner.other_x) + abs(body.y - runner.other_y)
    if not runner.sure_of_lifts and from_other < TIE:
        body.lifts_early, runner.sure_of_lifts = True, True
    sense(world, body)
    body.landed = body.vy <= 0 and blocked(world, body, body.x, body.y - ROUGHNESS - LANDING_STEP)
    if not runner.moving:
        is_held = is_standing(body) or body.touches & LADDER != 0
        runner.node = locate(world, graph, body) if is_held else NONE


@kernel
def locate_runners(pack: Pack, slots: Ints) -> None:
    for slot in slots:
        runner = pack.runners[pack.numbers[slot]]
        _locate_runner(pack.world, pack.graphs[runner.graph], runner)
        pack.nodes[runner.number] = runner.node


@helper
def _note_other_step(pack: Pack, runner: Runner) -> None:
    """Where its engine puts it will show whether the game moves lifts first, if they matter."""
    trial, after = pack.trial, pack.next
    runner.sure_of_lifts = not runner.disturbed and not math.isnan(runner.other_x)
    runner.other_x = math.nan
    if runner.near_movers:
        copy_body(runner.body, trial)
        trial.lifts_early = True
        play_frame(pack.world, trial)
        pack.world.time = 0
        if abs(trial.x - after.x) + abs(trial.y - after.y) > 2 * TIE:
            runner.other_x, runner.other_y = trial.x, trial.y


@inline
def _list(slots: Ints, count: int, slot: int, wanted: bool) -> int:
    slots[count] = slot
    return count + wanted


@helper
def _play_runner(pack: Pack, slot: int) -> None:
    world, runner, after = pack.world, pack.runners[pack.numbers[slot]], pack.next
    body, touches, pack.stepped = runner.body, False, False
    if runner.near_movers or pack.world_changed:
        sense(world, body)
    if runner.goal != NONE and pack.goals[runner.goal].kind == CHASE:
        touches = touches_target(world, body, pack.goals[runner.goal])
    _choose_keys(pack, runner, touches)
    if not pack.stepped:
        take_step(pack, runner)
    if not runner.sure_of_lifts:
        _note_other_step(pack, runner)
    _note_progress(pack, runner, touches)
    runner.disturbed, runner.motion = False, motion_kind(world, runner, after)

    position, velocity = pack.positions[slot], pack.velocities[slot]
    is_ours = not runner.has_engine
    moved = after.x != position[0] or after.y != position[1]
    pack.moved_count = _list(pack.moved, pack.moved_count, slot, moved and is_ours)
    turned = after.vx != velocity[0] or after.vy != velocity[1]
    pack.turned_count = _list(pack.turned, pack.turned_count, slot, turned and is_ours)
    pack.report_count = _list(pack.reports, pack.report_count, slot, runner.events != 0)
    position[0], position[1], velocity[0], velocity[1] = after.x, after.y, after.vx, after.vy
    pack.keys[slot, 0], pack.keys[slot, 1] = body.vx, body.vy
    pack.nodes[runner.number] = runner.node
    copy_body(after, body)


@kernel
def play_runners(pack: Pack) -> None:
    """Whoever first found no time to rehearse is the first to have it in the next frame."""
    pack.frame += 1
    pack.moved_count = pack.turned_count = pack.report_count = pack.wanting_count = 0
    first, late = pack.first if pack.first < pack.count else 0, NONE
    for turn in range(pack.count):
        slot = first + turn - (pack.count if first + turn >= pack.count else 0)
        if late == NONE and not has_time(pack):
            late = slot
        _play_runner(pack, slot)
    pack.first, pack.world_changed = max(late, 0), False
