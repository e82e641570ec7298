"""What a board stores: a grid's cells and log of edits, where they lie, and thin walls."""

from collections.abc import Iterable, Iterator, Mapping
from operator import index
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ..checks import Cell, TerrainKey, as_cell
from ..grid.cell_grid import CellGrid, cells_of
from ..grid.cells import Change, boxes_around
from .kernels.surface import Borders, Surface, Terrain
from .layout import Layout

Tile = Cell
BorderTables = dict[str | None, NDArray[np.uint8]]  # By terrain: the bits of `Borders`.

MAX_TILES = 2048 * 2048  # At about 100 bytes each.
SIZE_LIMIT = f"the limit for a board is {MAX_TILES:,} tiles"


class Tiles:
    """A board keeps one of these until a save changes the size or shape of its map."""

    def __init__(
        self,
        layout: Layout,
        blocked: ArrayLike,
        costs: ArrayLike | None,
        terrain: Mapping[str, ArrayLike] | None,
    ) -> None:
        self.layout = layout
        # Only its storage is used: `layout` says where the tiles are, and which ones touch.
        self.grid = CellGrid(blocked, costs, (0, 0), 1, "never", terrain)
        self.cells = cells_of(self.grid)
        self.columns, self.rows = layout.columns, layout.rows
        self.borders: BorderTables = {}  # Padded, as the cells are.

    def check(self, tile: Any, name: str) -> Tile:
        row, column = divmod(self.node_of(tile, name), self.columns + 2)
        return column - 1, row - 1

    def node_of(self, tile: Any, name: str) -> int:
        column, row = as_cell(tile, name)
        if not (0 <= column < self.columns and 0 <= row < self.rows):
            size = f"{self.columns}x{self.rows}"
            raise ValueError(f"{name} {column, row} is outside the {size} board")
        return (row + 1) * (self.columns + 2) + column + 1

    def nodes_of(self, tiles: Iterable[Any], name: str) -> list[int]:
        """As `node_of` for each, in a third of the time."""
        if isinstance(tiles, tuple) and not tiles:  # The default, which most paths have.
            return []
        columns, rows, width = self.columns, self.rows, self.columns + 2
        try:
            tiles = list(tiles)
        except TypeError:
            raise ValueError(f"{name} must be a list or set of tiles, not {tiles!r}") from None
        try:
            nodes = [
                index(row) * width + index(column) + width + 1
                for column, row in tiles
                if 0 <= column < columns and 0 <= row < rows
            ]
            if len(nodes) == len(tiles):
                return nodes
        except (TypeError, ValueError):
            pass
        return [self.node_of(tile, f"each tile in {name}") for tile in tiles]  # Names the fault.

    def surface(self, terrain_costs: TerrainKey) -> Surface:
        """It sees every edit, until `borders` gets a new table."""
        cells, opened = self.cells, {name for name, cost in terrain_costs if cost < np.inf}
        return Surface(
            lattice=self.layout.lattice,
            blocked=cells.blocked.ravel(),
            costs=cells.costs.ravel(),
            terrains=[
                Terrain(present=cells.terrain[name].ravel(), cost=cost)
                for name, cost in terrain_costs
            ],
            borders=[
                Borders(bits=bits.ravel())
                for name, bits in self.borders.items()
                if name not in opened
            ],
        )

    def set_border(self, tile: Tile, other: Tile, closed: bool) -> None:
        """Put a plain thin wall between two tiles that touch, or take any away."""
        for (column, row), beyond in ((tile, other), (other, tile)):
            direction = self.layout.direction_between((column, row), beyond)
            if direction is None:
                return
            for bits in self.borders.values():
                bits[row + 1, column + 1] &= 0xFF ^ (1 << direction)
            if closed:
                self._border_table(None)[row + 1, column + 1] |= 1 << direction
            self.cells.record(Change((column + 1, row + 1, column + 2, row + 2), opens=not closed))

    def flip_borders(self, old: BorderTables, new: BorderTables) -> None:
        """Where two sets of unpadded tables differ, take the new."""
        for name in {**old, **new}:
            bits = self._border_table(name)[1:-1, 1:-1]
            was, now = (tables.get(name, np.uint8(0)) for tables in (old, new))
            changed = was ^ now
            bits[...] = bits & ~changed | now & changed
            for box in boxes_around(changed != 0, 1, 1):
                self.cells.record(Change(box, opens=True))

    def edited_borders(self, saved: BorderTables) -> Iterator[tuple[tuple[Tile, Tile], bool]]:
        """Each pair of tiles whose border differs from these unpadded tables; and is it closed."""
        for name, padded in self.borders.items():
            bits = padded[1:-1, 1:-1]
            changed = bits ^ saved.get(name, np.uint8(0))
            for direction, (du, dv) in enumerate(self.layout.directions):
                for row, column in np.argwhere(changed >> direction & 1).tolist():
                    u, v = self.layout.place_of(column, row)
                    ends = (column, row), self.layout.tile_of(u + du, v + dv)
                    now = (table[row + 1, column + 1] for table in self.borders.values())
                    yield ends, any(bits >> direction & 1 for bits in now)

    def _border_table(self, name: str | None) -> NDArray[np.uint8]:
        if name not in self.borders:
            self.borders[name] = np.zeros(self.cells.blocked.shape, np.uint8)
        return self.borders[name]
