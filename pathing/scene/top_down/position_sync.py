"""Connects the crowd's arrays to whatever stands for each agent: a sprite, a body, or both."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ...crowd.kernels.state import BY_PHYSICS
from ...crowd.records import AgentRecord
from ...crowd.table import AgentTable
from .sprites import Sprites
from .targets import SpriteTarget

if TYPE_CHECKING:
    from ..physics.bodies import Bodies


class PositionSync:
    def __init__(self, table: AgentTable, physics: Any) -> None:
        self._table = table
        self.sprites = Sprites(table)
        self.records: dict[int, AgentRecord] = {}  # By the sprite's id.
        self.bodies: Bodies | None = None
        if physics is not None:
            from ..physics import bodies  # Only now, as it imports pymunk.

            self.bodies = bodies.Bodies(physics, table)

    @property
    def space(self) -> Any:
        return self.bodies and self.bodies.space

    def bodies_with(self, record: AgentRecord) -> "Bodies | None":
        return self.bodies if self.bodies and record in self.bodies.driven else None

    def add(self, record: AgentRecord, sprite: Any, art_angle: float | None) -> None:
        self.records[id(sprite)] = record
        self.sprites.add(sprite, art_angle)

    def target(self, sprite: Any) -> SpriteTarget:
        return SpriteTarget(sprite, self.records, self._table.agents)

    def remove(self, record: AgentRecord, killed: bool) -> None:
        if self.bodies:
            self.bodies.remove(record, self.sprites.sprites[record.slot], killed)
        del self.records[id(self.sprites.sprites[record.slot])]
        self.sprites.remove(record.slot)

    def read(self) -> None:
        """Set `game_position` to where the game and the physics have each agent."""
        bodies, table = self.bodies, self._table
        if bodies is None or not bodies.driven:
            self.sprites.read()
        elif bodies.engine is not None:  # The engine puts the sprites where their bodies are.
            self.sprites.read(skip=BY_PHYSICS)
            bodies.read()
        else:
            self._read_bare_space(bodies, table)

    def _read_bare_space(self, bodies: "Bodies", table: AgentTable) -> None:
        """A space knows no sprites, so we keep each with its body."""
        agents = table.agents
        for slot in self.sprites.read():
            driven = bodies.driven.get(table.records[slot])
            # The game teleported the sprite of a body that we made, unless it copied the body.
            if (
                driven
                and driven.circle
                and complex(*driven.body.position) + agents.offset[slot]
                != agents.game_position[slot]
            ):
                bodies.place(table.records[slot], agents.game_position[slot])
                agents.needs_wall_check[slot] = True
        before = agents.game_position[: len(table.records)].copy()
        bodies.read()
        self.sprites.copy_game_positions(
            np.flatnonzero(before != agents.game_position[: len(before)])
        )

    def prepare_step(self, dt: float) -> None:
        if self.bodies and self.bodies.driven:
            from .catching import measure_gaps  # Only now, as it imports pymunk.

            measure_gaps(self._table, self.bodies, dt)

    def write(self) -> None:
        turns = self.sprites.turn()
        self.sprites.write()
        if self.bodies and self.bodies.driven:
            self.bodies.write()
            for slot, angle in turns:
                if (record := self._table.records[slot]) in self.bodies.driven:
                    self.bodies.turn(record, angle)

    def place(self, record: AgentRecord, position: complex) -> None:
        """Teleport an agent's sprite and body."""
        self.sprites.place(record.slot, position)
        if bodies := self.bodies_with(record):
            bodies.place(record, position)
