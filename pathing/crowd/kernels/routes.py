"""Gives agents their routes, and renews those that their goals have moved on from."""

import math

from ...grid.kernels.costmap import NEVER, cell_index, is_open, nearest_wall, walk_cost
from ...grid.kernels.graph import NARROW, place_of
from ...grid.kernels.placing import attach
from ...grid.kernels.regions import region_of
from ...grid.kernels.vectors import cross, dot, in_cells, in_world, norm, scaled, unit
from ...jit import Ints, helper, inline, kernel
from ...search.kernels.heap import UNLIMITED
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
    diameter_of,
    goal_of,
    graph_of,
    has_route,
    start_of,
)
from .transitions import walk
from .tuning import (
    BETTER_ROUTE,
    DETOUR_NEWS,
    GOAL_DRIFT,
    NEW_ROUTE_TIME,
    OLD_ROUTE_TIME,
    WALL_MARGIN,
)

FIELD_TURNS = 8  # How much of the way down a field an agent takes at a time.
# Reads of fields in one update: this many, and as many again for each `FIELD_READS` squared agents.
FIELD_READS = 48
LAST_LEGS = 4  # With so few left of a stretch of its own path, an agent asks for the next.


@inline
def _line_point(crowd: Crowd, index: int) -> complex:
    points = crowd.query.smoother.line.points
    return complex(points[index, 0], points[index, 1])


@helper
def _cost_ahead(crowd: Crowd, agent: int) -> float:
    agents, waypoints, graph = crowd.agents, crowd.waypoints, graph_of(crowd, agent)
    here, link, cost = in_cells(graph.costmap, start_of(agents, agent)), NONE, 0.0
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
    if not has_route(agents, agent) or query.complete != agents.route_complete[agent]:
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
    if not optional or not agents.route_final[agent]:  # Of a stretch, the whole cost is unknown.
        return True
    return query.cost < BETTER_ROUTE * _cost_ahead(crowd, agent)


@helper
def _round_corner(crowd: Crowd, agent: int, index: int) -> tuple[complex, complex, float]:
    """A point of the path, moved a little off its corner if there is room, and the way on there."""
    agents, costmap = crowd.agents, graph_of(crowd, agent).costmap
    point, kinds = _line_point(crowd, index), crowd.query.smoother.line.kinds
    if kinds[index] >= 0 or kinds[index - 1] >= 0 or agents.scripted[agent]:  # It must be exact.
        return point, 0j, 0.0
    into, onward = (
        unit(point - _line_point(crowd, index - 1)),
        unit(_line_point(crowd, index + 1) - point),
    )
    if costmap.diagonals == NEVER:
        return point, unit(into + onward), 0.0
    margin = WALL_MARGIN * diameter_of(agents, agent)
    wider = point + scaled(unit(into - onward), margin)
    room = (agents.radius[agent] + margin / 2) / costmap.cell_size
    fits = nearest_wall(costmap, in_cells(costmap, wider), room)[0] >= room
    return wider if fits else point, unit(into + onward), math.copysign(1.0, cross(onward, into))


@helper
def _store_route(crowd: Crowd, agent: int, size: int, beyond: float) -> float:
    """Copy the first points of the path to the agent's waypoints. Gives the length of all of it."""
    agents, waypoints, line = crowd.agents, crowd.waypoints, crowd.query.smoother.line
    links, after = graph_of(crowd, agent).links, _line_point(crowd, line.size - 1)
    for index in range(line.size - 1, -1, -1):
        corner, link = _line_point(crowd, index), line.kinds[index]
        point, tangent, outside = corner, 0j, 0.0
        if 0 < index < size - 1:
            point, tangent, outside = _round_corner(crowd, agent, index)
        # What lies across a link is never within reach.
        beyond += (
            agents.stop_distance[agent] + agents.radius[agent]
            if link >= 0
            else norm(after - corner)
        )
        row, after = agents.route_first[agent] + index, corner
        if index < size:
            waypoints.position[row], waypoints.tangent[row] = point, tangent
            waypoints.outside[row], waypoints.room[row] = outside, -1.0
            waypoints.beyond[row], waypoints.link[row] = beyond, NONE
            if link >= 0 and index + 1 < size:
                waypoints.link[row], waypoints.link_cost[row] = links.ids[link], links.costs[link]
    return beyond


