"""Finds a node's edges, by trying a few well-aimed moves from it with the real step.

Any move that ends safely gives an edge, wherever that is. So a guess that is wrong costs time, and
never makes an edge that cannot be taken.
"""

from ....jit import helper, inline
from ...engine.kernels.index import gather
from ...engine.kernels.shapes import BOTTOM, LEFT, RIGHT, TOP
from ...engine.kernels.step import feet_x, feet_y, stand_at
from ...engine.kernels.world import FAR, NONE, World, lift_of
from .moves import (
    JUMP,
    KEEP_LEFT,
    KEEP_RIGHT,
    RIDE,
    UNDER,
    WALK,
    Move,
    copy_move,
    flight_times,
    frames_of,
    keep_to,
    play_out,
    set_move,
)
from .nodes import (
    BOTTOM_END,
    DECK,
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
    RIGHT_LEDGE,
    RUNG,
    SAME_PLACE,
    TOP_END,
    MoveGraph,
    column_of,
    connect,
    has_ledge,
    is_too_far_down,
    locate,
    pin_lifts,
)
from .survey import HOVER, ROUGHNESS, is_on_ladder

# Frames that are added to costs, so that of ways that are about as quick it takes the plainer.
FLIGHT_COST = 1.0
PERCH_COST = 30.0  # For landing on a slope that is too steep to walk up.
TIP_COST = 300.0  # A jump from the very tip of a ledge works only if an agent's steps fall right.
RIM_COST = 1.15  # A factor, for climbing with only the fingertips on a ladder.
# How far below a node it looks for ledges to aim at, in jumps and heights of its body.
DEPTH_FROM_FLOOR, DEPTH_FROM_LADDER, DEPTH_FROM_LEDGE = 0.3, 1.0, 3.0


@inline
def _x(graph: MoveGraph, node: int) -> float:
    return graph.points[node, 0]


@inline
def _y(graph: MoveGraph, node: int) -> float:
    return graph.points[node, 1]


@helper
def _widen_span(graph: MoveGraph, node: int, x: float, y: float) -> None:
    span = graph.spans[node]
    span[LEFT], span[RIGHT] = min(span[LEFT], x), max(span[RIGHT], x)
    span[BOTTOM], span[TOP] = min(span[BOTTOM], y), max(span[TOP], y)


@helper
def _play_from(world: World, graph: MoveGraph, node: int, target: int) -> bool:
    """Play `graph.move` with `graph.body`, and leave the move as it was."""
    body = graph.body
    pin_lifts(world, graph, node, target)
    stand_at(world, body, _x(graph, node), _y(graph, node) + HOVER)
    copy_move(graph.move, graph.played)
    safe = play_out(world, graph.abilities, body, graph.played)
    _widen_span(graph, node, feet_x(world, body), feet_y(world, body))
    return safe


@helper
def _walk_to(graph: MoveGraph, node: int, x: float) -> int:
    """The last node that a walk along a floor comes to, at or before some x."""
    side = 1 if x > _x(graph, node) else -1
    while True:
        following = graph.neighbors[node, column_of(side)]
        if following == NONE or side * (_x(graph, following) - x) > SAME_PLACE:
            return node
        node = following


@helper
def _landing(world: World, graph: MoveGraph, target: int) -> int:
    """Where `graph.body` is. A lift is at the station of the target, whichever way it goes."""
    lift = lift_of(world, graph.body.ground)
    if lift == NONE:
        return locate(world, graph, graph.body)
    if lift != graph.lifts[target]:
        return NONE
    x = feet_x(world, graph.body)
    other = max(graph.neighbors[target, 0], graph.neighbors[target, 1])
    is_nearer = other != NONE and abs(_x(graph, other) - x) < abs(_x(graph, target) - x)
    return other if is_nearer else target


