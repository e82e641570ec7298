"""Plays moves out for gizmos and `agent.path`, noting the points that feet pass through."""

from ....jit import FloatTable, helper, kernel
from ...engine.kernels.step import copy_body, feet_x, feet_y, stand_at
from ...engine.kernels.world import NONE, World
from ...moves.kernels.moves import GOING, copy_move, judge, play_frame, play_out, press_keys
from ...moves.kernels.nodes import MoveGraph, pin_lifts
from ...moves.kernels.survey import HOVER
from .rehearsal import load_move
from .state import Pack, Runner


@helper
def _set_off(world: World, graph: MoveGraph, source: int, edge: int, aim_x: float) -> None:
    stand_at(world, graph.body, graph.points[source, 0], graph.points[source, 1] + HOVER)
    load_move(graph, edge, graph.played)
    graph.played.aim_x = aim_x


@helper
def _load_edge(world: World, graph: MoveGraph, source: int, edge: int) -> None:
    """Steer for the edge's own end if that works, as agents do, and else as when it was found."""
    target, body = graph.forward.targets[edge], graph.body
    x, y = graph.points[target, 0], graph.points[target, 1]
    pin_lifts(world, graph, source, target)
    _set_off(world, graph, source, edge, x)
    safe = play_out(world, graph.abilities, body, graph.played)
    miss = abs(feet_x(world, body) - x) + abs(feet_y(world, body) - y)
    if not safe or miss > graph.abilities.pitch:
        load_move(graph, edge, graph.played)
        x = graph.played.aim_x
    _set_off(world, graph, source, edge, x)


@kernel
def trace_move(pack: Pack, runner: Runner, source: int, edge: int, points: FloatTable) -> int:
    """Write the points of an edge, or with no source of a runner's move, and give their count.

    There must be room for `HORIZON + 1`.
    """
    world, graph = pack.world, pack.graphs[runner.graph]
    body, move, count = graph.body, graph.played, 0
    if source == NONE:
        body = pack.trial
        copy_body(runner.body, body)
        copy_move(runner.move, move)
    else:
        world.timeless = True
        _load_edge(world, graph, source, edge)
    while True:
        points[count, 0], points[count, 1] = feet_x(world, body), feet_y(world, body)
        count += 1
        if judge(world, graph.abilities, body, move) != GOING:
            world.time, world.timeless = 0, False
            return count
        press_keys(world, graph.abilities, body, move)
        play_frame(world, body)
