"""Following a goal's field: walking its edges, starting its moves, and waiting for lifts."""

import math

from ....graph.kernels.adjacency import NO_EDGE, find_edge
from ....jit import helper
from ...engine.kernels.shapes import LEFT
from ...engine.kernels.step import feet_x, feet_y
from ...engine.kernels.world import NONE, motion_of
from ...moves.kernels.moves import flight_times, key_toward
from ...moves.kernels.nodes import (
    BANNED,
    DECK,
    PERIOD,
    RIDE_FRAMES,
    RUNG,
    MoveGraph,
    disconnect,
    has_ledge,
    is_neighbor,
)
from ...moves.kernels.survey import ROUGHNESS
from .arrival import approach
from .footwork import begin_hop, escape, go_toward, walk_toward
from .goals import FLEE, INCOMPLETE, Goal, frames_from, way_from
from .rehearsal import begin_best, consider_edge, consider_leap, deck_of, end_of_walk, shift_of
from .state import MOVING, WAITING, Pack, Runner, has_time, is_dithering, settle, want_field

RETRY_FRAMES = 3  # Between tries at a move that waits for a lift.
PATIENCE = 600  # Frames that it waits for a mover to clear the way, before it gives a move up.
# Round trips that it also waits for a lift; and for two, which may take many to come into step.
LAPS, TRANSFER_LAPS = 2, 6
BOARDING_SLACK = 12.0  # Frames by which a move on or off a lift may be slower than the plan.
PLACES = 3  # At which different agents wait for a lift, half a body apart, and stand on one.
LONGEST_RIDE = 256  # Stations.


@helper
def _ban(graph: MoveGraph, source: int, target: int) -> None:
    """A move between two lifts has been tried at all their stations, so those go with it."""
    forward, lifts = graph.forward, graph.lifts
    is_transfer = lifts[source] != NONE and lifts[target] != NONE
    for node in range(len(lifts)) if is_transfer else range(source, source + 1):
        first = forward.firsts[node]
        for at in range(forward.counts[node] if lifts[node] == lifts[source] else 0, 0, -1):
            other = forward.targets[first + at - 1]
            if other == target or (is_transfer and lifts[other] == lifts[target]):
                disconnect(graph, node, other)
                graph.flags[node] |= BANNED
    graph.ban_count += 1


@helper
def _give_up_on(pack: Pack, runner: Runner, source: int, target: int) -> None:
    """An edge does not work in play. It waits first, if a mover or a repair may be the cause."""
    graph, body, boxes = pack.graphs[runner.graph], runner.body, pack.world.shapes.boxes
    runner.waited, runner.state = runner.waited + 1, WAITING
    is_unsure = body.mirror != NONE and not runner.sure_of_flips
    if is_unsure and abs(boxes[body.mirror, LEFT] - boxes[body.shape, LEFT]) <= ROUGHNESS:
        body.mirror = NONE  # The flip is slight, and the sprite may never make it.
    elif (graph.settled and not pack.world.met_mover) or runner.waited > PATIENCE:
        _ban(graph, source, target)
        runner.waited = 0
        want_field(pack, runner)


@helper
def _is_lift_in_reach(pack: Pack, runner: Runner, source: int, target: int) -> bool:
    """A quick test that saves most rehearsals while it waits."""
    world, graph = pack.world, pack.graphs[runner.graph]
    abilities, (dx, dy) = graph.abilities, shift_of(world, graph, target)
    dx += graph.points[target, 0] - feet_x(world, runner.body)
    dy += graph.points[target, 1] - feet_y(world, runner.body)
    frames = flight_times(abilities, abilities.jump_speed, min(dy, 0.0) - abilities.height)[1]
    if graph.lifts[target] != NONE:
        _, _, vx, vy = motion_of(world, graph.lifts[target])
        dx, dy = abs(dx) - abs(vx) * frames, dy - abs(vy) * frames
    else:
        dx = abs(dx)
    planned = abs(graph.points[target, 0] - graph.points[source, 0])  # A walk may outrun a jump.
    reach = max(abilities.speed * frames, planned) + 2 * abilities.pitch + abilities.width
    return dx <= reach + graph.station_gap and dy <= abilities.apex + abilities.height


