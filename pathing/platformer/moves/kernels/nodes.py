"""The graph of one body's moves. Nodes are places for its feet, and edges cost frames."""

import math

from ....graph.kernels.adjacency import NO_EDGE, Adjacency, add_edge, find_edge, remove_edge
from ....jit import FloatTable, Ints, IntTable, Struct, helper, inline
from ...engine.kernels.index import BoxIndex, gather, set_present
from ...engine.kernels.step import GROUND_GAP, Body, feet_x, feet_y
from ...engine.kernels.world import LADDER, NONE, World, lift_of, motion_of
from .moves import Abilities, Move

# A node's flags. It is of one kind; a number with no flags is spare.
FLOOR = 1
PERCH = 2  # On a slope that is too steep to walk up.
RUNG = 4
DECK = 8  # One end of a lift, at one of the stations along its course.
KINDS = FLOOR | PERCH | RUNG | DECK
LEFT_END, RIGHT_END, BOTTOM_END, TOP_END = 16, 32, 64, 128  # Of its floor or its ladder.
LEFT_LEDGE, RIGHT_LEDGE = 256, 512  # That end is open, rather than at a wall.
TARGET = 1024  # Jumps are aimed at it.
ON_LADDER = 2048
FIRM = 4096  # The middle of the body is held up, so it is a place to wait.
CONDEMNED = 8192  # A repair removes it unless it is found again.
DIRTY = 16384  # Its edges have to be found again.
BANNED = 32768  # One of its edges failed in play, and was taken out.

NOTE_COLUMNS = STATION_COLUMNS = 5
STYLE, VIA_X, TURN_Y, AIM_X, AIM_Y = range(NOTE_COLUMNS)  # An edge's notes: the move that made it.
LIFT_X, LIFT_Y, HEADING, PERIOD, RIDE_FRAMES = range(STATION_COLUMNS)

STEEPEST = 4.0  # Rise over run. Nothing steeper has nodes.
SAME_PLACE = 0.01  # Pixels.


class MoveGraph(Struct):
    abilities: Abilities
    # By node.
    points: FloatTable
    flags: Ints
    neighbors: IntTable  # The nodes that it can walk to, on its left and its right.
    brinks: FloatTable  # At a ledge, on the left and the right: the x that is just clear of it.
    spans: FloatTable  # The box of all that its edges depend on.
    lifts: Ints
    stations: FloatTable
    onwards: Ints  # The same end of the lift at the next station.

    spares: Ints
    spare_count: int
    full: bool  # Something did not fit, so the work in hand must be done again with more room.
    nodes: BoxIndex
    targets: BoxIndex
    forward: Adjacency
    backward: Adjacency
    station_gap: float  # Pixels.
    settled: bool  # Whether it is up to date with the level.
    ban_count: int
    # Scratch for trying moves.
    body: Body
    move: Move
    played: Move
    nearby: Ints


@inline
def column_of(side: int) -> int:
    """A side is -1 for left or 1 for right."""
    return (side + 1) >> 1


@inline
def has_ledge(graph: MoveGraph, node: int, side: int) -> bool:
    return graph.flags[node] & (LEFT_LEDGE << column_of(side)) != 0


@inline
def is_neighbor(graph: MoveGraph, node: int, other: int) -> bool:
    return (other == graph.neighbors[node, 0]) | (other == graph.neighbors[node, 1])


@inline
def heading_of(vx: float, vy: float) -> float:
    """A number for each of the ways that a lift can be going."""
    return 3.0 * ((vx > 0) - (vx < 0)) + ((vy > 0) - (vy < 0))


@helper
def new_node(graph: MoveGraph, x: float, y: float, flags: int) -> int:
    if graph.spare_count == 0:
        graph.full = True
        return NONE
    graph.spare_count -= 1
    node = graph.spares[graph.spare_count]
    graph.points[node, 0], graph.points[node, 1], graph.flags[node] = x, y, flags | DIRTY
    graph.neighbors[node, 0] = graph.neighbors[node, 1] = NONE
    graph.lifts[node] = graph.onwards[node] = NONE
    for side in range(4):
        place = graph.points[node, side & 1]
        graph.nodes.boxes[node, side] = graph.targets.boxes[node, side] = place
    set_present(graph.nodes, node, True)
    return node


@helper
def add_node(graph: MoveGraph, x: float, y: float, flags: int) -> int:
    """A node of that kind that is there already is kept, with its number and the edges to it."""
    box = x - SAME_PLACE, y - SAME_PLACE, x + SAME_PLACE, y + SAME_PLACE
    for at in range(gather(graph.nodes, box)):
        node = graph.nodes.found[at]
        if graph.flags[node] & flags & KINDS:
            if graph.flags[node] & CONDEMNED:
                graph.flags[node] = DIRTY
            graph.flags[node] |= flags
            return node
    return new_node(graph, x, y, flags)


