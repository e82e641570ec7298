"""Keeps a group in formation along one shared path, by giving each member a point to walk to.

A member keeps its offset to the side of the path as far as walls allow, so the formation narrows
for a door and widens again. It keeps its offset along the path by its pace, which it matches to a
centre that moves at the speed of the slowest.
"""

import math

from ...grid.kernels.costmap import Costmap
from ...grid.kernels.geometry import clamp
from ...grid.kernels.sliding import can_walk
from ...grid.kernels.vectors import cross, dot, norm, scaled, to_left, unit
from ...jit import Flags, Floats, Ints, Struct, Vectors, helper, inline, kernel
from ...search.kernels.polyline import LOOSE, append, restart
from .following import cost_at, ground_cost
from .routes import offer_route
from .state import (
    NEEDS_PLAN,
    ON_GROUND,
    PATH_CHANGED,
    PLANNING,
    WALKING,
    Agents,
    Crowd,
    diameter_of,
    goal_of,
    graph_of,
)
from .tuning import (
    COSTLIER,
    GRIDLOCK_TIME,
    LEVEL_TIME,
    LOST_MARCH,
    MARCH_AHEAD,
    MARCH_DETOUR,
    REGROUP_TIME,
    SLOWEST_MARCH,
    SLOWEST_MEMBER,
    STUCK_TIME,
    SWAP_GAIN,
    SWAP_PARTNERS,
)


class Formation(Struct):
    points: Vectors  # The shared path. With under two points, each member finds its own way.
    along: Floats  # The length of the path up to each point.
    match_speed: bool
    centre_to_go: float  # Along the path. Negative until the members are measured against it.
    swap_cursor: int  # Which pairs `swap_places` looks at next.
    # By member.
    slots: Ints
    offsets: Vectors  # From the formation's centre.
    places: Vectors  # Its goal: the offset from the group's goal, unless that is in a wall.
    legs: Ints  # The leg of the path that it has got to.
    guided: Flags  # Whether its route comes from here, rather than from a search.
    to_go: Floats  # How far the centre would have to go, if the formation were where this one is.
    least_to_go: Floats  # Its best so far.
    farthest: Floats  # The greatest length along the path that it has got to.
    wasted: Floats  # How far it has walked since it bettered either.


@helper
def _on_path(formation: Formation, leg: int, length: float) -> tuple[complex, complex]:
    """The point at a length along the path, which runs on past both ends, and its direction."""
    while leg + 2 < len(formation.points) and formation.along[leg + 1] < length:
        leg += 1
    tangent = unit(formation.points[leg + 1] - formation.points[leg])
    return formation.points[leg] + scaled(tangent, length - formation.along[leg]), tangent


@helper
def _project(formation: Formation, leg: int, here: complex) -> tuple[float, float]:
    """The length along the path of a leg's nearest point, and the distance to that."""
    start, end = formation.points[leg], formation.points[leg + 1]
    low = 0.0 if leg else -math.inf
    high = norm(end - start) if leg + 2 < len(formation.points) else math.inf
    length = clamp(dot(here - start, unit(end - start)), low, high)
    return formation.along[leg] + length, norm(start + scaled(unit(end - start), length) - here)


@helper
def _lead_to(crowd: Crowd, agent: int, aim: complex, beyond: float) -> None:
    agents, line = crowd.agents, crowd.query.smoother.line
    old_news = PATH_CHANGED * (agents.activity[agent] == WALKING) & ~agents.events[agent]
    restart(line)
    append(line, (agents.position[agent].real, agents.position[agent].imag), LOOSE)
    append(line, (aim.real, aim.imag), LOOSE)
    crowd.query.complete = True
    offer_route(crowd, agent, goal_of(crowd, agent), beyond, False)
    agents.events[agent] &= ~old_news


@inline
def _foresight(agents: Agents, agent: int) -> float:
    """How far ahead it aims. One that is slow to turn would weave about a nearer point."""
    stopping = agents.speed[agent] ** 2 / agents.acceleration[agent]
    return max(MARCH_AHEAD * diameter_of(agents, agent), stopping)


@helper
def _is_clear(costmap: Costmap, start: complex, end: complex, radius: float, usual: float) -> bool:
    """Whether a straight walk meets no wall, and no ground far costlier than `usual`."""
    return can_walk(costmap, start, end, radius) and (
        costmap.uniform or ground_cost(costmap, start, end)[1] <= COSTLIER * usual
    )


