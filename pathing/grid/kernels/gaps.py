"""How a body wider than a cell gets through a slanted gap, whose middle falls between nodes.

A node where the body does not fit is nudged straight away from its nearest wall, to the middle
of the gap: as far from another wall as from that one. If that is near and the body fits there, the
node is open after all. Moves to and from it are each tested against the exact body.
"""

from ...jit import helper
from .costmap import NEVER, SLACK, Costmap, is_clear, nearest_wall
from .geometry import Point, between, distance
from .graph import NUDGE_UNIT, Graph, usual_place

LONGEST_NUDGE = 0.75  # Cells. Every point is this near some node.
MOST_STAIRS = 32  # For one move without diagonals.


@helper
def nudge(graph: Graph, node: int, wall: Point) -> bool:
    """Try to nudge a node away from this nearest point of a wall. True if the body then fits.

    A circle that touches the wall there shrinks until no other wall is inside it.
    """
    costmap, place = graph.costmap, usual_place(graph, node)
    gap = distance(place, wall)
    x, y = (place[0] - wall[0]) / gap, (place[1] - wall[1]) / gap
    room = gap + LONGEST_NUDGE
    for _ in range(8):
        left, other = nearest_wall(costmap, (wall[0] + x * room, wall[1] + y * room), room)
        if left > room - NUDGE_UNIT or room < graph.radius:
            break
        ahead = (other[0] - wall[0]) * x + (other[1] - wall[1]) * y
        room = distance(wall, other) ** 2 / (2 * ahead)
    if not graph.radius - SLACK <= room < gap + LONGEST_NUDGE:  # No room, or no gap: open ground.
        return False
    east, north = int(x * (room - gap) / NUDGE_UNIT), int(y * (room - gap) / NUDGE_UNIT)
    graph.nudges[node, 0], graph.nudges[node, 1] = east, north
    place = (place[0] + east * NUDGE_UNIT, place[1] + north * NUDGE_UNIT)
    return is_clear(costmap, place, place, graph.radius)


@helper
def find_elbow(costmap: Costmap, a: Point, b: Point, radius: float) -> tuple[bool, Point]:
    """The corner of a clear way from `a` to `b` in two legs along the axes."""
    for elbow in ((a[0], b[1]), (b[0], a[1])):
        if is_clear(costmap, a, elbow, radius) and is_clear(costmap, elbow, b, radius):
            return True, elbow
    return False, (a[0], b[1])


@helper
def count_legs(costmap: Costmap, a: Point, b: Point, radius: float) -> int:
    """In how many equal legs a body can go from `a` to `b`; 0 if it cannot.

    It is one straight leg, unless diagonals are forbidden. Then each leg is a stair with an elbow.
    """
    if not is_clear(costmap, a, b, radius):
        return 0
    count, done = 1, 0
    while costmap.diagonals == NEVER and done < count <= MOST_STAIRS:
        stair = between(a, b, done / count), between(a, b, (done + 1) / count)
        done += 1
        if not find_elbow(costmap, stair[0], stair[1], radius)[0]:
            count, done = 2 * count, 0
    return count if count <= MOST_STAIRS else 0
