"""Wall cells as convex pieces that a body can slide along without catching on a seam.

Every straight face of a wall is the side of one piece, from end to end. So that nothing
tunnels, the piece reaches back into the wall and past inner corners, overlapping its neighbours.
Its corners that are not the wall's own are drawn in, where no sliding body meets them.
"""

import math

import numpy as np
from numpy.typing import NDArray

from ...checks import TerrainCosts, as_terrain_costs
from ...grid.cell_grid import cells_of
from ...grid.kernels.costmap import Box
from ...search.grid import Grid

DEPTH = 8  # In cells. The limit keeps an edit local; the cores of thicker walls are hollow.
INSET = 0.25  # In cells: how far a hidden corner is drawn in.
REACH = 2  # A piece depends only on the cells within so many of it.

ALL_CATEGORIES = 0xFFFFFFFF
TERRAIN_CATEGORIES = 24  # Taken from the top bit down, since games count from the bottom.
OPEN, SOLID, FIRST_TERRAIN = 0, 1, 2  # Kinds of cell. The rest are walls that lie on terrain.
CORNERS = ((0, 1), (2, 1), (2, 3), (0, 3))  # The sides of a box that meet at each.

# Left, bottom, right, top, then two bits for each corner: whether its x and y are drawn in.
Pieces = NDArray[np.int64]


class WallKinds:
    """Numbers the sets of terrain that walls lie on, and gives each a collision category."""

    def __init__(self) -> None:
        self._terrains: list[frozenset[str]] = [frozenset(), frozenset()]  # OPEN and SOLID.

    def of_cells(self, grid: Grid, part: tuple[slice, slice]) -> NDArray[np.uint8]:
        """The kind of each cell in a window of the padded grid, without obstacles."""
        kinds = cells_of(grid).walls[part].astype(np.uint8)
        for name, ground in cells_of(grid).terrain.items():
            for kind in np.unique(kinds[ground[part]]).tolist():
                if kind != OPEN:
                    terrains = self._terrains[kind] | {name}
                    kinds[ground[part] & (kinds == kind)] = self._kind(terrains)
        return kinds

    def _kind(self, terrains: frozenset[str]) -> int:
        if terrains not in self._terrains:
            if len(self._terrains) - FIRST_TERRAIN == TERRAIN_CATEGORIES:
                raise ValueError(
                    f"physics walls can lie on at most {TERRAIN_CATEGORIES} kinds of terrain, "
                    f"and {sorted(terrains)} is one more"
                )
            self._terrains.append(terrains)
        return self._terrains.index(terrains)

    @staticmethod
    def category(kind: int) -> int:
        return ALL_CATEGORIES if kind == SOLID else 1 << 31 - (kind - FIRST_TERRAIN)

    def mask(self, grid: Grid, terrain_costs: TerrainCosts) -> int:
        """As on the grid, a wall opens if a terrain under it has a cost, and none is forbidden."""
        costs = dict(as_terrain_costs(terrain_costs, cells_of(grid).terrain))
        opened = {name for name, cost in costs.items() if cost < math.inf}
        forbidden = costs.keys() - opened
        for name in sorted(opened):
            self._kind(frozenset({name}))  # Such walls may yet be painted.
        return ALL_CATEGORIES - sum(
            self.category(kind)
            for kind, terrains in enumerate(self._terrains)
            if terrains & opened and not terrains & forbidden
        )


def plan_pieces(solid: NDArray[np.bool_]) -> Pieces:
    """The pieces for a mask, some repeated. Beyond the mask counts as wall."""
    solid = np.pad(solid, 1, constant_values=True)
    rows, columns = solid.shape
    left, bottom, right, top = _behind_bottom_faces(solid)
    boxes = [(left, bottom, right, top)]
    left, bottom, right, top = _behind_bottom_faces(solid[::-1])
    boxes.append((left, rows - top, right, rows - bottom))
    bottom, left, top, right = _behind_bottom_faces(solid.T)
    boxes.append((left, bottom, right, top))
    bottom, left, top, right = _behind_bottom_faces(solid.T[::-1])
    boxes.append((columns - right, bottom, columns - left, top))

    made_by = np.repeat([1, 3, 0, 2], [len(box[0]) for box in boxes])
    sides = np.concatenate(boxes, axis=1)
    return np.column_stack([*(sides - 1), _insets(solid, sides, made_by)])


def _insets(solid: NDArray[np.bool_], sides: Pieces, made_by: Pieces) -> Pieces:
    """`made_by` says which of left, bottom, right and top is the face that each box lies behind."""
    left, bottom, right, top = sides
    # Its other sides may be faces too. Then equal boxes give equal pieces, as for a pillar.
    spans = [bottom << 16 | top, left << 16 | right] * 2
    keys = [line << 32 | span for line, span in zip(sides, spans, strict=True)]
    is_face = [np.isin(key, key[made_by == side]) for side, key in enumerate(keys)]
    inner, outer = (left, bottom, right - 1, top - 1), (left - 1, bottom - 1, right, top)
    insets = np.zeros_like(left)
    for corner, (x, y) in enumerate(CORNERS):
        is_hidden = solid[inner[y], outer[x]] | solid[outer[y], inner[x]]
        insets |= (is_hidden & ~is_face[x]) << 2 * corner
        insets |= (is_hidden & ~is_face[y]) << 2 * corner + 1
    return insets


def _behind_bottom_faces(solid: NDArray[np.bool_]) -> tuple[NDArray[np.int64], ...]:
    """The box of wall above each run of cells over open ground, and one more each end."""
    solid = np.ascontiguousarray(solid)
    height, width = solid.shape
    walls, faces = solid[2:-1], solid[2:-1] & ~solid[1:-2]
    runs = walls[:, 1:-1] & (faces[:, :-2] | faces[:, 1:-1] | faces[:, 2:])
    rows, columns = np.divmod(np.flatnonzero(runs), width - 2)
    cells = (rows + 2) * width + columns + 1
    firsts = np.flatnonzero(np.diff(cells, prepend=-1) != 1)
    depths, goes_on = np.ones_like(cells), np.ones(len(cells), bool)
    for depth in range(1, DEPTH):
        goes_on &= solid.take(cells + depth * width, mode="clip")
        depths += goes_on
    bottom, left = np.divmod(cells[firsts], width)
    top = np.minimum(bottom + np.minimum.reduceat(depths, firsts), height - 1)
    return left, bottom, left + np.diff(firsts, append=len(cells)), top


def near(pieces: Pieces, box: Box, reach: int) -> NDArray[np.bool_]:
    """Which pieces overlap a box that has grown by `reach` cells."""
    return (
        (pieces[:, 0] < box[2] + reach)
        & (pieces[:, 1] < box[3] + reach)
        & (pieces[:, 2] > box[0] - reach)
        & (pieces[:, 3] > box[1] - reach)
    )


def corners_of(piece: tuple[int, ...]) -> list[tuple[float, float]]:
    """A piece's corners, counter-clockwise, in cells."""
    insets, inwards = piece[4], (INSET, INSET, -INSET, -INSET)
    return [
        (
            piece[x] + inwards[x] * (insets >> 2 * corner & 1),
            piece[y] + inwards[y] * (insets >> 2 * corner + 1 & 1),
        )
        for corner, (x, y) in enumerate(CORNERS)
    ]
