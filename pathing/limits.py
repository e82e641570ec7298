"""Limits that grids and the maps they are made from have in common."""

MAX_SIDE = 8192  # Cells. A jump across a grid must fit 16 bits.
MAX_CELLS = 4096 * 4096  # A node and five flags must fit 32 bits.
MAX_LINKS = 4096
MIN_COST, MAX_COST = 1e-6, 1e9  # Any wider apart, and cheap steps vanish in rounding.
