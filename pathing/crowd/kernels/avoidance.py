"""How agents share the ground: they see others coming, give way, and are pushed apart.

Of two that go the same way, the one behind gives way, so no pressure builds up at a door and the
one in front is always free to go. Those that meet step aside. Those that get nowhere squeeze past
each other. Those at rest are walked round, and yield when they are pushed.
"""

import math

from ...grid.kernels.geometry import GOLDEN_ANGLE
from ...jit import helper, inline
from .arrival import crowd_radius, has_to_shove, is_in_place
from .neighbours import MAX_RUN, NEAR, bin_at, bin_size, run_of, wrapped
from .state import (
    AGENT,
    BY_PHYSICS,
    CRAMPED,
    CRUSHED,
    JOSTLED,
    MILLING,
    NONE,
    RESTING,
    RETURNS,
    SETTLED_MATE,
    SHOVING,
    WALKING,
    WALL,
    Agents,
    Crowd,
)
from .vectors import cross, dot, norm, scaled, to_left

FORESIGHT = 0.6  # Seconds ahead that a collision is seen.
CLOSING_RATE = 12.0  # An agent closes a gap at no more than this many gaps a second.
TIGHTEST = 0.5  # The share of their usual spacing that two squeeze down to.
AT_EASE = 0.95  # Two at rest may keep this share of their spacing, so that they fall asleep.
GRIDLOCK = 1.25  # Seconds `blocked_time` after which an agent no longer waits its turn.
FANNING = 0.2  # As a share of the speed.
SHOVE_SHARE = 0.4  # Of a push, for the one who shoves. Less would plough through a full room.
CRUSH = 0.91  # Two at rest with less than this share of their spacing have no room to give.


@inline
def _fan_out(agents: Agents, agent: int, leader: int, offset: complex) -> float:
    """The swerve that takes an agent out of a mate's track, so that a pack is not a single file."""
    miss = cross(agents.heading[agent], offset) / (agents.radius[agent] + agents.radius[leader])
    if abs(miss) > 0.9 or agents.contacts[agent] & WALL or agents.activity[leader] != WALKING:
        return 0.0
    return -math.copysign(FANNING, miss + 0.05 * (agent % 2 - 0.5))


@helper
def look_ahead(crowd: Crowd, agent: int) -> None:
    """Set `swerve` to pass the first agent that this one is about to run into."""
    agents, neighbours = crowd.agents, crowd.neighbours
    here, preferred_velocity, heading = (
        agents.position[agent],
        agents.preferred_velocity[agent],
        agents.heading[agent],
    )
    soonest, swerve = min(FORESIGHT, agents.remaining[agent] / agents.speed[agent]), 0.0
    bin = bin_at(neighbours, here + scaled(heading, 2.5 * bin_size(neighbours)))
    for rows in range(-2, 3):
        first, end = run_of(neighbours, bin, rows, -2, 2)
        for index in range(first, min(end, first + MAX_RUN)):
            other = neighbours.members[wrapped(neighbours, index)]
            offset, closing = (
                agents.position[other] - here,
                preferred_velocity - agents.desired_velocity[other],
            )
            if agents.goal[other] == agents.goal[agent]:
                if swerve == 0 and 0 < dot(offset, heading) < 8 * agents.radius[agent]:
                    swerve = _fan_out(agents, agent, other, offset)
                continue
            closing += agents.avoidance_offset[other]
            time = dot(offset, closing) / (dot(closing, closing) + 1e-9)
            if not (0 < time < soonest and dot(offset, heading) > 0):
                continue
            spacing = 1.1 * (agents.radius[agent] + agents.radius[other])
            miss = cross(closing, offset) / norm(closing)
            if abs(miss) < spacing:
                # Head-on, both keep right. Each takes its part of the way that they must part.
                side = -1.0 if miss > -0.1 * spacing else 1.0
                part = 0.6 if agents.activity[other] == WALKING else 1.1
                needed = part * (spacing + side * miss) / (time * agents.speed[agent])
                soonest, swerve = time, side * min(needed, 0.8)
    agents.swerve[agent] = swerve


@inline
def _give_way(agents: Agents, agent: int, other: int, toward: complex, gap: float) -> float:
    """Take from an agent's velocity what would run it into the other. Gives the speed taken."""
    leaving = max(dot(agents.velocity[other], toward), 0.0)
    excess = dot(agents.steered_velocity[agent], toward) - leaving - max(gap, 0.0) * CLOSING_RATE
    excess = max(excess, 0.0)
    agents.steered_velocity[agent] -= scaled(toward, excess)
    return excess


@inline
def _step_aside(agents: Agents, agent: int, toward: complex, course: complex, speed: float) -> None:
    """Turn speed to the side that is freer on this course. Head-on, keep right."""
    side = -1.0 if cross(course, toward) > -0.1 * norm(course) else 1.0
    agents.steered_velocity[agent] += scaled(to_left(toward), side * speed)


