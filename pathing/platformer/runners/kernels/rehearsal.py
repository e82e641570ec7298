"""Before an agent leaves the ground, it plays the move out from exactly where it is.

The graph says which move to try. The rehearsal says whether that works from here and now, with
the hit box that the sprite has and the lifts where they are.
"""

import math

from ....jit import helper, inline
from ...engine.kernels.index import gather
from ...engine.kernels.shapes import TIE
from ...engine.kernels.step import (
    GROUND_GAP,
    Body,
    blocked,
    copy_body,
    feet_x,
    feet_y,
    is_harmed,
    is_near_movers,
)
from ...engine.kernels.world import FAR, LADDER, NONE, World, motion_of
from ...moves.kernels.moves import (
    JUMP,
    UNDER,
    Move,
    copy_move,
    flight_times,
    frames_of,
    is_crushed,
    key_toward,
    play_frame,
    play_out,
    set_move,
)
from ...moves.kernels.nodes import (
    AIM_X,
    AIM_Y,
    DECK,
    LIFT_X,
    LIFT_Y,
    RUNG,
    STYLE,
    TURN_Y,
    VIA_X,
    MoveGraph,
    is_neighbor,
    is_too_far_down,
    locate,
)
from .goals import Goal, frames_from, way_from
from .state import Pack, Runner

# Frames. What a safe landing is worth when the way on from it is not known, or it is at no node.
UNKNOWN, OFF_GRAPH = 1e12, 2e12
UNSAFE = NONE - 1
FLIPS_LATE, FLIPS_EARLY, NEVER_FLIPS = range(3)
LINGER = 16  # Frames for which a landing near a mover, or just over a hazard, has to stay safe.
GOOD_ENOUGH = 0.5  # Frames over the plan's, within which it looks for no better take-off.
RUN_UPS = 6  # Take-offs that it tries: where it is, at the node, and a step or two to each side.
WALK_AHEAD = 12  # Nodes past a landing that it may steer for.
FAN = 5  # Distances to each side that it steers for, when it has no plan.
MOST_TARGETS = 12  # Ledges that it also tries then.


@helper
def is_in_danger(world: World, graph: MoveGraph, body: Body, aim_x: float, frames: int) -> bool:
    """Whether a body that walks to some x is soon hurt or crushed.

    With `nan` it stands, and then it is in danger too if its lift leaves it in the air.
    """
    for _ in range(frames):
        body.vx = key_toward(world, body, aim_x, graph.abilities.speed)
        body.vy = 0.0 if body.touches & LADDER else body.vy
        play_frame(world, body)
        if is_harmed(body) or is_crushed(world, body):
            return True
    if body.ground != NONE or body.touches & LADDER or not math.isnan(aim_x):
        return False
    return not blocked(world, body, body.x, body.y - graph.abilities.height / 2)


@helper
def _play(pack: Pack, runner: Runner, move: Move, flip: int, lifts_early: bool) -> int:
    """Gives the node at which `pack.trial` ends: `NONE` if there is none, or `UNSAFE`."""
    world, graph, trial = pack.world, pack.graphs[runner.graph], pack.trial
    copy_body(runner.body, trial)
    copy_move(move, pack.played)
    trial.flips_early, trial.lifts_early = flip == FLIPS_EARLY, lifts_early
    trial.mirror, world.time = NONE if flip == NEVER_FLIPS else trial.mirror, 0
    if not play_out(world, graph.abilities, trial, pack.played):
        return UNSAFE
    node = locate(world, graph, trial)
    if trial.over_hazard or is_near_movers(world, trial, GROUND_GAP):
        copy_body(trial, pack.next)
        pack.stepped = False
        if is_in_danger(world, graph, pack.next, math.nan, LINGER + pack.extra_linger):
            return UNSAFE
    return node


@helper
def is_same_landing(graph: MoveGraph, one: int, other: int) -> bool:
    if one < 0 or other < 0:
        return one == other
    if graph.lifts[one] != NONE or graph.lifts[other] != NONE:
        return graph.lifts[one] == graph.lifts[other]
    dx = abs(graph.points[one, 0] - graph.points[other, 0])
    dy = abs(graph.points[one, 1] - graph.points[other, 1])
    rise = graph.abilities.rung if graph.flags[one] & RUNG else graph.abilities.speed
    return dx <= 2 * graph.abilities.pitch and dy <= dx + rise


