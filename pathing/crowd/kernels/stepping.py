"""One update of the crowd: follow routes, give way, separate, resolve walls, and report."""

import math

from ...grid.kernels.vectors import cross, dot, limited, norm, rotated, scaled, to_left, unit
from ...jit import helper, inline, kernel
from .arrival import check_arrival, check_rest
from .avoidance import look_ahead
from .bodies import add_physics
from .following import check_route, follow_route, is_on_last_leg, pace_of, step_end
from .footing import head_for_ground
from .meeting import give_way, spread_out, undo_breaches
from .neighbours import find_pairs
from .state import (
    AGENT,
    BLOCKED,
    BY_PHYSICS,
    BY_US,
    HOLDING,
    NEEDS_DETOUR,
    NO_LAYER,
    NONE,
    ON_GROUND,
    ON_LINK,
    PASSED,
    RESTING,
    SQUEEZING,
    STUCK,
    WALKING,
    WALL,
    Agents,
    Crowd,
    diameter_of,
    goal_of,
)
from .tuning import (
    BRAKE_TIME,
    CIRCLING_TIME,
    DETOUR_TIME,
    DIRECTION_COSINE,
    DIRECTION_TIME,
    HELD_BACK,
    INTENT,
    LOOK_INTERVAL,
    PATIENCE,
    RESTLESS_TIME,
    RESUME_TIME,
    SETBACK,
    SQUEEZE_TIME,
    STEERING_TIME,
    STILL_SPEED,
    STRIDE,
    STRIDE_TIME,
    STUCK_TIME,
    TURNING_TIME,
)


@helper
def _count_settled(crowd: Crowd) -> None:
    agents, goals = crowd.agents, crowd.goals
    for agent in range(crowd.count):
        if agents.goal[agent] != NONE:
            goals.settled_area[agents.goal[agent]] = goals.settled_moment[agents.goal[agent]] = 0
    for agent in range(crowd.count):
        if agents.finished[agent]:
            goal, area = agents.goal[agent], agents.radius[agent] ** 2
            goals.settled_area[goal] += area
            goals.settled_moment[goal] += scaled(
                agents.position[agent] - goals.position[goal], area
            )


@helper
def _follow_routes(crowd: Crowd, dt: float) -> bool:
    """What each agent would do alone. True if any is awake."""
    agents, any_awake = crowd.agents, False
    for agent in range(crowd.count):
        agents.step_start[agent], agents.pace[agent] = agents.position[agent], pace_of(crowd, agent)
        if agents.activity[agent] == RESTING:
            check_rest(crowd, agent)
        if agents.footing[agent] != ON_GROUND and agents.activity[agent] != HOLDING:
            head_for_ground(crowd, agent, dt)
        elif agents.activity[agent] == WALKING:
            agents.awake[agent] = True
            agents.look_in[agent] -= dt
            if (
                agents.look_in[agent] <= 0
                and agents.needs_route_check[agent]
                and not agents.scripted[agent]
            ):
                check_route(crowd, agent)
            follow_route(crowd, agent, dt)
        else:
            agents.preferred_velocity[agent] = 0
        any_awake |= agents.awake[agent]
    return any_awake


@helper
def _steer(crowd: Crowd) -> None:
    """Turn each agent's preferred velocity by its swerve, and by the last step's sidestep."""
    agents = crowd.agents
    for agent in range(crowd.count):
        if agents.look_in[agent] <= 0:
            agents.look_in[agent] %= LOOK_INTERVAL
            if agents.layer[agent] != NO_LAYER and not agents.scripted[agent]:
                look_ahead(crowd, agent)
        velocity = rotated(agents.preferred_velocity[agent], agents.swerve[agent])
        if agents.sidestep[agent] != 0 and not agents.scripted[agent]:
            speed = norm(velocity) if agents.activity[agent] == WALKING else agents.speed[agent]
            velocity = limited(
                velocity + limited(agents.sidestep[agent], agents.speed[agent]), speed
            )
        agents.steered_velocity[agent] = velocity
        agents.contacts[agent] = 0
        agents.sidestep[agent] = agents.push[agent] = 0


@inline
def _ease(agents: Agents, agent: int, dt: float) -> complex:
    """Among others, an agent changes its velocity gradually, so that a crowd does not twitch."""
    velocity, wanted = agents.steered_velocity[agent], agents.preferred_velocity[agent]
    course = agents.course[agent]
    last = agents.desired_velocity[agent]
    blend = dt / (dt + STEERING_TIME)
    is_barred = agents.barred_time[agent] > 0 and not agents.contacts[agent] & BLOCKED
    if is_barred and agents.stall_time[agent] > CIRCLING_TIME:
        velocity = 0j  # With no way past one that stands, it waits rather than jostles.
    if velocity == wanted and not (
        agents.eases[agent] and agents.contacts[agent] & AGENT and wanted != 0
    ):
        agents.eases[agent] = agents.eases[agent] and norm(last - wanted) > STILL_SPEED * (
            diameter_of(agents, agent) + norm(wanted)
        )
        if not agents.eases[agent]:
            return wanted
    agents.eases[agent] = True
    if wanted == 0:
        return last + scaled(velocity - last, blend)
    along = max(dot(velocity, course), 0.0) - dot(last, course)  # It never backs off.
    along *= dt / (dt + RESUME_TIME) if along > 0 else dt / (dt + BRAKE_TIME)
    change = rotated(complex(along, cross(course, velocity - last) * blend), course)
    return limited(last + change, dot(wanted, course))


