"""Gives agents their routes, and notices when a route has gone out of date."""

import math

from ...grid.kernels.costmap import cell_index, is_open, walk_cost
from ...grid.kernels.geometry import clamp
from ...grid.kernels.graph import NARROW, place_of
from ...grid.kernels.placing import attach
from ...grid.kernels.regions import region_of
from ...jit import Ints, helper, inline, kernel
from ...search.kernels.polyline import LOOSE, append, restart
from ...search.kernels.query import place_start, shape_path, trace_field
from .state import (
    MAY_IMPROVE,
    NEEDS_PLAN,
    NONE,
    OFF_FIELD,
    ON_LINK,
    PATH_CHANGED,
    PLANNING,
    RESTING,
    WALKING,
    Crowd,
    goal_of,
    graph_of,
    has_route,
)
from .vectors import dot, in_cells, in_world, norm
from .walls import can_walk

FIELD_TURNS = 8  # How much of the way down a field an agent takes at a time.
# Per update, plus a share of the crowd, so that no tick is much costlier than another.
FIELD_READS = 48

Area = tuple[complex, complex]  # The bottom-left and top-right corners.


@inline
def _line_point(crowd: Crowd, index: int) -> complex:
    points = crowd.query.smoother.line.points
    return complex(points[index, 0], points[index, 1])


@helper
def _cost_ahead(crowd: Crowd, agent: int) -> float:
    agents, waypoints, graph = crowd.agents, crowd.waypoints, graph_of(crowd, agent)
    here, link, cost = in_cells(graph.costmap, agents.position[agent]), NONE, 0.0
    for row in range(agents.route_next[agent], agents.route_last[agent] + 1):
        there = in_cells(graph.costmap, waypoints.position[row])
        if link == NONE:
            cost += walk_cost(graph.costmap, here, there)[0]
        else:
            cost += waypoints.link_cost[row - 1]
        here, link = there, waypoints.link[row]
    return cost * graph.costmap.cell_size


@helper
def _is_worth_taking(crowd: Crowd, agent: int, goal: complex, optional: bool) -> bool:
    agents, query = crowd.agents, crowd.query
    if agents.activity[agent] == PLANNING or query.complete != agents.route_complete[agent]:
        return True
    cell_size = graph_of(crowd, agent).costmap.cell_size
    flees = agents.goal_field[agent] != NONE and crowd.goal_fields[agents.goal_field[agent]].flees
    old_end = crowd.waypoints.position[agents.route_last[agent]]
    new_end = _line_point(crowd, query.smoother.line.size - 1)
    if agents.activity[agent] == RESTING and not flees:
        # It stirs only for a place nearer a goal that is out of reach.
        return not query.complete and norm(new_end - goal) < norm(old_end - goal) - cell_size / 2
    if not query.complete and norm(new_end - old_end) > cell_size / 2:
        return True
    return not optional or query.cost < 0.99 * _cost_ahead(crowd, agent)


@kernel
def offer_route(crowd: Crowd, agent: int, goal: complex, beyond: float, optional: bool) -> bool:
    """Take the path in `crowd.query`, planned for `goal`, unless the old way is as good.

    `beyond` is the length of the way after its end, or negative if it ends there.
    """
    agents, waypoints, line = crowd.agents, crowd.waypoints, crowd.query.smoother.line
    agents.route_age[agent] = 0
    if not _is_worth_taking(crowd, agent, goal, optional):
        return False
    first, size = agents.route_first[agent], min(line.size, agents.route_capacity[agent])
    agents.route_final[agent] = beyond < 0 and size == line.size
    if beyond < 0:
        beyond = norm(goal - _line_point(crowd, line.size - 1)) * crowd.query.complete
    for index in range(line.size - 1, -1, -1):
        if line.kinds[index] >= 0:  # What lies across a link is never within reach.
            beyond += agents.stop_distance[agent] + agents.radius[agent]
        elif index + 1 < line.size:
            beyond += norm(_line_point(crowd, index + 1) - _line_point(crowd, index))
        if index < size:
            waypoints.position[first + index] = _line_point(crowd, index)
            waypoints.beyond[first + index] = beyond
            waypoints.link[first + index] = NONE
            if line.kinds[index] >= 0 and index + 1 < size:
                links = graph_of(crowd, agent).links
                waypoints.link[first + index] = links.ids[line.kinds[index]]
                waypoints.link_cost[first + index] = links.costs[line.kinds[index]]
    # Reading a field again mostly gives the same way, which is no news.
    news = agents.goal_field[agent] == NONE or agents.activity[agent] != WALKING
    detour = abs(beyond - agents.remaining[agent]) > 0.1 * beyond + 4 * agents.radius[agent]
    if size > 1 and (news or detour or goal != agents.route_goal[agent]):
        agents.events[agent] |= PATH_CHANGED
    agents.route_next[agent] = first + (size > 1 and line.kinds[0] < 0)
    agents.route_last[agent] = first + size - 1
    agents.finished[agent] &= crowd.query.complete == agents.route_complete[agent]
    agents.route_complete[agent], agents.route_goal[agent] = crowd.query.complete, goal
    agents.remaining[agent], agents.activity[agent] = beyond, WALKING
    return True


