"""Finds the agents whose routes an edit has blocked, or may have shortened."""

from ....grid.kernels.geometry import clamp
from ....grid.kernels.sliding import can_walk
from ....grid.kernels.vectors import cross, norm, scaled
from ....jit import inline, kernel
from ...kernels.state import (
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
from ...kernels.transitions import await_route

GRAZING = 0.9  # Of its radius. A leg that is clear for this much of a body is still good.

ANY_LINK = -2  # In place of the id of a link that has changed.
REVIEW_WORK = 3  # For each agent, in the scheduler's units. A leg of its route adds one.

Area = tuple[complex, complex]  # The bottom-left and top-right corners.


@inline
def _gap_to(area: Area, point: complex) -> float:
    x = clamp(point.real, area[0].real, area[1].real)
    return norm(point - complex(x, clamp(point.imag, area[0].imag, area[1].imag)))


@inline
def _meets_box(a: complex, b: complex, low: complex, high: complex) -> bool:
    """Whether a segment does: neither an axis nor the segment's own line parts the two."""
    half, leg = scaled(high - low, 0.5), scaled(b - a, 0.5)
    offset = a + leg - low - half
    return (
        abs(offset.real) <= half.real + abs(leg.real)
        and abs(offset.imag) <= half.imag + abs(leg.imag)
        and abs(cross(leg, offset)) <= half.real * abs(leg.imag) + half.imag * abs(leg.real)
    )


@inline
def _edit_meets_route(
    crowd: Crowd, agent: int, area: Area, costs: bool, link: int
) -> tuple[bool, int]:
    """Whether it does, and the work of finding out."""
    agents, waypoints = crowd.agents, crowd.waypoints
    here, radius, taken, work = start_of(agents, agent), agents.radius[agent], NONE, 0
    costmap, margin = graph_of(crowd, agent).costmap, complex(radius, radius)
    low, high = area[0] - margin, area[1] + margin
    for row in range(agents.route_next[agent], agents.route_last[agent] + 1):
        there = waypoints.position[row]
        if taken != NONE:
            if link in (taken, ANY_LINK):
                return True, work
        elif _meets_box(here, there, low, high):
            work += int(REVIEW_WORK + abs(there.imag - here.imag) / costmap.cell_size)
            if costs or not can_walk(costmap, here, there, GRAZING * radius):
                return True, work
        here, taken, work = there, waypoints.link[row], work + 1
    return False, work


@inline
def _may_improve(crowd: Crowd, agent: int, area: Area) -> bool:
    """Whether ground that has opened in an area could give the agent a better way."""
    agents, graph = crowd.agents, graph_of(crowd, agent)
    if not agents.route_complete[agent] or agents.activity[agent] != WALKING:
        return not agents.route_complete[agent]
    by_area = _gap_to(area, agents.position[agent]) + _gap_to(area, goal_of(crowd, agent))
    anywhere = graph.links.usable_count > 0 or not graph.costmap.uniform
    return anywhere or by_area < agents.remaining[agent] + 2 * agents.radius[agent]


@inline
def _review_route(crowd: Crowd, agent: int, area: Area, opens: bool, costs: bool, link: int) -> int:
    agents, is_met, work = crowd.agents, False, 0
    walking = agents.activity[agent] == WALKING
    if not has_route(agents, agent):
        agents.may_improve[agent] = True
        return 0
    if walking or agents.route_complete[agent]:
        is_met, work = _edit_meets_route(
            crowd, agent, area, costs and walking, link if walking else NONE
        )
    if is_met:
        agents.events[agent] |= NEEDS_PLAN
        if link != NONE or not walking:  # Else it walks on until the new route is ready.
            await_route(agents, agent)
    elif opens and _may_improve(crowd, agent, area):
        follows_field = agents.goal_field[agent] != NONE
        agents.needs_route[agent] |= follows_field
        agents.may_improve[agent] = not follows_field
    elif not agents.route_final[agent] and agents.goal_field[agent] == NONE:
        agents.may_improve[agent] = True  # The edit may meet its path beyond this stretch.
    return work


@kernel
def review_routes(
    crowd: Crowd,
    area: Area,
    opens: bool,
    costs: bool,
    link: int,
    tolls: bool,
    count: int,
    budget: int,
) -> tuple[int, int]:
    """Review so many slots, from the last down. Gives how many are left, and the work.

    The flags are those of a `Change`, and `link` is an id. `tolls` concern only those on detours.
    """
    agents, work = crowd.agents, 0
    while count and work < budget:
        agent = count = count - 1
        has_way = agents.activity[agent] not in (PLANNING, ON_LINK) and not agents.scripted[agent]
        if has_way and agents.goal[agent] != NONE and graph_of(crowd, agent).is_detour >= tolls:
            work += REVIEW_WORK + _review_route(crowd, agent, area, opens, costs, link)
    return count, work


@kernel
def flag_near(crowd: Crowd, area: Area) -> None:
    """Have the agents that an edit may have put in a wall, or let out of one, checked."""
    agents = crowd.agents
    for agent in range(crowd.count):
        is_near = _gap_to(area, agents.position[agent]) <= agents.radius[agent]
        agents.needs_wall_check[agent] |= is_near or agents.footing[agent] != ON_GROUND
