"""One update of the crowd: steer, give way, separate, resolve walls, and report."""

import math

from ...grid.kernels.geometry import clamp
from ...jit import helper, inline, kernel
from .arrival import check_arrival, check_rest
from .avoidance import give_way, keep_off_goal, look_ahead, push_apart
from .bodies import add_physics
from .following import check_route, follow_route
from .neighbours import find_pairs
from .state import (
    AGENT,
    BY_GAME,
    BY_PHYSICS,
    BY_US,
    CRAMPED,
    CRUSHED,
    JOSTLED,
    MILLING,
    NONE,
    ON_LINK,
    RESTING,
    SETTLED_MATE,
    SHOVING,
    STUCK,
    STUCK_TIME,
    WALKING,
    WALL,
    Agents,
    Crowd,
)
from .vectors import dot, limited, norm, scaled, to_left
from .walls import move_agent

LONGEST_STEP = 1 / 29  # A longer update is cut into steps. A frame at 30 Hz is still one.
LOOK_INTERVAL = 0.1
PUSH_ROUNDS = 2
STILL = 2e-3  # In radii. A resting agent ignores a smaller push, and falls asleep.
PATIENCE = 2.0  # Seconds cramped, after which that has doubled.
EASING_OUT = 0.92  # The speed that a cramped agent keeps: pushes alone cross a crowd slowly.
# Rates, per second.
DEFLECTION_RATE = 20.0
TURNING = 14.0


@helper
def _steer(crowd: Crowd, dt: float) -> bool:
    """What each agent would do alone. True if any is awake."""
    agents, any_awake = crowd.agents, False
    for agent in range(crowd.count):
        if agents.goal[agent] != NONE:
            crowd.goals.settled_area[agents.goal[agent]] = 0
            crowd.goals.settled_lean[agents.goal[agent]] = 0
    for agent in range(crowd.count):
        if agents.activity[agent] == RESTING:
            check_rest(crowd, agent)
        if agents.activity[agent] == WALKING:
            agents.awake[agent] = True
            agents.look_in[agent] -= dt
            if agents.look_in[agent] <= 0 and _is_off_line(agents, agent):
                check_route(crowd, agent)
            follow_route(crowd, agent, dt)
        elif agents.awake[agent]:
            agents.preferred_velocity[agent] = 0
        any_awake |= agents.awake[agent]
    return any_awake


@inline
def _is_off_line(agents: Agents, agent: int) -> bool:
    exact = agents.moved_by[agent] == BY_US and agents.acceleration[agent] == math.inf
    return not exact or agents.contacts[agent] != 0 or agents.avoidance_offset[agent] != 0


@helper
def _look_round(crowd: Crowd) -> None:
    agents = crowd.agents
    for agent in range(crowd.count):
        agents.steered_velocity[agent] = agents.preferred_velocity[agent]
        if agents.activity[agent] == WALKING:
            if agents.look_in[agent] <= 0:
                agents.look_in[agent] = agents.look_in[agent] % LOOK_INTERVAL
                agents.swerve[agent] = 0
                if agents.avoids[agent] and not agents.contacts[agent] & AGENT:
                    look_ahead(crowd, agent)
                agents.contacts[agent] = 0
            agents.steered_velocity[agent] += scaled(
                to_left(agents.preferred_velocity[agent]), agents.swerve[agent]
            )
        agents.crushed[agent] = agents.contacts[agent] & CRUSHED != 0
        agents.contacts[agent] &= WALL  # That one is kept until the next look.


@helper
def _propose(crowd: Crowd, dt: float) -> None:
    """Smooth what avoidance asked for, so that a crowd does not twitch, and apply acceleration."""
    agents, blend = crowd.agents, min(DEFLECTION_RATE * dt, 1.0)
    for agent in range(crowd.count):
        agents.next_position[agent] = agents.position[agent]
        if not agents.awake[agent]:
            continue
        preferred_velocity, avoidance_offset = (
            agents.preferred_velocity[agent],
            agents.avoidance_offset[agent],
        )
        avoidance_offset += scaled(
            agents.steered_velocity[agent] - preferred_velocity - avoidance_offset, blend
        )
        if (
            dot(avoidance_offset, avoidance_offset)
            < 1e-6 * dot(preferred_velocity, preferred_velocity)
            or preferred_velocity == 0
        ):
            avoidance_offset = 0j
        desired_velocity = (
            preferred_velocity
            if avoidance_offset == 0
            else limited(preferred_velocity + avoidance_offset, norm(preferred_velocity))
        )
        if agents.activity[agent] != WALKING:
            desired_velocity = agents.steered_velocity[agent]
        if agents.acceleration[agent] < math.inf:
            change = limited(
                desired_velocity - agents.desired_velocity[agent], agents.acceleration[agent] * dt
            )
            desired_velocity = agents.desired_velocity[agent] + change
        agents.avoidance_offset[agent], agents.desired_velocity[agent] = (
            avoidance_offset,
            desired_velocity,
        )
        if agents.contacts[agent] & CRAMPED and agents.moved_by[agent] != BY_GAME:
            desired_velocity += scaled(agents.velocity[agent] - agents.knockback[agent], EASING_OUT)
        agents.next_position[agent] += scaled(desired_velocity, dt)


