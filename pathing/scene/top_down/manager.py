"""`GridManager`: the scene's grid, kept in step with its level, obstacles and physics."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING, ClassVar

from ...checks import Cell, PointLike, as_number
from ...grid.links import Link
from ...search.grid import Grid, TerrainCosts
from ..collector import CELL_BYTES, make_room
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
    """Owns a scene's grid. The newest one is `GridManager.instance()`."""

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
        """The grid of a level from `load_level`. It follows the level's reloads.

        `cell_size` defaults to the tile size, or a fraction of it where obstacles need that.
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
        """The grid of a map from `arcade.load_tilemap`, with the scaling and offset it was given.

        `obstacles` names the layers or groups whose sprites and shapes block.
        """
        return cls(grid_of_tilemap(tile_map, obstacles, cell_size))

    @classmethod
    def from_sprites(
        cls, walls: Sprites, *, origin: PointLike = (0, 0), cell_size: float, size: Cell
    ) -> GridManager:
        """A grid of `size` cells, as (columns, rows), blocked wherever a wall's hit box lies.

        The walls are read once. For any that move or go, use `add_obstacles`.
        """
        return cls(grid_of_sprites(walls, origin, cell_size, size))

    @staticmethod
    def instance() -> GridManager:
        """The newest manager, or the last to be activated."""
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
        """Take its walls out of the physics, let go of its obstacles, and clear the instance."""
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
        """The level's links with this name in Tiled. They stay the same objects across reloads."""
        if self._level_grid is None:
            raise ValueError("only a level's links have names: see grid.links and grid.add_link")
        self._follow_level()
        return self._level_grid.links_named(name)

    def add_obstacles(self, sprites: Sprites) -> None:
        """Close the cells under a sprite, or a `SpriteList` or list of them, for every agent.

        The grid follows their moves, turns and sizes, `kill()`, and changes to the list: the very
        next query sees each. Physics walls, and a new `hit_box`, wait for the next `update`.
        """
        self._follow_level()
        # Walls wait for `update`, since a crate may be about to get its body.
        self._obstacles.add(sprites)

    def remove_obstacles(self, sprites: Sprites) -> None:
        """Stop following sprites, even single ones of a list, and restore what lay beneath."""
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
        """Give the physics the grid's walls and rim as static shapes, which follow every change.

        Obstacles become walls too, unless they have a body of their own there. A second call for
        the same physics changes the walls that it has.

        Args:
            collision_type: The name for an engine's `add_collision_handler`. A handler gets a
                sprite that stands for the stretch of wall. For a bare space, give a number.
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
        """The `pymunk.ShapeFilter` mask for a shape that passes the walls these costs open."""
        return self._wall_kinds.mask(self.grid, terrain_costs)

    def update(self) -> None:
        """Follow the level's reloads, then obstacles, then walls. `Navigation` calls this."""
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
