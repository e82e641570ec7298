"""From two points to a path: place the ends, trace a search or a field, and shape the result."""

import math

from ...grid.kernels.costmap import (
    HAIR,
    NEVER,
    is_clear,
    onto_ground,
    to_cells,
    to_world,
    walk_cost,
)
from ...grid.kernels.geometry import Point, distance
from ...grid.kernels.graph import (
    ANY_DIRECTION,
    NARROW,
    ROOT_TWO,
    Graph,
    first_at_least,
    place_of,
    step_of,
)
from ...grid.kernels.placing import attach, nearest_node
from ...grid.kernels.regions import leads_to
from ...jit import FloatTable, Struct, helper, inline, kernel
from .astar import ARRIVAL, PARENT_SHIFT, Search
from .field import AT_GOAL, BY_LINK, Field
from .polyline import LOOSE, Polyline, append, point_at, restart
from .smoothing import Smoother, pull_taut

# What `place_ends` finds.
NO_WAY, NEEDS_SEARCH, STRAIGHT = range(3)


class PathQuery(Struct):
    """One query and its answer. Points are in cells until `shape_path` is done."""

    smooth: bool
    complete: bool  # Whether the goal is the one asked for.
    start_node: int
    goal_node: int
    start_x: float
    start_y: float
    footing_x: float  # Where the body fits, if it starts overlapping a wall.
    footing_y: float
    goal_x: float
    goal_y: float
    asked: FloatTable  # The start and the goal in the world, exactly as they were given.
    trail: Polyline  # The nodes where the path turns.
    smoother: Smoother  # Its `line` holds the finished path.
    length: float
    cost: float
    link_count: int


@helper
def place_start(graph: Graph, query: PathQuery, start: Point, radius: float) -> bool:
    query.smoother.radius = radius
    query.start_x, query.start_y = onto_ground(graph.costmap, start)[1]
    query.start_node, footing = attach(graph, start, radius)
    query.footing_x, query.footing_y = footing
    restart(query.trail)
    return query.start_node != 0


@kernel
def place_ends(
    graph: Graph,
    query: PathQuery,
    ends: tuple[Point, Point],
    radius: float,
    smooth: bool,
    partial: bool,
) -> int:
    """Begin a query, given in world units."""
    costmap = graph.costmap
    radius = max(radius / costmap.cell_size, HAIR)
    query.smooth = smooth
    query.asked[0, 0], query.asked[0, 1] = ends[0]
    query.asked[1, 0], query.asked[1, 1] = ends[1]
    if not place_start(graph, query, to_cells(costmap, ends[0]), radius):
        return NO_WAY
    wanted = to_cells(costmap, ends[1])
    query.goal_node, goal = attach(graph, wanted, radius)
    query.complete = query.goal_node != 0 and leads_to(graph, query.start_node, query.goal_node)
    # A straight line is the best path unless ground or links can beat it. For a wide body
    # it may also thread a slanted gap that has no nodes in it.
    plain = costmap.uniform and len(graph.links.sources) == 0
    worth_trying = plain if query.complete else query.goal_node != 0 and graph.radius > NARROW
    straight = smooth and worth_trying and graph.diagonals != NEVER
    straight = straight and is_clear(costmap, (query.footing_x, query.footing_y), goal, radius)
    query.complete |= straight
    if not query.complete:
        if not partial:
            return NO_WAY
        query.goal_node = nearest_node(graph, wanted, query.start_node, 0.0)
        goal = place_of(graph, query.goal_node)
    query.goal_x, query.goal_y = goal
    return STRAIGHT if straight else NEEDS_SEARCH


@inline
def _cheapest_link(graph: Graph, source: int, target: int) -> int:
    links, cheapest = graph.links, -1
    link = first_at_least(links.sources, source)
    while link < len(links.sources) and links.sources[link] == source:
        if links.targets[link] == target and (
            cheapest < 0 or links.costs[link] < links.costs[cheapest]
        ):
            cheapest = link
        link += 1
    return cheapest