@inline
def _keep_off_target(crowd: Crowd, agent: int, step: complex, dt: float) -> complex:
    """Chasers stand round their target, not on it, however hard those behind them push."""
    agents = crowd.agents
    if agents.stop_distance[agent] == 0 or agents.goal[agent] == NONE:
        return step
    toward = agents.touch_normal[agent]
    allowed = dot(agents.preferred_velocity[agent], toward) * dt
    if toward == 0:
        if agents.route_next[agent] != agents.route_last[agent]:
            return step  # A wall may be between them.
        offset = goal_of(crowd, agent) - agents.position[agent]
        toward = unit(offset)
        allowed = max(
            norm(offset) - agents.stop_distance[agent],
            dot(agents.preferred_velocity[agent], toward) * dt,
        )
    step -= scaled(toward, max(dot(step, toward) - max(allowed, 0.0), 0.0))
    agents.touch_travel[agent] -= dot(step, toward)
    return step


@helper
def _move(crowd: Crowd, dt: float) -> None:
    agents = crowd.agents
    for agent in range(crowd.count):
        agents.awake[agent] |= agents.push[agent] != 0 or agents.sidestep[agent] != 0
        if not agents.awake[agent] or agents.activity[agent] in (ON_LINK, HOLDING):
            continue
        start = agents.position[agent]
        velocity = _ease(agents, agent, dt)
        last = agents.desired_velocity[agent]
        if agents.acceleration[agent] < math.inf:
            velocity = last + limited(velocity - last, agents.acceleration[agent] * dt)
        agents.desired_velocity[agent] = velocity
        step = _keep_off_target(crowd, agent, scaled(velocity + agents.push[agent], dt), dt)
        if agents.footing[agent] == ON_GROUND:
            step = limited(step, agents.speed[agent] * dt)
        if agents.moved_by[agent] == BY_PHYSICS:
            step = add_physics(crowd, agent, step, dt)
        agents.position[agent] = step_end(crowd, agent, start + step)
        if agents.contacts[agent] & WALL and agents.acceleration[agent] < math.inf:
            slid = scaled(agents.position[agent] - start, 1 / dt)
            agents.desired_velocity[agent] = limited(slid, norm(velocity))


@inline
def _track_progress(crowd: Crowd, agent: int, dt: float) -> None:
    agents, diameter = crowd.agents, diameter_of(crowd.agents, agent)
    speed = min(agents.pace[agent], agents.acceleration[agent] * STRIDE_TIME)
    remaining, least = agents.remaining[agent], agents.least_remaining[agent]
    if is_on_last_leg(crowd, agent):  # Keeping up with a goal that moves is progress too.
        least += dot(crowd.goals.velocity[agents.goal[agent]], agents.course[agent]) * dt
    if least - remaining >= min(STRIDE * diameter, STRIDE_TIME * speed) or speed == 0:
        least, agents.shoved[agent] = remaining, 0j
        agents.stall_time[agent] = agents.queue_time[agent] = 0
    agents.least_remaining[agent] = max(least, remaining - SETBACK * diameter)
    before = agents.queue_time[agent]
    agents.stall_time[agent] += dt
    agents.queue_time[agent] += dt
    if before < STUCK_TIME <= before + dt:
        agents.events[agent] |= STUCK
        agents.needs_route[agent] = True
    if before > DETOUR_TIME and agents.barred_time[agent] > 0 and not agents.seeks_detour[agent]:
        agents.seeks_detour[agent] = True
        agents.events[agent] |= NEEDS_DETOUR
    agents.barred_time[agent] -= dt


@inline
def _track_impatience(agents: Agents, agent: int, step: complex, dt: float) -> None:
    """A walker that is held back grows impatient, and so does a bystander pressed to a wall."""
    contacts, wanted = agents.contacts[agent], agents.preferred_velocity[agent]
    if agents.activity[agent] == WALKING:
        held = dot(step, wanted) < HELD_BACK * dot(wanted, wanted) * dt
        held = held and agents.barred_time[agent] <= 0
    else:
        held = contacts & WALL != 0
    if held and contacts & BLOCKED:
        agents.impatience[agent] = min(agents.impatience[agent] + dt, PATIENCE + SQUEEZE_TIME)
    elif not (contacts & SQUEEZING and wanted != 0):
        agents.impatience[agent] = max(agents.impatience[agent] - dt, 0.0)


