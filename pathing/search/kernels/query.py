"""From two points to a path: place the ends, trace a search or a field, and shape the result."""

import math

from ...grid.kernels.costmap import (
    HAIR,
    NEVER,
    cell_index,
    is_clear,
    onto_ground,
    sees,
    to_cells,
    to_world,
    walk_cost,
)
from ...grid.kernels.gaps import count_legs, find_elbow
from ...grid.kernels.geometry import Point, between, distance
from ...grid.kernels.graph import (
    ANY_DIRECTION,
    IRREGULAR,
    NARROW,
    NO_ROW,
    ROOT_TWO,
    Graph,
    first_link,
    place_of,
    step_of,
    usual_place,
)
from ...grid.kernels.links import entrance_of
from ...grid.kernels.placing import attach, nearest_node
from ...grid.kernels.regions import region_leads_to, region_of
from ...jit import FloatTable, Struct, helper, inline, kernel
from .astar import ARRIVAL, PARENT_SHIFT, Search
from .field import AT_GOAL, BY_LINK, Field
from .polyline import LOOSE, Polyline, append, point_at, restart
from .smoothing import Smoother, pull_taut

# What `place_ends` finds.
NO_WAY, NEEDS_SEARCH, STRAIGHT = range(3)
TURN_WORK = 3  # Tracing and measuring, for each turn of a trail, in the scheduler's units.
PAUSED = -1  # `shape_path` has used up its budget.


class PathQuery(Struct):
    """One query and its answer. Points are in cells until `shape_path` is done."""

    smooth: bool
    paused: bool  # In the middle of smoothing.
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
    trail: Polyline  # The usual places of the nodes where the path turns.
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
    query.paused = False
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
    regions = region_of(graph, query.start_node), region_of(graph, query.goal_node)
    query.complete = query.goal_node != 0 and region_leads_to(graph, regions[0], regions[1])
    # A straight line is the best path unless ground or links can beat it. For a wide body
    # it may also thread a slanted gap that has no nodes in it.
    plain = costmap.uniform and not graph.links.usable_count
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
    links, cheapest, row = graph.links, NO_ROW, first_link(graph, source)
    while row != NO_ROW:
        leads_there = links.usable[row] and links.sources[row ^ 1] == target
        if leads_there and (cheapest == NO_ROW or links.costs[row] <= links.costs[cheapest]):
            cheapest = row
        row = links.next_rows[row]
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
def trace_search(graph: Graph, search: Search, query: PathQuery) -> bool:
    """Fill the trail from a search that reached its goal. False if it ran out of room."""
    trail, node, kind = query.trail, query.goal_node, LOOSE
    restart(trail)
    append(trail, usual_place(graph, node), LOOSE)
    while node != query.start_node:
        parent = search.parents[node] >> PARENT_SHIFT
        (x, y), (from_x, from_y) = usual_place(graph, node), usual_place(graph, parent)
        by_link = search.parents[node] & ARRIVAL == ANY_DIRECTION
        kind = _cheapest_link(graph, parent, node) if by_link else LOOSE
        diagonal = min(abs(x - from_x), abs(y - from_y))
        if not by_link and 0 < diagonal < max(abs(x - from_x), abs(y - from_y)):
            bend_x = from_x + math.copysign(diagonal, x - from_x)
            append(trail, (bend_x, from_y + math.copysign(diagonal, y - from_y)), LOOSE)
        append(trail, (from_x, from_y), kind)
        node = parent
    _reverse(trail)
    return not trail.overflowed


@kernel
def trace_field(graph: Graph, field: Field, query: PathQuery, most_turns: int) -> bool:
    """Fill the trail down a field from the start, which it must have reached. True at a goal."""
    trail, node, heading = query.trail, query.start_node, -1
    restart(trail)
    while trail.size < min(most_turns, len(graph.marks)) and not trail.overflowed:
        arrival = field.arrivals[node]
        if arrival == AT_GOAL:
            break
        if arrival >= BY_LINK:
            links, link = graph.links, arrival - BY_LINK
            target = links.sources[link ^ 1]
            is_there = links.usable[link] and links.sources[link] == node
            if not is_there or field.distances[target] + links.costs[link] > field.distances[node]:
                break  # The link has changed since this field was made.
            append(trail, usual_place(graph, node), link)
            node, heading = target, -1
            continue
        ahead = node - step_of(graph, arrival)
        new_cost = not graph.costmap.uniform and graph.costs[ahead] != graph.costs[node]
        if arrival != heading or new_cost or graph.marks[node] & IRREGULAR:
            append(trail, usual_place(graph, node), LOOSE)
        node, heading = ahead, arrival
    append(trail, usual_place(graph, node), LOOSE)
    query.goal_node = node
    return field.arrivals[node] == AT_GOAL


@helper
def _walk_to(graph: Graph, query: PathQuery, point: Point, kind: int) -> None:
    """Append a point, without repeats. With no diagonals, by way of stairs that the body fits."""
    line, radius = query.smoother.line, query.smoother.radius
    if line.size and line.kinds[line.size - 1] < 0:
        here = point_at(line, line.size - 1)
        if distance(here, point) < 1e-9:
            line.kinds[line.size - 1] = kind
            return
        if graph.diagonals == NEVER and min(abs(point[0] - here[0]), abs(point[1] - here[1])) > 0:
            count, low = max(count_legs(graph.costmap, here, point, radius), 1), here
            for stair in range(1, count + 1):
                high = between(here, point, stair / count) if stair < count else point
                append(line, find_elbow(graph.costmap, low, high, radius)[1], LOOSE)
                if stair < count:
                    append(line, high, LOOSE)
                low = high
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