@kernel
def offer_route(crowd: Crowd, agent: int, goal: complex, beyond: float, optional: bool) -> bool:
    """Take the path in `crowd.query`, planned for `goal`, unless the old way is as good.

    `beyond` is the length of the way after its end, or negative if it ends there.
    """
    agents, line, complete = crowd.agents, crowd.query.smoother.line, crowd.query.complete
    agents.route_age[agent], agents.needs_route[agent] = 0, False
    if not _is_worth_taking(crowd, agent, goal, optional):
        return False
    first, size = agents.route_first[agent], min(line.size, agents.route_capacity[agent])
    was_whole = agents.route_final[agent] and agents.goal_field[agent] == NONE
    agents.route_final[agent] = beyond < 0 and size == line.size
    if beyond < 0:
        beyond = norm(goal - _line_point(crowd, line.size - 1)) * complete
    length = _store_route(crowd, agent, size, beyond)
    # The next stretch is mostly of the same way, which is no news.
    news = was_whole or agents.activity[agent] != WALKING
    change = abs(length - agents.remaining[agent]) - 2 * diameter_of(agents, agent)
    if size > 1 and (news or change > DETOUR_NEWS * length or goal != agents.route_goal[agent]):
        agents.events[agent] |= PATH_CHANGED
    if change > 0 or goal != agents.route_goal[agent]:  # Else it has only strayed.
        agents.least_remaining[agent] += length - agents.remaining[agent]
    agents.route_next[agent] = first + (size > 1 and line.kinds[0] < 0)
    agents.route_last[agent], agents.remaining[agent] = first + size - 1, length
    agents.finished[agent] &= complete == agents.route_complete[agent]
    agents.route_complete[agent], agents.route_goal[agent] = complete, goal
    walk(agents, agent)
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
    placed = place_start(graph, query, in_cells(costmap, start_of(agents, agent)), radius)
    level = goal_field.field.distances[query.start_node]
    if not placed or (level == math.inf and not goal_field.flees):
        agents.events[agent] |= OFF_FIELD
        agents.route_age[agent], agents.needs_route[agent] = 0, False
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
    if shape_path(graph, query, UNLIMITED):
        offer_route(crowd, agent, goal, -1.0 if at_end else beyond, False)


@inline
def _is_stale(crowd: Crowd, agent: int) -> bool:
    """The nearer its goal, the sooner an agent reacts to the goal's moving."""
    agents = crowd.agents
    age, remaining = agents.route_age[agent], agents.remaining[agent]
    if agents.activity[agent] != WALKING:
        return agents.needs_route[agent] or agents.activity[agent] == PLANNING
    if age < NEW_ROUTE_TIME or agents.scripted[agent]:
        return False
    drift = goal_of(crowd, agent) - agents.route_goal[agent]
    if not agents.route_final[agent] and agents.goal_field[agent] == NONE:
        agents.needs_route[agent] |= agents.route_last[agent] - agents.route_next[agent] < LAST_LEGS
    is_lasting = agents.route_final[agent] or agents.goal_field[agent] == NONE
    if agents.needs_route[agent] or (drift == 0 and is_lasting):
        return agents.needs_route[agent]
    late = age > OLD_ROUTE_TIME or age * agents.speed[agent] > GOAL_DRIFT * remaining
    return late or dot(drift, drift) > (GOAL_DRIFT * remaining) ** 2


@inline
def _ask_for_improvements(crowd: Crowd, most: int) -> None:
    agents, start = crowd.agents, crowd.next_to_improve % max(crowd.count, 1)
    for turn in range(start, start + crowd.count):
        agent = turn if turn < crowd.count else turn - crowd.count
        if most <= 0:
            return
        if agents.may_improve[agent] and agents.activity[agent] != ON_LINK:
            agents.may_improve[agent], crowd.next_to_improve = False, agent + 1
            if agents.activity[agent] != PLANNING:
                agents.events[agent] |= MAY_IMPROVE
                most -= 1


@kernel
def renew_routes(crowd: Crowd, dt: float, improvements: int) -> None:
    """Read stale routes off their fields, and ask for a plan for those that have no field.

    Up to so many of those whose routes may have improved ask too.
    """
    _ask_for_improvements(crowd, improvements)
    agents = crowd.agents
    reads, start = (
        FIELD_READS + crowd.count // FIELD_READS,
        crowd.next_to_read % max(crowd.count, 1),
    )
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
                agents.route_age[agent], agents.needs_route[agent] = 0, False
        elif reads and crowd.goal_fields[agents.goal_field[agent]].ready:
            _read_field(crowd, agent)
            reads -= 1
            crowd.next_to_read = agent + 1


@kernel
def list_followers(crowd: Crowd, goal_field: int, nodes: Ints, regions: Ints) -> int:
    """The node and region of each agent that follows a field and is on its graph."""
    agents, count = crowd.agents, 0
    for agent in range(crowd.count):
        if agents.goal_field[agent] == goal_field:
            graph = graph_of(crowd, agent)
            point = in_cells(graph.costmap, start_of(agents, agent))
            if graph.radius <= NARROW and is_open(graph.costmap, point):
                nodes[count] = cell_index(graph.costmap, point)
            else:
                nodes[count] = attach(graph, point, graph.radius)[0]
            regions[count] = region_of(graph, nodes[count])
            count += nodes[count] != 0
    return count