@inline
def _fall_still(agents: Agents, agent: int, step: complex, dt: float) -> complex:
    """One that stands ignores a slight push, and more the longer it is jostled by no walker."""
    in_company = agents.contacts[agent] & (AGENT | PASSED) == AGENT
    agents.stall_time[agent] = agents.stall_time[agent] + dt if in_company else 0.0
    least = (
        STILL_SPEED
        * diameter_of(agents, agent)
        * (1 + (agents.stall_time[agent] / RESTLESS_TIME) ** 4)
    )
    is_moving = (
        agents.sidestep[agent] != 0
        or agents.desired_velocity[agent] != 0
        or agents.knockback[agent] != 0
    )
    if (
        agents.footing[agent] == ON_GROUND
        and norm(step) < least * dt
        and agents.knockback[agent] == 0
    ):
        agents.position[agent], step = agents.step_start[agent], 0j
        agents.stall_time[agent] -= dt * in_company
    agents.awake[agent] = (
        step != 0 or is_moving or agents.impatience[agent] > 0 or agents.driven[agent]
    )
    return step


@helper
def _take_stock(crowd: Crowd, dt: float) -> None:
    agents = crowd.agents
    for agent in range(crowd.count):
        step = agents.position[agent] - agents.step_start[agent]
        if step == 0 and not agents.awake[agent]:
            continue
        if agents.contacts[agent] or agents.eases[agent] or agents.acceleration[agent] < math.inf:
            agents.needs_route_check[agent] = True
        if agents.contacts[agent] & BLOCKED or agents.impatience[agent] > 0:
            _track_impatience(agents, agent, step, dt)
        if agents.activity[agent] == WALKING:
            _track_progress(crowd, agent, dt)
            if agents.footing[agent] == ON_GROUND and agents.speed[agent] > 0:
                check_arrival(crowd, agent, dt)
        else:
            step = _fall_still(agents, agent, step, dt)
        if not agents.driven[agent]:
            agents.step_velocity[agent] = scaled(step, 1 / dt)


@kernel
def step_crowd(crowd: Crowd, duration: float, longest_step: float) -> None:
    steps = math.ceil(duration / longest_step)
    dt = duration / steps
    for _ in range(steps):
        _count_settled(crowd)
        if _follow_routes(crowd, dt):
            find_pairs(crowd)
            _steer(crowd)
            give_way(crowd)
            spread_out(crowd, dt)
            _move(crowd, dt)
            undo_breaches(crowd)
            _take_stock(crowd, dt)


@inline
def _turn(agents: Agents, agent: int, dt: float) -> None:
    """Ease `heading` round to the motion or, when held up, to where it wants to go."""
    wanted = agents.desired_velocity[agent] + scaled(agents.preferred_velocity[agent], INTENT)
    heading, speed = agents.heading[agent], norm(wanted) + 1e-300
    # A short walk turns it sooner, so that it has turned by the end.
    rate = max(1 / TURNING_TIME, math.tau * speed / (agents.remaining[agent] + 1e-9))
    turn = cross(heading, wanted) / speed  # A sine, or 1 for a turn about.
    turn = turn if dot(heading, wanted) > 0 else math.copysign(1.0, turn)
    heading = agents.heading[agent] = unit(
        heading + scaled(to_left(heading), turn * min(rate * dt, 1.0))
    )
    way = scaled(wanted, 1 / speed)
    steady = heading if agents.contacts[agent] & AGENT else way  # Others make it waver.
    cosine = max(dot(agents.direction[agent], steady), dot(agents.direction[agent], way))
    if cosine < DIRECTION_COSINE and agents.direction_age[agent] >= DIRECTION_TIME:
        is_level = abs(way.real) > abs(way.imag)
        axis = complex(way.real * is_level, way.imag * (not is_level))
        agents.direction[agent] = complex(round(unit(axis).real), round(unit(axis).imag))
        agents.direction_age[agent] = 0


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
            agents.direction_age[agent] += dt
            if step != 0 and agents.preferred_velocity[agent] != 0:
                _turn(agents, agent, dt)


@kernel
def list_placings(crowd: Crowd) -> int:
    """Keep in `moved` those whose sprites we move, with their new positions in `placings`."""
    agents, count = crowd.agents, 0
    for index in range(crowd.moved_count):
        agent = crowd.moved[index]
        if agents.moved_by[agent] == BY_US:
            agents.game_position[agent] = agents.position[agent]
            crowd.moved[count] = agent
            crowd.placings[count] = agents.position[agent] - agents.offset[agent]
            count += 1
    crowd.moved_count = count
    return count
