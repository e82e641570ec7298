"""What each agent would do alone: walk its route."""

import math

from ...grid.kernels.costmap import NEVER, Costmap, cell_index, is_open, nearest_wall, walk_cost
from ...grid.kernels.geometry import clamp
from ...grid.kernels.sliding import can_walk, is_far_from_walls, slide
from ...grid.kernels.vectors import (
    cross,
    dot,
    in_cells,
    limited,
    norm,
    rotated,
    scaled,
    to_left,
    unit,
)
from ...jit import helper, inline, kernel
from .state import (
    AGENT,
    BY_GAME,
    NONE,
    OFF_MAP,
    ON_GROUND,
    WALL,
    WAYPOINT_REACHED,
    Crowd,
    diameter_of,
    goal_of,
    graph_of,
)
from .tuning import (
    BRAKING,
    COSTLIER,
    LANE_RANGE,
    LANE_RATE,
    LANE_TIME,
    LOST_RADIUS,
    PHYSICS_LEEWAY,
    SHORTCUT_RANGE,
    TURN_DRIFT,
    WALL_FORESIGHT,
    WALL_MARGIN,
    WIDEST_LANE,
)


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
def way_to_go(crowd: Crowd, agent: int, gap: float, beyond: float) -> float:
    """How much farther it has to walk, given the gap to its waypoint."""
    agents = crowd.agents
    if agents.touch_normal[agent] != 0:
        return agents.touch_gap[agent]
    to_go = gap + beyond - agents.stop_distance[agent] * agents.route_complete[agent]
    return min(to_go, gap) if agents.route_next[agent] == agents.route_last[agent] else to_go


@inline
def step_end(crowd: Crowd, agent: int, end: complex) -> complex:
    """Where an agent gets to if it heads for `end`, sliding along any wall in the way."""
    agents, graph = crowd.agents, graph_of(crowd, agent)
    start, radius = agents.position[agent], agents.radius[agent]
    reach = radius + max(abs(end.real - start.real), abs(end.imag - start.imag)) / 2
    is_free = is_far_from_walls(graph.costmap, scaled(start + end, 0.5), reach)
    if is_free or agents.scripted[agent] or agents.footing[agent] == OFF_MAP:
        return end
    walls = graph.costmap if agents.footing[agent] == ON_GROUND else graph.ground
    reached = slide(walls, start, end, radius, agents.half_size[agent])
    agents.contacts[agent] |= WALL * (dot(reached - end, reached - end) > 1e-12)
    return reached


@inline
def _can_pass(crowd: Crowd, agent: int) -> bool:
    """Whether its waypoint is only a corner, rather than a link or the end."""
    row = crowd.agents.route_next[agent]
    return crowd.waypoints.link[row] == NONE and row < crowd.agents.route_last[agent]


@inline
def _pass_waypoint(crowd: Crowd, agent: int) -> None:
    crowd.agents.route_next[agent] += 1
    crowd.agents.waypoints_passed[agent] += 1
    crowd.agents.events[agent] |= WAYPOINT_REACHED


@inline
def cost_at(costmap: Costmap, point: complex) -> float:
    """Of the ground at a world point; 0 in a wall or off the map."""
    cell = in_cells(costmap, point)
    return costmap.costs[cell_index(costmap, cell)] if is_open(costmap, cell) else 0.0


@helper
def ground_cost(costmap: Costmap, start: complex, end: complex) -> tuple[float, float]:
    """`walk_cost` for world points. It is infinite if either is in a wall or off the map."""
    a, b = in_cells(costmap, start), in_cells(costmap, end)
    if not (is_open(costmap, a) and is_open(costmap, b)):
        return math.inf, math.inf
    return walk_cost(costmap, a, b)


@helper
def _cuts_costly_ground(crowd: Crowd, agent: int) -> bool:
    """Whether it has strayed to where the ground ahead costs more than on its planned line."""
    agents, row = crowd.agents, crowd.agents.route_next[agent]
    costmap, here = graph_of(crowd, agent).costmap, agents.position[agent]
    if costmap.uniform or row == agents.route_first[agent]:
        return False
    aim, reach = crowd.waypoints.position[row], WALL_FORESIGHT * diameter_of(agents, agent)
    line = unit(crowd.waypoints.position[row - 1] - aim)
    beside = aim + scaled(line, max(dot(here - aim, line), 0.0))
    onward, by_line = limited(aim - here, reach), limited(aim - beside, reach)
    planned = ground_cost(costmap, beside, beside + by_line)[1]
    return math.inf > ground_cost(costmap, here, here + onward)[1] > COSTLIER * planned