@inline
def _reverse(line: Polyline) -> None:
    for near in range(line.size // 2):
        far = line.size - 1 - near
        near_point, far_point = point_at(line, near), point_at(line, far)
        line.points[near, 0], line.points[near, 1] = far_point
        line.points[far, 0], line.points[far, 1] = near_point
        line.kinds[near], line.kinds[far] = line.kinds[far], line.kinds[near]


@kernel
def trace_search(graph: Graph, search: Search, query: PathQuery) -> None:
    """Fill the trail from a search that reached its goal."""
    trail, node, kind = query.trail, query.goal_node, LOOSE
    restart(trail)
    append(trail, place_of(graph, node), LOOSE)
    while node != query.start_node:
        parent = search.parents[node] >> PARENT_SHIFT
        (x, y), (from_x, from_y) = place_of(graph, node), place_of(graph, parent)
        by_link = search.parents[node] & ARRIVAL == ANY_DIRECTION
        kind = _cheapest_link(graph, parent, node) if by_link else LOOSE
        diagonal = min(abs(x - from_x), abs(y - from_y))
        if not by_link and 0 < diagonal < max(abs(x - from_x), abs(y - from_y)):
            bend_x = from_x + math.copysign(diagonal, x - from_x)
            append(trail, (bend_x, from_y + math.copysign(diagonal, y - from_y)), LOOSE)
        append(trail, (from_x, from_y), kind)
        node = parent
    _reverse(trail)


@kernel
def trace_field(graph: Graph, field: Field, query: PathQuery, most_turns: int) -> bool:
    """Fill the trail down a field from the start, which it must have reached. True at a goal."""
    trail, node, heading = query.trail, query.start_node, -1
    restart(trail)
    while trail.size < most_turns and not trail.overflowed:
        arrival = field.arrivals[node]
        if arrival == AT_GOAL:
            break
        if arrival >= BY_LINK:
            link = arrival - BY_LINK
            if link >= len(graph.links.sources) or graph.links.sources[link] != node:
                break  # The links have changed since this field was made.
            append(trail, place_of(graph, node), link)
            node, heading = graph.links.targets[link], -1
            continue
        ahead = node - step_of(graph, arrival)
        if arrival != heading or (
            not graph.costmap.uniform and graph.costs[ahead] != graph.costs[node]
        ):
            append(trail, place_of(graph, node), LOOSE)
        node, heading = ahead, arrival
    append(trail, place_of(graph, node), LOOSE)
    query.goal_node = node
    return field.arrivals[node] == AT_GOAL


@helper
def _walk_to(graph: Graph, line: Polyline, point: Point, kind: int) -> None:
    """Append a point, without repeats. With no diagonals, by way of an elbow and merging runs."""
    last = line.size - 1
    if line.kinds[last] < 0:
        here = point_at(line, last)
        if distance(here, point) < 1e-9:
            line.kinds[last] = kind
            return
        if graph.diagonals == NEVER and min(abs(point[0] - here[0]), abs(point[1] - here[1])) > 0:
            append(line, (here[0], point[1]), LOOSE)
    append(line, point, kind)


@helper
def _drop_collinear(line: Polyline) -> None:
    """Merge the straight runs of an axis-aligned line."""
    size = 1
    for index in range(1, line.size):
        point, kind = point_at(line, index), line.kinds[index]
        if size > 1 and line.kinds[size - 1] < 0 and line.kinds[size - 2] < 0:
            a, b = point_at(line, size - 2), point_at(line, size - 1)
            if a[0] == b[0] == point[0] or a[1] == b[1] == point[1]:
                size -= 1
        line.points[size, 0], line.points[size, 1] = point
        line.kinds[size] = kind
        size += 1
    line.size = size


@helper
def _link_end(graph: Graph, link: int, exit: int, node: Point, radius: float) -> Point:
    ends = graph.links.ends
    found, place = attach(graph, (ends[link, 2 * exit], ends[link, 2 * exit + 1]), radius)
    return place if found and is_clear(graph.costmap, node, place, radius) else node


@helper
def smooth_trail(graph: Graph, query: PathQuery) -> None:
    """Join the exact ends to the trail, and pull it taut into `query.smoother.line`."""
    trail, line, radius = query.trail, query.smoother.line, query.smoother.radius
    restart(line)
    append(line, (query.start_x, query.start_y), LOOSE)
    _walk_to(graph, line, (query.footing_x, query.footing_y), LOOSE)
    for index in range(trail.size):
        _walk_to(graph, line, point_at(trail, index), LOOSE)
        link = trail.kinds[index]
        if link >= 0 and index + 1 < trail.size:
            _walk_to(graph, line, _link_end(graph, link, 0, point_at(trail, index), radius), link)
            append(line, _link_end(graph, link, 1, point_at(trail, index + 1), radius), LOOSE)
    _walk_to(graph, line, (query.goal_x, query.goal_y), LOOSE)
    if graph.diagonals == NEVER:
        _drop_collinear(line)
    elif not line.overflowed:
        pull_taut(graph.costmap, query.smoother)


@inline
def _list_steps(graph: Graph, query: PathQuery) -> None:
    """Put every node of the trail into the line, and total the steps."""
    trail, line, uniform = query.trail, query.smoother.line, graph.costmap.uniform
    restart(line)
    for index in range(trail.size):
        x, y = point_at(trail, index)
        append(line, (x, y), trail.kinds[index])
        if trail.kinds[index] >= 0 or index + 1 == trail.size:
            continue
        end_x, end_y = point_at(trail, index + 1)
        steps = max(abs(end_x - x), abs(end_y - y))
        step_x, step_y = (end_x - x) / steps, (end_y - y) / steps
        stride = ROOT_TWO if step_x and step_y else 1.0
        entered = steps * graph.costmap.cheapest if uniform else 0.0
        for step in range(1, int(steps) + 1):
            x, y = x + step_x, y + step_y
            if not uniform:
                entered += graph.costs[int(y) * graph.width + int(x)]
            if step < steps:
                append(line, (x, y), LOOSE)
        query.length += steps * stride
        query.cost += entered * stride


@inline
def _world_point(graph: Graph, query: PathQuery, index: int) -> Point:
    """A waypoint in the world. An end that only rounding has moved is given back as it came."""
    line, costmap = query.smoother.line, graph.costmap
    point = to_world(costmap, point_at(line, index))
    if query.smooth and index in (0, line.size - 1):
        asked = query.asked[min(index, 1), 0], query.asked[min(index, 1), 1]
        if distance(point, asked) < 2 * HAIR * costmap.cell_size:
            return asked
    return point


@kernel
def shape_path(graph: Graph, query: PathQuery) -> int:
    """Turn the trail into world waypoints and measure them. Gives their count; 0 if out of room."""
    costmap, line = graph.costmap, query.smoother.line
    query.length = query.cost = 0.0
    query.link_count = 0
    if query.smooth:
        smooth_trail(graph, query)
    else:
        _list_steps(graph, query)
    if query.trail.overflowed or line.overflowed:
        return 0
    query.length *= costmap.cell_size
    query.cost *= costmap.cell_size
    for index in range(line.size):
        place = _world_point(graph, query, index)
        if line.kinds[index] >= 0:
            query.cost += graph.links.costs[line.kinds[index]] * costmap.cell_size
            query.link_count += 1
        elif query.smooth and index + 1 < line.size:
            a, b = point_at(line, index), point_at(line, index + 1)
            length = distance(place, _world_point(graph, query, index + 1))
            query.length += length
            query.cost += length * (walk_cost(costmap, a, b)[0] / max(distance(a, b), 1e-300))
        line.points[index, 0], line.points[index, 1] = place
    return line.size