@helper
def rehearse(pack: Pack, runner: Runner, move: Move, all_cases: bool) -> float:
    """The frames from the end of a move to the goal, or `inf` if the move is unsafe.

    It sets `pack.landing`, and leaves the end in `pack.trial` and `pack.played`.
    Between our update and an agent's own engine, the game may flip the sprite or move the lifts.
    With `all_cases`, the move has to work in each such case that has not been ruled out.
    """
    world, graph, body = pack.world, pack.graphs[runner.graph], runner.body
    flips = 1 if body.mirror == NONE or not runner.has_engine else 2 if runner.sure_of_flips else 3
    met_before, world.met_mover, node = world.met_mover, False, UNSAFE
    for case in range((flips if runner.sure_of_lifts else 2 * flips) if all_cases else 1):
        if case >= flips and not world.met_mover:
            break
        landing = _play(pack, runner, move, case % flips, body.lifts_early != (case >= flips))
        node = landing if case == 0 or is_same_landing(graph, node, landing) else UNSAFE
        if node == UNSAFE:
            break
    world.time, pack.landing, pack.meets_mover = 0, node, world.met_mover
    world.met_mover |= met_before
    if node < 0:
        return OFF_GRAPH if node == NONE else math.inf
    if runner.goal == NONE:
        return UNKNOWN
    frames = frames_from(graph, pack.goals[runner.goal], node, feet_x(world, pack.trial))
    return min(frames, UNKNOWN)


@helper
def consider(pack: Pack, runner: Runner, bar: float) -> None:
    """Keep `pack.candidate` if it is the best so far, and ends under `bar` frames from the goal."""
    left = rehearse(pack, runner, pack.candidate, True)
    total = left + frames_of(pack.played)
    is_idle = abs(pack.trial.x - runner.body.x) + abs(pack.trial.y - runner.body.y) < TIE
    if left >= bar or total >= pack.best_total or (is_idle and not pack.played.airborne):
        return
    graph, node = pack.graphs[runner.graph], runner.node
    if runner.body.ground != NONE and node != NONE and pack.played.airborne:
        if not graph.flags[node] & DECK:
            if is_too_far_down(graph, node, feet_y(pack.world, pack.trial)):
                return
        elif bar < OFF_GRAPH and graph.lifts[pack.landing] == graph.lifts[node]:
            return  # It would be no further on than by standing still.
    copy_move(pack.candidate, pack.best)
    pack.best_total, pack.best_node = total, pack.landing
    pack.best_meets_mover = pack.meets_mover


@helper
def begin_best(pack: Pack, runner: Runner) -> bool:
    if pack.best_total == math.inf:
        return False
    copy_move(pack.best, runner.move)
    runner.moving, runner.node, runner.waited = True, pack.best_node, 0
    runner.improvising, runner.meets_mover = pack.best_total >= UNKNOWN, pack.best_meets_mover
    return True


@helper
def end_of_walk(graph: MoveGraph, goal: Goal, node: int) -> float:
    """The x at which the way from a node leaves its floor or ends, or one on the way there."""
    for _ in range(WALK_AHEAD):
        following = way_from(goal, node)[1]
        if following == NONE:
            return goal.x if node == goal.node else graph.points[node, 0]
        if not is_neighbor(graph, node, following):
            break
        node = following
    return graph.points[node, 0]


@helper
def shift_of(world: World, graph: MoveGraph, node: int) -> tuple[float, float]:
    """How far a node's lift, if it has one, now is from the node's station."""
    if graph.lifts[node] == NONE:
        return 0.0, 0.0
    x, y, _, _ = motion_of(world, graph.lifts[node])
    return x - graph.stations[node, LIFT_X], y - graph.stations[node, LIFT_Y]


@helper
def deck_of(world: World, graph: MoveGraph, node: int) -> tuple[float, float]:
    """The x of the middle of a node's lift, at its station, and half the lift's width."""
    row = world.mover_rows[graph.lifts[node]]
    if row == NONE:  # The lift has gone, and the graph is yet to be repaired.
        return graph.points[node, 0], 0.0
    deck = world.movers.decks[row]
    return graph.stations[node, LIFT_X] + (deck[0] + deck[1]) / 2, (deck[1] - deck[0]) / 2


