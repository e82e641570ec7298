"""What two agents do when they are near each other.

The one that gives way slows for the other and steps out of its track. The one with right of way
walks on. An agent that is held back grows impatient and squeezes past, so that no jam lasts, unless
the pair is solid.
"""

import math

from ...grid.kernels.geometry import GOLDEN_ANGLE
from ...grid.kernels.vectors import cross, dot, norm, rotated, scaled, to_left, unit
from ...jit import helper, inline
from .arrival import meet_standing
from .following import step_end
from .right_of_way import (
    QUEUE,
    RANKED,
    SECOND,
    SOLID,
    TOGETHER,
    by_rank,
    chases,
    is_fixed,
    judge,
)
from .state import (
    AGENT,
    BLOCKED,
    FOLLOWING,
    PASSED,
    SQUEEZING,
    Agents,
    Crowd,
    diameter_of,
    is_walking,
)
from .tuning import (
    BARRED_TIME,
    CIRCLING_TIME,
    CLOSING_TIME,
    DODGE_TIME,
    KEEP_RIGHT,
    LEAN,
    NEAR,
    PATIENCE,
    PUSH_TIME,
    RANK_SHARE,
    REST_OVERLAP,
    SHOVE,
    SOLID_OVERLAP,
    SPREAD_INTERVAL,
    SQUEEZE_TIME,
    TOUCH,
    VEER,
    WALKING_OVERLAP,
)


@helper
def _dodge(agents: Agents, agent: int, other: int, toward: complex) -> None:
    """Step sideways out of the track of one that is coming. Head-on, keep right."""
    track = (
        agents.step_velocity[other] if agents.driven[other] else agents.preferred_velocity[other]
    )
    track = rotated(track, agents.swerve[other]) - agents.preferred_velocity[agent]
    if dot(track, toward) < 0 and not is_fixed(agents, agent):
        left = scaled(to_left(track), 1 / norm(track))
        spacing = agents.radius[agent] + agents.radius[other]
        miss = dot(agents.position[agent] - agents.position[other], left)
        side = math.copysign(1.0, miss + KEEP_RIGHT * spacing)
        agents.sidestep[agent] += scaled(left, side * max(spacing - side * miss, 0.0) / DODGE_TIME)


@inline
def _limit_speed(
    crowd: Crowd, agent: int, other: int, toward: complex, gap: float, least: float
) -> float:
    """A walker goes toward another no faster than the gap allows. Gives the speed that it loses."""
    agents, limits, row = crowd.agents, crowd.neighbours, crowd.neighbours.limit_count
    allowed = max(
        max(dot(agents.step_velocity[other], toward), 0.0) + gap * (1 / CLOSING_TIME), least
    )
    limits.limited[row] = agent
    limits.limit_normals[row] = toward
    limits.limit_speeds[row] = allowed
    limits.limit_count += 1
    return dot(agents.steered_velocity[agent], toward) - allowed


@inline
def _lead(crowd: Crowd, agent: int, other: int, toward: complex, gap: float) -> None:
    """A walker with right of way keeps its own course, but does not veer into the other."""
    agents = crowd.agents
    gap += LEAN * (agents.radius[agent] + agents.radius[other])
    _limit_speed(
        crowd, agent, other, toward, gap, max(dot(agents.preferred_velocity[agent], toward), 0.0)
    )


@inline
def _follow(crowd: Crowd, agent: int, leader: int, toward: complex, gap: float) -> float:
    """One that has to slow for the one ahead in its queue shares that one's lot."""
    agents, lost = crowd.agents, _limit_speed(crowd, agent, leader, toward, gap, 0.0)
    if lost > 0:
        agents.queue_time[agent] = min(agents.queue_time[agent], agents.queue_time[leader])
        agents.barred_time[agent] = max(agents.barred_time[agent], agents.barred_time[leader])
        agents.impatience[agent] = max(agents.impatience[agent], agents.impatience[leader])
    return lost


