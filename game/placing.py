"""Finds room for things: a pack around its object, and a whole game on a map made for another."""

import math
import random
from dataclasses import replace

import numpy as np

from pathing import Grid, Level, LevelError

from .pieces import HUNTERS, Piece, Point, defaults

NESTS, NEST_COUNT, GEMS = 6, 2, 5  # What a map without our objects is given.
NEAREST, FURTHEST = 9, 30  # How many tiles' walk from the player they lie.
ELBOW_ROOM = 2.4  # Tiles kept clear around the player if possible, to avoid a dead end.
FOREIGN_SWARM = {"speed": 3.6, "delay": 1.0}  # Such a map has no doors to shut, so go gently.
PACKING = 6  # The area that a member of a pack starts with, in squares of its radius.


def tile_of(level: Level) -> float:
    """The unit of every length and speed, so that the game scales to any map."""
    return min(level.tile_size)


def complete(
    pieces: list[Piece], level: Level, grid: Grid, agents: int | None, earlier: list[Piece]
) -> list[Piece]:
    """Add what a game needs and the map lacks, and make the swarm `agents` strong if given.

    What was made up `earlier` is kept, so that saving the map does not shuffle it.
    """
    pieces, kinds = list(pieces), {piece.kind for piece in pieces}
    is_foreign = "player" not in kinds  # The map was made for another game.
    counts = {
        "player": 1 if is_foreign else 0,
        "swarm": NESTS if agents or (is_foreign and kinds.isdisjoint(HUNTERS)) else 0,
        "gem": GEMS if is_foreign else 0,
        "exit": 1 if is_foreign else 0,
    }
    for kind, count in counts.items():
        if count and kind not in kinds:
            kept = [piece for piece in earlier if piece.id < 0 and piece.kind == kind]
            pieces += kept or _make_up(kind, count, pieces, level, grid)
    return pieces if agents is None else _resize_swarm(pieces, agents)


def _make_up(kind: str, count: int, pieces: list[Piece], level: Level, grid: Grid) -> list[Piece]:
    settings = defaults(kind) | (FOREIGN_SWARM | {"count": NEST_COUNT} if kind == "swarm" else {})
    if kind == "player":
        places = [_middle_of_open_ground(level, grid, settings["radius"] * tile_of(level))]
    else:
        player = next(piece for piece in pieces if piece.kind == "player")
        places = _places_around(player, grid, tile_of(level), count, random.Random(kind))
    return [Piece(-1 - index, kind, place, settings) for index, place in enumerate(places)]


def _middle_of_open_ground(level: Level, grid: Grid, radius: float) -> Point:
    regions = grid.regions(radius=radius)
    labels, sizes = np.unique(regions[regions != 0], return_counts=True)
    if not len(labels):
        raise LevelError(f"{level.path}: there is no open ground wide enough for the player.")
    largest = regions == labels[sizes.argmax()]
    roomy = largest & (grid.regions(radius=ELBOW_ROOM * tile_of(level)) != 0)
    rows, columns = np.nonzero(roomy if roomy.any() else largest)
    middle = np.hypot(rows - rows.mean(), columns - columns.mean()).argmin()
    return footing(grid, grid.center_of((int(columns[middle]), int(rows[middle]))), radius)


def _places_around(
    player: Piece, grid: Grid, tile: float, count: int, rng: random.Random
) -> list[Point]:
    radius = player.settings["radius"] * tile
    start = footing(grid, player.position, radius)
    walks = grid.cells_within(start, FURTHEST * tile, radius=radius)
    nearest = min(NEAREST * tile, max(walks.values(), default=0) / 2)
    places = [grid.center_of(cell) for cell, walk in sorted(walks.items()) if walk >= nearest]
    return [footing(grid, place, radius) for place in rng.choices(places or [start], k=count)]


def _resize_swarm(pieces: list[Piece], agents: int) -> list[Piece]:
    nests = [piece for piece in pieces if piece.kind == "swarm"]
    return [piece for piece in pieces if piece.kind != "swarm"] + [
        replace(nest, settings=nest.settings | {"count": len(range(index, agents, len(nests)))})
        for index, nest in enumerate(nests)
    ]


def footing(
    grid: Grid, point: Point, radius: float, terrain_costs: dict[str, float] | None = None
) -> Point:
    """The nearest place where a body fits, or the point itself if it fits nowhere."""
    return grid.nearest_walkable(point, radius=radius, terrain_costs=terrain_costs) or point


def spread(
    grid: Grid, point: Point, count: int, radius: float, terrain_costs: dict[str, float] | None
) -> list[Point]:
    """Places for a pack, filling the ground that is the shortest walk from `point`."""
    start = footing(grid, point, radius, terrain_costs)
    if count <= 1:
        return [start] * count
    area = count * PACKING * radius**2
    budget = 4 * (math.sqrt(area) + grid.cell_size)  # Leaves room for walls and mud.
    walks = grid.cells_within(start, budget, radius=radius, terrain_costs=terrain_costs)
    cells = sorted(walks, key=walks.__getitem__)[: math.ceil(area / grid.cell_size**2)]
    centers = [grid.center_of(cell) for cell in cells] or [start]
    rng, half = random.Random(count), grid.cell_size / 2
    places = []
    for index in range(count):
        x, y = centers[index * len(centers) // count]
        nearby = x + rng.uniform(-half, half), y + rng.uniform(-half, half)
        places.append(footing(grid, nearby, radius, terrain_costs))
    return places
