"""The arguments of `Navigation.add_agent`, checked, and kept for when the agent changes maps."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from numbers import Real
from typing import Any

from ...checks import MAX_COORDINATE, PointLike, as_number, as_point
from ...grid.cell_grid import cells_of
from ...search.grid import Grid, TerrainCosts
from .sprites import art_angle


@dataclass
class Settings:
    """The radius and the terrain costs are checked later, against a grid."""

    speed: float
    radius: float | None
    offset: PointLike | None
    priority: float | None
    team: Hashable
    flying: bool
    acceleration: float | None
    facing: str | float | None
    terrain_costs: TerrainCosts
    ground_slows: bool
    avoidance: bool
    move: bool
    body: Any

    def __post_init__(self) -> None:
        self.speed = as_number(self.speed, "speed", zero=True)
        self.offset = None if self.offset is None else as_point(self.offset, "offset")
        acceleration = math.inf if self.acceleration is None else self.acceleration
        self.acceleration = as_number(acceleration, "acceleration", infinite=True)
        self.facing = None if self.facing is None else art_angle(self.facing)
        as_priority(self.priority)
        as_team(self.team)

    def on_new_map(self, grid: Grid, space: Any) -> "Settings":
        """Less the terrain that the map does not have, and a body that is in another space."""
        known = cells_of(grid).terrain
        costs = {name: cost for name, cost in (self.terrain_costs or {}).items() if name in known}
        is_usable = space is not None and getattr(self.body, "space", space) is space
        body = self.body if is_usable or self.body is False else None
        return replace(self, terrain_costs=costs or None, body=body)


def as_priority(priority: Any) -> float:
    if priority is None:
        return 0.0
    if not (isinstance(priority, Real) and -MAX_COORDINATE < float(priority) < MAX_COORDINATE):
        raise ValueError(f"priority must be a finite number or None, not {priority!r}")
    return float(priority)


def as_team(team: Any) -> Hashable:
    try:
        hash(team)
    except TypeError:
        raise ValueError(f"team must be a name, a number or None, not {team!r}") from None
    return team