@helper
def _try(world: World, graph: MoveGraph, node: int, target: int) -> int:
    """Make `graph.move` an edge if it leads anywhere new, and give the node there."""
    if not _play_from(world, graph, node, target):
        return NONE
    landing = _landing(world, graph, target)
    if landing == NONE or _walk_to(graph, node, _x(graph, landing)) == landing:
        return NONE
    if graph.played.airborne and is_too_far_down(graph, node, feet_y(world, graph.body)):
        return NONE
    abilities, frames = graph.abilities, frames_of(graph.played) + FLIGHT_COST
    frames += TIP_COST * abs(graph.move.run_up)
    if graph.flags[landing] & PERCH:
        frames += PERCH_COST
    elif graph.flags[landing] & DECK:  # From another lift, it takes whatever chance comes.
        frames += graph.stations[landing, PERIOD] * (1.0 if graph.flags[node] & DECK else 0.5)
    rest = abs(feet_x(world, graph.body) - _x(graph, landing)) / abilities.speed
    if graph.flags[landing] & RUNG and abilities.climb_speed:
        climb = abs(feet_y(world, graph.body) - _y(graph, landing))
        rest = max(rest, climb / abilities.climb_speed)
    connect(graph, node, landing, frames + rest, graph.move)
    if graph.played.airborne:
        _connect_nearer(graph, node, landing, frames)
    return landing


@helper
def _try_for(world: World, graph: MoveGraph, node: int, target: int, toward_x: float) -> bool:
    """Whether `graph.move` gets to a target's floor; or anywhere, if that is the node itself.

    Failing that, a jump off a ledge toward some x is tried again from the very tip.
    """
    side = 1 if toward_x > _x(graph, node) else -1
    for run_up in range(1 + (toward_x != _x(graph, node) and has_ledge(graph, node, side))):
        graph.move.run_up = side * run_up
        landing = _try(world, graph, node, target)
        if landing != NONE and (target == node or graph.flags[landing] & RUNG):
            return target == node or graph.flags[target] & RUNG != 0
        if landing != NONE and _walk_to(graph, landing, _x(graph, target)) == target:
            return True
    return False


@helper
def _connect_nearer(graph: MoveGraph, node: int, landing: int, frames: float) -> None:
    """By letting go of the key sooner, a flight lands as soon on the part that it passed over."""
    move, x, y = graph.move, _x(graph, landing), _y(graph, landing)
    start = _x(graph, _walk_to(graph, node, x) if y < _y(graph, node) else node)
    start = move.via_x if move.style & (KEEP_LEFT | KEEP_RIGHT) else start
    side, nearer = 1 if start > x else -1, landing
    while True:
        nearer = graph.neighbors[nearer, column_of(side)]
        if nearer == NONE or side * (_x(graph, nearer) - start) > 0:
            return
        if _y(graph, nearer) < y - graph.abilities.width / 3:
            return
        connect(graph, node, nearer, frames, move)


@helper
def link_floor(world: World, graph: MoveGraph, node: int) -> None:
    """Set the neighbors that a node can walk to."""
    abilities, x, y = graph.abilities, _x(graph, node), _y(graph, node)
    reach = abilities.pitch + 2 * abilities.speed
    if graph.flags[node] & DECK and world.mover_rows[graph.lifts[node]] != NONE:
        deck = world.movers.decks[world.mover_rows[graph.lifts[node]]]
        reach = deck[1] - deck[0] + abilities.width
    for side in (-1, 1):
        graph.neighbors[node, column_of(side)] = best = NONE
        if graph.flags[node] & (PERCH | RUNG | LEFT_END << column_of(side)):
            continue
        box, least = (min(x, x + side * reach), y - reach, max(x, x + side * reach), y + reach), FAR
        for at in range(gather(graph.nodes, box)):
            other = graph.nodes.found[at]
            if has_ledge(graph, other, -side):  # Its floor begins there, so a gap lies between.
                continue
            run, rise = side * (_x(graph, other) - x), abs(_y(graph, other) - y)
            if run > 0 and run + rise < least and _share_floor(graph, node, other, run, rise):
                best, least = other, run + rise
        if best != NONE and _can_walk(world, graph, node, best):
            graph.neighbors[node, column_of(side)] = best


@inline
def _share_floor(graph: MoveGraph, node: int, other: int, run: float, rise: float) -> bool:
    if not graph.flags[node] & DECK:
        return graph.flags[other] & FLOOR != 0 and rise <= run + graph.abilities.speed + ROUGHNESS
    here, there = graph.stations[node], graph.stations[other]
    apart = abs(here[LIFT_X] - there[LIFT_X]) + abs(here[LIFT_Y] - there[LIFT_Y])
    is_same_way = here[HEADING] == there[HEADING]
    return graph.lifts[other] == graph.lifts[node] and apart == 0 and is_same_way


