"""Reads and writes the positions of agents' sprites: the largest part of a tick."""

import cmath
import struct
from collections.abc import Iterable
from itertools import compress, count
from operator import ne
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...checks import MAX_COORDINATE, as_number
from ...crowd.kernels.state import BY_US
from ...crowd.table import AgentTable

# Which way a sprite's art points, in degrees anticlockwise from right.
FACINGS = {"right": 0.0, "up": 90.0, "left": 180.0, "down": 270.0}


def radius_of(sprite: Any) -> float:
    """Half the longer side of a sprite's hit box, whichever way it is turned; 0 without one."""
    box = getattr(sprite, "hit_box", None)
    if box is None or not len(box.points):
        return 0.0
    sides = zip(zip(*box.points, strict=True), box.scale, strict=True)
    return max((max(side) - min(side)) * abs(scale) for side, scale in sides) / 2


def art_angle(facing: str | float) -> float:
    if facing in FACINGS:
        return FACINGS[facing]
    if isinstance(facing, str):
        raise ValueError(f"facing must be one of {list(FACINGS)} or degrees, not {facing!r}")
    return as_number(facing % 360, "facing", zero=True)


class Sprites:
    """Lists that run parallel to the table's slots."""

    def __init__(self, table: AgentTable) -> None:
        self._table = table
        self.sprites: list[Any] = []
        self._art_angles: list[float | None] = []
        self._known: list[Any] = []  # Each sprite's position when we last read or wrote it.
        self._turning = 0

    def add(self, sprite: Any, art_angle: float | None) -> None:
        if art_angle is not None:
            angle = np.radians(art_angle - sprite.angle)
            self._table.agents.facing[len(self.sprites)] = cmath.rect(1, angle)
            self._turning += 1
        self.sprites.append(sprite)
        self._art_angles.append(art_angle)
        self._known.append(sprite.position)

    def remove(self, slot: int) -> None:
        self._turning -= self._art_angles[slot] is not None
        for items in (self.sprites, self._art_angles, self._known):
            items[slot] = items[-1]
            items.pop()

    def read(self, skip: int | None = None) -> list[int]:
        """Note the sprites that the game moved, and give their slots. `skip` is a `moved_by`."""
        sprites, known = self.sprites, self._known
        if skip is None:
            positions = [sprite.position for sprite in sprites]
            if positions == known:  # Quick, as they are the very tuples that we wrote.
                return []
            slots = list(compress(count(), map(ne, positions, known)))
        else:
            others = np.flatnonzero(self._table.agents.moved_by[: len(sprites)] != skip).tolist()
            slots = [slot for slot in others if sprites[slot].position != known[slot]]
        game_position = self._table.agents.game_position
        for slot in slots:
            x, y = known[slot] = sprites[slot].position
            if abs(x) + abs(y) < MAX_COORDINATE:
                game_position[slot] = complex(x, y)
            else:
                self.place(slot, game_position[slot])
        return slots

    def place(self, slot: int, position: complex) -> None:
        self.sprites[slot].position = self._known[slot] = float(position.real), float(position.imag)

    def write(self) -> None:
        """Move the sprites that are ours to move. The rest are expected where they were."""
        crowd, agents = self._table.crowd, self._table.agents
        slots = crowd.moved[: crowd.moved_count]
        slots = slots[agents.moved_by[slots] == BY_US]
        agents.game_position[slots] = agents.position[slots]
        self.copy_game_positions(slots)

    def copy_game_positions(self, slots: NDArray[np.integer]) -> None:
        sprites, known, positions = (
            self.sprites,
            self._known,
            self._table.agents.game_position[slots],
        )
        # Making each tuple only as it is needed reuses the memory of the one that it replaces.
        for slot, point in zip(slots.data, struct.iter_unpack("dd", positions.data), strict=True):
            known[slot] = sprites[slot].position = point

    def turns(self) -> Iterable[tuple[int, float]]:
        """The slot and Arcade angle (degrees clockwise) of each sprite that has to turn."""
        if not self._turning:
            return ()
        crowd, agents = self._table.crowd, self._table.agents
        slots = crowd.moved[: crowd.moved_count]
        slots = slots[agents.facing[slots] != 0]
        headings = zip(
            slots.tolist(), np.angle(agents.facing[slots], deg=True).tolist(), strict=True
        )
        art: list[Any] = self._art_angles
        return [(slot, (art[slot] - heading) % 360) for slot, heading in headings]