@helper
def load_move(graph: MoveGraph, edge: int, move: Move) -> None:
    notes = graph.forward.notes[edge]
    set_move(move, int(notes[STYLE]), notes[AIM_X], notes[AIM_Y])
    move.via_x, move.turn_y = notes[VIA_X], notes[TURN_Y]


@inline
def _anchor(graph: MoveGraph, move: Move, target: int) -> None:
    move.lift = graph.lifts[target]
    move.lift_x, move.lift_y = graph.stations[target, LIFT_X], graph.stations[target, LIFT_Y]


@inline
def _aim_for(world: World, graph: MoveGraph, goal: Goal, target: int) -> float:
    if graph.lifts[target] != NONE:
        return deck_of(world, graph, target)[0]
    return end_of_walk(graph, goal, target)


@helper
def consider_leap(pack: Pack, runner: Runner, source: int, target: int) -> None:
    """A plain jump from where it stands. Edges are found with lifts held still, so may not work."""
    graph, goal = pack.graphs[runner.graph], pack.goals[runner.goal]
    set_move(pack.candidate, JUMP, _aim_for(pack.world, graph, goal, target), FAR)
    _anchor(graph, pack.candidate, target)
    consider(pack, runner, way_from(goal, source)[0] - GOOD_ENOUGH)


@helper
def consider_edge(pack: Pack, runner: Runner, source: int, edge: int, promised: float) -> None:
    """Try an edge's move from a few take-offs, until one takes only the frames `promised`."""
    world, graph, goal = pack.world, pack.graphs[runner.graph], pack.goals[runner.goal]
    move, target, speed = pack.candidate, graph.forward.targets[edge], graph.abilities.speed
    shift_x, shift_y = shift_of(world, graph, source)
    load_move(graph, edge, move)
    _anchor(graph, move, target)
    if move.style & UNDER:
        move.via_x, move.turn_y = move.via_x + shift_x, move.turn_y + shift_y
    tried_aim, bar = move.aim_x, way_from(goal, source)[0] - GOOD_ENOUGH
    aim = _aim_for(world, graph, goal, target)
    to_source = graph.points[source, 0] + shift_x - feet_x(world, runner.body)
    steps = math.floor(to_source / speed + 0.5)
    onward = 1 if graph.points[target, 0] > graph.points[source, 0] else -1
    pack.best_total = math.inf
    for attempt in range(RUN_UPS if move.style & JUMP else 1):
        nudge = onward * (attempt // 2) * (1 - 2 * (attempt & 1))
        move.run_up = steps + nudge if attempt else 0
        if attempt and move.run_up == 0:
            continue
        for tried in range(1 + (aim != tried_aim)):
            move.aim_x = tried_aim if tried else aim
            consider(pack, runner, bar)
            if pack.best_total <= promised + GOOD_ENOUGH:
                return
        if attempt >= 2 and pack.best_total < math.inf:
            return


@helper
def consider_anything(pack: Pack, runner: Runner, style: int, bar: float) -> None:
    """With no edge to go by: steer for a fan of places, and for the ledges and lifts in reach."""
    world, graph, move = pack.world, pack.graphs[runner.graph], pack.candidate
    abilities, x, y = graph.abilities, feet_x(world, runner.body), feet_y(world, runner.body)
    launch = abilities.jump_speed if style & JUMP else runner.body.vy
    depth = abilities.apex + 4 * abilities.height
    reach = abilities.speed * flight_times(abilities, launch, -depth)[1]
    for at in range(2 * FAN + 1):
        share = ((at + 1) // 2) / (FAN - 1)
        set_move(move, style, x + (1 - 2 * (at & 1)) * (reach * share if share <= 1 else FAR), y)
        consider(pack, runner, bar)
        if pack.best_total < OFF_GRAPH and runner.goal == NONE:
            return
    count = gather(graph.targets, (x - reach, y - depth, x + reach, y + abilities.apex))
    for at in range(0, count, count // MOST_TARGETS + 1):
        target = graph.targets.found[at]
        set_move(move, style, graph.points[target, 0], FAR)
        _anchor(graph, move, target)
        consider(pack, runner, bar)
