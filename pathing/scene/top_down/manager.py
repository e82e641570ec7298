"""`GridManager`: the scene's grid, kept in step with its level, obstacles and physics."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from ...checks import Cell, PointLike, as_number
from ...collector import CELL_BYTES, make_room
from ...grid.links import Link
from ...search.grid import Grid, TerrainCosts
from ..footprints import grid_of_sprites
from ..level.level import Level
from ..level.level_grid import LevelGrid
from ..obstacles import Obstacles
from ..physics.wall_plan import WallKinds
from ..tilemaps import grid_of_tilemap

if TYPE_CHECKING:
    import arcade
    import pymunk

    from ..physics.walls import Walls

    Sprites = arcade.BasicSprite | Iterable[arcade.BasicSprite]


class GridManager:
    """Owns a map's grid, and keeps it in step with the level, the obstacles and the physics.

    Most games make one with `from_level`, `from_tilemap` or `from_sprites`.

    Args:
        grid: A `Grid` of your own.
    """

    _instance: ClassVar[GridManager | None] = None

    def __init__(self, grid: Grid) -> None:
        if not isinstance(grid, Grid):
            raise ValueError(
                f"grid must be a pathing.Grid, not {grid!r}; for anything else use "
                "GridManager.from_level, from_tilemap or from_sprites"
            )
        make_room(grid.columns * grid.rows * CELL_BYTES)
        self._grid = grid
        self._level_grid: LevelGrid | None = None
        self._obstacles = Obstacles(grid)
        self._wall_kinds = WallKinds()
        self._walls: list[Walls] = []
        self.activate()

    @classmethod
    def from_level(cls, level: Level, *, cell_size: float | None = None) -> GridManager:
        """Make the grid of a level. It follows the level's reloads.

        Args:
            level: What `load_level` returned.
            cell_size: The width of a cell, in pixels. The default is the tile size, or a fraction
                of it if some walls fill only part of a tile.
        """
        if not isinstance(level, Level):
            raise ValueError(f"level must be what pathing.load_level returns, not {level!r}")
        size = None if cell_size is None else as_number(cell_size, "cell_size")
        level_grid = LevelGrid(level, size)
        manager = cls(level_grid.grid)
        manager._level_grid = level_grid
        return manager

    @classmethod
    def from_tilemap(
        cls,
        tile_map: arcade.TileMap,
        obstacles: str | Iterable[str],
        *,
        cell_size: float | None = None,
    ) -> GridManager:
        """Make the grid of a map that Arcade loaded.

        Args:
            tile_map: What `arcade.load_tilemap` returned. The scaling and offset of the map and of
                each layer count. A layer of only polygons and ellipses takes the map's.
            obstacles: The names of the layers or groups whose sprites and shapes are walls.
            cell_size: As for `from_level`.
        """
        return cls(grid_of_tilemap(tile_map, obstacles, cell_size))

    @classmethod
    def from_sprites(
        cls, walls: Sprites, *, origin: PointLike = (0, 0), cell_size: float, size: Cell
    ) -> GridManager:
        """Make a grid that is blocked wherever a wall's hit box lies.

        Args:
            walls: The wall sprites. They are read once, so use `add_obstacles` for any that will
                move, come or go.
            origin: The bottom-left corner of the grid, in pixels.
            cell_size: The width of a cell, in pixels.
            size: The number of cells, as `(columns, rows)`.
        """
        return cls(grid_of_sprites(walls, origin, cell_size, size))

    @staticmethod
    def instance() -> GridManager:
        """The newest manager, or the last one that `activate` was called on."""
        if GridManager._instance is None:
            raise RuntimeError(
                "there is no GridManager: make one with GridManager.from_level(load_level(path)), "
                "from_tilemap, from_sprites or GridManager(grid)"
            )
        return GridManager._instance

    def activate(self) -> None:
        """Make this the `instance()`."""
        GridManager._instance = self

    def close(self) -> None:
        """Take its walls out of the physics, and stop following its obstacles."""
        while self._walls:
            self._walls.pop().close()
        self._obstacles.clear()
        if GridManager._instance is self:
            GridManager._instance = None

    @property
    def level(self) -> Level | None:
        """The level that the grid came from, if any."""
        return self._level_grid.level if self._level_grid else None

    @property
    def grid(self) -> Grid:
        """The current grid. A reload replaces it only if its size, origin or cell size changes."""
        self._follow_level()
        return self._grid

    def links_named(self, name: str) -> list[Link]:
        """A list of the links that have this `name` in Tiled. A reload keeps the same objects."""
        if self._level_grid is None:
            raise ValueError("only a level's links have names: see grid.links and grid.add_link")
        self._follow_level()
        return self._level_grid.links_named(name)

    def add_obstacles(self, sprites: Sprites) -> None:
        """Block the cells under things that move, come or go, such as doors, crates and towers.

        The very next query sees each change. Physics walls, and a new `hit_box`, wait for the next
        `update`.

        Args:
            sprites: A sprite, a `SpriteList` or a list. The grid follows their moves, turns, sizes
                and `kill()`, and sprites that join or leave the list.
        """
        self._follow_level()
        # Walls wait for `update`, since a crate may be about to get its body.
        self._obstacles.add(sprites)

    def remove_obstacles(self, sprites: Sprites) -> None:
        """Stop following some `sprites`, and restore the cells under them."""
        self._follow_level()
        self._obstacles.remove(sprites)

    def add_walls(
        self,
        physics: arcade.PymunkPhysicsEngine | pymunk.Space,
        *,
        collision_type: str | int = "wall",
        friction: float = 0,
        elasticity: float = 0,
    ) -> None:
        """Make the grid's walls and edges solid in pymunk. They follow every edit and reload.

        Obstacles become walls too, unless they have a body of their own. Call it again to change
        the settings.

        Args:
            physics: An `arcade.PymunkPhysicsEngine` or a `pymunk.Space`.
            collision_type: The name to use in the engine's `add_collision_handler`. A handler gets
                a sprite that stands for the stretch of wall. For a bare space, give a number.
            friction: As for a pymunk shape. At 0, bodies slide along walls freely.
            elasticity: As for a pymunk shape. At 1, a ball bounces as well as it can.
        """
        from ..physics.wall_shapes import Surface  # Only now, as these import pymunk.
        from ..physics.walls import Walls, space_of

        space = space_of(physics)
        surface = Surface.in_physics(physics, collision_type, friction, elasticity)
        walls = next((walls for walls in self._walls if walls.space is space), None)
        if walls is None:
            self._walls.append(Walls(physics, self._obstacles, self._wall_kinds, surface))
        else:
            walls.resurface(surface)
        self.update()

    def wall_mask(self, terrain_costs: TerrainCosts) -> int:
        """A mask for `pymunk.ShapeFilter`, for a body of your own that swims or wades.

        The shape then passes through the walls that these `terrain_costs` open.
        """
        return self._wall_kinds.mask(self.grid, terrain_costs)

    def update(self) -> None:
        """Catch up with reloads, obstacles and physics walls. `Navigation.update` calls this."""
        self._follow_level()
        self._obstacles.update()
        for walls in self._walls:
            walls.update(self._grid)

    def _follow_level(self) -> None:
        if self._level_grid is None:
            return
        self._level_grid.update()
        if self._level_grid.grid is not self._grid:
            self._grid = self._level_grid.grid
            self._obstacles.move_to(self._grid)