@inline
def _stand_on(graph: Graph, usual: Point) -> Point:
    """Where the body stands on the node that has this usual place."""
    return place_of(graph, cell_index(graph.costmap, usual))


@helper
def _link_end(graph: Graph, row: int, radius: float) -> Point:
    node = place_of(graph, graph.links.sources[row])
    found, place = attach(graph, entrance_of(graph.links, row), radius)
    return place if found and count_legs(graph.costmap, node, place, radius) else node


@inline
def _join_ends(graph: Graph, query: PathQuery) -> None:
    """Put the exact ends into the line, and the trail between them."""
    trail, radius = query.trail, query.smoother.radius
    _walk_to(graph, query, (query.start_x, query.start_y), LOOSE)
    _walk_to(graph, query, (query.footing_x, query.footing_y), LOOSE)
    for index in range(trail.size):
        _walk_to(graph, query, _stand_on(graph, point_at(trail, index)), LOOSE)
        link = trail.kinds[index]
        if link >= 0 and index + 1 < trail.size:
            _walk_to(graph, query, _link_end(graph, link, radius), link)
            _walk_to(graph, query, _link_end(graph, link ^ 1, radius), LOOSE)
    _walk_to(graph, query, (query.goal_x, query.goal_y), LOOSE)


@inline
def _list_steps(graph: Graph, query: PathQuery) -> None:
    """Put every node of the trail into the line, and total the cost of the steps."""
    trail, line, uniform = query.trail, query.smoother.line, graph.costmap.uniform
    for index in range(trail.size):
        x, y = point_at(trail, index)
        _walk_to(graph, query, _stand_on(graph, (x, y)), trail.kinds[index])
        if trail.kinds[index] >= 0 or index + 1 == trail.size:
            continue
        end_x, end_y = point_at(trail, index + 1)
        steps = max(abs(end_x - x), abs(end_y - y))
        step_x, step_y = (end_x - x) / steps, (end_y - y) / steps
        entered = steps * graph.costmap.cheapest if uniform else 0.0
        for step in range(1, int(steps) + 1):
            x, y = x + step_x, y + step_y
            if not uniform:
                entered += graph.costs[int(y) * graph.width + int(x)]
            if step < steps:
                append(line, (x, y), LOOSE)
        query.cost += entered * (ROOT_TWO if step_x and step_y else 1.0)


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


@inline
def _measure(graph: Graph, query: PathQuery) -> None:
    """Total the line, and turn it into world points."""
    costmap, line = graph.costmap, query.smoother.line
    query.cost *= costmap.cell_size
    place, length, cost = _world_point(graph, query, 0), 0.0, 0.0
    for index in range(line.size - 1):
        a, b = point_at(line, index), point_at(line, index + 1)
        after = _world_point(graph, query, index + 1)
        if line.kinds[index] >= 0:
            cost += graph.links.costs[line.kinds[index]] * costmap.cell_size
            query.link_count += 1
        else:
            length += distance(place, after)
            if query.smooth:
                cost += distance(place, after) * (
                    walk_cost(costmap, a, b)[0] / max(distance(a, b), 1e-300)
                )
        line.points[index, 0], line.points[index, 1] = place
        place = after
    line.points[line.size - 1, 0], line.points[line.size - 1, 1] = place
    query.length, query.cost = length, query.cost + cost


@kernel
def shape_path(graph: Graph, query: PathQuery, budget: int) -> int:
    """Turn the trail into world waypoints and measure them. `smoother.work` says what it took.

    Gives their count; 0 if out of room; or `PAUSED`, and then the next call goes on.
    """
    smoother, line = query.smoother, query.smoother.line
    smoother.work, smoother.budget = 0, budget
    if not query.paused:
        query.cost = query.link_count = smoother.passes = smoother.next_point = 0
        smoother.work += TURN_WORK * query.trail.size
        restart(line)
        if query.smooth:
            _join_ends(graph, query)
        else:
            _list_steps(graph, query)
        if query.trail.overflowed or line.overflowed:
            return 0
    if query.smooth and graph.diagonals == NEVER:
        _drop_collinear(line)
    elif query.smooth:
        query.paused = not pull_taut(graph.costmap, smoother)
    if query.paused or line.overflowed:
        return PAUSED * query.paused
    _measure(graph, query)
    return line.size


@kernel
def is_walkable(graph: Graph, query: PathQuery) -> bool:
    """Whether a path that was found across edits can be walked as things now stand."""
    costmap, line, radius = graph.costmap, query.smoother.line, query.smoother.radius
    has_footing = query.footing_x == query.start_x and query.footing_y == query.start_y
    for index in range(line.size - 1):
        if line.kinds[index] >= 0:
            if not graph.links.usable[line.kinds[index]]:
                return False
        elif (index or has_footing) and not sees(
            costmap, point_at(line, index), point_at(line, index + 1), radius * costmap.cell_size
        ):
            return False
    return True
