"""When an agent has arrived, alone or among its mates, and when it sets off again."""

import math

from ...jit import helper, inline
from .following import aim_of, is_on_last_leg, way_to_go
from .state import (
    AGENT,
    BY_GAME,
    BY_US,
    CAPACITY_STEPS,
    FINISHED,
    LINK_REACHED,
    NONE,
    ON_LINK,
    RESTING,
    SETTLED_MATE,
    TARGET_REACHED,
    WALKING,
    WALL,
    WAYPOINT_REACHED,
    Crowd,
    goal_of,
    graph_of,
    has_route,
)
from .vectors import dot, norm
from .walls import can_walk

PACKING = 0.9  # The share of the ground that a settled crowd covers.
SHOVING_TIME = 0.4
FAR_OFF = 5.0  # In radii. From so far, one that has a goal to itself always walks back.
HEMMED_IN = 1.15  # A crowd that reaches this much farther than in the open is shaped by walls.


@helper
def _arrive(crowd: Crowd, agent: int, rests: bool) -> None:
    agents = crowd.agents
    if not agents.finished[agent]:
        agents.finished[agent] = True
        agents.waypoints_passed[agent] += 1
        agents.events[agent] |= WAYPOINT_REACHED | FINISHED
        agents.events[agent] |= TARGET_REACHED * agents.route_complete[agent]
    agents.stall_time[agent] = agents.blocked_time[agent] = 0
    if rests:
        agents.activity[agent], agents.rest_goal[agent] = RESTING, goal_of(crowd, agent)
        agents.desired_velocity[agent] = agents.avoidance_offset[agent] = agents.preferred_velocity[
            agent
        ] = 0
        agents.squeeze[agent] = agents.swerve[agent] = 0
        agents.milling[agent] = agents.shoving[agent] = 0


@inline
def crowd_radius(crowd: Crowd, agent: int) -> float:
    """How far out from the goal the mates that have settled would reach, packed round it."""
    agents = crowd.agents
    radius = agents.radius[agent]
    hollow = max(agents.stop_distance[agent] * agents.route_complete[agent] - radius, 0.0)
    area = crowd.goals.settled_area[agents.goal[agent]]
    return math.sqrt(hollow * hollow + area / PACKING) + 0.8 * radius


@inline
def _has_mates(crowd: Crowd, agent: int) -> bool:
    return crowd.goals.agent_count[crowd.agents.goal[agent]] > 1


@helper
def is_in_place(crowd: Crowd, agent: int) -> bool:
    """Whether there is no room left nearer the goal, going by the mates that have settled."""
    goals, goal = crowd.goals, crowd.agents.goal[agent]
    in_the_open, remaining = crowd_radius(crowd, agent), crowd.agents.remaining[agent]
    if goals.capacity_step[goal] > 0:
        steps = min(goals.settled_area[goal] / goals.capacity_step[goal], CAPACITY_STEPS - 1.001)
        nearer, farther = goals.capacity[goal, int(steps)], goals.capacity[goal, int(steps) + 1]
        reach = nearer + (farther - nearer) * (steps % 1)
        if reach > HEMMED_IN * in_the_open:
            return remaining < reach + 2 * crowd.agents.radius[agent]
    return remaining < in_the_open and is_on_last_leg(crowd, agent)


@helper
def has_to_shove(crowd: Crowd, agent: int) -> bool:
    """Whether going round settled mates is no use: they fill a door, or it has had its time."""
    agents = crowd.agents
    time_to_go_round = 0.3 + 4 * crowd_radius(crowd, agent) / agents.speed[agent]
    has_room = is_on_last_leg(crowd, agent) and not agents.contacts[agent] & WALL
    out_of_time = agents.milling[agent] > (time_to_go_round if has_room else 0.3)
    return out_of_time and not is_in_place(crowd, agent)


@helper
def _has_found_a_place(crowd: Crowd, agent: int) -> bool:
    """Among settled mates: near enough to the goal, or as near as shoving will get it."""
    agents = crowd.agents
    near = agents.stall_time[agent] > 0.15 and is_in_place(crowd, agent)
    return near or agents.shoving[agent] > SHOVING_TIME