@helper
def _has_line_to_next(crowd: Crowd, agent: int) -> bool:
    """Whether no wall hides the waypoint after its own. The far side of a hairpin is very near."""
    agents = crowd.agents
    costmap, after = graph_of(crowd, agent).costmap, agents.route_next[agent] + 1
    radius = LOST_RADIUS * agents.radius[agent]
    return agents.scripted[agent] or can_walk(
        costmap, agents.position[agent], crowd.waypoints.position[after], radius
    )


@helper
def _sees_past_waypoint(crowd: Crowd, agent: int) -> bool:
    agents, costmap = crowd.agents, graph_of(crowd, agent).costmap
    here = agents.position[agent]
    row = agents.route_next[agent]
    diameter = diameter_of(agents, agent)
    aim, after = crowd.waypoints.position[row], crowd.waypoints.position[row + 1]
    if costmap.diagonals == NEVER:
        return norm(aim - here) < agents.radius[agent]
    if norm(aim - here) > SHORTCUT_RANGE * diameter + norm(agents.desired_velocity[agent]) / 4:
        return False
    reach = max(agents.radius[agent], norm(agents.half_size[agent])) + WALL_MARGIN * diameter / 2
    if not can_walk(
        costmap, here, here + limited(after - here, 2 * SHORTCUT_RANGE * diameter), reach
    ):
        return False
    if not _has_line_to_next(crowd, agent):
        return False
    if costmap.uniform or norm(aim - here) < diameter:
        return True
    by_aim = ground_cost(costmap, here, aim)[0] + ground_cost(costmap, aim, after)[0]
    return ground_cost(costmap, here, after)[0] <= by_aim


@helper
def _room_at(crowd: Crowd, agent: int, row: int) -> float:
    """The width of the gap outside a corner, less the agent's own: by the largest circle there."""
    agents, waypoints = crowd.agents, crowd.waypoints
    if waypoints.room[row] >= 0:
        return waypoints.room[row]
    costmap, diameter = graph_of(crowd, agent).costmap, diameter_of(agents, agent)
    outward = scaled(to_left(waypoints.tangent[row]), waypoints.outside[row])
    room, step = 0.0, WIDEST_LANE * diameter / 2
    while step > WALL_MARGIN * diameter and outward != 0:
        middle = in_cells(costmap, waypoints.position[row] + scaled(outward, (room + step) / 2))
        radius = (diameter + room + step) / 2 / costmap.cell_size
        if is_open(costmap, middle) and nearest_wall(costmap, middle, radius)[0] > 0.95 * radius:
            room += step
        step /= 2
    waypoints.room[row] = room
    return room


@inline
def _keep_lane(crowd: Crowd, agent: int, gap: float, dt: float) -> complex:
    """The turn that makes an agent pass its corner as far out as others have pressed it."""
    agents, waypoints, row = crowd.agents, crowd.waypoints, crowd.agents.route_next[agent]
    outside = 0.0 if gap > LANE_RANGE * diameter_of(agents, agent) else waypoints.outside[row]
    lane, pressed = agents.lane[agent] * outside, agents.eases[agent]
    if outside == 0 or (lane <= 0 and not pressed):
        agents.lane[agent] = 0
        return 1 + 0j
    aside = cross(agents.course[agent], agents.desired_velocity[agent]) * outside * pressed
    lane += (aside * gap * LANE_RATE / (agents.speed[agent] + 1e-9) - lane * (1 / LANE_TIME)) * dt
    if lane > WALL_MARGIN * diameter_of(agents, agent):
        lane = min(lane, _room_at(crowd, agent, row))
    lane = clamp(lane, 0.0, gap)
    agents.lane[agent], sine = lane * outside, lane / gap
    return complex(math.sqrt(1 - sine * sine), outside * sine)


@helper
def check_route(crowd: Crowd, agent: int) -> None:
    """For an agent off its line: skip a waypoint that it sees past, or notice that it is lost."""
    agents = crowd.agents
    agents.needs_route_check[agent] = False
    if _can_pass(crowd, agent) and _sees_past_waypoint(crowd, agent):
        _pass_waypoint(crowd, agent)
        return
    here, costmap = agents.position[agent], graph_of(crowd, agent).costmap
    ahead = limited(aim_of(crowd, agent)[0] - here, WALL_FORESIGHT * diameter_of(agents, agent))
    near_walls = not is_far_from_walls(
        costmap, here + scaled(ahead, 0.5), WALL_FORESIGHT * agents.radius[agent]
    )
    if near_walls and not can_walk(costmap, here, here + ahead, LOST_RADIUS * agents.radius[agent]):
        agents.needs_route[agent] = True
    agents.needs_route[agent] |= _cuts_costly_ground(crowd, agent)


