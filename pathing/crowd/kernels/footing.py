"""Follows agents that the game has moved, and finds a way back for those off the ground."""

import math

from ...grid.kernels.costmap import HAIR, Costmap, is_open
from ...grid.kernels.geometry import Point, clamp, distance
from ...grid.kernels.graph import OPEN, Graph, grown, place_of
from ...grid.kernels.placing import attach, nearest_fit
from ...grid.kernels.sliding import can_walk, is_far_from_walls
from ...grid.kernels.vectors import dot, in_cells, in_world, limited, norm, scaled, unit
from ...jit import helper, inline, kernel
from .state import (
    BY_PHYSICS,
    HOLDING,
    IDLE,
    NEEDS_PLAN,
    OFF_MAP,
    ON_GROUND,
    ON_LINK,
    RELOCATED,
    RESTING,
    UNDER_OBSTACLE,
    Crowd,
    diameter_of,
    graph_of,
    has_route,
)
from .transitions import await_route, walk
from .tuning import ESCAPE_SPEED, NUDGE, REST_SLACK, TELEPORT_TIME

ESCAPE_RANGE = 64  # Cells. An agent with no way out from under obstacles within this stays put.
BACKING_COST = 4.0  # Times the distance, for a way out back through what is pushing it.


@inline
def _accept_move(crowd: Crowd, agent: int, dt: float) -> None:
    """Take where the game says that the agent is as its position."""
    agents, diameter = crowd.agents, diameter_of(crowd.agents, agent)
    shift = agents.game_position[agent] - agents.position[agent]
    agents.position[agent] = agents.game_position[agent]
    if norm(shift) <= NUDGE * diameter or agents.activity[agent] == ON_LINK:
        return
    if agents.scripted[agent]:
        return
    if not has_route(agents, agent):
        moved = shift + scaled(agents.velocity[agent], dt)  # Not if it only ignored a push.
        agents.driven[agent] = norm(moved) > NUDGE * diameter and dt > 0
        agents.step_velocity[agent] = scaled(moved, 1 / dt) if agents.driven[agent] else 0j
    elif norm(shift) > agents.radius[agent] + TELEPORT_TIME * agents.speed[agent]:
        agents.events[agent] |= NEEDS_PLAN
        await_route(agents, agent)
    elif agents.activity[agent] == RESTING and agents.velocity[agent] == 0:
        walk(agents, agent)
        agents.finished[agent] &= norm(shift) < REST_SLACK * diameter
    agents.needs_route_check[agent] = True


@helper
def _way_out(graph: Graph, point: Point, radius: float, shoved: complex) -> Point:
    """The nearest place to fit that no fixed wall parts from a point under an obstacle."""
    column, row = int(point[0]), int(point[1])
    nearest, least, reach = point, math.inf, 1
    while least > reach / 2 and reach <= ESCAPE_RANGE:
        reach *= 2
        left, bottom, right, top = grown(graph, (column, row, column + 1, row + 1), reach)
        for y in range(bottom, top):
            for node in range(y * graph.width + left, y * graph.width + right):
                if graph.marks[node] & OPEN and distance(point, place_of(graph, node)) < least + 1:
                    place = _near_side(graph, node, point, radius)
                    a, b = in_world(graph.ground, point), in_world(graph.ground, place)
                    cost = distance(point, place) * (
                        BACKING_COST if dot(unit(b - a), shoved) < -0.5 else 1.0
                    )
                    if cost < least and can_walk(graph.ground, a, b, HAIR):
                        nearest, least = place, cost
    return nearest


@helper
def _near_side(graph: Graph, node: int, point: Point, radius: float) -> Point:
    """Where the body fits by a node, on the side toward a point."""
    x, y = place_of(graph, node)
    extent = 0.5 - HAIR
    near = clamp(point[0], x - extent, x + extent), clamp(point[1], y - extent, y + extent)
    found, place = attach(graph, near, radius)
    return place if found else (x, y)


@helper
def _way_in(graph: Graph, point: Point, radius: float) -> Point:
    """The nearest opening in a side of the map that faces a point off it, or else any place."""
    width, height, depth = graph.width, graph.costmap.height, int(graph.radius + 0.5 - HAIR)
    nearest, least = nearest_fit(graph, point, radius)[1], math.inf
    for side in range(4):
        axis, size = side & 1, height if side & 1 else width
        if point[axis] >= 1 if side < 2 else point[axis] < size - 1:
            continue
        line = 1 + depth if side < 2 else size - 2 - depth + (graph.shift == 0)
        for along in range(1, (width if axis else height) - 1 if 0 < line < size - 1 else 0):
            node = line * width + along if axis else along * width + line
            if graph.marks[node] & OPEN and distance(point, place_of(graph, node)) < least + 1:
                place = _near_side(graph, node, point, radius)
                if distance(point, place) < least:
                    nearest, least = place, distance(point, place)
    return nearest


