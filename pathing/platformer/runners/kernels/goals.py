"""A goal: the place for feet that a point or a sprite stands for, and the ways to it."""

import math

from ....graph.kernels.dijkstra import SearchState
from ....jit import Floats, Ints, Struct, helper, inline, kernel
from ...engine.kernels.index import gather
from ...engine.kernels.shapes import LEFT, RIGHT
from ...engine.kernels.step import Body, copy_body, feet_x, feet_y, sense, stand_at, step
from ...engine.kernels.world import HORIZON, LADDER, NONE, World, cast_ray, lift_of
from ...moves.kernels.moves import is_standing
from ...moves.kernels.nodes import DECK, MoveGraph, locate
from ...moves.kernels.survey import HOVER, ROUGHNESS, floor_near, is_on_ladder

POINT, CHASE, FLEE = range(3)
# Frames. The cost of a way that only gets near its goal is at least this.
INCOMPLETE = 1e7
FLAT_NODES = 16  # To each side of a goal, within which an agent on a level floor needs no plan.


class Goal(Struct):
    kind: int
    # Chasers of one sprite keep apart, even if they have other graphs and so other goals.
    group: int
    chaser_count: int
    spacing: float  # Between their middles.
    target: Body  # The sprite. For a point, only the position counts, and its shape is `NONE`.
    still_frames: int  # For which the sprite has not moved.
    falling: Body  # Scratch, for finding where it will land.

    # What `aim_goal` makes of that.
    x: float
    y: float
    node: int  # `NONE` if no place to stand is near enough to count.
    lift: int
    flat_left: float
    flat_right: float

    # The field: a hash table of nodes, with the frames from each and the node to go to next.
    keys: Ints
    costs: Floats
    nexts: Ints
    serial: int  # The count of fields that it has had.
    wanted: bool  # An agent has found that the field does not serve it.


@inline
def _slot(goal: Goal, node: int) -> int:
    mask = len(goal.keys) - 1
    slot = node & mask
    while goal.keys[slot] != node and goal.keys[slot] != NONE:
        slot = (slot * 5 + 1) & mask
    return slot


@helper
def way_from(goal: Goal, node: int) -> tuple[float, int]:
    """The frames from a node, and the next node, which is `NONE` at the way's end."""
    slot = _slot(goal, node)
    if goal.keys[slot] == NONE:  # A field for fleeing covers only what is near the threat.
        return 0.0 if goal.kind == FLEE and goal.serial else math.inf, NONE
    return goal.costs[slot], goal.nexts[slot]


@kernel
def publish_field(goal: Goal, search: SearchState, nodes: Ints) -> None:
    """The table must be a power of two long, and longer than the list of nodes."""
    for slot in range(len(goal.keys)):
        goal.keys[slot] = NONE
    for node in nodes:
        slot = _slot(goal, node)
        goal.keys[slot], goal.costs[slot] = node, search.costs[node]
        goal.nexts[slot] = search.parents[node]
    goal.serial += 1


@helper
def frames_from(graph: MoveGraph, goal: Goal, node: int, x: float) -> float:
    """To the goal, from some x that is near a node."""
    if graph.flags[node] & DECK:
        return way_from(goal, node)[0]
    least = math.inf
    for column in range(3):
        other = graph.neighbors[node, column] if column < 2 else node
        if other != NONE:
            walk = abs(graph.points[other, 0] - x) / graph.abilities.speed
            least = min(least, way_from(goal, other)[0] + walk)
    return least


@helper
def _fall(world: World, body: Body) -> bool:
    """Let a body go on as it is going, until it stands or holds a ladder. False if never."""
    world.time = 0
    sense(world, body)
    while not (is_standing(body) or body.touches & LADDER):
        if world.time == HORIZON or feet_y(world, body) < world.bottom:
            return False
        step(world, body)
        world.time += 1
    return True