@inline
def _walk_up_to(
    crowd: Crowd, agent: int, other: int, toward: complex, gap: float, leads: bool, kind: int
) -> float:
    """A walker meets one that it is not queueing behind. Gives the speed that it loses."""
    agents, spacing = crowd.agents, crowd.agents.radius[agent] + crowd.agents.radius[other]
    lean = (SHOVE if kind & QUEUE else LEAN) * spacing * leads
    lost = _limit_speed(crowd, agent, other, toward, gap + lean, 0.0)
    if lost > 0:
        if kind & SOLID:
            agents.barred_time[agent] = BARRED_TIME
        if not kind & QUEUE and (is_walking(agents, other) or not kind & SOLID):
            agents.contacts[agent] |= BLOCKED
        touches = (
            -2 < gap / (REST_OVERLAP * spacing) < 1 or agents.stall_time[agent] > CIRCLING_TIME
        )
        if touches and not is_walking(agents, other) and not chases(crowd, agent, other):
            meet_standing(crowd, agent, other, not leads)
    return lost


@helper
def _mind(
    crowd: Crowd, agent: int, other: int, toward: complex, gap: float, verdict: int, kind: int
) -> None:
    """One agent's side of a meeting. `verdict` is FIRST if it is the one to give way."""
    agents, leads = crowd.agents, verdict == SECOND and not kind & SOLID
    walks, other_walks = is_walking(agents, agent), is_walking(agents, other)
    if is_fixed(agents, agent) and not kind & SOLID:
        return
    if walks and other_walks and leads and kind & (QUEUE | RANKED):
        _lead(crowd, agent, other, toward, gap)
    elif walks:
        if other_walks and kind & QUEUE:
            lost = _follow(crowd, agent, other, toward, gap)
        else:
            lost = _walk_up_to(crowd, agent, other, toward, gap, leads, kind)
        if lost > 0 and other_walks and not leads and not kind & TOGETHER:
            # It keeps right, but not into one that it can never squeeze past.
            is_on_right = cross(agents.course[agent], toward) < -KEEP_RIGHT
            side = 1 if kind & SOLID and is_on_right else -1
            agents.sidestep[agent] += scaled(to_left(agents.course[agent]), side * VEER * lost)
    comes = other_walks or agents.driven[other]
    agents.contacts[agent] |= PASSED * comes
    if comes and verdict != SECOND and not kind & QUEUE and (walks or not kind & SOLID):
        _dodge(agents, agent, other, toward)
        if not walks:
            agents.contacts[agent] |= BLOCKED * (gap < 0)
            if not (kind & TOGETHER or agents.finished[other]):
                agents.tolerance[agent] = 0  # It goes back to its place after a passer-by.


@inline
def _spacing(crowd: Crowd, first: int, second: int, kind: int) -> float:
    """How far apart two keep their centres just now."""
    agents = crowd.agents
    spacing = agents.radius[first] + agents.radius[second]
    for chaser, target in ((first, second), (second, first)):
        if chases(crowd, chaser, target) and agents.stop_distance[chaser] < spacing:
            return TOUCH * agents.stop_distance[chaser]
    impatience = max(agents.impatience[first], agents.impatience[second]) * (
        not kind & (QUEUE | SOLID)
    )
    share = min(1 - (impatience - PATIENCE) / SQUEEZE_TIME, 1.0)
    return spacing * share if share > LEAN else 0.0


@inline
def _push_apart(
    agents: Agents, first: int, second: int, toward: complex, overlap: float, verdict: int
) -> None:
    push = scaled(toward, max(overlap, 0.0) * (0.5 / PUSH_TIME))
    agents.push[first] -= scaled(push, 1 + verdict)
    agents.push[second] += scaled(push, 1 - verdict)