@helper
def _reach_end(crowd: Crowd, agent: int) -> None:
    agents = crowd.agents
    goal, costmap = goal_of(crowd, agent), graph_of(crowd, agent).costmap
    aim, at_last = aim_of(crowd, agent)[0], agents.route_next[agent] == agents.route_last[agent]
    if at_last and not agents.route_final[agent]:
        agents.route_age[agent] = math.inf
    elif goal == agents.route_goal[agent]:
        if norm(aim - agents.position[agent]) < 1e-9 * agents.radius[agent]:
            agents.position[agent] = aim  # Exactly, for games that compare.
        _arrive(crowd, agent, not crowd.goals.moving[agents.goal[agent]])
    elif aim == goal and can_walk(costmap, agents.position[agent], goal, 1e-3 * costmap.cell_size):
        _arrive(crowd, agent, False)  # It keeps at the heels of a goal that moves.
    elif agents.route_age[agent] > 0.1:
        agents.route_age[agent] = math.inf
        if not agents.route_complete[agent] and agents.stall_time[agent] > 0.3:
            _arrive(crowd, agent, False)


@inline
def check_arrival(crowd: Crowd, agent: int, dt: float) -> None:
    """After a step: has a walking agent come to a link, or as near its goal as it will?"""
    agents = crowd.agents
    radius, contacts = agents.radius[agent], agents.contacts[agent]
    # One that we do not move is judged by where the game says it is, and less strictly.
    here = (
        agents.position[agent] if agents.moved_by[agent] == BY_US else agents.game_position[agent]
    )
    step = agents.speed[agent] * dt
    leeway = 1e-6 * radius if agents.moved_by[agent] == BY_US else 0.05 * radius
    if agents.acceleration[agent] < math.inf:
        leeway = max(leeway, 0.002 * radius)
    if agents.moved_by[agent] == BY_GAME:
        leeway = max(leeway, 0.75 * step)
    if agents.stall_time[agent] > 0.25:  # Something is in the way of the last bit.
        leeway = max(leeway, 0.5 * radius)
    aim, beyond = aim_of(crowd, agent)
    gap = norm(aim - here)
    to_go = way_to_go(crowd, agent, gap, beyond)
    returning = agents.finished[agent] and goal_of(crowd, agent) == agents.rest_goal[agent]
    no_way_back = returning and agents.stall_time[agent] > 0.8  # Another has taken its place.
    if crowd.waypoints.link[agents.route_next[agent]] != NONE:
        if gap <= (radius if contacts & AGENT else max(leeway, 0.5 * step)):
            agents.activity[agent] = ON_LINK
            agents.events[agent] |= LINK_REACHED
    elif to_go <= leeway:
        _reach_end(crowd, agent)
    elif (contacts & SETTLED_MATE and _has_found_a_place(crowd, agent)) or no_way_back:
        agents.returns_left[agent] = 0
        _arrive(crowd, agent, True)
    elif to_go > radius and goal_of(crowd, agent) != agents.rest_goal[agent]:
        agents.finished[agent] = False


@inline
def _walks_back(crowd: Crowd, agent: int) -> bool:
    """Set off one that others have moved from its goal, if it is far enough given its tries."""
    agents, radius = crowd.agents, crowd.agents.radius[agent]
    if agents.awake[agent] or (not agents.returns_left[agent] and _has_mates(crowd, agent)):
        return False
    aim, beyond = aim_of(crowd, agent)
    to_go = way_to_go(crowd, agent, norm(aim - agents.position[agent]), beyond)
    if to_go <= radius * (0.5 if agents.returns_left[agent] else FAR_OFF):
        return False
    agents.returns_left[agent] -= agents.returns_left[agent] > 0
    agents.finished[agent] &= to_go < FAR_OFF * radius or _has_mates(crowd, agent)
    agents.activity[agent], agents.contacts[agent] = WALKING, WALL
    return True


@inline
def check_rest(crowd: Crowd, agent: int) -> None:
    """A resting agent walks on when its goal moves, or when it has been moved from it."""
    agents = crowd.agents
    if agents.goal[agent] == NONE or not has_route(agents, agent):
        return
    drift, knockback = goal_of(crowd, agent) - agents.rest_goal[agent], agents.knockback[agent]
    patience = agents.radius[agent] * (0.25 if agents.route_complete[agent] else 3.0)
    if dot(knockback, knockback) > (0.5 * agents.speed[agent]) ** 2:
        agents.activity[agent], agents.finished[agent] = WALKING, False
    elif dot(drift, drift) > patience**2:
        agents.activity[agent] = WALKING
    elif not _walks_back(crowd, agent) and agents.finished[agent]:
        goals, goal = crowd.goals, agents.goal[agent]
        goals.settled_area[goal] += agents.radius[agent] ** 2
        goals.settled_lean[goal] += agents.position[agent] - goals.position[goal]