@inline
def _track_progress(agents: Agents, agent: int, step: complex, dt: float) -> None:
    stride = min(0.5 * agents.radius[agent], 0.1 * norm(agents.preferred_velocity[agent]))
    gain = dot(step, agents.heading[agent])
    progress = agents.progress[agent] + gain
    unproven = gain * (agents.moved_by[agent] != BY_US)  # The game or physics may not go along.
    stall_time, blocked_time = agents.stall_time[agent] + dt, agents.blocked_time[agent] + dt
    if progress - unproven >= stride:
        progress, stall_time, blocked_time = unproven, 0.0, 0.0
        agents.shoving[agent] = 0
    elif agents.contacts[agent] & SHOVING:
        agents.shoving[agent] += dt
    if agents.contacts[agent] & MILLING:
        agents.milling[agent] += dt
    if agents.contacts[agent] & SETTLED_MATE:
        blocked_time = 0.0
    if blocked_time - dt < STUCK_TIME <= blocked_time:
        agents.events[agent] |= STUCK
        agents.route_age[agent] = math.inf
    agents.progress[agent] = max(progress, -3 * stride)
    agents.stall_time[agent], agents.blocked_time[agent] = stall_time, blocked_time
    agents.squeeze[agent] = clamp(
        agents.squeeze[agent] + (dt if stall_time > 0.3 else -dt), 0.0, 1.0
    )


@inline
def _least_move(agents: Agents, agent: int, dt: float) -> float:
    """What a resting agent ignores. It grows, so that a tight crowd stops shivering."""
    if agents.contacts[agent] & (CRAMPED | CRUSHED) != CRAMPED:
        return STILL * agents.radius[agent]
    agents.restless[agent] += dt
    return STILL * agents.radius[agent] * (1 + (agents.restless[agent] / PATIENCE) ** 4)


@helper
def _move(crowd: Crowd, dt: float) -> None:
    agents = crowd.agents
    for agent in range(crowd.count):
        start, walking = agents.position[agent], agents.activity[agent] == WALKING
        keep_off_goal(crowd, agent)
        if not agents.awake[agent] and agents.next_position[agent] == start:
            continue
        step = limited(agents.next_position[agent] - start, agents.speed[agent] * dt)
        if agents.moved_by[agent] == BY_PHYSICS:
            step = add_physics(crowd, agent, step, dt)
        if agents.activity[agent] != ON_LINK:
            move_agent(crowd, agent, start + step)
        step = agents.position[agent] - start
        if not walking and dot(step, step) < _least_move(agents, agent, dt) ** 2:
            agents.position[agent], step = start, 0j
            agents.awake[agent] = (
                agents.desired_velocity[agent] != 0 or agents.knockback[agent] != 0
            )
        else:
            agents.awake[agent] = True
        agents.velocity[agent] = scaled(step, 1 / dt)
        if walking:
            _track_progress(agents, agent, step, dt)
            check_arrival(crowd, agent, dt)
        elif not agents.contacts[agent] & JOSTLED:
            agents.blocked_time[agent] = 0
        elif agents.contacts[agent] & WALL:  # With no room to step aside, it soon lets them by.
            agents.blocked_time[agent] += 5 * dt


@kernel
def step_crowd(crowd: Crowd, dt: float) -> None:
    steps = math.ceil(dt / LONGEST_STEP)
    for _ in range(steps):
        if _steer(crowd, dt / steps):
            find_pairs(crowd)
            _look_round(crowd)
            give_way(crowd)
            _propose(crowd, dt / steps)
            for _ in range(PUSH_ROUNDS):
                push_apart(crowd)
            _move(crowd, dt / steps)


@kernel
def list_changes(crowd: Crowd, dt: float) -> None:
    """List who moved and who has events. With a `dt`, also set velocities and turn agents."""
    agents = crowd.agents
    crowd.moved_count = crowd.report_count = 0
    for agent in range(crowd.count):
        agents.events[agent] &= agents.wanted_events[agent]
        crowd.reports[crowd.report_count] = agent
        crowd.report_count += agents.events[agent] != 0
        if not agents.events[agent]:
            agents.waypoints_passed[agent] = 0
        step = agents.position[agent] - agents.game_position[agent]
        crowd.moved[crowd.moved_count] = agent
        crowd.moved_count += step != 0
        if dt > 0:
            agents.velocity[agent] = scaled(step, 1 / dt)
            if agents.facing[agent] != 0 and agents.desired_velocity[agent] != 0:
                _turn(agents, agent, dt)


@helper
def _turn(agents: Agents, agent: int, dt: float) -> None:
    """Ease `facing` round. It follows the motion or, when held up, where it wants to go."""
    wanted = agents.desired_velocity[agent] + scaled(
        agents.heading[agent], 0.3 * agents.speed[agent]
    )
    turn = wanted * agents.facing[agent].conjugate()
    angle = math.atan2(turn.imag, turn.real) * min(TURNING * dt, 1.0)
    agents.facing[agent] *= complex(math.cos(angle), math.sin(angle))
