"""Makes the arrays of a `Graph`. They start as zeros, which take no memory until they are used."""

import math

import numpy as np

from ..grid.cost_layer import CostLayer
from ..grid.kernels.costmap import CLEAR, NEVER
from ..grid.kernels.gaps import LONGEST_NUDGE
from ..grid.kernels.graph import NARROW, STEP_X, STEP_Y, Graph, Links, Regions
from ..grid.kernels.regions import MOST_CONTACTS, MOST_PIECES, TILE, RegionScratch

MAX_CUT_NODES = 4096  # After a larger cut, joining all pieces afresh is about as quick.
ROW_ARRAYS = (
    "ids", "costs", "entrances", "enabled", "placed", "usable", "sources", "next_rows", "next_exits"
)  # fmt: skip


def new_graph(layer: CostLayer, size: float) -> Graph:
    """An empty graph for a body that is `size` cells across."""
    cells, nodes, radius = layer.cells, layer.cells.blocked.size, size / 2
    on_corners, is_wide = size > 0 and math.ceil(size) % 2 == 0, radius > NARROW
    return Graph(
        costmap=layer.costmap,
        ground=layer.ground,
        is_detour=layer.is_detour,
        width=cells.width,
        radius=radius,
        shift=0.0 if on_corners else 0.5,
        edit_reach=(int(radius + 2 * LONGEST_NUDGE) + 2) * is_wide,
        diagonals=cells.rule if not size or cells.rule == NEVER else CLEAR,
        steps=(STEP_Y * cells.width + STEP_X).astype(np.int32),
        marks=np.zeros(nodes, np.int16),
        costs=np.zeros(nodes) if on_corners else layer.costmap.costs,
        jumps=np.zeros((nodes, 4), np.int16),
        nudges=np.zeros((nodes * is_wide, 2), np.int16),
        links=Links.blank(entrances=np.zeros((0, 2)), least_rate=math.inf),
        regions=_new_regions(cells.width, cells.height),
        landmarks=[],
    )


def _new_regions(width: int, height: int) -> Regions:
    columns = math.ceil(width / TILE)
    tiles = columns * math.ceil(height / TILE)
    pieces = (MOST_PIECES + 1) * tiles
    return Regions.blank(
        tiles,
        tile_columns=columns,
        tile_count=tiles,
        pieces=np.zeros(width * height, np.uint8),
        labels=np.zeros(pieces, np.int32),
        parents=np.zeros(pieces + 2 * MAX_CUT_NODES, np.int32),
        cut_nodes=np.zeros(MAX_CUT_NODES, np.int32),
    )


def new_region_scratch(graph: Graph) -> RegionScratch:
    drafts, inherited = np.zeros((2, MOST_PIECES + 1), np.int32)
    insides, outsides = np.empty((2, MOST_CONTACTS + 1), np.int32)
    floods, waiting, new_labels = np.empty((3, MAX_CUT_NODES), np.int32)
    return RegionScratch(
        drafts=drafts,
        inherited=inherited,
        insides=insides,
        outsides=outsides,
        queue=np.empty(MAX_CUT_NODES + MOST_CONTACTS + graph.regions.tile_count, np.int32),
        floods=floods,
        waiting=waiting,
        new_labels=new_labels,
    )


def reserve_link_rows(graph: Graph, count: int) -> None:
    links = graph.links
    if not len(links.first_rows):
        links.resize(len(graph.marks), ["first_rows"])
        links.resize(len(graph.regions.parents), ["first_exits", "reached"])
    if len(links.ids) < count:
        links.resize(2 * count, [*ROW_ARRAYS, "queue"])
