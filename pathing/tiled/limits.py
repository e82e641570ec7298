"""The most that a map may ask for. Each is checked before the memory is taken."""

from ..limits import MAX_CELLS, MAX_SIDE

MAX_FILE_BYTES = 64 * 2**20
MAX_ELEMENTS = 1_000_000  # in one file: XML elements and corners, or JSON objects and arrays
MAX_NESTING = 64  # groups in groups, or properties in properties
MAX_DEFAULTS = 4_000_000  # values that a project's classes give to all the things of one map
MAX_LAYERS = 4096
MAX_TOTAL_TILES = 4 * MAX_CELLS  # in all layers
MAX_DISTINCT_TILES = 100_000  # in one layer
MAX_SPRITES = 2**23  # in a scene, at over a kilobyte each
MAX_TERRAINS = 64
MAX_IMAGE_PIXELS = 8192 * 8192
MAX_TEXT_SIDE, MAX_TEXT_LENGTH = 4096, 10_000  # pixels and characters of a text object
MAX_NUMBER = 1e9  # any coordinate or size
MIN_SCALING, MAX_SCALING = 0.001, 1000


def fits(columns: float, rows: float) -> bool:
    """Whether a layer or grid of this size is allowed."""
    return max(columns, rows) <= MAX_SIDE and columns * rows <= MAX_CELLS


SIZE_LIMIT = f"the limit is {MAX_SIDE} a side and {MAX_CELLS:,} in all"
