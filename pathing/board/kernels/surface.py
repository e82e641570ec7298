"""A board's tiles as one kind of unit finds them. It shares their arrays, so it sees every edit."""

import math

from ...jit import Bytes, Flags, Floats, Struct, inline
from .lattice import Lattice


class Terrain(Struct):
    present: Flags
    cost: float


class Borders(Struct):
    """Thin walls of one terrain, or of none."""

    bits: Bytes  # By node, one for each direction that is closed. Both tiles have theirs set.


class Surface(Struct):
    lattice: Lattice
    blocked: Flags
    costs: Floats
    terrains: list[Terrain]  # Those in the unit's `terrain_costs`.
    borders: list[Borders]  # Those that stop it.


@inline
def cost_of(surface: Surface, node: int) -> float:
    """Of entering a tile; infinite for a wall. Where terrains overlap, the highest cost counts."""
    cost = 0.0
    for index in range(len(surface.terrains)):
        terrain = surface.terrains[index]
        if terrain.present[node]:
            cost = max(cost, terrain.cost)
    if cost:
        return cost
    return math.inf if surface.blocked[node] else surface.costs[node]


@inline
def closed_borders(surface: Surface, node: int) -> int:
    bits = 0
    for index in range(len(surface.borders)):
        bits |= surface.borders[index].bits[node]
    return bits


@inline
def is_closed(surface: Surface, node: int, direction: int) -> bool:
    return (closed_borders(surface, node) >> direction) & 1 != 0