@helper
def _meet(crowd: Crowd, first: int, second: int, toward: complex, apart: float) -> None:
    agents, pairs = crowd.agents, crowd.neighbours
    verdict, kind = judge(crowd, first, second, toward)
    spacing = _spacing(crowd, first, second, kind)
    full = agents.radius[first] + agents.radius[second]
    if spacing < full and apart < full * (1 - LEAN):
        agents.contacts[first] |= SQUEEZING
        agents.contacts[second] |= SQUEEZING
    if spacing == 0 or (is_fixed(agents, first) and is_fixed(agents, second) and not kind & SOLID):
        return
    _mind(crowd, first, second, toward, apart - spacing, verdict, kind)
    _mind(crowd, second, first, -toward, apart - spacing, -verdict, kind)
    walks, other_walks = is_walking(agents, first), is_walking(agents, second)
    rank = by_rank(crowd, first, second) if kind & RANKED else 0
    if kind & SOLID:
        row, pairs.solid_count = pairs.solid_count, pairs.solid_count + 1
        pairs.firsts[row], pairs.seconds[row], pairs.spacings[row] = first, second, spacing
        if not (is_fixed(agents, first) and is_fixed(agents, second)):
            _push_apart(agents, first, second, toward, spacing * (1 - REST_OVERLAP) - apart, rank)
    elif walks or other_walks or is_fixed(agents, first) or is_fixed(agents, second):
        shoves = kind & QUEUE and walks != other_walks and walks == (verdict == SECOND)
        overlap = spacing * (1 - WALKING_OVERLAP) - apart
        _push_apart(agents, first, second, toward, overlap, rank or verdict * shoves)
    else:
        row, pairs.standing_count = pairs.standing_count, pairs.standing_count + 1
        pairs.standing[row, 0], pairs.standing[row, 1] = first, second
        pairs.standing_spacings[row] = spacing * (1 - REST_OVERLAP)
        pairs.standing_shares[row] = 0.5 + (RANK_SHARE - 0.5) * rank


@inline
def _meet_in_file(crowd: Crowd, first: int, second: int, toward: complex, apart: float) -> None:
    """`_meet` for nearly every pair of a large crowd: two walkers that are alike, with one goal."""
    agents = crowd.agents
    is_behind = agents.remaining[first] > agents.remaining[second]
    follower, leader = (first, second) if is_behind else (second, first)
    toward, spacing = scaled(toward, 2.0 * is_behind - 1), 2 * agents.radius[first]
    _follow(crowd, follower, leader, toward, apart - spacing)
    agents.contacts[follower] |= FOLLOWING * (agents.speed[follower] <= agents.speed[leader])
    _lead(crowd, leader, follower, -toward, apart - spacing)
    _push_apart(agents, follower, leader, toward, spacing * (1 - WALKING_OVERLAP) - apart, 0)


@helper
def _any_way(agents: Agents, first: int, second: int) -> complex:
    """A tiny offset to part two that are on one spot: the way they were going, or at random."""
    way = agents.course[second] - agents.course[first]
    angle = GOLDEN_ANGLE * (agents.id[first] + 2 * agents.id[second])
    return scaled(way + scaled(complex(math.cos(angle), math.sin(angle)), 0.5), 1e-6)


@helper
def give_way(crowd: Crowd) -> None:
    """Adjust the velocities of each near pair. The list of pairs is left with the solid ones."""
    agents, pairs = crowd.agents, crowd.neighbours
    pairs.limit_count = pairs.standing_count = pairs.solid_count = 0
    for pair in range(pairs.count):
        first, second = pairs.firsts[pair], pairs.seconds[pair]
        offset = agents.position[second] - agents.position[first] or _any_way(agents, first, second)
        apart, radius, other_radius = norm(offset), agents.radius[first], agents.radius[second]
        if (
            pairs.files[first] == pairs.files[second]
            and radius == other_radius
            and apart < 2 * NEAR * radius
            and agents.priority[first] == agents.priority[second]
        ):
            _meet_in_file(crowd, first, second, scaled(offset, 1 / apart), apart)
        elif apart < NEAR * (radius + other_radius) and agents.layer[first] == agents.layer[second]:
            _meet(crowd, first, second, scaled(offset, 1 / apart), apart)
        else:
            continue
        agents.contacts[first] |= AGENT
        agents.contacts[second] |= AGENT
    for _ in range(2):  # Obeying one limit can break another.
        for row in range(pairs.limit_count):
            agent, toward = pairs.limited[row], pairs.limit_normals[row]
            excess = dot(agents.steered_velocity[agent], toward) - pairs.limit_speeds[row]
            agents.steered_velocity[agent] -= scaled(toward, max(excess, 0.0))


