"""Reads and writes the positions of agents' sprites: the largest part of a tick."""

import cmath
import math
from itertools import compress, count
from operator import ne
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...checks import MAX_COORDINATE, Point, as_number
from ...crowd.kernels.state import BY_US
from ...crowd.kernels.stepping import list_placings
from ...crowd.table import AgentTable
from ..agents.columns import SpriteColumn

# Which way a sprite's art points, in degrees anticlockwise from right.
FACINGS = {"right": 0.0, "up": 90.0, "left": 180.0, "down": 270.0}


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
        self._art_angles: list[float | None] = []
        self._positions = SpriteColumn("position")
        self._turning = 0

    @property
    def sprites(self) -> list[Any]:
        return self._positions.sprites

    def add(self, sprite: Any, art_angle: float | None) -> None:
        if art_angle is not None:
            self._table.agents.heading[len(self.sprites)] = cmath.rect(
                1, math.radians(art_angle - sprite.angle)
            )
        self._turning += art_angle is not None
        self._art_angles.append(art_angle)
        self._positions.add(sprite)

    def centre(self, slot: int) -> Point:
        """Of the agent's body, going by where its sprite is now."""
        agents, position = self._table.agents, self.sprites[slot].position
        if position is self._positions.known[slot] and agents.moved_by[slot] == BY_US:
            centre = agents.game_position.item(slot)  # With no rounding, for games that compare.
        else:
            centre = complex(*position) + agents.offset.item(slot)
        return centre.real, centre.imag

    def remove(self, slot: int) -> None:
        self._turning -= self._art_angles[slot] is not None
        self._positions.remove(slot)
        self._art_angles[slot] = self._art_angles[-1]
        self._art_angles.pop()

    def read(self, skip: int | None = None) -> list[int]:
        """Note the sprites that the game moved, and give their slots. `skip` is a `moved_by`."""
        sprites, known = self.sprites, self._positions.known
        if skip is None:
            positions = [sprite.position for sprite in sprites]
            if positions == known:  # Quick, as they are the very tuples that we wrote.
                return []
            slots = list(compress(count(), map(ne, positions, known)))
        else:
            others = np.flatnonzero(self._table.agents.moved_by[: len(sprites)] != skip).tolist()
            slots = [slot for slot in others if sprites[slot].position != known[slot]]
        game_position, offset = self._table.agents.game_position, self._table.agents.offset
        for slot in slots:
            x, y = known[slot] = sprites[slot].position
            if abs(x) + abs(y) < MAX_COORDINATE:
                game_position[slot] = complex(x, y) + offset.item(slot)
            else:
                self.place(slot, game_position[slot])
        return slots

    def place(self, slot: int, position: complex) -> None:
        position -= self._table.agents.offset.item(slot)
        point = float(position.real), float(position.imag)
        self.sprites[slot].position = self._positions.known[slot] = point

    def write(self) -> None:
        """Move the sprites that are ours to move. The rest are expected where they were."""
        crowd = self._table.crowd
        count = list_placings(crowd)
        self._positions.write(crowd.moved[:count], crowd.placings[:count])

    def copy_game_positions(self, slots: NDArray[np.integer]) -> None:
        agents = self._table.agents
        self._positions.write(slots, agents.game_position[slots] - agents.offset[slots])

    def turn(self) -> list[tuple[int, float]]:
        """Turn the sprites that face their way. Gives their slots and clockwise angles."""
        if not self._turning:
            return []
        crowd, agents, sprites, turns = self._table.crowd, self._table.agents, self.sprites, []
        slots = crowd.moved[: crowd.moved_count]
        headings = np.angle(agents.heading[slots], deg=True).tolist()
        for slot, heading, offset in zip(
            slots.tolist(), headings, agents.offset[slots].tolist(), strict=True
        ):
            if (art := self._art_angles[slot]) is not None:
                sprite, angle = sprites[slot], (art - heading) % 360
                if offset:  # The body's centre turns with the art.
                    agents.offset[slot] = offset * cmath.rect(1, math.radians(sprite.angle - angle))
                sprite.angle = angle
                turns.append((slot, angle))
        return turns