@helper
def _can_walk(world: World, graph: MoveGraph, node: int, other: int) -> bool:
    if _y(graph, other) <= _y(graph, node) + ROUGHNESS:
        return True
    set_move(graph.move, 0, _x(graph, other), _y(graph, other))
    safe = _play_from(world, graph, node, node)
    return safe and abs(feet_x(world, graph.body) - _x(graph, other)) <= graph.abilities.speed


@inline
def _go_round(move: Move, style: int, via_x: float, turn_y: float) -> None:
    move.style, move.via_x, move.turn_y = move.style | style, via_x, turn_y


@helper
def _jump_onto(world: World, graph: MoveGraph, node: int, ledge: int, side: int) -> None:
    """Keep clear of a ledge until beside it, and then go as far along it as the jump allows."""
    abilities, x, rise = graph.abilities, _x(graph, node), _y(graph, ledge) - _y(graph, node)
    brink = graph.brinks[ledge, column_of(side)]
    outside = side * (x - brink)
    reach = abilities.speed * (flight_times(abilities, abilities.jump_speed, rise)[1] + 2)
    if outside < -abilities.speed:  # It has to get out from under the ledge before its head hits.
        headroom = flight_times(abilities, abilities.jump_speed, rise - abilities.height)[0]
        if rise < abilities.height or -outside > abilities.speed * (headroom + 2):
            return
    elif outside > reach:
        return
    far = _walk_to(graph, ledge, _x(graph, ledge) - side * (reach - abs(outside) + SAME_PLACE))
    near_x = _x(graph, ledge) - side * abilities.speed / 2
    is_well_placed = graph.flags[node] & (LEFT_END | RIGHT_END) != 0
    is_well_placed |= abs(outside) <= abilities.pitch / 2
    # A lift has many stations to try, and is not worth as many tries at each.
    most_tries = int(is_well_placed) if graph.flags[ledge] & DECK else 1 + 3 * is_well_placed
    for tries in range(most_tries):
        set_move(graph.move, JUMP, near_x if tries or far == ledge else _x(graph, far), FAR)
        # It turns in beside the ledge; or else at its top; at once; or by halves.
        below = (abilities.height / 2, abilities.speed, FAR, (rise + abilities.height) / 2)[tries]
        _go_round(graph.move, keep_to(side), brink, _y(graph, ledge) - below)
        if _try_for(world, graph, node, ledge, brink if tries < 2 else x):
            return


@helper
def _fly_to(world: World, graph: MoveGraph, node: int, target: int, style: int, x: float) -> None:
    """Steer for some x. A `style` with a side goes out past the node's own ledge first."""
    set_move(graph.move, style, x, FAR)
    if style & UNDER:
        brink = graph.brinks[node, 1 if style & keep_to(1) else 0]
        below = graph.abilities.speed + graph.abilities.width / 4  # Too far for a ramp back up.
        _go_round(graph.move, 0, brink, _y(graph, node) - below)
    _try_for(world, graph, node, target, x if style & JUMP else _x(graph, node))


@inline
def _is_in_range(graph: MoveGraph, node: int, target: int, launch: float) -> bool:
    abilities, rise = graph.abilities, _y(graph, target) - _y(graph, node)
    reach = abilities.speed * (flight_times(abilities, launch, rise)[1] + 4)
    if graph.flags[target] & RUNG:
        reach += abilities.width / 2 + 1.5 * abilities.pitch
    return abs(_x(graph, target) - _x(graph, node)) <= reach


@helper
def _gather_targets(graph: MoveGraph, node: int, depth: float, margin: float) -> int:
    abilities, x, y = graph.abilities, _x(graph, node), _y(graph, node)
    depth = min(depth * (abilities.apex + abilities.height), abilities.max_drop + abilities.height)
    reach = abilities.speed * (flight_times(abilities, abilities.jump_speed, -depth)[1] + 4)
    reach += margin
    top = y + abilities.apex + abilities.speed + abilities.width / 3  # A ramp, and cut corners.
    _widen_span(graph, node, x - reach, y - depth)
    _widen_span(graph, node, x + reach, top)
    return gather(graph.targets, (x - reach, y - depth, x + reach, top))