@inline
def _stay(crowd: Crowd, agent: int) -> None:
    """Give an agent a route that ends where it is."""
    agents, query = crowd.agents, crowd.query
    restart(query.smoother.line)
    append(query.smoother.line, (agents.position[agent].real, agents.position[agent].imag), LOOSE)
    query.complete = False
    offer_route(crowd, agent, goal_of(crowd, agent), -1.0, False)


@inline
def _read_field(crowd: Crowd, agent: int) -> None:
    agents, query, graph = crowd.agents, crowd.query, graph_of(crowd, agent)
    goal_field, costmap = crowd.goal_fields[agents.goal_field[agent]], graph.costmap
    radius = agents.radius[agent] / costmap.cell_size
    placed = place_start(graph, query, in_cells(costmap, agents.position[agent]), radius)
    level = goal_field.field.distances[query.start_node]
    if not placed or (level == math.inf and not goal_field.flees):
        agents.events[agent] |= OFF_FIELD
        agents.route_age[agent] = 0
        return
    if level == math.inf or (
        goal_field.flees and agents.finished[agent] and level < goal_field.calm_below
    ):
        _stay(crowd, agent)
        return
    at_end = trace_field(graph, goal_field.field, query, FIELD_TURNS)
    query.smooth = True
    query.complete = query.goal_node == goal_field.goal_node or (
        not at_end and goal_field.goal_node != 0
    )
    query.goal_x, query.goal_y = place_of(graph, query.goal_node)
    goal = complex(goal_field.goal_x, goal_field.goal_y)
    if at_end and query.complete:  # The goal may have moved since, within its cell or out of it.
        node, place = attach(graph, in_cells(costmap, goal_of(crowd, agent)), radius)
        if node == query.goal_node:
            goal, query.goal_x, query.goal_y = goal_of(crowd, agent), place[0], place[1]
            query.asked[1, 0], query.asked[1, 1] = goal.real, goal.imag
        else:
            goal = in_world(costmap, (query.goal_x, query.goal_y))
    beyond = goal_field.field.distances[query.goal_node] * costmap.cell_size / costmap.cheapest
    if shape_path(graph, query):
        offer_route(crowd, agent, goal, -1.0 if at_end else beyond, False)


@inline
def _is_stale(crowd: Crowd, agent: int) -> bool:
    """The nearer its goal, the sooner an agent reacts to the goal's moving."""
    agents = crowd.agents
    age, remaining = agents.route_age[agent], agents.remaining[agent]
    if agents.activity[agent] != WALKING:
        return age == math.inf or agents.activity[agent] == PLANNING
    if age < 0.1:
        return False
    drift = goal_of(crowd, agent) - agents.route_goal[agent]
    if drift == 0 and agents.route_final[agent]:
        return age == math.inf
    late = age > 2.5 or age * agents.speed[agent] > 0.2 * remaining
    return late or dot(drift, drift) > (0.25 * remaining) ** 2


