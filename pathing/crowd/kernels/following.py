"""What each agent would do alone: walk its route."""

import math

from ...grid.kernels.costmap import NEVER, cell_index, is_open, walk_cost
from ...jit import helper, inline, kernel
from .state import AGENT, BY_GAME, NONE, WALL, WAYPOINT_REACHED, Crowd, goal_of, graph_of
from .vectors import dot, in_cells, limited, norm, scaled
from .walls import can_walk, move_agent

SIGHT = 0.25  # The part of its radius that must be clear for an agent to slide to a waypoint.


@inline
def is_on_last_leg(crowd: Crowd, agent: int) -> bool:
    agents = crowd.agents
    return agents.route_final[agent] and agents.route_next[agent] == agents.route_last[agent]


@inline
def aim_of(crowd: Crowd, agent: int) -> tuple[complex, float]:
    """The point to walk to, and the length of the way beyond it."""
    agents, row = crowd.agents, crowd.agents.route_next[agent]
    if is_on_last_leg(crowd, agent) and agents.route_complete[agent]:
        goal = goal_of(crowd, agent)
        if goal != agents.route_goal[agent]:  # On the last leg it need not wait for a new plan.
            return goal, 0.0
    return crowd.waypoints.position[row], crowd.waypoints.beyond[row]


@kernel
def next_aim(crowd: Crowd, agent: int) -> complex:
    return aim_of(crowd, agent)[0]


@inline
def _pass_waypoint(crowd: Crowd, agent: int) -> None:
    crowd.agents.route_next[agent] += 1
    crowd.agents.waypoints_passed[agent] += 1
    crowd.agents.events[agent] |= WAYPOINT_REACHED


@helper
def check_route(crowd: Crowd, agent: int) -> None:
    """For an agent off its line: skip a waypoint that it sees past, or notice that it is lost."""
    agents, waypoints, row = crowd.agents, crowd.waypoints, crowd.agents.route_next[agent]
    costmap = graph_of(crowd, agent).costmap
    here, aim, radius = agents.position[agent], aim_of(crowd, agent)[0], agents.radius[agent]
    near = norm(aim - here) < 8 * radius + 0.2 * agents.speed[agent]
    if near and row < agents.route_last[agent] and waypoints.link[row] == NONE:
        after = waypoints.position[row + 1]
        if costmap.diagonals == NEVER:
            skips = norm(aim - here) < radius
        else:
            a, b, c = in_cells(costmap, here), in_cells(costmap, aim), in_cells(costmap, after)
            # The game may be moving a square, whose corners stick out.
            square = agents.moved_by[agent] == BY_GAME and not agents.contacts[agent] & AGENT
            skips = can_walk(costmap, here, after, radius * (1.42 if square else 1.0)) and (
                costmap.uniform
                or norm(aim - here) < 2 * radius
                or walk_cost(costmap, a, c)[0]
                <= walk_cost(costmap, a, b)[0] + walk_cost(costmap, b, c)[0]
            )
        if skips:
            _pass_waypoint(crowd, agent)
            return
    if agents.route_age[agent] > 0.25:
        if not agents.contacts[agent] & WALL:  # It is enough to see a wall in good time.
            aim = here + limited(aim - here, 6 * radius)
        if not can_walk(costmap, here, aim, SIGHT * radius):
            agents.route_age[agent] = math.inf


@inline
def _pace(crowd: Crowd, agent: int) -> float:
    agents, speed = crowd.agents, crowd.agents.speed[agent]
    if agents.ground_slows[agent]:
        costmap = graph_of(crowd, agent).costmap
        point = in_cells(costmap, agents.position[agent])
        if is_open(costmap, point):
            return speed / max(costmap.costs[cell_index(costmap, point)], 1.0)
    return speed


@helper
def _braking_pace(crowd: Crowd, agent: int, gap: float, to_go: float, dt: float) -> float:
    """The most speed from which it can still stop at the end, and make the next turn."""
    agents, row = crowd.agents, crowd.agents.route_next[agent]
    braking = 0.9 * agents.acceleration[agent]
    pace = math.sqrt(2 * braking * max(to_go, 0.0) + (braking * dt / 2) ** 2) - braking * dt / 2
    if row < agents.route_last[agent]:
        leg = crowd.waypoints.position[row + 1] - crowd.waypoints.position[row]
        straightness = max(dot(agents.heading[agent], leg) / (norm(leg) + 1e-9), 0.0)
        at_turn = agents.speed[agent] * (0.25 + 0.75 * straightness**2)
        pace = min(pace, math.sqrt(at_turn**2 + 2 * braking * gap))
    return pace


@inline
def way_to_go(crowd: Crowd, agent: int, gap: float, beyond: float) -> float:
    """How much farther it has to walk, given the gap to its waypoint."""
    agents = crowd.agents
    to_go = gap + beyond - agents.stop_distance[agent] * agents.route_complete[agent]
    return min(to_go, gap) if agents.route_next[agent] == agents.route_last[agent] else to_go


@inline
def follow_route(crowd: Crowd, agent: int, dt: float) -> None:
    """Set a walker's `preferred_velocity`. It walks on from waypoints that this step passes."""
    agents = crowd.agents
    pace = _pace(crowd, agent)
    travel = pace * dt
    while True:
        aim, beyond = aim_of(crowd, agent)
        offset, row = aim - agents.position[agent], agents.route_next[agent]
        gap = norm(offset)
        to_go = way_to_go(crowd, agent, gap, beyond)
        if crowd.waypoints.link[row] != NONE or row == agents.route_last[agent]:
            break
        if gap > travel or to_go < gap:
            break
        # A game steers straight for the next waypoint, so that must not change too soon.
        short = gap > 0.05 * agents.radius[agent] and dot(offset, agents.heading[agent]) > 0
        if short and agents.moved_by[agent] == BY_GAME:
            break
        if agents.acceleration[agent] == math.inf:
            move_agent(crowd, agent, aim)
            travel -= gap
        _pass_waypoint(crowd, agent)
    agents.remaining[agent] = gap + beyond
    if gap > 0:
        agents.heading[agent] = scaled(offset, 1 / gap)
    if agents.acceleration[agent] < math.inf:
        travel = min(travel, _braking_pace(crowd, agent, gap, to_go, dt) * dt)
    agents.preferred_velocity[agent] = scaled(
        agents.heading[agent], max(min(travel, to_go, gap), 0.0) / dt
    )
