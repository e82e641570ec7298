"""Connects the crowd's arrays to whatever stands for each agent: a sprite, a body, or both."""

from typing import TYPE_CHECKING, Any

import numpy as np

from ..crowd.kernels.state import BY_PHYSICS
from ..crowd.table import Member, Roster
from .sprites import Sprites

if TYPE_CHECKING:
    from .physics.bodies import Bodies


class Movers:
    def __init__(self, roster: Roster, physics: Any) -> None:
        self._roster = roster
        self.sprites = Sprites(roster)
        self.bodies: Bodies | None = None
        if physics is not None:
            from .physics import bodies  # Only now, as it imports pymunk.

            self.bodies = bodies.Bodies(physics, roster)

    def _bodies_with(self, member: Member) -> "Bodies | None":
        return self.bodies if self.bodies and member in self.bodies.driven else None

    def remove(self, member: Member, killed: bool) -> None:
        if self.bodies:
            self.bodies.remove(member, self.sprites.sprites[member.slot], killed)
        self.sprites.remove(member.slot)

    def read(self) -> None:
        """Set `origin` to where the game and the physics have each agent."""
        bodies, roster = self.bodies, self._roster
        if bodies is None or not bodies.driven:
            self.sprites.read()
        elif bodies.engine is not None:  # The engine puts the sprites where their bodies are.
            self.sprites.read(skip=BY_PHYSICS)
            bodies.read()
        else:
            self._read_bare_space(bodies, roster)

    def _read_bare_space(self, bodies: "Bodies", roster: Roster) -> None:
        """A space knows no sprites, so we keep each with its body."""
        agents = roster.agents
        for slot in self.sprites.read():
            driven = bodies.driven.get(roster.members[slot])
            # The game teleported the sprite of a body that we made, unless it copied the body.
            if driven and driven.circle and complex(*driven.body.position) != agents.origin[slot]:
                bodies.place(roster.members[slot], agents.origin[slot])
                agents.unsure[slot] = True
        before = agents.origin[: len(roster.members)].copy()
        bodies.read()
        self.sprites.copy_origins(np.flatnonzero(before != agents.origin[: len(before)]))

    def write(self, dt: float) -> None:
        self.sprites.write()
        if self.bodies and self.bodies.driven:
            self.bodies.write(dt)
        sprites, members = self.sprites.sprites, self._roster.members
        for slot, angle in self.sprites.turns():
            sprites[slot].angle = angle
            if bodies := self._bodies_with(members[slot]):
                bodies.turn(members[slot], angle)

    def place(self, member: Member, position: complex) -> None:
        """Teleport an agent's sprite and body."""
        self.sprites.place(member.slot, position)
        if bodies := self._bodies_with(member):
            bodies.place(member, position)