@helper
def _settle_near(graph: MoveGraph, goal: Goal, across: float, depth: float) -> None:
    """A body cannot stand at the goal itself, so move that to a node that is within some reach."""
    x, y, least = goal.x, goal.y, math.inf
    box = x - across, y - depth, x + across, y + graph.abilities.height
    for at in range(gather(graph.nodes, box)):
        node = graph.nodes.found[at]
        rise = graph.points[node, 1] - y
        misfit = abs(graph.points[node, 0] - x) + max(2 * rise, -rise / 2)
        if misfit < least and not graph.flags[node] & DECK:
            goal.node, least = node, misfit
            goal.x, goal.y = graph.points[node, 0], graph.points[node, 1]


@helper
def _settle_at(world: World, graph: MoveGraph, goal: Goal, y: float) -> None:
    if not math.isnan(y):
        stand_at(world, graph.body, goal.x, y + HOVER)
        goal.node = locate(world, graph, graph.body)
        goal.y = y if goal.node != NONE else goal.y


@helper
def _aim_at_point(world: World, graph: MoveGraph, goal: Goal) -> None:
    """The floor under it, unless that is out of a jump's reach; or a ladder that is at it."""
    abilities, x, y = graph.abilities, goal.target.x, goal.target.y
    goal.x, goal.y, depth = x, y, abilities.apex + 3 * abilities.height
    world.timeless, world.pinned[0], world.pinned[1] = True, NONE, NONE
    if cast_ray(world, x, y, 0.0, 0.0) == 0:  # It is in the ground.
        floor = floor_near(world, abilities, x, y + abilities.height / 2, abilities.height / 2)
    else:
        floor = floor_near(world, abilities, x, y - depth / 2, depth / 2)
    hanging = y - abilities.height / 2
    if not floor > y - 1.5 * abilities.height and is_on_ladder(world, abilities, x, hanging):
        floor = hanging
    _settle_at(world, graph, goal, floor)
    if goal.node == NONE:
        _settle_near(graph, goal, abilities.width / 2 + abilities.pitch, depth)
    world.timeless = False


@helper
def _aim_at_sprite(world: World, graph: MoveGraph, goal: Goal) -> None:
    """Where it will come down: as it is going, or failing that, straight down."""
    abilities, target, body = graph.abilities, goal.target, goal.falling
    goal.x, goal.y = feet_x(world, target), feet_y(world, target)
    copy_body(target, body)
    if not _fall(world, body):
        copy_body(target, body)
        body.vx = 0.0
        if not _fall(world, body):
            return
    goal.x, goal.y = feet_x(world, body), feet_y(world, body)
    if body.ground == NONE:
        if is_on_ladder(world, abilities, goal.x, goal.y):
            _settle_at(world, graph, goal, goal.y)
    elif lift_of(world, body.ground) != NONE:
        goal.lift = lift_of(world, body.ground)
        goal.node = locate(world, graph, body)
    else:
        floor = floor_near(world, abilities, goal.x, goal.y, abilities.width / 2)
        _settle_at(world, graph, goal, floor)
    if goal.node == NONE:
        box, goal.lift = world.shapes.boxes[target.shape], NONE
        across = (abilities.width + box[RIGHT] - box[LEFT]) / 2 + 2 * abilities.speed
        _settle_near(graph, goal, across, abilities.height + abilities.apex)


@inline
def _end_of_flat(graph: MoveGraph, goal: Goal, column: int) -> float:
    node = goal.node
    for _ in range(FLAT_NODES):
        following = graph.neighbors[node, column]
        if following == NONE or abs(graph.points[following, 1] - goal.y) > ROUGHNESS:
            break
        node = following
    return graph.points[node, 0]


@kernel
def aim_goal(world: World, graph: MoveGraph, goal: Goal) -> None:
    goal.node = goal.lift = NONE
    goal.flat_left, goal.flat_right = math.inf, -math.inf
    if goal.target.shape == NONE:
        _aim_at_point(world, graph, goal)
    else:
        _aim_at_sprite(world, graph, goal)
    is_on_firm_ground = goal.node != NONE and goal.lift == NONE
    if is_on_firm_ground and abs(graph.points[goal.node, 1] - goal.y) <= ROUGHNESS:
        goal.flat_left = min(_end_of_flat(graph, goal, 0), goal.x)
        goal.flat_right = max(_end_of_flat(graph, goal, 1), goal.x)
    world.time = 0
