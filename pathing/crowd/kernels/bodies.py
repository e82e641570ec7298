"""Lets an agent that is driven through a physics body feel what else pushes that body."""

import math

from ...grid.kernels.costmap import nearest_wall
from ...grid.kernels.geometry import clamp
from ...grid.kernels.vectors import cross, dot, in_cells, in_world, norm, scaled, to_left
from ...jit import Ints, Vectors, helper, inline, kernel
from .state import HOLDING, Crowd, graph_of
from .tuning import FELT_SPEED, KNOCKBACK_TIME

CORNER_REACH = 1.7  # In radii: a square's corner, and a little.
FADED = 0.3  # A contact is forgotten when its normal has faded to this length.


@inline
def _slowed(found: float, given: float) -> float:
    return clamp(found, min(given, 0.0), max(given, 0.0))


@kernel
def feel_bodies(crowd: Crowd, slots: Ints, velocities: Vectors, normals: Vectors) -> None:
    """Compare the velocities that physics left with those that we set, and keep any knock.

    `normals` point away from what each body pressed on. Less speed along an axis is no knock: a
    body's own damping and speed limits do that.
    """
    agents = crowd.agents
    for index in range(len(slots)):
        agent, found = slots[index], velocities[index]
        given, normal = agents.velocity[agent], normals[index]
        change = found - complex(_slowed(found.real, given.real), _slowed(found.imag, given.imag))
        least = FELT_SPEED * agents.speed[agent]
        if dot(normal, given) < -least and dot(normal, found) < max(
            least, -0.1 * dot(normal, given)
        ):
            agents.contact_normal[agent], agents.knockback[agent] = normal, 0j
        elif norm(change) > least and agents.activity[agent] != HOLDING:
            agents.knockback[agent] += found - given if dot(change, given) < 0 else change
            agents.awake[agent] = True


@helper
def _slide_past(crowd: Crowd, agent: int, step: complex) -> complex:
    """Turn a step that presses into something: off a wall's corner, or on round a body."""
    agents, costmap = crowd.agents, graph_of(crowd, agent).costmap
    normal, here = agents.contact_normal[agent], agents.position[agent]
    pressing = -dot(step, normal)
    if pressing <= 0 or dot(normal, agents.touch_normal[agent]) < 0:
        return step
    reach = CORNER_REACH * agents.radius[agent] / costmap.cell_size
    gap, wall = nearest_wall(costmap, in_cells(costmap, here), reach)
    way_out = here - in_world(costmap, wall) if gap < reach else step
    aside = scaled(to_left(normal), math.copysign(0.5, cross(normal, way_out)))
    return step + scaled(normal + aside, pressing)


@helper
def add_physics(crowd: Crowd, agent: int, step: complex, dt: float) -> complex:
    """Adjust a step so as not to press into what resists, and to let a knock play out."""
    agents, fading = crowd.agents, math.exp(-dt / KNOCKBACK_TIME)
    normal, knockback = agents.contact_normal[agent], agents.knockback[agent]
    step = _slide_past(crowd, agent, step) + scaled(knockback, dt)
    agents.contact_normal[agent] = scaled(normal, fading * (norm(normal) > FADED))
    is_felt = norm(knockback) > 2 * FELT_SPEED * max(agents.speed[agent], agents.radius[agent])
    agents.knockback[agent] = scaled(knockback, fading * is_felt)
    return step
