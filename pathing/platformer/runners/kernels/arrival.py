"""The end of a way: the last steps, touching a sprite, and whether to stay there."""

import math

from ....jit import helper
from ...engine.kernels.shapes import BOTTOM, LEFT, RIGHT, TOP, overlap
from ...engine.kernels.step import Body, copy_body, feet_x, feet_y
from ...engine.kernels.world import NONE, World, lift_of
from ...moves.kernels.moves import GOING, JUMP, copy_move, judge, play_frame, press_keys, set_move
from ...moves.kernels.nodes import MoveGraph
from ...moves.kernels.survey import ROUGHNESS
from .footwork import go_toward, nearest_on_lift
from .goals import CHASE, FLEE, INCOMPLETE, POINT, Goal, frames_from, way_from
from .rehearsal import begin_best, consider
from .state import WAITING, Pack, Runner, has_time, is_dithering, settle

HOVER_FRAMES = 10  # A sprite that has been still for so long is not about to come down.


@helper
def _is_still_caught(world: World, runner: Runner, goal: Goal, leeway: float) -> bool:
    """Whether the sprite is where it was when a chaser reached it, or is about to land there."""
    target, lift = goal.target, lift_of(world, runner.body.ground)
    if goal.lift != NONE or lift != NONE:
        return goal.lift == lift and touches_target(world, runner.body, goal)
    dx, dy = target.x - runner.home_x, target.y - runner.home_y
    if abs(dx) + abs(dy) <= leeway:
        return True
    if target.shape == NONE or goal.still_frames >= HOVER_FRAMES:
        return False
    dx, dy = dx + goal.x - feet_x(world, target), dy + goal.y - feet_y(world, target)
    return abs(dx) + abs(dy) <= leeway


@helper
def stays_settled(pack: Pack, runner: Runner, goal: Goal) -> bool:
    """At its goal, until that moves; short of it, until there is a way that leads on."""
    world, abilities = pack.world, pack.graphs[runner.graph].abilities
    if runner.reached and goal.kind == POINT:
        return abs(feet_x(world, runner.body) - goal.x) <= abilities.pitch + abilities.width
    if runner.reached and goal.kind == CHASE:
        return _is_still_caught(world, runner, goal, abilities.width / 4)
    is_same_field = runner.home_serial == goal.serial
    if runner.home_node == NONE:
        return is_same_field
    cost, following = way_from(goal, runner.home_node)
    if goal.kind == CHASE and cost < INCOMPLETE:  # Its pounce failed, or else a way has opened.
        return is_same_field and goal.still_frames > 0
    return following == NONE and (cost >= INCOMPLETE or goal.kind == FLEE) and cost < math.inf


@helper
def touches_target(world: World, body: Body, goal: Goal) -> bool:
    target = goal.target
    if target.shape == NONE:
        return False
    return overlap(world.shapes, body.shape, body.x, body.y, target.shape, target.x, target.y)


@helper
def offset_to(world: World, body: Body, target: Body) -> tuple[float, float]:
    """From the middle of one hit box to that of the other."""
    box, dx, dy = world.shapes.boxes[body.shape], target.x - body.x, target.y - body.y
    dx, dy = dx - (box[LEFT] + box[RIGHT]) / 2, dy - (box[BOTTOM] + box[TOP]) / 2
    if target.shape == NONE:
        return dx, dy
    box = world.shapes.boxes[target.shape]
    return dx + (box[LEFT] + box[RIGHT]) / 2, dy + (box[BOTTOM] + box[TOP]) / 2


@helper
def is_near_enough(pack: Pack, runner: Runner, goal: Goal, touches: bool) -> bool:
    """Whether a chaser can stop: within its distance along the way, or well into the sprite."""
    world, graph = pack.world, pack.graphs[runner.graph]
    dx, dy = offset_to(world, runner.body, goal.target)
    if runner.stop_distance < 0:
        return touches and abs(dx) <= max(graph.abilities.width / 2, graph.abilities.speed)
    if dx * dx + dy * dy > runner.stop_distance**2 or runner.node == NONE:
        return False
    frames = frames_from(graph, goal, runner.node, feet_x(world, runner.body))
    along = frames * graph.abilities.speed
    return touches or along <= runner.stop_distance + graph.abilities.pitch


@helper
def _pounce(pack: Pack, runner: Runner, goal: Goal) -> bool:
    """Jump at a sprite that hangs in the air, if that touches it and leaves a way back."""
    world, graph, trial, move = pack.world, pack.graphs[runner.graph], pack.trial, pack.candidate
    if not graph.abilities.jump_speed:
        return False
    x = feet_x(world, runner.body)
    set_move(move, JUMP, x + offset_to(world, runner.body, goal.target)[0], goal.y)
    copy_body(runner.body, trial)
    copy_move(move, pack.played)
    touched = False
    while not touched and judge(world, graph.abilities, trial, pack.played) == GOING:
        press_keys(world, graph.abilities, trial, pack.played)
        play_frame(world, trial)
        touched = touches_target(world, trial, goal)
    world.time, pack.best_total = 0, math.inf
    if touched:
        consider(pack, runner, INCOMPLETE)
    return begin_best(pack, runner)


@helper
def is_nearly_there(world: World, graph: MoveGraph, body: Body, goal: Goal) -> bool:
    """Whether it needs no field: it is on the goal's level floor, or all but at the goal."""
    x, rise = feet_x(world, body), abs(feet_y(world, body) - goal.y)
    if goal.kind == FLEE or goal.node == NONE or goal.lift != NONE:
        return False
    is_close = abs(x - goal.x) <= graph.abilities.width / 2 and rise <= abs(x - goal.x) + ROUGHNESS
    return is_close or (rise <= ROUGHNESS and goal.flat_left <= x <= goal.flat_right)


@helper
def approach(pack: Pack, runner: Runner, goal: Goal) -> bool:
    """The last few steps, to the goal as it is now. False if something stops it well short."""
    world, body, aim = pack.world, runner.body, goal.x
    if goal.lift != NONE and world.mover_rows[goal.lift] != NONE:
        aim = feet_x(world, body) + offset_to(world, body, goal.target)[0]
        aim = nearest_on_lift(world, goal.lift, aim)
    if not is_dithering(runner) and go_toward(pack, runner, aim, goal.y):
        return True
    abilities = pack.graphs[runner.graph].abilities
    if goal.lift == NONE and abs(aim - feet_x(world, body)) > abilities.width / 2 + abilities.speed:
        return False
    if goal.kind == POINT or goal.target.shape == NONE or touches_target(world, body, goal):
        settle(runner, goal, runner.node, True)
    elif goal.still_frames < HOVER_FRAMES or goal.lift != NONE or not has_time(pack):
        runner.state = WAITING
    elif not _pounce(pack, runner, goal):
        settle(runner, goal, runner.node, False)
    return True
