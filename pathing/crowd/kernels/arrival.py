"""When an agent has arrived, alone or among its group, and when it sets off again.

An agent is *in place* within the ground that the settled part of its group needs. There it rests
as soon as one of them is in its way. Outside it, it goes round them or has right of way over them.
"""

import math

from ...grid.kernels.costmap import HAIR
from ...grid.kernels.geometry import clamp
from ...grid.kernels.sliding import can_walk
from ...grid.kernels.vectors import cross, dot, norm, scaled
from ...jit import helper, inline
from .following import aim_of, is_on_last_leg, way_to_go
from .state import (
    AGENT,
    BY_GAME,
    BY_US,
    CAPACITY_STEPS,
    NONE,
    PLACE_TAKEN,
    SETTLED,
    Crowd,
    diameter_of,
    goal_of,
    graph_of,
    has_route,
)
from .transitions import arrive, enter_link, walk
from .tuning import (
    CIRCLING_TIME,
    HEMMED_IN,
    PACKING,
    PHYSICS_LEEWAY,
    REST_OVERLAP,
    REST_SLACK,
    ROUNDING_GAIN,
    SEARCHING_RATE,
    TOLERANCE_GROWTH,
    TOUCH_SLACK,
    WAITING_TIME,
)


@helper
def crowd_reach(crowd: Crowd, agent: int) -> float:
    """How far along the way from the goal the next one would stand, if the settled were packed."""
    agents, goals, goal = crowd.agents, crowd.goals, crowd.agents.goal[agent]
    radius, area = agents.radius[agent], goals.settled_area[goal]
    hollow = max(agents.stop_distance[agent] * agents.route_complete[agent] - radius, 0.0)
    reach = math.sqrt(hollow * hollow + area / PACKING)
    if goals.capacity_step[goal] > 0:
        steps = min(area / goals.capacity_step[goal], CAPACITY_STEPS - 1.001)
        nearer, farther = goals.capacity[goal, int(steps)], goals.capacity[goal, int(steps) + 1]
        between_walls = nearer + (farther - nearer) * (steps % 1)
        if between_walls > HEMMED_IN * (reach + radius):
            return between_walls + 2 * radius
    return reach + radius


@inline
def is_in_place(crowd: Crowd, agent: int) -> bool:
    agents = crowd.agents
    return agents.remaining[agent] < crowd_reach(crowd, agent) + agents.tolerance[agent]


@inline
def circling_time(crowd: Crowd, agent: int) -> float:
    """How long it tries to go round those of its group that have settled: half way round."""
    agents = crowd.agents
    goes_round = agents.swerve[agent] != 1
    return CIRCLING_TIME + goes_round * math.pi * crowd_reach(crowd, agent) / agents.speed[agent]


@helper
def bearing_round(crowd: Crowd, agent: int) -> float:
    """The angle, left positive, that takes it round the settled crowd to its thinner side."""
    agents, goals, goal = crowd.agents, crowd.goals, crowd.agents.goal[agent]
    if (
        not (
            goals.settled_area[goal]
            and is_on_last_leg(crowd, agent)
            and agents.route_complete[agent]
        )
        or goals.velocity[goal] != 0
    ):
        return 0.0
    if agents.finished[agent] or agents.stall_time[agent] > circling_time(crowd, agent):
        return 0.0
    reach, course = crowd_reach(crowd, agent), agents.course[agent]
    centre = scaled(goals.settled_moment[goal], 1 / (goals.settled_area[goal] * reach))
    heaviness = clamp(-dot(centre, course) * ROUNDING_GAIN, 0.0, 1.0)
    tangent = math.asin(min(reach / (agents.remaining[agent] + 1e-9), 1.0))
    return -math.copysign(heaviness * tangent, cross(course, centre))


@helper
def meet_standing(crowd: Crowd, agent: int, other: int, stays: bool) -> None:
    """A walker has come up against one that stands, and that `stays` there or makes way."""
    agents = crowd.agents
    if agents.goal[agent] == agents.goal[other]:
        agents.contacts[agent] |= SETTLED * agents.finished[other]
        if (
            agents.stall_time[agent] > CIRCLING_TIME
        ):  # It need not find out for itself how full it is.
            agents.tolerance[agent] = max(agents.tolerance[agent], agents.tolerance[other])
    elif is_on_last_leg(crowd, agent) and (
        stays or (agents.finished[agent] and agents.finished[other])
    ):
        covered = agents.radius[agent] + agents.radius[other] - agents.stop_distance[agent]
        place = agents.position[other] if stays else goal_of(crowd, other)
        if norm(place - goal_of(crowd, agent)) < covered * (1 - REST_OVERLAP):
            agents.contacts[agent] |= PLACE_TAKEN
            agents.tolerance[agent] = agents.remaining[agent]


@helper
def _leeway(crowd: Crowd, agent: int, dt: float) -> float:
    """How far short of the end of its way it may be, and still be there."""
    agents, diameter = crowd.agents, diameter_of(crowd.agents, agent)
    if agents.touch_normal[agent] != 0:
        return 0.0
    exact = agents.moved_by[agent] == BY_US and agents.acceleration[agent] == math.inf
    leeway = diameter * (
        PHYSICS_LEEWAY if agents.moved_by[agent] != BY_US else 1e-6 if exact else 1e-3
    )
    if agents.stop_distance[agent] == 0:
        if agents.moved_by[agent] == BY_GAME:
            leeway = max(leeway, 0.75 * agents.speed[agent] * dt)  # Its steps may be whole.
        shared = crowd.goals.agent_count[agents.goal[agent]] > 1
        if shared and agents.contacts[agent] & AGENT:
            leeway = max(
                leeway, agents.radius[agent]
            )  # In a crowd, it is enough to cover the goal.
    if agents.stall_time[agent] > WAITING_TIME:  # Something is in the way of the last bit.
        leeway = max(leeway, 2 * REST_SLACK * diameter)
    if agents.push[agent] != 0:
        leeway = max(leeway, TOUCH_SLACK * diameter / 2)
    return leeway