@helper
def _add_jumps(world: World, graph: MoveGraph, node: int) -> None:
    abilities, x, y = graph.abilities, _x(graph, node), _y(graph, node)
    reach = abilities.speed * flight_times(abilities, abilities.jump_speed, 0.0)[1]
    ends = _walk_to(graph, node, x - reach), _walk_to(graph, node, x + reach)
    for side in (-1, 1):
        if graph.neighbors[ends[column_of(side)], column_of(side)] == NONE:
            _fly_to(world, graph, node, node, JUMP, side * FAR)
    at_ledge = has_ledge(graph, node, -1) or has_ledge(graph, node, 1)
    ladder_x = FAR
    depth = DEPTH_FROM_LEDGE if at_ledge else DEPTH_FROM_FLOOR
    for at in range(_gather_targets(graph, node, depth, 0.0)):
        target = graph.targets.found[at]
        if _should_skip(graph, node, target) or target == ends[0] or target == ends[1]:
            continue
        is_in_range = _is_in_range(graph, node, target, abilities.jump_speed)
        if graph.flags[target] & RUNG:
            if is_in_range and _x(graph, target) != ladder_x:
                ladder_x = _x(graph, target)
                _fly_to(world, graph, node, target, JUMP, ladder_x)
        elif _y(graph, target) >= y - abilities.height / 2:
            for side in (-1, 1):
                if has_ledge(graph, target, side):
                    _jump_onto(world, graph, node, target, side)
        elif is_in_range and not _x(graph, ends[0]) <= _x(graph, target) <= _x(graph, ends[1]):
            _fly_to(world, graph, node, target, JUMP, _x(graph, target))


@helper
def _should_skip(graph: MoveGraph, node: int, target: int) -> bool:
    """Skip a target on the node's own lift, nearer its other end, or on a lift far below."""
    if graph.flags[node] & DECK:
        other = max(graph.neighbors[node, 0], graph.neighbors[node, 1])
        x = _x(graph, target)
        if other != NONE and abs(_x(graph, other) - x) < abs(_x(graph, node) - x):
            return True
    if graph.flags[target] & DECK and _y(graph, node) - _y(graph, target) > 2 * graph.station_gap:
        return True
    return target == node or graph.lifts[target] == graph.lifts[node] != NONE


@helper
def _step_across(world: World, graph: MoveGraph, node: int, target: int, side: int) -> None:
    """Between a lift and a floor that meet, where each one's last node juts out over the other.

    The target is then behind the node, and above it if the node is down a body's cut corner.
    """
    abilities, x = graph.abilities, _x(graph, node)
    is_level = -abilities.height <= _y(graph, target) - _y(graph, node) <= abilities.width / 3
    if is_level and has_ledge(graph, target, -side) and side * (_x(graph, target) - x) < 0:
        _fly_to(world, graph, node, target, keep_to(side) | UNDER, x + side * abilities.width)


@helper
def _add_drops(world: World, graph: MoveGraph, node: int, side: int) -> None:
    """Off a ledge: outward, straight down, back under it, and to what is in range below."""
    style = keep_to(side) | UNDER
    for aim in (side * FAR, graph.brinks[node, column_of(side)], -side * FAR):
        _fly_to(world, graph, node, node, style, aim)
    highest = _y(graph, node) + graph.abilities.speed + ROUGHNESS
    overhang = graph.abilities.width if len(world.movers.known) else 0.0
    for at in range(_gather_targets(graph, node, DEPTH_FROM_LEDGE, overhang)):
        target = graph.targets.found[at]
        if graph.flags[target] & RUNG or _should_skip(graph, node, target):
            continue
        if _y(graph, target) <= highest and _is_in_range(graph, node, target, 0.0):
            _fly_to(world, graph, node, target, style, _x(graph, target))
        if graph.flags[target] & DECK:
            _step_across(world, graph, node, target, side)


