"""Looking ahead: a few times a second, each walker picks the course that gets it furthest."""

import math

from ...grid.kernels.geometry import clamp
from ...grid.kernels.sliding import can_walk
from ...grid.kernels.vectors import dot, norm, rotated, scaled
from ...jit import helper, inline
from .arrival import bearing_round, circling_time, is_in_place
from .following import ground_cost
from .neighbours import MAX_RUN, bin_at, bin_size, run_of, wrapped
from .right_of_way import SECOND, by_rank, chases, is_solid
from .state import FOLLOWING, Agents, Crowd, diameter_of, goal_of, graph_of, is_walking
from .tuning import (
    BARRED_TIME,
    CHANGE_COST,
    CIRCLING_TIME,
    COSTLIER,
    FREEDOM_GAIN,
    LEFT_COST,
    LOOK_RANGE,
    OVERTAKES,
    PASSING_ROOM,
    RIGHT_BIAS,
    SWERVE_PROBE,
    SWERVES,
    WAITING_TIME,
)


@inline
def _minds(crowd: Crowd, agent: int, other: int) -> bool:
    """Whether it is for this agent to steer clear of the other."""
    agents, walks = crowd.agents, is_walking(crowd.agents, other)
    together = agents.goal[agent] == agents.goal[other]
    are_paced = max(agents.speed_limit[agent], agents.speed_limit[other]) < math.inf
    if walks and (together or (are_paced and dot(agents.course[agent], agents.course[other]) > 0)):
        minds = agents.pace[agent] > OVERTAKES * agents.pace[other]
    elif together:
        minds = not is_in_place(crowd, agent)
    elif (
        not walks
        and norm(agents.position[other] - goal_of(crowd, agent))
        < agents.radius[agent] + agents.radius[other]
    ):
        minds = False  # It stands on the goal, so there is no way round it.
    else:
        minds = not (
            chases(crowd, agent, other) or (walks and by_rank(crowd, agent, other) == SECOND)
        )
    return minds and agents.layer[agent] == agents.layer[other]


@helper
def _list_ahead(crowd: Crowd, agent: int) -> int:
    """Fill `Neighbours.ahead` from the bins in front, middle row first. Gives their count."""
    agents, neighbours, count = crowd.agents, crowd.neighbours, 0
    here, course = agents.position[agent], agents.course[agent]
    file, pace = neighbours.files[agent], agents.pace[agent]
    bin = bin_at(neighbours, here + scaled(course, 1.5 * bin_size(neighbours)))
    for rows in (0, 1, -1, 2, -2):
        first, end = run_of(neighbours, bin, rows, -2, 2)
        for index in range(first, min(end, first + MAX_RUN)):
            index = wrapped(neighbours, index)
            other = neighbours.members[index]
            # Most of a crowd are in its own file and no slower, so one branch passes over them.
            may_matter = (neighbours.files[other] != file) | (pace > OVERTAKES * agents.pace[other])
            is_ahead = dot(neighbours.places[index] - here, course) > 0
            if may_matter & is_ahead & (count < len(neighbours.ahead)):
                neighbours.ahead[count] = other
                count += _minds(crowd, agent, other)
    return count


@helper
def _first_met(
    crowd: Crowd, agent: int, count: int, swerve: complex, horizon: float
) -> tuple[int, float]:
    """Whom it would run into on a course, and the share of `horizon` seconds that is free."""
    agents = crowd.agents
    velocity, free_time, met = rotated(agents.preferred_velocity[agent], swerve), horizon, agent
    for index in range(count):
        other = crowd.neighbours.ahead[index]
        spacing = PASSING_ROOM * (agents.radius[agent] + agents.radius[other])
        offset = agents.position[other] - agents.position[agent]
        closing = velocity - agents.step_velocity[other]
        approach, outside = dot(offset, closing), max(dot(offset, offset) - spacing**2, 0.0)
        square = approach**2 - dot(closing, closing) * outside
        if approach > 0 and square > 0 and outside < free_time * (approach + math.sqrt(square)):
            free_time, met = outside / (approach + math.sqrt(square)), other
    return met, free_time / horizon


@inline
def _progress(agents: Agents, agent: int, met: int, free: float, forward: float) -> float:
    """A course's share of full progress: on until it meets someone, and then at their pace."""
    wanted = agents.preferred_velocity[agent]
    behind = clamp(dot(agents.step_velocity[met], wanted) / dot(wanted, wanted), 0.0, 1.0)
    afterwards = forward * behind if is_walking(agents, met) else -FREEDOM_GAIN
    return forward * free + afterwards * (1 - free)


@helper
def _can_swerve(crowd: Crowd, agent: int, probe: complex) -> bool:
    """Whether the way to a point is clear of walls, and of ground far costlier than that ahead."""
    agents, costmap = crowd.agents, graph_of(crowd, agent).costmap
    here = agents.position[agent]
    if not can_walk(costmap, here, probe, agents.radius[agent]):
        return False
    ahead = here + scaled(agents.course[agent], norm(probe - here))
    return costmap.uniform or (
        ground_cost(costmap, here, probe)[1] <= COSTLIER * ground_cost(costmap, here, ahead)[1]
    )


@helper
def look_ahead(crowd: Crowd, agent: int) -> None:
    """Set `swerve`, which stays until the next look."""
    agents = crowd.agents
    speed, diameter = norm(agents.preferred_velocity[agent]), diameter_of(agents, agent)
    reach = min(LOOK_RANGE * diameter, agents.remaining[agent] - agents.stop_distance[agent])
    leads = (
        not agents.contacts[agent] & FOLLOWING or crowd.goals.settled_area[agents.goal[agent]] > 0
    )  # Else the one ahead finds the way.
    count = _list_ahead(crowd, agent) if leads and speed > 0 and reach > 0 else 0
    met, free = _first_met(crowd, agent, count, 1 + 0j, reach / speed)
    in_traffic, together = is_walking(agents, met), agents.goal[met] == agents.goal[agent]
    if met != agent and not in_traffic and is_solid(agents, agent, met):
        agents.barred_time[agent] = BARRED_TIME
    bias = bearing_round(crowd, agent) if speed > 0 and reach > 0 else 0.0
    patience = (
        WAITING_TIME if in_traffic else circling_time(crowd, agent) if together else CIRCLING_TIME
    )
    last, agents.swerve[agent] = agents.swerve[agent], 1
    if (met == agent and bias == 0) or (met != agent and agents.stall_time[agent] > patience):
        return
    # All who meet traffic bear right, which turns a tangle into a roundabout.
    bias -= RIGHT_BIAS * (1 - free) * (in_traffic and not together)
    last_angle = math.atan2(last.imag, last.real)
    best = _progress(agents, agent, met, free, math.cos(bias)) - CHANGE_COST * abs(last_angle)
    for angle in SWERVES:
        swerve, forward = complex(math.cos(angle), math.sin(angle)), math.cos(angle - bias)
        cost = CHANGE_COST * abs(angle - last_angle) + LEFT_COST * (angle > 0)
        if forward - cost > best:
            met, free = _first_met(crowd, agent, count, swerve, reach / speed)
            score = _progress(agents, agent, met, free, forward) - cost
            here = agents.position[agent]
            probe = here + scaled(rotated(agents.course[agent], swerve), SWERVE_PROBE * diameter)
            if score > best and _can_swerve(crowd, agent, probe):
                best, agents.swerve[agent] = score, swerve