@helper
def _reach_end(crowd: Crowd, agent: int) -> None:
    agents, goal = crowd.agents, goal_of(crowd, agent)
    aim, at_last = aim_of(crowd, agent)[0], agents.route_next[agent] == agents.route_last[agent]
    stands = crowd.goals.velocity[agents.goal[agent]] == 0
    if at_last and not agents.route_final[agent]:
        agents.needs_route[agent] = True
    elif goal == agents.route_goal[agent]:
        if norm(aim - agents.position[agent]) < 1e-9 * agents.radius[agent]:
            agents.position[agent] = aim  # Exactly, for games that compare.
        arrive(agents, agent, goal, stands)
    elif aim == goal and can_walk(
        graph_of(crowd, agent).costmap, agents.position[agent], goal, HAIR
    ):
        arrive(agents, agent, goal, False)  # It keeps at the heels of a goal that moves.
    else:
        agents.needs_route[agent] = True
        if not agents.route_complete[agent] and agents.stall_time[agent] > WAITING_TIME:
            arrive(agents, agent, goal, False)


@inline
def check_arrival(crowd: Crowd, agent: int, dt: float) -> None:
    """After a step: has a walking agent come to a link, or as near its goal as it will?"""
    agents, contacts = crowd.agents, crowd.agents.contacts[agent]
    row = agents.route_next[agent]
    reach = agents.stop_distance[agent] + 2 * diameter_of(agents, agent) + agents.speed[agent] * dt
    to_waypoint = agents.remaining[agent] - crowd.waypoints.beyond[row]
    if to_waypoint > reach and not (
        contacts & (SETTLED | PLACE_TAKEN) or agents.finished[agent] or agents.touch_normal[agent]
    ):
        return
    radius, goal = agents.radius[agent], goal_of(crowd, agent)
    # One that we do not move is judged by where the game says it is.
    here = (
        agents.position[agent] if agents.moved_by[agent] == BY_US else agents.game_position[agent]
    )
    aim, beyond = aim_of(crowd, agent)
    gap, step = norm(aim - here), agents.speed[agent] * dt
    to_go = way_to_go(crowd, agent, gap, beyond)
    if crowd.waypoints.link[agents.route_next[agent]] != NONE:
        if gap <= max(radius if contacts & AGENT else step / 2, _leeway(crowd, agent, dt)):
            enter_link(agents, agent)
    elif to_go <= radius + step and to_go <= _leeway(crowd, agent, dt):
        _reach_end(crowd, agent)
    elif contacts & PLACE_TAKEN or (contacts & SETTLED and is_in_place(crowd, agent)):
        velocity = agents.desired_velocity[agent]
        arrive(agents, agent, goal, True)
        agents.desired_velocity[agent], agents.eases[agent] = velocity, True  # It coasts in.
    elif contacts & SETTLED and agents.stall_time[agent] > circling_time(crowd, agent):
        agents.tolerance[agent] += SEARCHING_RATE * 2 * radius * dt
    elif to_go > radius and goal != agents.rest_goal[agent]:
        agents.finished[agent] = False


@helper
def _is_out_of_place(crowd: Crowd, agent: int, slack: float) -> bool:
    """Whether others have moved a resting agent so far that it should walk back."""
    agents = crowd.agents
    aim, beyond = aim_of(crowd, agent)
    gap = norm(aim - agents.position[agent])
    agents.remaining[agent] = gap + beyond
    if crowd.goals.agent_count[agents.goal[agent]] > 1:
        return (
            gap + beyond
            > crowd_reach(crowd, agent) + agents.tolerance[agent] + 2 * agents.radius[agent]
        )
    return way_to_go(crowd, agent, gap, beyond) > slack + agents.tolerance[agent]


@inline
def check_rest(crowd: Crowd, agent: int) -> None:
    """A resting agent walks on when its goal moves, or when it has been moved from it."""
    agents = crowd.agents
    if not has_route(agents, agent):
        return
    diameter, stop_distance = diameter_of(agents, agent), agents.stop_distance[agent]
    slack = min(REST_SLACK * diameter, TOUCH_SLACK * stop_distance if stop_distance else diameter)
    drift, knockback = goal_of(crowd, agent) - agents.rest_goal[agent], agents.knockback[agent]
    if dot(knockback, knockback) > (agents.speed[agent] / 2) ** 2:
        walk(agents, agent)
        agents.finished[agent] = False
    elif dot(drift, drift) > (slack if agents.route_complete[agent] else 1.5 * diameter) ** 2:
        walk(agents, agent)
        agents.tolerance[agent] = 0
    elif not agents.awake[agent] and agents.needs_route_check[agent]:
        agents.needs_route_check[agent] = False
        if _is_out_of_place(crowd, agent, slack):
            walk(agents, agent)
            # More each time, so that agents cannot push each other off their goals for ever.
            agents.tolerance[agent] += (agents.tolerance[agent] + slack) * TOLERANCE_GROWTH