@helper
def _give_ground(crowd: Crowd, agent: int, step: complex) -> complex:
    """What walls leave of a push. One that is crushed into a bend goes round it."""
    here = crowd.agents.position[agent]
    made = step_end(crowd, agent, here + step) - here
    lost = step - made
    if norm(lost) > REST_OVERLAP * diameter_of(crowd.agents, agent) and norm(made) < norm(lost) / 2:
        left = step_end(crowd, agent, here + to_left(lost)) - here
        right = step_end(crowd, agent, here - to_left(lost)) - here
        if abs(norm(left) - norm(right)) > norm(lost) / 2:
            return left if norm(left) > norm(right) else right
    return made


@helper
def spread_out(crowd: Crowd, dt: float) -> None:
    """Pushes have to cross a whole resting crowd, so there they are passed on many times a step."""
    agents, pairs = crowd.agents, crowd.neighbours
    for _ in range(math.ceil(dt / SPREAD_INTERVAL)):
        for pair in range(pairs.standing_count):
            first, second = pairs.standing[pair, 0], pairs.standing[pair, 1]
            offset = agents.position[second] - agents.position[first]
            offset += scaled(agents.push[second] - agents.push[first], dt)
            spacing = pairs.standing_spacings[pair]
            if dot(offset, offset) < spacing * spacing:
                offset = offset or _any_way(agents, first, second)
                push = scaled(offset, (spacing / norm(offset) - 1) / dt)
                agents.push[first] -= scaled(push, pairs.standing_shares[pair])
                agents.push[second] += scaled(push, 1 - pairs.standing_shares[pair])
        for agent in range(crowd.count if pairs.standing_count else 0):
            if agents.push[agent] != 0 and not is_walking(agents, agent):
                agents.push[agent] = scaled(
                    _give_ground(crowd, agent, scaled(agents.push[agent], dt)), 1 / dt
                )


@helper
def _take_back(crowd: Crowd, agent: int, toward: complex, whole: bool) -> None:
    """Undo an agent's step, or only the part of it that goes toward another."""
    agents, start = crowd.agents, crowd.agents.step_start[agent]
    step, velocity = agents.position[agent] - start, agents.desired_velocity[agent]
    if dot(step, toward) > 0:
        agents.position[agent], agents.desired_velocity[agent] = start, 0
        if not whole:
            agents.position[agent] = step_end(
                crowd, agent, start + step - scaled(toward, dot(step, toward))
            )
            agents.desired_velocity[agent] = velocity - scaled(toward, dot(velocity, toward))


@helper
def undo_breaches(crowd: Crowd) -> None:
    """A step that presses an agent into someone solid slides along them, or else is taken back."""
    agents, pairs = crowd.agents, crowd.neighbours
    for whole in (False, True):
        for pair in range(pairs.solid_count):
            first, second = pairs.firsts[pair], pairs.seconds[pair]
            before = agents.step_start[second] - agents.step_start[first]
            least = min(norm(before), pairs.spacings[pair] * (1 - SOLID_OVERLAP)) * (1 - 1e-9)
            if norm(agents.position[second] - agents.position[first]) < least:
                _take_back(crowd, first, unit(before), whole)
                _take_back(crowd, second, -unit(before), whole)
