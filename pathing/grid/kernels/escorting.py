"""Picks where a follower stands: near its leader, but not in its way and not in a door."""

import cmath
import math

from ...jit import helper, inline, kernel
from .costmap import Costmap
from .geometry import clamp
from .sliding import can_walk
from .vectors import dot, norm, scaled, unit

# What is wrong with a place, on the scale of a walk of one gap: the two bodies' radii together.
STRAYING_COST = 12.0  # For each gap nearer or farther than was asked.
IN_THE_WAY_COST = 12.0  # For standing right on the leader's line.
DOOR_COST = 10.0  # So it walks up to ten gaps to leave a door.
CROSSING_COST = 14.0  # For a walk through the leader: a last resort, as in a dead end.
ROOM = 1.3  # Gaps that it likes to keep from the leader's line.
DIRECTIONS = 16
RINGS = (0.5, 0.15, 0.85)  # Round the leader, as shares of the way from `near` to `far`.

Leader = tuple[complex, complex, float]  # Where it is, where it will soon be, and its radius.


@inline
def _gap_to_line(point: complex, start: complex, end: complex) -> float:
    along = clamp(dot(point - start, unit(end - start)), 0.0, norm(end - start))
    return norm(start + scaled(unit(end - start), along) - point)


@helper
def _is_narrow(costmap: Costmap, place: complex, reach: float) -> bool:
    """Whether there are walls within reach on two opposite sides."""
    for side in (complex(reach, 0), complex(0, reach)):
        if not (
            can_walk(costmap, place, place + side, 1e-3)
            or can_walk(costmap, place, place - side, 1e-3)
        ):
            return True
    return False


@helper
def _blocks_door(costmap: Costmap, place: complex, radius: float, leader_radius: float) -> bool:
    """Whether it would stand in, or just before, a gap where the leader could not pass it."""
    reach = radius + 2 * leader_radius
    for step in (0j, 0.5 + 0j, 0.5j, -0.5 + 0j, -0.5j, 1 + 0j, 1j, -1 + 0j, -1j):
        beside = place + scaled(step, reach)
        if can_walk(costmap, place, beside, 1e-3) and _is_narrow(costmap, beside, reach):
            return True
    return False


@helper
def _cost_of(
    here: complex, place: complex, leader: Leader, gap: float, near: float, far: float
) -> float:
    now, soon, _ = leader
    nearest, farthest = _gap_to_line(place, now, soon), norm(place - soon)
    cost = (norm(place - here) + STRAYING_COST * max(near - nearest, farthest - far, 0.0)) / gap
    if soon != now:
        aside = _gap_to_line(place, now, now + scaled(unit(soon - now), 2 * far))
        cost += IN_THE_WAY_COST * max(1 - aside / (ROOM * gap), 0.0)
    return cost + CROSSING_COST * (
        _gap_to_line(now, here, place) < min(gap, norm(now - here)) * 0.9
    )


@kernel
def place_beside(
    costmap: Costmap, here: complex, radius: float, leader: Leader, near: float, far: float
) -> complex:
    """The best of its own place, those a step away, and those on rings round the leader."""
    now, soon, leader_radius = leader
    gap, best = radius + leader_radius, here
    least = _cost_of(here, here, leader, gap, near, far)
    least += DOOR_COST * _blocks_door(costmap, here, radius, leader_radius)
    for index in range(DIRECTIONS * (len(RINGS) + 2) if least > 0 else 0):
        ring, way = index // DIRECTIONS, cmath.rect(1.0, index * math.tau / DIRECTIONS)
        if ring < len(RINGS):
            place = soon + scaled(way, near + RINGS[ring] * (far - near))
        else:
            place = here + scaled(way, (ring - len(RINGS) + 1) * ROOM * gap)
        cost = _cost_of(here, place, leader, gap, near, far)
        if cost < least and can_walk(costmap, place, place, 0.99 * radius):
            cost += DOOR_COST * _blocks_door(costmap, place, radius, leader_radius)
            if cost < least and can_walk(costmap, now, place, 1e-3):
                best, least = place, cost
    return best