@inline
def _is_on_map(costmap: Costmap, point: Point) -> bool:
    return 1 <= point[0] < costmap.width - 1 and 1 <= point[1] < costmap.height - 1


@helper
def _find_footing(crowd: Crowd, agent: int, edited: bool) -> None:
    """It walks out from under an obstacle and in from off the map, and is lifted out of a wall."""
    agents, graph = crowd.agents, graph_of(crowd, agent)
    here, radius, costmap = agents.position[agent], agents.radius[agent], graph.costmap
    point, cells = in_cells(costmap, here), radius / costmap.cell_size
    if is_far_from_walls(costmap, here, radius) or can_walk(costmap, here, here, radius):
        agents.footing[agent] = ON_GROUND
    elif agents.footing[agent] != ON_GROUND and not edited:
        return  # It is on its way.
    elif not _is_on_map(costmap, point):
        agents.footing[agent] = OFF_MAP
        agents.exit[agent] = in_world(costmap, _way_in(graph, point, cells))
    elif is_open(graph.ground, point) and not _touches_only_walls(graph, here, radius):
        agents.footing[agent] = UNDER_OBSTACLE
        agents.exit[agent] = in_world(costmap, _way_out(graph, point, cells, agents.shoved[agent]))
        agents.shoved[agent] = agents.shoved[agent] or unit(agents.exit[agent] - here)
    else:
        agents.footing[agent] = ON_GROUND
        agents.position[agent] = in_world(costmap, nearest_fit(graph, point, cells)[1])
        agents.needs_route_check[agent] = True
        # A body that physics has only pressed into a wall eases out by its velocity.
        far = norm(agents.position[agent] - here) > REST_SLACK * 2 * radius
        if agents.moved_by[agent] == BY_PHYSICS and (edited or far):
            agents.game_position[agent] = agents.position[agent]
            agents.events[agent] |= RELOCATED


@inline
def _touches_only_walls(graph: Graph, here: complex, radius: float) -> bool:
    """Whether a body overlaps a fixed wall, with its centre clear of obstacles."""
    centre_is_clear = is_open(graph.costmap, in_cells(graph.costmap, here))
    return centre_is_clear and not can_walk(graph.ground, here, here, radius)


@kernel
def find_footings(crowd: Crowd, dt: float) -> bool:
    """Begin an update, `dt` after the last. True if an agent needs a plan."""
    agents, needs_plan = crowd.agents, False
    for agent in range(crowd.count):
        if agents.driven[agent]:
            agents.driven[agent], agents.step_velocity[agent] = False, 0j
        shift = agents.game_position[agent] - agents.position[agent]
        if agents.needs_wall_check[agent] or shift != 0:
            _accept_move(crowd, agent, dt)
            jumped = agents.events[agent] & NEEDS_PLAN != 0
            if agents.activity[agent] not in (ON_LINK, HOLDING) and not agents.scripted[agent]:
                moved = jumped or agents.driven[agent]
                _find_footing(crowd, agent, agents.needs_wall_check[agent] or moved)
            agents.needs_wall_check[agent], agents.awake[agent] = False, True
            needs_plan |= jumped
    return needs_plan


@helper
def head_for_ground(crowd: Crowd, agent: int, dt: float) -> None:
    """Set the `preferred_velocity` of an agent that is under an obstacle or off the map."""
    agents, costmap = crowd.agents, graph_of(crowd, agent).costmap
    here, aim, speed = agents.position[agent], agents.exit[agent], agents.speed[agent]
    if agents.footing[agent] == UNDER_OBSTACLE:
        speed = max(speed, ESCAPE_SPEED * diameter_of(agents, agent))
    elif agents.activity[agent] == IDLE:
        speed = 0.0
    else:
        aim = _porch(costmap, here, aim, agents.radius[agent])
    agents.preferred_velocity[agent] = scaled(limited(aim - here, speed * dt), 1 / dt)
    agents.course[agent] = unit(aim - here)
    agents.stall_time[agent] = 0
    agents.queue_time[agent] = 0
    agents.awake[agent] = agents.preferred_velocity[agent] != 0
    if can_walk(costmap, here, here, agents.radius[agent]):
        agents.footing[agent], agents.needs_route_check[agent] = ON_GROUND, True


@inline
def _porch(costmap: Costmap, here: complex, exit: complex, radius: float) -> complex:
    """An agent off the map goes along the outside first, to come straight in at the opening."""
    low = in_world(costmap, (1.0, 1.0)) - complex(radius, radius)
    high = in_world(costmap, (costmap.width - 1.0, costmap.height - 1.0)) + complex(radius, radius)
    x, y = clamp(here.real, low.real, high.real), clamp(here.imag, low.imag, high.imag)
    across = min(exit.real - low.real, high.real - exit.real)
    upright = min(exit.imag - low.imag, high.imag - exit.imag)
    porch = complex(x, exit.imag) if across < upright else complex(exit.real, y)
    return exit if norm(porch - complex(x, y)) < NUDGE * radius else porch
