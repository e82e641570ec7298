"""The only code that changes an agent's activity. docs/architecture.md has the diagram."""

from ...jit import helper, kernel
from .state import (
    FINISHED,
    HOLDING,
    IDLE,
    LINK_REACHED,
    NEEDS_PLAN,
    NONE,
    ON_LINK,
    PLANNING,
    RESTING,
    TARGET_REACHED,
    WALKING,
    WAYPOINT_REACHED,
    Agents,
    Crowd,
    has_route,
)


@helper
def _become(agents: Agents, agent: int, activity: int) -> None:
    """Every activity starts with a clean record of progress."""
    agents.activity[agent], agents.awake[agent] = activity, True
    agents.stall_time[agent] = agents.queue_time[agent] = 0
    agents.least_remaining[agent] = agents.remaining[agent]
    agents.preferred_velocity[agent] = 0
    agents.eases[agent] = False
    agents.swerve[agent] = 1


@helper
def _drop_route(agents: Agents, agent: int, activity: int) -> None:
    _become(agents, agent, activity)
    agents.needs_wall_check[agent] |= agents.scripted[agent]
    agents.route_next[agent], agents.finished[agent], agents.scripted[agent] = NONE, False, False
    agents.events[agent] = agents.waypoints_passed[agent] = 0
    agents.remaining[agent], agents.seeks_detour[agent] = 0, False
    agents.tolerance[agent] = agents.touch_normal[agent] = agents.barred_time[agent] = 0


@kernel
def stand(agents: Agents, agent: int, holds: bool) -> None:
    """From any activity to IDLE, or HOLDING: it has no goal."""
    _drop_route(agents, agent, HOLDING if holds else IDLE)
    if holds:
        agents.desired_velocity[agent] = agents.knockback[agent] = 0


@kernel
def await_route(agents: Agents, agent: int) -> None:
    """From any activity to PLANNING: it has a new goal, or its route is of no use."""
    events = agents.events[agent] & NEEDS_PLAN
    _drop_route(agents, agent, PLANNING)
    agents.events[agent] = events


@kernel
def walk(agents: Agents, agent: int) -> None:
    """From PLANNING, RESTING or ON_LINK to WALKING: it has a route with some way to go."""
    if agents.activity[agent] != WALKING:
        _become(agents, agent, WALKING)
    agents.needs_route_check[agent] = True


@helper
def arrive(agents: Agents, agent: int, goal: complex, rests: bool) -> None:
    """From WALKING to RESTING, unless it has to keep up with a goal that moves."""
    if not agents.finished[agent]:
        agents.finished[agent] = True
        agents.waypoints_passed[agent] += 1
        agents.events[agent] |= WAYPOINT_REACHED | FINISHED
        agents.events[agent] |= TARGET_REACHED * agents.route_complete[agent]
    agents.stall_time[agent] = agents.queue_time[agent] = 0
    if rests:
        _become(agents, agent, RESTING)
        agents.rest_goal[agent], agents.desired_velocity[agent] = goal, 0


@kernel
def give_up(agents: Agents, agent: int) -> None:
    """From any activity to RESTING with no route: its body fits nowhere, until the next edit."""
    news = not agents.finished[agent]
    _drop_route(agents, agent, RESTING)
    agents.finished[agent], agents.route_complete[agent] = True, False
    agents.events[agent] = FINISHED * news


@helper
def enter_link(agents: Agents, agent: int) -> None:
    """From WALKING to ON_LINK, until it is carried across or the game hands it back."""
    _become(agents, agent, ON_LINK)
    agents.events[agent] |= LINK_REACHED


@kernel
def close_ranks(crowd: Crowd, goal: int) -> None:
    """From RESTING to WALKING, for all of a goal's group: one of them has left a gap."""
    agents = crowd.agents
    for agent in range(crowd.count):
        if (
            agents.goal[agent] == goal
            and agents.activity[agent] == RESTING
            and has_route(agents, agent)
        ):
            walk(agents, agent)
            agents.tolerance[agent] = 0