@helper
def _place_to_wait(pack: Pack, runner: Runner, source: int, is_overdue: bool) -> float:
    """Back from the brink, and not where the next one waits. The rest of the way is its run-up."""
    world, graph, goal = pack.world, pack.graphs[runner.graph], pack.goals[runner.goal]
    abilities, x, place = graph.abilities, graph.points[source, 0], runner.number % PLACES
    if not graph.flags[source] & DECK:
        back = 0.0 if is_overdue else abilities.width * (1 + place) / 2
        outward = has_ledge(graph, source, 1) - has_ledge(graph, source, -1)
        if outward:
            return x - outward * back
        return x + min(max(feet_x(world, runner.body) - x, -back), back)
    middle, half = deck_of(world, graph, source)
    room, shift = max(half - abilities.width / 2 - 1, 0.0), shift_of(world, graph, source)[0]
    # A lift does not carry a body that walks, so it gains on the lift only by this much a frame.
    gain = abilities.speed - abs(motion_of(world, graph.lifts[source])[2])
    ride = way_from(goal, runner.node)[0] - way_from(goal, source)[0]
    spare = ride - BOARDING_SLACK - graph.stations[source, RIDE_FRAMES]
    if spare <= 0 or spare * gain <= 2 * half:
        return middle + shift + math.copysign(max(room - abilities.speed, 0.0), x - middle)
    return middle + shift + min(room, abilities.width) * ((place + 1) % PLACES - 1)


@helper
def _begin_lift_move(pack: Pack, runner: Runner, source: int, edge: int) -> bool:
    """Make the edge's move, or else a plain jump, if that is about as quick as the plan."""
    world, graph, goal = pack.world, pack.graphs[runner.graph], pack.goals[runner.goal]
    promised = way_from(goal, runner.node)[0] + BOARDING_SLACK
    if graph.flags[source] & DECK:  # The plan starts from the lift's very end, at a station.
        end = graph.points[source, 0] + shift_of(world, graph, source)[0]
        promised += abs(end - feet_x(world, runner.body)) / graph.abilities.speed
        promised += graph.stations[source, RIDE_FRAMES]
    consider_edge(pack, runner, source, edge, promised)
    if pack.best_total > promised and graph.abilities.jump_speed:
        consider_leap(pack, runner, source, graph.forward.targets[edge])
    return pack.best_total <= promised and begin_best(pack, runner)


@helper
def _wait_for_lift(pack: Pack, runner: Runner, source: int, edge: int) -> None:
    """Stand ready for a move on or off a lift, and make it when it works."""
    graph, period = pack.graphs[runner.graph], 0.0
    target, riding = graph.forward.targets[edge], graph.flags[source] & DECK != 0
    for end in range(2):
        node = target if end else source
        period += graph.stations[node, PERIOD] if graph.flags[node] & DECK else 0.0
    laps = TRANSFER_LAPS if riding and graph.flags[target] & DECK else LAPS
    runner.waited += 1
    is_overdue = runner.waited > period  # Its chance may last for only a frame.
    is_due = (is_overdue or runner.waited % RETRY_FRAMES == 1) and has_time(pack)
    is_due = is_due and _is_lift_in_reach(pack, runner, source, target)
    if is_due and _begin_lift_move(pack, runner, source, edge):
        return
    if runner.waited > laps * period + PATIENCE:
        _give_up_on(pack, runner, source, target)
        return
    x = _place_to_wait(pack, runner, source, is_overdue)
    if not go_toward(pack, runner, x, graph.points[source, 1]):
        runner.state = MOVING if riding else WAITING


@helper
def _start_move(pack: Pack, runner: Runner, source: int, edge: int) -> bool:
    """If it does not work from here, it may from the node itself."""
    world, graph, goal = pack.world, pack.graphs[runner.graph], pack.goals[runner.goal]
    promised = frames_from(graph, goal, source, feet_x(world, runner.body))
    consider_edge(pack, runner, source, edge, promised)
    x, y = graph.points[source, 0], graph.points[source, 1]
    return begin_best(pack, runner) or (not is_dithering(runner) and go_toward(pack, runner, x, y))


