"""The stages in which a graph is built or repaired, a few pieces or nodes at a time."""

from ....jit import Ints, helper, kernel
from ...engine.kernels.index import set_present
from ...engine.kernels.world import HAZARD, LADDER, NONE, SOLID, World
from .edges import add_edges, link_floor
from .nodes import BANNED, DIRTY, TARGET, MoveGraph, disconnect
from .survey import survey_ladder, survey_lift, survey_solid

SURVEY, REMOVE, LINK, CONNECT = range(4)  # The first is for pieces, and the rest are for nodes.


@helper
def _survey(world: World, graph: MoveGraph, piece: int) -> None:
    """The piece may have gone since the repair began, and another may have its number."""
    if not world.index.present[piece] or world.kinds[piece] == HAZARD:
        return
    if world.mover_rows[piece] != NONE:
        for side in (-1, 1):
            if world.kinds[piece] == SOLID:
                survey_lift(world, graph, piece, side)
    elif world.kinds[piece] == LADDER:
        survey_ladder(world, graph, piece)
    else:
        survey_solid(world, graph, piece)


@helper
def _clear_edges(graph: MoveGraph, node: int) -> None:
    forward = graph.forward
    while forward.counts[node]:
        disconnect(graph, node, forward.targets[forward.firsts[node]])


@helper
def _remove(graph: MoveGraph, node: int) -> None:
    backward = graph.backward
    _clear_edges(graph, node)
    while backward.counts[node]:
        source = backward.targets[backward.firsts[node]]
        graph.flags[source] |= DIRTY if graph.flags[source] else 0
        disconnect(graph, source, node)
    set_present(graph.nodes, node, False)
    set_present(graph.targets, node, False)
    graph.flags[node], graph.lifts[node], graph.spares[graph.spare_count] = 0, NONE, node
    graph.spare_count += 1


@kernel
def repair_some(world: World, graph: MoveGraph, stage: int, items: Ints, budget: int) -> int:
    """Gives how many items are done. It stops when `world.work` passes the budget, or when full."""
    world.timeless, graph.full, done = True, False, 0
    while done < len(items) and world.work < budget:
        item = items[done]
        world.pinned[0] = world.pinned[1] = NONE
        if stage == SURVEY:
            _survey(world, graph, item)
        elif stage == REMOVE:
            _remove(graph, item)
        elif stage == LINK:
            set_present(graph.targets, item, graph.flags[item] & TARGET != 0)
            link_floor(world, graph, item)
        else:
            _clear_edges(graph, item)
            add_edges(world, graph, item)
            graph.flags[item] &= ~(DIRTY | BANNED)
        if graph.full:
            break
        world.work += 4
        done += 1
    world.time, world.timeless = 0, False
    return done
