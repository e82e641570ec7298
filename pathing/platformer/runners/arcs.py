"""The shapes of moves and of plans, as points that feet pass through."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...graph.kernels.adjacency import NO_EDGE, find_edge
from ..engine.kernels.world import HORIZON, NONE
from ..moves.kernels import nodes
from ..moves.kernels.moves import RIDE, WALK
from ..moves.kernels.nodes import MoveGraph
from .kernels.goals import FLEE, INCOMPLETE, way_from
from .kernels.state import Pack, Runner
from .kernels.tracing import trace_move

Points = NDArray[np.float64]


def arc_of(pack: Pack, runner: Runner, source: int, edge: int) -> Points:
    """A point a frame, for an edge of the runner's graph, or with `NONE` for its own move."""
    points = np.empty((HORIZON + 1, 2))
    return points[: trace_move(pack, runner, source, edge, points)].copy()


def planned_path(pack: Pack, runner: Runner, most_nodes: int | None = None) -> Points:
    """From where it is. Where the plan rides a lift, it has a point for each station."""
    return np.vstack(list(_legs(pack, runner, most_nodes)))


def _legs(pack: Pack, runner: Runner, most_nodes: int | None) -> Iterator[Points]:
    graph, goal, node = pack.graphs[runner.graph], pack.goals[runner.goal], runner.node
    own = arc_of(pack, runner, NONE, NO_EDGE) if runner.moving else None
    left, bottom, right, _ = pack.world.shapes.boxes[runner.body.shape]
    feet = runner.body.x + (left + right) / 2, runner.body.y + bottom
    yield np.array([feet]) if own is None else own
    for _ in range(0 if node == NONE or runner.settled else most_nodes or len(graph.flags)):
        cost, following = way_from(goal, node)
        if following == NONE:
            is_at_goal = cost < INCOMPLETE and goal.kind != FLEE
            yield np.array([(goal.x, goal.y) if is_at_goal else graph.points[node]])
            return
        edge = find_edge(graph.forward, node, following)
        if edge == NO_EDGE:
            return
        if int(graph.forward.notes[edge, nodes.STYLE]) & (WALK | RIDE):
            yield graph.points[[following]]
        else:
            yield arc_of(pack, runner, node, edge)
        node = following


def edges_of(
    graph: MoveGraph, sources: NDArray[np.integer]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """All the edges from some nodes, and the node that each leaves."""
    counts = graph.forward.counts[sources]
    starts = np.repeat(graph.forward.firsts[sources] - (np.cumsum(counts) - counts), counts)
    return np.repeat(sources, counts), starts + np.arange(counts.sum())


def floors_of(graph: MoveGraph) -> NDArray[np.intp]:
    """By node, a number that those on one floor, one lift or one column of rungs share."""
    numbers = np.arange(len(graph.flags))
    has_left = (graph.neighbors[:, 0] != NONE) & (graph.flags != 0)
    floors = np.where(has_left, graph.neighbors[:, 0], numbers)
    for _ in range(len(floors).bit_length()):
        floors = floors[floors]
    is_rung, is_deck = graph.flags & nodes.RUNG != 0, graph.flags & nodes.DECK != 0
    floors[is_deck] = len(numbers) + graph.lifts[is_deck]
    floors[is_rung] = -1 - np.unique(graph.points[is_rung, 0], return_inverse=True)[1]
    return floors
