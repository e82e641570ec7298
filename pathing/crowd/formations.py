"""The places of a group's formation: their shape, their fit between walls, and who takes which."""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray

from ..checks import Point
from ..grid.kernels.costmap import sees
from ..grid.kernels.places import match_places, relocate
from ..grid.kernels.placing import find_footing, locate
from ..search.finder import PathFinder
from ..search.grid import Grid, search_state
from ..search.kernels.query import NO_WAY, place_ends
from ..search.nav_graph import NavGraph
from .kernels.marching import Formation
from .marches import March, Places
from .records import AgentRecord
from .table import AgentTable

Shape = str | tuple[Point, ...]  # "keep", a name in `SHAPES`, or an offset for each member.

SPACING = 1.3  # Of the widest member's diameter, so that neighbours do not brush each other.
SAME_SIDE = 1.3  # Ground that is farther than this many times the straight line is behind a wall.
MATCHING_WORK = 1_000_000  # Pairs compared in matching: a millisecond or two.


def plan_march(
    table: AgentTable,
    grid: Grid,
    records: list[AgentRecord],
    starts: Places,
    order: tuple[Point, Shape, bool],
) -> March:
    """The march that takes a group to a point in some shape."""
    point, shape, match_speed = order
    radii = table.agents.radius[[record.slot for record in records]]
    finder = search_state(grid).finder
    centre, nav_graph = _find_ground(table, records, point, finder)
    if not isinstance(shape, str):
        offsets = np.array([complex(*offset) for offset in shape])
    elif shape == "keep":
        offsets = starts - starts.mean()
    else:
        heading = np.exp(1j * np.angle(centre - starts.mean()))
        places = centre + _shape_offsets(shape, starts, radii.max(), heading)
        match_places(starts, places, math.ceil(2 * MATCHING_WORK / len(starts) ** 2))
        offsets = places - centre
    places = _fit_to_ground(centre + offsets, radii, centre, nav_graph, finder)
    formation = Formation.blank(
        len(records),
        offsets=offsets,
        places=places,
        guided=np.ones(len(records), bool),
        points=offsets[:0],
        match_speed=match_speed,
    )
    return March(records, (centre.real, centre.imag), formation, swaps=shape in SHAPES)


def _find_ground(
    table: AgentTable, records: list[AgentRecord], point: Point, finder: PathFinder
) -> tuple[complex, NavGraph]:
    """A point, moved out of any wall, and the widest graph that has room there."""
    walkers = [record for record in records if not record.flies] or records
    radii = table.agents.radius[[record.slot for record in walkers]]
    narrowest, widest, query = walkers[radii.argmin()], walkers[radii.argmax()], finder.query
    narrowest.nav_graph.sync()
    ends = (table.route_start(narrowest), point)
    outcome = place_ends(narrowest.nav_graph.graph, query, ends, radii.min(), True, True)
    is_in_wall = not sees(narrowest.nav_graph.graph.costmap, point, point, 0.0)
    if is_in_wall and outcome != NO_WAY and not query.complete:
        point = narrowest.nav_graph.place_of(query.goal_node)
    widest.nav_graph.sync()
    graph, radius = widest.nav_graph.graph, radii.max()
    found, place = find_footing(graph, point, radius)
    if found and math.dist(point, place) <= 2 * radius and sees(graph.costmap, point, place, 0.0):
        return complex(*place), widest.nav_graph
    return complex(*point), narrowest.nav_graph


def _in_rows(widths: list[int]) -> Places:
    """Rows from the front back, facing along the real axis."""
    return np.concatenate(
        [-row + 1j * (np.arange(width) - (width - 1) / 2) for row, width in enumerate(widths)]
    )


def _box(count: int) -> Places:
    width = math.ceil(math.sqrt(count))
    return _in_rows([min(width, count - first) for first in range(0, count, width)])


def _wedge(count: int) -> Places:
    widths: list[int] = []
    while sum(widths) < count:
        widths.append(min(len(widths) + 1, count - sum(widths)))
    return _in_rows(widths)


SHAPES: dict[str, Callable[[int], Places]] = {
    "box": _box,
    "line": lambda count: _in_rows([count]),
    "wedge": _wedge,
}


def _shape_offsets(shape: str, starts: Places, radius: float, heading: complex) -> Places:
    """Offsets from the centre, facing a heading, in the order of the starts that take them."""
    offsets = SHAPES[shape](len(starts))
    offsets = (offsets - offsets.mean()) * (2 * radius * SPACING)
    # Sorting both into files from left to right leaves few swaps, which a large group needs.
    files = len(np.unique(offsets.imag.round(6)))
    order = [_by_files(points, files) for points in (starts / heading, offsets)]
    matched = np.empty_like(offsets)
    matched[order[0]] = offsets[order[1]] * heading
    return matched


def _by_files(points: Places, files: int) -> NDArray[np.intp]:
    ranks = np.argsort(np.argsort(points.imag, kind="stable"), kind="stable")
    return np.lexsort((points.real, ranks * files // len(points)))


def _fit_to_ground(
    places: Places,
    radii: NDArray[np.float64],
    centre: complex,
    nav_graph: NavGraph,
    finder: PathFinder,
) -> Places:
    """Move the places that are in a wall, or behind one, to free ground on the centre's side."""
    graph, size, middle = nav_graph.graph, nav_graph.cells.cell_size, (centre.real, centre.imag)
    bodies = list(zip(places.real.tolist(), places.imag.tolist(), radii.tolist(), strict=True))
    in_sight = np.array([sees(graph.costmap, middle, (x, y), radius) for x, y, radius in bodies])
    start = locate(graph, middle, radii.max())[0]
    if in_sight.all() or not start:
        return places
    place_nodes = np.zeros(len(places), np.intp)
    for index in np.flatnonzero(~in_sight).tolist():
        x, y, radius = bodies[index]
        place_nodes[index] = (
            sees(graph.costmap, (x, y), (x, y), radius) and locate(graph, (x, y), radius)[0]
        )
    limit, known = SAME_SIDE * np.abs(places - centre).max() / size + 2, 0
    while True:
        nodes = finder.flood(nav_graph, start, limit * graph.costs[start])
        x, y = nav_graph.place_of(nodes)
        spots, walks = x + 1j * y, finder.search.costs[nodes] / graph.costs[nodes].mean() * size
        detours = np.maximum(walks - SAME_SIDE * np.abs(spots - centre) - size, 0)
        fits, fitted = in_sight | np.isin(place_nodes, nodes[detours == 0]), places.copy()
        some = slice(None, None, max(int(radii.min() / size), 1) ** 2)  # Of fine cells, a sample.
        tolls = np.where(detours > 0, walks + limit * size, 0)[some].copy()
        if relocate(fitted, radii, fits, spots[some].copy(), tolls):
            return fitted
        if len(nodes) == known:  # There is no room for all, so the rest crowd round the centre.
            return np.where(fits | (fitted != places), fitted, centre)
        limit, known = 2 * limit, len(nodes)