@helper
def connect(graph: MoveGraph, source: int, target: int, cost: float, move: Move) -> None:
    """Of two moves between the same nodes, the quicker is kept."""
    forward, backward = graph.forward, graph.backward
    edge = find_edge(forward, source, target)
    if edge != NO_EDGE:
        if forward.costs[edge] <= cost:
            return
        disconnect(graph, source, target)
    edge = add_edge(forward, source, target, cost)
    if edge == NO_EDGE or add_edge(backward, target, source, cost) == NO_EDGE:
        graph.full = True
        return
    notes = forward.notes[edge]
    notes[STYLE], notes[VIA_X], notes[TURN_Y] = move.style, move.via_x, move.turn_y
    notes[AIM_X], notes[AIM_Y] = move.aim_x, move.aim_y


@helper
def disconnect(graph: MoveGraph, source: int, target: int) -> None:
    remove_edge(graph.forward, source, target)
    remove_edge(graph.backward, target, source)


@helper
def _locate_on_lift(world: World, graph: MoveGraph, lift: int, x: float, y: float) -> int:
    """The nearer end of the lift, at the nearest station where it goes the same way."""
    lift_x, lift_y, vx, vy = motion_of(world, lift)
    deck = world.movers.decks[world.mover_rows[lift]]
    reach, best, least = 2 * graph.station_gap, NONE, math.inf
    across = reach + graph.abilities.width + (deck[1] - deck[0]) / 2
    for at in range(gather(graph.nodes, (x - across, y - reach, x + across, y + reach))):
        node = graph.nodes.found[at]
        if graph.lifts[node] == lift:
            station = graph.stations[node]
            apart = abs(station[LIFT_X] - lift_x) + abs(station[LIFT_Y] - lift_y)
            apart += reach * (station[HEADING] != heading_of(vx, vy))
            along = abs((graph.points[node, 0] - station[LIFT_X]) - (x - lift_x))
            if apart + SAME_PLACE * along < least:
                best, least = node, apart + SAME_PLACE * along
    return best


@inline
def _misfit(abilities: Abilities, body: Body, flags: int, dx: float, dy: float) -> float:
    """How badly a node so far away stands for where a body is; `inf` if it cannot."""
    on_ladder = body.touches & LADDER != 0
    if flags & RUNG:
        return dx + dy if on_ladder else math.inf
    if flags & DECK or not (body.ground != NONE or (on_ladder and flags & ON_LADDER)):
        return math.inf
    if dy > dx * (STEEPEST if flags & PERCH else 1.0) + abilities.speed + GROUND_GAP:
        return math.inf
    return dx + 2 * dy + (abilities.pitch if flags & PERCH else 0.0)


@helper
def locate(world: World, graph: MoveGraph, body: Body) -> int:
    """The node for a body that is on a floor, a ladder or a lift, or `NONE`."""
    abilities, x, y = graph.abilities, feet_x(world, body), feet_y(world, body)
    on_ladder, lift = body.touches & LADDER != 0, lift_of(world, body.ground)
    if lift != NONE and not on_ladder:
        return _locate_on_lift(world, graph, lift, x, y)
    world.work += 2
    across = 2 * abilities.pitch + abilities.width / 2 if on_ladder else abilities.pitch
    upward = max(abilities.rung if on_ladder else 0.0, abilities.pitch + GROUND_GAP)
    best, least = NONE, math.inf
    for at in range(gather(graph.nodes, (x - across, y - upward, x + across, y + upward))):
        node = graph.nodes.found[at]
        dx, dy = abs(graph.points[node, 0] - x), abs(graph.points[node, 1] - y)
        misfit = _misfit(abilities, body, graph.flags[node], dx, dy)
        if misfit < least:
            best, least = node, misfit
    return best


@helper
def locate_near(world: World, graph: MoveGraph, body: Body, node: int) -> int:
    """As `locate`, but at once for a body that walks a level floor and was just at a node."""
    if node != NONE and graph.flags[node] & FLOOR and not body.touches:
        dx, y = feet_x(world, body) - graph.points[node, 0], feet_y(world, body)
        other = graph.neighbors[node, 1 if dx > 0 else 0]
        if other != NONE and graph.points[other, 1] == graph.points[node, 1]:
            apart = abs(graph.points[other, 0] - graph.points[node, 0])
            if abs(y - graph.points[node, 1]) < 1 and abs(dx) <= apart:
                return node if 2 * abs(dx) <= apart else other
    return locate(world, graph, body)


@helper
def is_too_far_down(graph: MoveGraph, node: int, y: float) -> bool:
    """A drop counts from the top of a ledge, though its last node may be down a cut corner."""
    abilities, top = graph.abilities, graph.points[node, 1]
    if abilities.max_drop == math.inf:
        return False
    for column in range(2):
        inward = node
        for _ in range(2):
            inward = graph.neighbors[inward, column] if inward != NONE else NONE
            top = max(top, graph.points[inward, 1]) if inward != NONE else top
    top = min(top, graph.points[node, 1] + abilities.width / 3)
    return top - y > max(abilities.max_drop, abilities.speed) + 0.5


@helper
def pin_lifts(world: World, graph: MoveGraph, source: int, target: int) -> None:
    """Hold the lifts of two nodes, if they have any, at those nodes' stations."""
    for pin in range(2):
        node = target if pin else source
        world.pinned[pin] = graph.lifts[node]
        world.pins[pin, 0] = graph.stations[node, LIFT_X]
        world.pins[pin, 1] = graph.stations[node, LIFT_Y]