@helper
def _cost_along(
    costmap: Costmap, formation: Formation, leg: int, start: float, end: float
) -> float:
    """The costliest ground on a stretch of the shared path, by a sample in each cell."""
    most, samples = costmap.cheapest, int((end - start) / costmap.cell_size) + 1
    for sample in range(0 if costmap.uniform else samples + 1):
        point = _on_path(formation, leg, start + (end - start) * sample / samples)[0]
        most = max(most, cost_at(costmap, point))
    return most


@helper
def _find_aim(
    crowd: Crowd, formation: Formation, member: int, length: float, end: float
) -> tuple[float, complex, float]:
    """The widest point in sight a little way on, with its length along the path.

    Before those comes the share of its offset that it keeps there, or -1 if there is no such point.
    """
    agents, agent, leg = crowd.agents, formation.slots[member], formation.legs[member]
    costmap, here = graph_of(crowd, agent).costmap, agents.position[agent]
    radius, ahead = agents.radius[agent], _foresight(agents, agent)
    for share in (1.0, 0.5, 0.25):
        aim_length = length + share * ahead
        centre, tangent = _on_path(formation, leg, aim_length)
        usual = _cost_along(costmap, formation, leg, length, aim_length + ahead)
        for width in (1.0, 0.8, 0.6, 0.4, 0.2, 0.0):
            aside = width * cross(tangent, formation.offsets[member])
            aim = centre + scaled(to_left(tangent), aside)
            # The farther out it walks, the sooner it has to turn in for a door.
            onward = aim + scaled(tangent, clamp(end - aim_length, 0.0, max(ahead, abs(aside))))
            has_room = width == 0 or (
                _is_clear(costmap, centre, aim, radius / 2, usual)
                and _is_clear(costmap, aim, onward, radius, usual)
            )
            if has_room and _is_clear(
                costmap, here, aim, radius / 2, max(usual, cost_at(costmap, here))
            ):
                return width if aim_length < end else -1.0, aim, aim_length
    return -1.0, here, length


@helper
def _advance(formation: Formation, member: int, here: complex) -> float:
    """Move a member on to the leg that it is nearest, and give its length along the path."""
    leg = formation.legs[member]
    while (
        leg + 2 < len(formation.points)
        and _project(formation, leg + 1, here)[1] <= _project(formation, leg, here)[1] + 1e-6
    ):
        leg += 1
    formation.legs[member] = leg
    return _project(formation, leg, here)[0]


@helper
def _keeps_up(
    crowd: Crowd, formation: Formation, member: int, length: float, to_go: float, dt: float
) -> bool:
    """Whether guiding gets a member anywhere. Each record only improves, so none circles for ever.

    One that is lost finds its own way, until that has brought it well past where it was lost.
    """
    agent = formation.slots[member]
    margin = LOST_MARCH * diameter_of(crowd.agents, agent)
    if not formation.guided[member] and length < formation.farthest[member] + margin:
        return False
    if length > formation.farthest[member] or to_go < formation.least_to_go[member]:
        formation.farthest[member] = max(formation.farthest[member], length)
        formation.least_to_go[member] = min(formation.least_to_go[member], to_go)
        formation.wasted[member] = 0
    formation.wasted[member] += norm(crowd.agents.velocity[agent]) * dt
    return formation.wasted[member] < margin and crowd.agents.queue_time[agent] < GRIDLOCK_TIME


@helper
def _guide(crowd: Crowd, formation: Formation, member: int, dt: float) -> bool:
    """Give a member its next stretch. False if it has to find its own way."""
    agents, agent = crowd.agents, formation.slots[member]
    here, place = agents.position[agent], goal_of(crowd, agent)
    length = _advance(formation, member, here)
    tangent = _on_path(formation, formation.legs[member], length)[1]
    end = formation.along[len(formation.points) - 1] + dot(formation.offsets[member], tangent)
    width, aim, aim_length = _find_aim(crowd, formation, member, length, end)
    beyond, straight = max(end - aim_length, norm(place - aim)), norm(place - here)
    is_near = min(end - length, straight) < 2 * _foresight(agents, agent)
    is_needless = is_near or width < 1 or norm(aim - here) + beyond > MARCH_DETOUR * straight
    costmap = graph_of(crowd, agent).costmap
    usual = max(
        _cost_along(costmap, formation, formation.legs[member], length, length),
        cost_at(costmap, place),
    )
    if is_needless and _is_clear(costmap, here, place, agents.radius[agent], usual):
        aim, beyond = place, -1.0
    elif width < 0:
        return False
    to_go = norm(aim - here) + max(beyond, 0.0)
    if not _keeps_up(crowd, formation, member, length, to_go, dt):
        return False
    formation.to_go[member] = to_go
    _lead_to(crowd, agent, aim, beyond)
    return True


