"""Keeps agents out of walls, which always win."""

import math

from ...grid.kernels.costmap import CLEAR, Costmap, cell_index, is_clear, is_open, push_clear
from ...grid.kernels.graph import MOVES, NARROW, Graph
from ...grid.kernels.placing import nearest_fit
from ...jit import helper, inline, kernel
from .state import (
    BY_PHYSICS,
    NEEDS_PLAN,
    ON_LINK,
    PLANNING,
    RELOCATED,
    RESTING,
    WALKING,
    WALL,
    Crowd,
    graph_of,
    has_route,
)
from .vectors import dot, in_cells, in_world, norm, scaled

MAX_PIECES = 32
NUDGE = 0.02  # In radii. The game moving an agent by less is rounding.


@inline
def can_walk(costmap: Costmap, start: complex, end: complex, radius: float) -> bool:
    a, b = in_cells(costmap, start), in_cells(costmap, end)
    inside = is_open(costmap, a) and is_open(costmap, b)
    return inside and is_clear(costmap, a, b, radius / costmap.cell_size)


@helper
def _slide(costmap: Costmap, start: complex, end: complex, radius: float) -> complex:
    """Go in pieces shorter than the radius, so that the centre never enters a wall."""
    length = norm(end - start)
    if length > radius and can_walk(costmap, start, end, radius):
        return end
    pieces = min(math.floor(length / (0.9 * radius)) + 1, MAX_PIECES)
    piece = scaled(end - start, min(1 / pieces, 0.9 * radius / (length + 1e-300)))
    for _ in range(pieces):
        point = in_cells(costmap, end if pieces == 1 else start + piece)
        if not is_open(costmap, point):
            break
        fits, place = push_clear(costmap, point, radius / costmap.cell_size)
        if not fits:
            break
        start = end if pieces == 1 and place == point else in_world(costmap, place)
    return start


@inline
def _is_far_from_walls(graph: Graph, start: complex, reach: float) -> bool:
    """The quick test that most steps pass: all eight cells round this one are open."""
    costmap = graph.costmap
    if graph.radius > NARROW or graph.diagonals != CLEAR or reach > costmap.cell_size:
        return False
    point = in_cells(costmap, start)
    return is_open(costmap, point) and graph.marks[cell_index(costmap, point)] & MOVES == MOVES


@inline
def move_agent(crowd: Crowd, agent: int, end: complex) -> None:
    """Move toward `end`, sliding along any wall in the way."""
    agents, graph = crowd.agents, graph_of(crowd, agent)
    start, radius = agents.position[agent], agents.radius[agent]
    step = end - start
    if not _is_far_from_walls(graph, start, radius + abs(step.real) + abs(step.imag)):
        reached = _slide(graph.costmap, start, end, radius)
        if dot(reached - end, reached - end) > 1e-12:
            agents.contacts[agent] |= WALL
        end = reached
    agents.position[agent] = end


@inline
def _accept_move(crowd: Crowd, agent: int) -> None:
    """Take `game_position`, where the game says that the agent is, as its position."""
    agents = crowd.agents
    surprise, radius = (
        norm(agents.game_position[agent] - agents.position[agent]),
        agents.radius[agent],
    )
    agents.progress[agent] += dot(
        agents.game_position[agent] - agents.position[agent], agents.heading[agent]
    )
    agents.position[agent] = agents.game_position[agent]
    if surprise > NUDGE * radius and agents.activity[agent] != ON_LINK and has_route(agents, agent):
        agents.contacts[agent] |= WALL  # So that it checks that it still sees its waypoint.
        if surprise > radius + 0.1 * agents.speed[agent]:
            agents.activity[agent], agents.finished[agent] = PLANNING, False
            agents.events[agent] |= NEEDS_PLAN
        elif agents.activity[agent] == RESTING and agents.velocity[agent] == 0:
            agents.activity[agent] = WALKING
            agents.finished[agent] &= surprise < 0.25 * radius


@inline
def _leave_walls(crowd: Crowd, agent: int, at_once: bool) -> None:
    """A body that physics has only pressed into a wall eases out by its velocity."""
    agents, graph = crowd.agents, graph_of(crowd, agent)
    here, radius, costmap = agents.position[agent], agents.radius[agent], graph.costmap
    if _is_far_from_walls(graph, here, radius) or can_walk(costmap, here, here, radius):
        return
    found, place = nearest_fit(graph, in_cells(costmap, here), radius / costmap.cell_size)
    if found:
        agents.position[agent] = in_world(costmap, place)
        agents.contacts[agent] |= WALL
        far = norm(agents.position[agent] - here) > radius / 4
        if agents.moved_by[agent] == BY_PHYSICS and (at_once or far):
            agents.game_position[agent] = agents.position[agent]
            agents.events[agent] |= RELOCATED


@kernel
def find_footings(crowd: Crowd) -> bool:
    """Follow agents that the game moved, and lift any out of walls. True if one needs a plan."""
    agents, needs_plan = crowd.agents, False
    for agent in range(crowd.count):
        if agents.needs_wall_check[agent] or agents.game_position[agent] != agents.position[agent]:
            _accept_move(crowd, agent)
            jumped = agents.events[agent] & NEEDS_PLAN != 0
            if agents.activity[agent] != ON_LINK:
                _leave_walls(crowd, agent, agents.needs_wall_check[agent] or jumped)
            agents.needs_wall_check[agent], agents.awake[agent] = False, True
            needs_plan |= jumped
    return needs_plan
