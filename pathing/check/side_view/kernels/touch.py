"""Whether a body can touch a thing on its way from a node, and come down safely."""

from ....jit import Ints, helper, kernel
from ....platformer.engine.kernels.shapes import overlap
from ....platformer.engine.kernels.step import Body, copy_body, feet_x, feet_y, stand_at
from ....platformer.engine.kernels.world import FAR, World
from ....platformer.moves.kernels.moves import (
    GOING,
    JUMP,
    RIDE,
    WALK,
    judge,
    play_frame,
    play_out,
    press_keys,
    set_move,
)
from ....platformer.moves.kernels.nodes import STYLE, MoveGraph, pin_lifts
from ....platformer.moves.kernels.survey import HOVER
from ....platformer.runners.kernels.rehearsal import load_move


@helper
def _survives(world: World, graph: MoveGraph, touching: Body, home_x: float) -> bool:
    """From where it touches the thing: by going on, or back, or straight down, or either way."""
    body, move = graph.body, graph.played
    copy_body(body, touching)
    if play_out(world, graph.abilities, body, move):
        return True
    for aim in (home_x, feet_x(world, touching), -FAR, FAR):
        copy_body(touching, body)
        set_move(move, 0, aim, FAR)
        if play_out(world, graph.abilities, body, move):
            return True
    return False


@helper
def _touches_on_move(world: World, graph: MoveGraph, node: int, thing: Body, spare: Body) -> bool:
    body, move, x = graph.body, graph.played, graph.points[node, 0]
    stand_at(world, body, x, graph.points[node, 1] + HOVER)
    while not overlap(world.shapes, body.shape, body.x, body.y, thing.shape, thing.x, thing.y):
        if judge(world, graph.abilities, body, move) != GOING:
            return False
        press_keys(world, graph.abilities, body, move)
        play_frame(world, body)
    return _survives(world, graph, spare, x)


@helper
def _touches_from(world: World, graph: MoveGraph, node: int, thing: Body, spare: Body) -> bool:
    """By going or jumping straight at it, or by one of the node's own moves."""
    forward, x, y = graph.forward, feet_x(world, thing), feet_y(world, thing)
    for jumps in range(1 + (graph.abilities.jump_speed > 0)):
        pin_lifts(world, graph, node, node)
        set_move(graph.played, JUMP * jumps, x, y)
        if _touches_on_move(world, graph, node, thing, spare):
            return True
    for edge in range(forward.firsts[node], forward.firsts[node] + forward.counts[node]):
        if not int(forward.notes[edge, STYLE]) & (WALK | RIDE):
            pin_lifts(world, graph, node, forward.targets[edge])
            load_move(graph, edge, graph.played)
            if _touches_on_move(world, graph, node, thing, spare):
                return True
    return False


@kernel
def can_touch(world: World, graph: MoveGraph, nodes: Ints, thing: Body, spare: Body) -> bool:
    world.timeless, touched = True, False
    for node in nodes:
        touched = touched or _touches_from(world, graph, node, thing, spare)
    world.time, world.timeless = 0, False
    return touched