@helper
def _go_round_mates(crowd: Crowd, agent: int, toward: complex, speed: float) -> None:
    """Outside the place that settled mates should fill, go round to where they are fewest."""
    agents, goal = crowd.agents, crowd.agents.goal[agent]
    if not is_in_place(crowd, agent):
        outward = agents.position[agent] - crowd.goals.position[goal]
        side = -math.copysign(1.0, cross(crowd.goals.settled_lean[goal], outward))
        agents.steered_velocity[agent] += scaled(to_left(toward), side * speed)


@helper
def _meet_standing(crowd: Crowd, agent: int, other: int, toward: complex, gap: float) -> float:
    """A walker comes to one that stands. Gives the walker's share of any push."""
    agents = crowd.agents
    agents.restless[agent] = agents.restless[other] = 0
    if agents.goal[agent] == agents.goal[other] and agents.finished[other]:
        agents.contacts[agent] |= SETTLED_MATE | MILLING
        agents.returns_left[other] = 0  # In a crowd, one place is as good as another.
        if has_to_shove(crowd, agent):
            agents.contacts[agent] |= SHOVING
            if not agents.crushed[other]:
                return SHOVE_SHARE
        _go_round_mates(crowd, agent, toward, _give_way(agents, agent, other, toward, gap))
        return 0.7
    if agents.returns_left[other] and not agents.finished[agent]:
        agents.returns_left[other] = RETURNS
    if agents.stall_time[agent] < 0.2 and agents.remaining[agent] > 3 * agents.radius[agent] + gap:
        taken = _give_way(agents, agent, other, toward, gap)
        _step_aside(agents, agent, toward, agents.heading[agent], 0.5 * taken)
    if gap < 0.05 * agents.radius[agent]:
        agents.contacts[other] |= JOSTLED
    if gap < 0.05 * agents.radius[agent] and dot(agents.heading[agent], toward) > 0.5:
        # It makes way to one side, or it would be shoved along ahead.
        side = math.copysign(0.5, cross(agents.heading[agent], toward) + 0.05)
        agents.steered_velocity[other] += scaled(to_left(agents.preferred_velocity[agent]), side)
        agents.awake[other] = True
    return 0.15


@inline
def _meet_oncoming(agents: Agents, agent: int, other: int, toward: complex, gap: float) -> None:
    """Both judge by their relative course, so they always step to opposite sides."""
    taken = _give_way(agents, agent, other, toward, gap)
    agents.steered_velocity[agent] += scaled(toward, taken * max(agents.squeeze[agent], 0.3))
    _step_aside(agents, agent, toward, agents.heading[agent] - agents.heading[other], 0.7 * taken)


@inline
def _follow(crowd: Crowd, agent: int, leader: int, toward: complex, gap: float) -> None:
    agents = crowd.agents
    taken = _give_way(agents, agent, leader, toward, gap)
    agents.blocked_time[agent] = min(agents.blocked_time[agent], agents.blocked_time[leader] + 0.02)
    if agents.swerve[agent] == 0 and agents.stall_time[agent] < 0.1 and agents.milling[agent] == 0:
        apart = gap + agents.radius[agent] + agents.radius[leader]
        agents.swerve[agent] = _fan_out(agents, agent, leader, scaled(toward, apart))
    if taken == 0:
        return
    if agents.milling[leader] > 0 and agents.goal[agent] == agents.goal[leader]:
        if agents.remaining[agent] < 2 * crowd_radius(crowd, agent) + 4 * agents.radius[agent]:
            agents.contacts[agent] |= MILLING
            _go_round_mates(crowd, agent, agents.heading[agent], taken)
    elif agents.speed[agent] > 1.1 * agents.speed[leader] and agents.stall_time[leader] < 0.3:
        _step_aside(agents, agent, toward, agents.heading[agent], taken)


@inline
def _is_behind_mate(agents: Agents, first: int, second: int, toward: complex) -> bool:
    """Waiting earns a small head start, so that two queues for one door take turns."""
    if agents.milling[first] > 0 and agents.milling[second] > 0:  # They go round, not in.
        return dot(agents.desired_velocity[first] + agents.desired_velocity[second], toward) > 0
    waited = min(agents.stall_time[first], 1.0) - min(agents.stall_time[second], 1.0)
    return agents.remaining[first] - waited * agents.radius[first] > agents.remaining[second]


@inline
def _tightness(agents: Agents, first: int, second: int) -> float:
    """The share of their spacing that two keep. In a gridlock they slip right through."""
    if max(agents.blocked_time[first], agents.blocked_time[second]) > 2 * GRIDLOCK:
        return 0.0
    return 1 - (1 - TIGHTEST) * max(agents.squeeze[first], agents.squeeze[second])