@kernel
def renew_routes(crowd: Crowd, dt: float) -> None:
    """Read stale routes off their fields, and ask for a plan for those that have no field."""
    agents = crowd.agents
    reads, start = FIELD_READS + crowd.count // 48, crowd.next_to_read % max(crowd.count, 1)
    for turn in range(start, start + crowd.count):
        agent = turn if turn < crowd.count else turn - crowd.count
        if agents.goal[agent] == NONE or agents.activity[agent] == ON_LINK:
            continue
        agents.route_age[agent] += dt
        if not _is_stale(crowd, agent):
            continue
        if agents.goal_field[agent] == NONE:
            if agents.activity[agent] == WALKING:
                agents.events[agent] |= NEEDS_PLAN
                agents.route_age[agent] = 0
        elif reads and crowd.goal_fields[agents.goal_field[agent]].ready:
            _read_field(crowd, agent)
            reads -= 1
            crowd.next_to_read = agent + 1


@kernel
def list_followers(crowd: Crowd, goal_field: int, nodes: Ints, regions: Ints) -> int:
    """The node and region of each agent that follows a goal_field and is on its graph."""
    agents, count = crowd.agents, 0
    for agent in range(crowd.count):
        if agents.goal_field[agent] == goal_field:
            graph = graph_of(crowd, agent)
            point = in_cells(graph.costmap, agents.position[agent])
            if graph.radius <= NARROW and is_open(graph.costmap, point):
                nodes[count] = cell_index(graph.costmap, point)
            else:
                nodes[count] = attach(graph, point, graph.radius)[0]
            regions[count] = region_of(graph, nodes[count])
            count += nodes[count] != 0
    return count


@inline
def _gap_to(area: Area, point: complex) -> float:
    x = clamp(point.real, area[0].real, area[1].real)
    return norm(point - complex(x, clamp(point.imag, area[0].imag, area[1].imag)))


@helper
def _edit_meets_route(crowd: Crowd, agent: int, area: Area, costs: bool, links: bool) -> bool:
    agents, waypoints = crowd.agents, crowd.waypoints
    here, radius, by_link = agents.position[agent], agents.radius[agent], False
    costmap = graph_of(crowd, agent).costmap
    for row in range(agents.route_next[agent], agents.route_last[agent] + 1):
        there = waypoints.position[row]
        near = _gap_to(area, here) + _gap_to(area, there) <= norm(there - here) + 2 * radius
        if by_link:
            if links:
                return True
        elif near and (costs or not can_walk(costmap, here, there, 0.9 * radius)):
            return True
        here, by_link = there, waypoints.link[row] != NONE
    return False


@inline
def _is_cut_off(crowd: Crowd, agent: int, area: Area) -> bool:
    """Whether an edit has come between one that rests short of its goal, and that goal."""
    return crowd.agents.route_complete[agent] and _edit_meets_route(
        crowd, agent, area, False, False
    )


@kernel
def review_routes(crowd: Crowd, area: Area, opens: bool, costs: bool, links: bool) -> None:
    """After an edit, find the agents whose way it spoils or may better. See `grid.cells.Change`."""
    agents = crowd.agents
    for agent in range(crowd.count):
        here = agents.position[agent]
        agents.needs_wall_check[agent] |= _gap_to(area, here) <= agents.radius[agent]
        if agents.goal[agent] == NONE or agents.activity[agent] in (PLANNING, ON_LINK):
            continue
        walking, graph = agents.activity[agent] == WALKING, graph_of(crowd, agent)
        if not has_route(agents, agent):
            agents.activity[agent] = PLANNING
            agents.events[agent] |= NEEDS_PLAN
        elif walking and _edit_meets_route(crowd, agent, area, costs, links):
            agents.activity[agent] = PLANNING if links else WALKING
            agents.events[agent] |= NEEDS_PLAN
        elif not walking and _is_cut_off(crowd, agent, area):
            agents.activity[agent], agents.finished[agent] = PLANNING, False
            agents.events[agent] |= NEEDS_PLAN
        elif opens and not agents.route_complete[agent]:
            agents.events[agent] |= MAY_IMPROVE
        elif opens and walking:
            by_area = _gap_to(area, here) + _gap_to(area, goal_of(crowd, agent))
            anywhere = links or len(graph.links.sources) or not graph.costmap.uniform
            if anywhere or by_area < agents.remaining[agent] + 2 * agents.radius[agent]:
                agents.events[agent] |= MAY_IMPROVE
