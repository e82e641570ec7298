"""Finds the agents whose way an edit spoils, or may better."""

from ...grid.kernels.geometry import clamp
from ...grid.kernels.sliding import can_walk
from ...grid.kernels.vectors import norm
from ...jit import helper, inline, kernel
from .state import (
    MAY_IMPROVE,
    NEEDS_PLAN,
    NONE,
    ON_GROUND,
    ON_LINK,
    PLANNING,
    WALKING,
    Crowd,
    goal_of,
    graph_of,
    has_route,
    start_of,
)
from .transitions import await_route

Area = tuple[complex, complex]  # The bottom-left and top-right corners.

GRAZING = 0.9  # Of its radius. A leg that is clear for this much of a body is still good.


@inline
def _gap_to(area: Area, point: complex) -> float:
    x = clamp(point.real, area[0].real, area[1].real)
    return norm(point - complex(x, clamp(point.imag, area[0].imag, area[1].imag)))


@helper
def _edit_meets_route(crowd: Crowd, agent: int, area: Area, costs: bool, links: bool) -> bool:
    agents, waypoints = crowd.agents, crowd.waypoints
    here, radius, by_link = start_of(agents, agent), agents.radius[agent], False
    costmap = graph_of(crowd, agent).costmap
    for row in range(agents.route_next[agent], agents.route_last[agent] + 1):
        there = waypoints.position[row]
        near = _gap_to(area, here) + _gap_to(area, there) <= norm(there - here) + 2 * radius
        if by_link:
            if links:
                return True
        elif near and (costs or not can_walk(costmap, here, there, GRAZING * radius)):
            return True
        here, by_link = there, waypoints.link[row] != NONE
    return False


@inline
def _review_route(
    crowd: Crowd, agent: int, area: Area, opens: bool, costs: bool, links: bool
) -> None:
    agents, graph = crowd.agents, graph_of(crowd, agent)
    walking, complete = agents.activity[agent] == WALKING, agents.route_complete[agent]
    if not has_route(agents, agent):
        agents.events[agent] |= NEEDS_PLAN
    elif (walking or complete) and _edit_meets_route(
        crowd, agent, area, costs and walking, links and walking
    ):
        agents.events[agent] |= NEEDS_PLAN
        if links or not walking:  # Else it walks on until the new route is ready.
            await_route(agents, agent)
    elif opens and not complete:
        agents.events[agent] |= MAY_IMPROVE
    elif opens and walking:
        by_area = _gap_to(area, agents.position[agent]) + _gap_to(area, goal_of(crowd, agent))
        anywhere = links or len(graph.links.sources) or not graph.costmap.uniform
        if anywhere or by_area < agents.remaining[agent] + 2 * agents.radius[agent]:
            agents.events[agent] |= MAY_IMPROVE


@kernel
def review_routes(
    crowd: Crowd, graph: int, area: Area, opens: bool, costs: bool, links: bool
) -> None:
    """For the agents of one graph, or of all with NONE. The flags are those of a `Change`."""
    agents = crowd.agents
    for agent in range(crowd.count):
        if graph != NONE and graph != agents.graph[agent]:
            continue
        is_near = _gap_to(area, agents.position[agent]) <= agents.radius[agent]
        agents.needs_wall_check[agent] |= is_near or agents.footing[agent] != ON_GROUND
        has_way = agents.activity[agent] not in (PLANNING, ON_LINK) and not agents.scripted[agent]
        if has_way and agents.goal[agent] != NONE:
            _review_route(crowd, agent, area, opens, costs, links)