@helper
def _add_climbs(world: World, graph: MoveGraph, node: int) -> None:
    """Between a rung and the rungs and floors round about."""
    abilities, x, y = graph.abilities, _x(graph, node), _y(graph, node)
    across, upward = 3 * abilities.pitch + abilities.width / 2, abilities.rung + ROUGHNESS
    box = x - across, y - upward, x + across, y + upward
    _widen_span(graph, node, box[LEFT], box[BOTTOM])
    _widen_span(graph, node, box[RIGHT], box[TOP])
    count = gather(graph.nodes, box)
    for at in range(count):  # Trying a move gathers again.
        graph.nearby[at] = graph.nodes.found[at]
    for at in range(count):
        other = graph.nearby[at]
        both = graph.flags[node] & graph.flags[other]
        if both & RUNG:
            _add_rung_edge(world, graph, node, other)
        elif (graph.flags[node] | graph.flags[other]) & RUNG and not graph.flags[other] & DECK:
            to_y = _y(graph, other)
            if graph.flags[other] & FLOOR:  # Over its edge, or down onto it.
                to_y += abilities.climb_speed * (1 if to_y >= y else -1)
            set_move(graph.move, 0, _x(graph, other), to_y)
            _try(world, graph, node, node)


@helper
def _add_rung_edge(world: World, graph: MoveGraph, node: int, other: int) -> None:
    abilities, x, y = graph.abilities, _x(graph, node), _y(graph, node)
    dx, dy = _x(graph, other) - x, _y(graph, other) - y
    if other == node or (dy and not abilities.climb_speed):
        return
    for part in (0.5, 0.25, 0.75):
        if not is_on_ladder(world, abilities, x + dx * part, y + dy * part):
            return
    frames = max(abs(dx) / abilities.speed, abs(dy) / abilities.climb_speed if dy else 0.0)
    if graph.flags[other] & (LEFT_END | RIGHT_END):
        frames *= RIM_COST
    set_move(graph.move, 0, x + dx, y + dy)
    connect(graph, node, other, frames + abs(dx) * SAME_PLACE, graph.move)


@helper
def _add_ladder_exits(world: World, graph: MoveGraph, node: int) -> None:
    """It leaves a ladder with the speed of its climb, up or down, and steers as it falls."""
    abilities, flags, x = graph.abilities, graph.flags[node], _x(graph, node)
    for side in (-1, 0, 1):
        at_rim = side != 0 and flags & LEFT_END << column_of(side) != 0
        for up in (1, -1):
            if flags & (TOP_END if up > 0 else BOTTOM_END) or (at_rim and up > 0):
                set_move(graph.move, 0, x + side * FAR, up * FAR)
                _try(world, graph, node, node)
    for at in range(_gather_targets(graph, node, DEPTH_FROM_LADDER, 0.0)):
        target = graph.targets.found[at]
        side = 1 if _x(graph, target) > x else -1
        is_at_edge = flags & (TOP_END | LEFT_END << column_of(side))
        can_leave = is_at_edge and not graph.flags[target] & RUNG
        is_low = _y(graph, target) <= _y(graph, node) + abilities.rung
        if can_leave and is_low and _is_in_range(graph, node, target, abilities.climb_speed):
            _fly_to(world, graph, node, target, 0, _x(graph, target))


@helper
def _add_walks_and_rides(graph: MoveGraph, node: int) -> None:
    for column in range(2):
        other = graph.neighbors[node, column]
        if other != NONE:
            set_move(graph.move, WALK, _x(graph, other), _y(graph, other))
            frames = abs(_x(graph, other) - _x(graph, node)) / graph.abilities.speed
            connect(graph, node, other, frames, graph.move)
    if graph.onwards[node] != NONE:
        graph.move.style = RIDE
        connect(graph, node, graph.onwards[node], graph.stations[node, RIDE_FRAMES], graph.move)


@helper
def add_edges(world: World, graph: MoveGraph, node: int) -> None:
    """The node has none yet, and all floors are linked."""
    flags = graph.flags[node]
    for side in range(4):
        graph.spans[node, side] = graph.points[node, side & 1]
    _add_walks_and_rides(graph, node)
    if flags & (ON_LADDER | LEFT_LEDGE | RIGHT_LEDGE):
        _add_climbs(world, graph, node)
    if graph.abilities.jump_speed and not flags & ON_LADDER:
        _add_jumps(world, graph, node)
    if flags & RUNG and flags & (LEFT_END | RIGHT_END | BOTTOM_END | TOP_END):
        _add_ladder_exits(world, graph, node)
    for side in (-1, 1):
        if has_ledge(graph, node, side):
            _add_drops(world, graph, node, side)
        elif flags & PERCH:
            _fly_to(world, graph, node, node, 0, _x(graph, node) + side * graph.abilities.pitch)