@helper
def _take_edge(pack: Pack, runner: Runner, source: int, target: int) -> None:
    world, graph, goal = pack.world, pack.graphs[runner.graph], pack.goals[runner.goal]
    is_walk = is_neighbor(graph, source, target)
    x, y = graph.points[target, 0], graph.points[target, 1]
    if is_walk and not is_dithering(runner) and walk_toward(pack, runner, x, y):
        if runner.near_movers:
            runner.intent = end_of_walk(graph, goal, target)
        return
    edge = find_edge(graph.forward, source, target)
    if edge == NO_EDGE:
        want_field(pack, runner)
    elif (graph.flags[source] | graph.flags[target]) & DECK:
        _wait_for_lift(pack, runner, source, edge)
    elif runner.waited and runner.waited % RETRY_FRAMES:
        runner.waited, runner.state = runner.waited + 1, WAITING
    elif has_time(pack):
        world.met_mover = False
        if is_walk:
            x = end_of_walk(graph, goal, target)
            started = not is_dithering(runner) and begin_hop(pack, runner, x)
            started = started or escape(pack, runner, way_from(goal, source)[0])
        else:
            started = _start_move(pack, runner, source, edge)
        if not started:
            _give_up_on(pack, runner, source, target)


@helper
def _next_source(pack: Pack, runner: Runner, goal: Goal) -> int:
    """The node whose edge it is to take: past any that are within a step, or on the same lift."""
    world, graph, node = pack.world, pack.graphs[runner.graph], runner.node
    abilities, y = graph.abilities, feet_y(world, runner.body)
    for _ in range(LONGEST_RIDE):
        following = way_from(goal, node)[1]
        if following == NONE or graph.lifts[following] != graph.lifts[node]:
            break
        if graph.lifts[node] == NONE:
            is_walk = is_neighbor(graph, node, following)
            is_climb = (graph.flags[node] | graph.flags[following]) & RUNG != 0
            is_level = abs(graph.points[following, 1] - y) <= abilities.climb_speed / 2
            stride = abilities.speed * (2 if is_walk else 1)
            if key_toward(world, runner.body, graph.points[following, 0], stride):
                break
            if not (is_walk or (is_climb and is_level)):
                break
        node = following
    return node


@helper
def _boarding_ahead(pack: Pack, runner: Runner, goal: Goal, node: int) -> int:
    """The node from which it is to board a lift, if that is a short walk on; else this one."""
    graph, x = pack.graphs[runner.graph], feet_x(pack.world, runner.body)
    ahead, reach = node, PLACES * graph.abilities.width / 2 + graph.abilities.speed
    while len(pack.world.movers.known) and abs(graph.points[ahead, 0] - x) <= reach:
        following = way_from(goal, ahead)[1]
        if following == NONE or graph.flags[ahead] & DECK:
            break
        if graph.flags[following] & DECK:
            return ahead
        if not is_neighbor(graph, ahead, following):
            break
        ahead = following
    return node


@helper
def _end_way(pack: Pack, runner: Runner, goal: Goal, node: int) -> None:
    """It stops at a node that is safe, or else that is as near as it can get."""
    graph = pack.graphs[runner.graph]
    is_there = graph.flags[node] & DECK != 0 or goal.kind == FLEE
    if is_there or not go_toward(pack, runner, graph.points[node, 0], graph.points[node, 1]):
        settle(runner, goal, node, goal.kind == FLEE)


@helper
def follow_field(pack: Pack, runner: Runner, goal: Goal) -> None:
    graph, source = pack.graphs[runner.graph], _next_source(pack, runner, goal)
    source = _boarding_ahead(pack, runner, goal, source)
    cost, target = way_from(goal, source)
    is_last = target == NONE or (target == goal.node and is_neighbor(graph, source, target))
    if cost == math.inf:
        want_field(pack, runner)
    elif is_last and cost < INCOMPLETE and goal.kind != FLEE and approach(pack, runner, goal):
        return
    elif target != NONE:
        _take_edge(pack, runner, source, target)
    elif cost >= INCOMPLETE or goal.kind == FLEE:
        _end_way(pack, runner, goal, source)