@inline
def _meet(
    crowd: Crowd, first: int, second: int, toward: complex, gap: float
) -> tuple[float, float]:
    """Settle who gives way. Gives the first's share of a push, and the share of spacing to keep."""
    agents = crowd.agents
    first_walks = agents.activity[first] == WALKING
    second_walks = agents.activity[second] == WALKING
    mates = agents.goal[first] == agents.goal[second]
    if not (first_walks or second_walks):
        return 0.5, AT_EASE
    if mates and first_walks and second_walks:
        behind = _is_behind_mate(agents, first, second, toward)
    else:
        tightness = 1.0 if mates else _tightness(agents, first, second)
        if not second_walks:
            return _meet_standing(crowd, first, second, toward, gap), tightness
        if not first_walks:
            return 1 - _meet_standing(crowd, second, first, -toward, gap), tightness
        if dot(agents.heading[first], agents.heading[second]) < -0.2:
            _meet_oncoming(agents, first, second, toward, gap)
            _meet_oncoming(agents, second, first, -toward, gap)
            return 0.7 if agents.remaining[first] > agents.remaining[second] else 0.3, tightness
        behind = dot(agents.heading[first] + agents.heading[second], toward) > 0
    follower, leader = (first, second) if behind else (second, first)
    if agents.blocked_time[follower] < GRIDLOCK:
        _follow(crowd, follower, leader, scaled(toward, 1.0 if behind else -1.0), gap)
        return 0.7 if behind else 0.3, 1.0
    return 0.5, _tightness(agents, first, second)


@inline
def _is_target(crowd: Crowd, agent: int, other: int) -> bool:
    """Whether the other is the sprite that this one chases, judging by where it stands."""
    agents, goal = crowd.agents, crowd.agents.goal[agent]
    if goal == NONE or goal == agents.goal[other] or crowd.goals.radius[goal] == 0:
        return False
    return (
        norm(agents.game_position[other] - crowd.goals.position[goal]) < 0.25 * agents.radius[other]
    )


@helper
def give_way(crowd: Crowd) -> None:
    """Adjust `steered_velocity` for each near pair, and note how the pair is to be kept apart."""
    agents, neighbours = crowd.agents, crowd.neighbours
    kept = 0
    for pair in range(neighbours.count):
        first, second = neighbours.firsts[pair], neighbours.seconds[pair]
        offset = agents.position[second] - agents.position[first]
        radius, other_radius = agents.radius[first], agents.radius[second]
        apart, spacing = norm(offset) + 1e-12, radius + other_radius
        if apart > NEAR * spacing:
            continue
        if _is_target(crowd, first, second) or _is_target(crowd, second, first):
            continue  # See `keep_off_goal`. They would carry it off.
        agents.contacts[first] |= AGENT
        agents.contacts[second] |= AGENT
        share, tightness = _meet(crowd, first, second, scaled(offset, 1 / apart), apart - spacing)
        if radius != other_radius:  # The larger is the harder to push.
            share *= other_radius**2 / (share * other_radius**2 + (1 - share) * radius**2)
        if tightness == AT_EASE and apart > spacing * (AT_EASE - 0.005):
            continue
        if tightness == AT_EASE:
            pressure = CRAMPED | CRUSHED * (apart < spacing * CRUSH)
            agents.contacts[first] |= pressure
            agents.contacts[second] |= pressure
        slot = kept
        neighbours.firsts[slot], neighbours.seconds[slot] = first, second
        neighbours.spacings[slot], neighbours.shares[slot] = spacing * tightness, share
        kept += 1
    neighbours.count = kept


@helper
def push_apart(crowd: Crowd) -> None:
    """One round of moving each pair's proposals out of each other."""
    next_position, neighbours = crowd.agents.next_position, crowd.neighbours
    for pair in range(neighbours.count):
        first, second = neighbours.firsts[pair], neighbours.seconds[pair]
        offset, spacing = next_position[second] - next_position[first], neighbours.spacings[pair]
        square = dot(offset, offset)
        if square < spacing * spacing:
            if square < 1e-12:  # On one spot: any direction will do, if each pair has its own.
                angle = GOLDEN_ANGLE * pair
                offset, square = complex(math.cos(angle) * 1e-6, math.sin(angle) * 1e-6), 1e-12
            push = scaled(offset, spacing / math.sqrt(square) - 1)
            next_position[first] -= scaled(push, neighbours.shares[pair])
            next_position[second] += scaled(push, 1 - neighbours.shares[pair])


@inline
def keep_off_goal(crowd: Crowd, agent: int) -> None:
    """Chasers stand round their target, not on it, however hard those behind them push."""
    agents, goal = crowd.agents, crowd.agents.goal[agent]
    if goal == NONE or not agents.avoids[agent]:
        return
    if not agents.finished[agent] and agents.route_next[agent] != agents.route_last[agent]:
        return  # A wall may be between them.
    spacing = min(agents.stop_distance[agent], crowd.goals.radius[goal] + agents.radius[agent])
    offset = agents.next_position[agent] - crowd.goals.position[goal]
    apart = norm(offset)
    if not 0 < apart < spacing:
        return
    # A body that gave any ground would shove the target's.
    least = spacing * (1.0 if agents.moved_by[agent] == BY_PHYSICS else 0.9)
    wanted = max(apart, min(least, norm(agents.position[agent] - crowd.goals.position[goal])))
    if wanted < spacing * (0.89 if agents.activity[agent] == RESTING else 0.8):
        wanted += 0.25 * (spacing - wanted)
    agents.next_position[agent] += scaled(offset, wanted / apart - 1)
