"""`Board`: the tiles of a turn-based game, and every question that can be asked of them."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from copy import deepcopy
from threading import RLock
from typing import TYPE_CHECKING, Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..checks import (
    Point,
    PointLike,
    TerrainCosts,
    TerrainKey,
    as_mask,
    as_number,
    as_point,
    as_terrain_costs,
    as_terrain_names,
)
from ..grid.links import Course, Link
from ..limits import MAX_LINKS
from ..startup import warm_up
from .layout import Layout
from .queries import Queries
from .step_graph import Rules
from .tiles import MAX_TILES, SIZE_LIMIT, Tile, Tiles

if TYPE_CHECKING:
    from .follower import LevelFollower, TiledLevel


class Board:
    """A map of square or hexagonal tiles for a turn-based game. It needs no window.

    >>> board = Board([[0, 0, 0], [1, 1, 0], [0, 0, 0]])
    >>> board.find_path((0, 0), (1, 2))
    [(0, 0), (1, 0), (2, 0), (2, 1), (2, 2), (1, 2)]
    >>> board.reach((0, 0), 2)
    {(0, 0): 0.0, (1, 0): 1.0, (2, 0): 2.0}

    A tile is `(column, row)`, with row 0 at the bottom. Costs are in moves: a step costs 1 times
    the cost of the tile that it enters. A bad tile or argument raises a `ValueError` that names it.

    Args:
        blocked: True for each wall. Any 2-D array or list of lists, indexed `[row][column]`.
        costs: An array of the same shape, with what each tile costs to enter. The default is 1.
        terrain: For each name, such as `"water"`, an array of the same shape that is true where
            that ground is. The default is no terrain.
        layout: `"square"`, the default, or one of four layouts of hexagons. `"odd-r"` and
            `"even-r"` have a point at the top, and shift the odd or even rows right by half a tile.
            `"odd-q"` and `"even-q"` have a flat top, and shift the odd or even columns up.
        diagonal_cost: Lets units on squares step diagonally, for this many times the cost of a
            plain step. The default, `None`, allows only the four plain steps.
        cut_corners: Whether a diagonal step may pass the corner of a wall, or between two. The
            default is true.
        origin: The board's bottom-left corner, in pixels. The default is `(0, 0)`.
        tile_size: In pixels, the distance between the centres of two tiles that share a side, or
            else a tile's `(width, height)`. The default is 1.

    Shared:
        occupied: Tiles that cannot be entered, such as those of enemies. One may be the start, or
            the goal of a path. The default is none.
        passable: Tiles that can be crossed but not stopped on, such as those of friends, even if
            they are in `occupied` too. The default is none.
        terrain_costs: This unit's own cost for each named terrain, such as `{"water": 2}`. It
            replaces the tile's cost, and opens that terrain even where it is blocked. `math.inf`
            forbids it. By default the unit has no costs of its own.
    """

    def __init__(
        self,
        blocked: ArrayLike,
        *,
        costs: ArrayLike | None = None,
        terrain: Mapping[str, ArrayLike] | None = None,
        layout: str = "square",
        diagonal_cost: float | None = None,
        cut_corners: bool = True,
        origin: PointLike = (0, 0),
        tile_size: float | PointLike = 1,
    ) -> None:
        mask = as_mask(blocked, "blocked")
        rows, columns = mask.shape
        if mask.size > MAX_TILES:
            raise ValueError(f"blocked has {columns}x{rows} tiles; {SIZE_LIMIT}")
        shape = Layout.named(layout, (columns, rows), origin, tile_size)
        tiles = Tiles(shape, mask, costs, terrain)
        self.__setstate__((tiles, Rules.checked(diagonal_cost, cut_corners, tiles.layout)))

    @classmethod
    def from_level(
        cls, level: TiledLevel, *, diagonal_cost: float | None = None, cut_corners: bool = True
    ) -> Self:
        """The board of a Tiled map, with one tile for each of the map's. It follows reloads.

        Args:
            level: What `load_level` returned.
            diagonal_cost: Lets units on four-sided tiles step diagonally, for this many times the
                cost of a plain step. The default, `None`, allows only the four plain steps.
            cut_corners: Whether a diagonal step may pass the corner of a wall, or between two. The
                default is true.

        Raises:
            LevelError: The map's marks are missing or unclear, or a link has no tile to end on.
        """
        from .follower import LevelFollower  # Only now, as it imports the reader of maps.

        follower = LevelFollower(level)
        rules = Rules.checked(diagonal_cost, cut_corners, follower.tiles.layout)
        board = cls.__new__(cls)
        board.__setstate__((follower.tiles, rules))
        board._follower = follower
        return board

    def __getstate__(self) -> tuple[Tiles, Rules]:
        """A copy or a pickle holds the tiles as they are now, and follows no level."""
        return self._current(), self._rules

    def __setstate__(self, state: tuple[Tiles, Rules]) -> None:
        self._tiles, self._rules = state
        self._queries = Queries(*state)
        self._follower: LevelFollower | None = None
        self._lock = RLock()  # Queries share scratch memory, so threads take turns.
        warm_up(game="turn_based")

    def __copy__(self) -> Board:
        """A board with tiles and links of its own. Only the links' `data` is shared."""
        return deepcopy(self, {id(link.data): link.data for link in self.links})

    def __repr__(self) -> str:
        shape = "hexagons" if self._current().layout.is_hexagonal else "squares"
        return f"Board({self.columns}x{self.rows} {shape})"

    def _current(self) -> Tiles:
        """The tiles, in step with the level's latest reload."""
        if self._follower is not None and self._follower.is_behind():
            with self._lock:
                self._follower.update()
                if self._follower.tiles is not self._tiles:
                    self._tiles = self._follower.tiles
                    self._queries = Queries(self._tiles, self._rules)
        return self._tiles

    @property
    def columns(self) -> int:
        """The board's width, in tiles."""
        return self._current().columns

    @property
    def rows(self) -> int:
        """The board's height, in tiles."""
        return self._current().rows

    @property
    def blocked(self) -> NDArray[np.bool_]:
        """True for each wall: a read-only array, indexed `[row, column]`."""
        return self._current().grid.blocked

    @property
    def costs(self) -> NDArray[np.float64]:
        """What each tile costs to enter: a read-only array, indexed `[row, column]`."""
        return self._current().grid.costs

    @property
    def terrain(self) -> dict[str, NDArray[np.bool_]]:
        """By name, where each terrain is: read-only arrays, indexed `[row, column]`."""
        return self._current().grid.terrain

    @property
    def links(self) -> tuple[Link, ...]:
        """All links, oldest first. Their `start` and `end` are tiles, and `cost` is in moves."""
        return self._current().grid.links

    def tile_at(self, point: PointLike) -> Tile | None:
        """The tile whose outline holds a point, or `None` if the point is off the board.

        Args:
            point: `(x, y)` in the world, in pixels, such as a sprite's position or what a camera's
                `unproject` gives.
        """
        if isinstance(point, tuple) and len(point) == 3:  # Arcade's cameras give a Vec3.
            point = point[:2]
        return self._current().layout.tile_at(as_point(point, "point"))

    def center_of(self, tile: Tile) -> Point:
        """A tile's centre in the world, in pixels.

        Args:
            tile: Its `(column, row)`.
        """
        tiles = self._current()
        return tiles.layout.center_of(tiles.check(tile, "tile"))

    def corners_of(self, tile: Tile) -> list[Point]:
        """A tile's outline in the world, in pixels and anticlockwise, to draw as a polygon.

        Args:
            tile: Its `(column, row)`.
        """
        tiles = self._current()
        layout = tiles.layout
        u, v = layout.place_of(*tiles.check(tile, "tile"))
        return [layout.to_world(u + du, v + dv) for du, dv in layout.corners]

    def distance(self, a: Tile, b: Tile) -> float:
        """The moves between two tiles if there were no walls, costs or links.

        That is the count of steps, except that each diagonal one counts as `diagonal_cost`.

        Args:
            a: One tile.
            b: The other.
        """
        tiles = self._current()
        u, v = tiles.layout.place_of(*tiles.check(a, "a"))
        other_u, other_v = tiles.layout.place_of(*tiles.check(b, "b"))
        return self._rules.distance(tiles.layout, other_u - u, other_v - v)

    def neighbors(self, tile: Tile, *, terrain_costs: TerrainCosts = None) -> list[Tile]:
        """The open tiles that are one step from a tile. Links do not count.

        Args:
            tile: Its `(column, row)`. It may be blocked itself.
        """
        with self._lock:
            tiles = self._current()
            return self._queries.neighbors(
                tiles.node_of(tile, "tile"), as_terrain_costs(terrain_costs, tiles.cells.terrain)
            )

    def find_path(
        self,
        start: Tile,
        goal: Tile,
        *,
        occupied: Iterable[Tile] = (),
        passable: Iterable[Tile] = (),
        terrain_costs: TerrainCosts = None,
    ) -> list[Tile] | None:
        """The cheapest path as a list of tiles with both ends, or `None` when there is none.

        Of equally cheap paths it takes one that keeps to straight lines. The same question about
        the same board always gets the same path.

        Args:
            start: The tile where the unit stands. It can be left even if it is blocked.
            goal: The tile to go to.
        """
        with self._lock:
            tiles = self._current()
            return self._queries.path(
                tiles.node_of(start, "start"),
                tiles.node_of(goal, "goal"),
                tiles.nodes_of(occupied, "occupied"),
                tiles.nodes_of(passable, "passable"),
                as_terrain_costs(terrain_costs, tiles.cells.terrain),
            )

    def reach(
        self,
        start: Tile,
        moves: float,
        *,
        occupied: Iterable[Tile] = (),
        passable: Iterable[Tile] = (),
        terrain_costs: TerrainCosts = None,
    ) -> dict[Tile, float]:
        """A unit's movement range: a dict of each tile where it can stop, and the cost to there.

        Args:
            start: The tile where the unit stands. It is in the result, at 0.
            moves: The most that the unit can spend, or `math.inf`. A plain step costs 1.
        """
        with self._lock:
            tiles = self._current()
            return self._queries.reach(
                tiles.node_of(start, "start"),
                as_number(moves, "moves", zero=True, infinite=True),
                tiles.nodes_of(occupied, "occupied"),
                tiles.nodes_of(passable, "passable"),
                as_terrain_costs(terrain_costs, tiles.cells.terrain),
            )

    def field_of_view(
        self, tile: Tile, radius: float, *, see_over: Iterable[str] = ()
    ) -> set[Tile]:
        """The set of tiles that can be seen from one, with itself and the walls that bound it.

        It is symmetric: one open tile sees another exactly when that one sees it.

        Args:
            tile: Where the viewer stands.
            radius: How far it sees, in tiles, or `math.inf`. On squares that is a circle, and on
                hexagons all that is within so many steps.
            see_over: Names of terrain that is blocked but can be seen over, such as `["water"]`. By
                default every blocked tile hides what is behind it.
        """
        with self._lock:
            tiles = self._current()
            return self._queries.view(
                tiles.node_of(tile, "tile"),
                as_number(radius, "radius", zero=True, infinite=True),
                self._see_over_costs(see_over),
            )

    def set_blocked(self, tile: Tile, blocked: bool = True) -> None:
        """Make a tile a wall, which blocks both movement and sight, or open it.

        Args:
            tile: Its `(column, row)`.
            blocked: True, the default, makes it a wall. False opens it.
        """
        with self._lock:
            tiles = self._current()
            tiles.grid.set_blocked(tiles.check(tile, "tile"), blocked)

    def set_blocked_between(self, a: Tile, b: Tile, blocked: bool = True) -> None:
        """Put a thin wall, such as a shut door, between two tiles. It blocks movement and sight.

        Args:
            a: One tile.
            b: A tile that shares a side with it.
            blocked: True, the default, puts the wall there. False takes it away.
        """
        with self._lock:
            tiles = self._current()
            a, b = tiles.check(a, "a"), tiles.check(b, "b")
            if tiles.layout.direction_between(a, b) not in tiles.layout.sides:
                raise ValueError(f"a and b must share a side, but {a} and {b} do not")
            tiles.set_border(a, b, bool(blocked))

    def set_cost(self, tile: Tile, cost: float) -> None:
        """Set what a tile costs to enter.

        Args:
            tile: Its `(column, row)`.
            cost: In moves, and more than 0. Ordinary ground costs 1.
        """
        with self._lock:
            tiles = self._current()
            tiles.grid.set_cost(tiles.check(tile, "tile"), cost)

    def set_terrain(self, tile: Tile, name: str, present: bool = True) -> None:
        """Put named terrain on a tile, or take it off.

        Args:
            tile: Its `(column, row)`.
            name: The terrain's name, for `terrain_costs` and `see_over`. It may be a new one.
            present: True, the default, puts it there. False takes it off.
        """
        with self._lock:
            tiles = self._current()
            tiles.grid.set_terrain(tiles.check(tile, "tile"), name, present)

    def add_link(
        self, a: Tile, b: Tile, *, cost: float = 0, bidirectional: bool = True, data: Any = None
    ) -> Link:
        """Join two open tiles with a teleporter, stairs or a drop, and return the new link.

        Args:
            a: The tile where it starts.
            b: The tile where it ends.
            cost: The moves that taking it costs, whatever the tiles cost. The default is 0.
            bidirectional: True, the default, lets it lead back from `b` to `a` too.
            data: Anything that the game wants to keep with it, as `link.data`.
        """
        with self._lock:
            tiles = self._current()
            ends = tiles.check(a, "a"), tiles.check(b, "b")
            for name, (column, row) in zip("ab", ends, strict=True):
                if self.blocked[row, column]:
                    raise ValueError(
                        f"a link must end on open tiles, but {name}={column, row} is blocked"
                    )
            if len(tiles.cells.links) >= MAX_LINKS:
                raise ValueError(f"a board has at most {MAX_LINKS} links")
            course = Course(*ends, as_number(cost, "cost", zero=True), bool(bidirectional))
            return tiles.cells.links.add(course, data)

    def links_named(self, name: str) -> list[Link]:
        """A list of the links that have this name in Tiled. A reload keeps the same objects.

        Args:
            name: The name of their objects in Tiled. It is an error if none has it.
        """
        if self._follower is None:
            raise ValueError("only a level's links have names: see board.links and board.add_link")
        self._current()
        return self._follower.links.named(name)

    def _see_over_costs(self, see_over: Iterable[str]) -> TerrainKey:
        """For sight, terrain that is seen over counts as open ground."""
        if isinstance(see_over, tuple) and not see_over:  # The default, which most views have.
            return ()
        names = as_terrain_names(see_over, "see_over", self._tiles.cells.terrain)
        return tuple((name, 1.0) for name in names)