@inline
def _is_marching(crowd: Crowd, agent: int) -> bool:
    agents = crowd.agents
    return (
        agents.activity[agent] in (PLANNING, WALKING)
        and not agents.finished[agent]
        and agents.footing[agent] == ON_GROUND
    )


@helper
def _pace_of_centre(crowd: Crowd, formation: Formation) -> float:
    """The slowest member's speed, or less while some need time to catch up."""
    agents, slowest, lag, time_left = crowd.agents, math.inf, 0.0, 1e-9
    for member in range(len(formation.slots)):
        agent, to_go = formation.slots[member], formation.to_go[member]
        if agents.speed[agent] > 0:
            slowest = min(slowest, agents.speed[agent])
            if _is_marching(crowd, agent) and agents.stall_time[agent] < STUCK_TIME:
                lag = max(lag, (to_go - formation.centre_to_go) / agents.speed[agent])
                time_left = max(time_left, to_go / agents.speed[agent])
    pace = slowest * max(1 - lag / REGROUP_TIME, SLOWEST_MARCH)
    return clamp(formation.centre_to_go / time_left, SLOWEST_MEMBER * slowest, pace)


@helper
def _set_paces(crowd: Crowd, formation: Formation, dt: float) -> None:
    """Move the centre on, and pace each member to draw level with it."""
    if formation.centre_to_go < 0:
        formation.centre_to_go = 0.0
        for member in range(len(formation.to_go)):
            formation.centre_to_go += formation.to_go[member] / len(formation.to_go)
    pace = _pace_of_centre(crowd, formation)
    for member in range(len(formation.slots)):
        agent, lag = formation.slots[member], formation.to_go[member] - formation.centre_to_go
        horizon = max(LEVEL_TIME, 2 * pace / crowd.agents.acceleration[agent])
        horizon = clamp(formation.centre_to_go / pace, dt, horizon)
        limit = max(pace + lag / horizon, SLOWEST_MEMBER * pace)
        is_paced = _is_marching(crowd, agent) and pace < math.inf
        crowd.agents.speed_limit[agent] = limit if is_paced else math.inf
    formation.centre_to_go = max(formation.centre_to_go - pace * dt, 0.0)


@inline
def _fits(crowd: Crowd, agent: int, place: complex) -> bool:
    radius = crowd.agents.radius[agent]
    return can_walk(graph_of(crowd, agent).costmap, place, place, radius)


@kernel
def swap_places(crowd: Crowd, formation: Formation) -> None:
    """Let two that are in each other's way trade places, as after a door has shuffled them.

    Each call pairs every member with only a few others, so that its time grows with the group.
    """
    agents, places, count = crowd.agents, formation.places, len(formation.slots)
    offsets = formation.offsets
    for _ in range(min(SWAP_PARTNERS, count - 1)):
        formation.swap_cursor = formation.swap_cursor % (count - 1) + 1
        for first in range(count):
            second = (first + formation.swap_cursor) % count
            a, b = formation.slots[first], formation.slots[second]
            order = dot(agents.position[a] - agents.position[b], places[first] - places[second])
            if (
                order < -SWAP_GAIN * (agents.radius[a] + agents.radius[b]) ** 2
                and _is_marching(crowd, a)
                and _is_marching(crowd, b)
                and _fits(crowd, a, places[second])
                and _fits(crowd, b, places[first])
            ):
                places[first], places[second] = places[second], places[first]
                offsets[first], offsets[second] = offsets[second], offsets[first]
                formation.wasted[first] = formation.wasted[second] = 0


@kernel
def march(crowd: Crowd, formation: Formation, dt: float) -> bool:
    """Guide and pace every member for the next `dt` seconds. False once none is on its way."""
    agents, any_marching = crowd.agents, False
    for member in range(len(formation.slots)):
        agent = formation.slots[member]
        any_marching |= not agents.finished[agent]
        if _is_marching(crowd, agent):
            has_path = len(formation.points) > 1 and not agents.seeks_detour[agent]
            guided = has_path and _guide(crowd, formation, member, dt)
            if not guided:
                formation.to_go[member] = agents.remaining[agent]
                agents.events[agent] |= NEEDS_PLAN * formation.guided[member]
            formation.guided[member] = guided
        elif agents.activity[agent] == PLANNING and formation.guided[member]:
            agents.events[agent] |= NEEDS_PLAN
            formation.guided[member] = False
    if formation.match_speed:
        _set_paces(crowd, formation, dt)
    return any_marching