@inline
def pace_of(crowd: Crowd, agent: int) -> float:
    """Its top speed here and now."""
    agents = crowd.agents
    speed = min(agents.speed[agent], agents.speed_limit[agent])
    if agents.ground_slows[agent]:
        return speed / max(cost_at(graph_of(crowd, agent).ground, agents.position[agent]), 1.0)
    return speed


@helper
def _braking_pace(crowd: Crowd, agent: int, gap: float, beyond: float, dt: float) -> float:
    """The most speed from which it can still make each turn ahead, and stop at the end."""
    agents, waypoints = crowd.agents, crowd.waypoints
    braking, heading = BRAKING * agents.acceleration[agent], agents.course[agent]
    to_go = way_to_go(crowd, agent, gap, beyond) if agents.route_final[agent] else gap + beyond
    pace = math.sqrt(2 * braking * max(to_go, 0.0) + (braking * dt / 2) ** 2) - braking * dt / 2
    pace += max(dot(crowd.goals.velocity[agents.goal[agent]], heading), 0.0)
    diameter = diameter_of(agents, agent)
    for row in range(agents.route_next[agent], agents.route_last[agent]):
        if waypoints.link[row] != NONE or 2 * braking * gap > pace * pace:
            break
        leg = waypoints.position[row + 1] - waypoints.position[row]
        drift = clamp(_room_at(crowd, agent, row), WALL_MARGIN * diameter, TURN_DRIFT * diameter)
        # The speed at which the change of velocity takes it no wider than that.
        at_turn = math.sqrt(2 * braking * drift) / (norm(unit(leg) - heading) + 1e-9)
        pace = min(pace, math.sqrt(at_turn**2 + 2 * braking * gap))
        gap, heading = gap + norm(leg), unit(leg)
    return pace


@inline
def _is_at_waypoint(crowd: Crowd, agent: int, offset: complex, travel: float) -> bool:
    """Whether this step reaches its waypoint, or it has been pushed round the corner already."""
    agents, diameter = crowd.agents, diameter_of(crowd.agents, agent)
    if agents.moved_by[agent] == BY_GAME:  # A game may steer straight for it, so not too soon.
        travel = PHYSICS_LEEWAY * diameter
    return norm(offset) <= travel or (
        norm(offset) < SHORTCUT_RANGE * diameter + abs(agents.lane[agent])
        and dot(offset, crowd.waypoints.tangent[agents.route_next[agent]]) < 0
        and _has_line_to_next(crowd, agent)
    )


@inline
def _closing_travel(crowd: Crowd, agent: int, to_go: float, dt: float) -> float:
    """How far it may go in this step, and not overshoot a goal that may be moving on."""
    agents, velocity = crowd.agents, crowd.goals.velocity[crowd.agents.goal[agent]]
    course, normal = agents.course[agent], agents.touch_normal[agent]
    if normal != 0:
        return agents.touch_travel[agent] / max(dot(course, normal), 0.5)
    return to_go + agents.touches[agent] * max(dot(velocity, course), 0.0) * dt


@inline
def follow_route(crowd: Crowd, agent: int, dt: float) -> None:
    """Set a walker's `preferred_velocity`. It walks on from waypoints that this step passes."""
    agents = crowd.agents
    travel = agents.pace[agent] * dt
    while True:
        aim, beyond = aim_of(crowd, agent)
        offset = aim - agents.position[agent]
        gap = norm(offset)
        to_go = way_to_go(crowd, agent, gap, beyond)
        if to_go < gap or not (
            _can_pass(crowd, agent) and _is_at_waypoint(crowd, agent, offset, travel)
        ):
            break
        alone = not agents.contacts[agent] & AGENT or agents.scripted[agent]
        if alone and gap <= travel and agents.acceleration[agent] == math.inf:
            agents.position[agent] = step_end(crowd, agent, aim)
            travel -= gap
        _pass_waypoint(crowd, agent)
    agents.remaining[agent] = gap + beyond
    if gap > 0:
        agents.course[agent] = rotated(scaled(offset, 1 / gap), _keep_lane(crowd, agent, gap, dt))
    if agents.acceleration[agent] < math.inf:
        travel = min(travel, _braking_pace(crowd, agent, gap, beyond, dt) * dt)
    travel = min(travel, _closing_travel(crowd, agent, to_go, dt), gap)
    agents.preferred_velocity[agent] = scaled(agents.course[agent], max(travel, 0.0) / dt)
