"""Drives agents' pymunk bodies by their velocity. pymunk owns their positions."""

import cmath
import math
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pymunk
from numpy.typing import NDArray
from pymunk import batch

from ...checks import MAX_COORDINATE
from ...crowd.kernels.bodies import feel_bodies
from ...crowd.kernels.state import ON_GROUND
from ...crowd.records import AgentRecord
from ...crowd.table import AgentTable
from .contacts import contact_normals, extent_of_body, reach_of
from .walls import space_of

# Agents keep each other apart, and can squeeze through a jammed door where rigid bodies cannot.
# So their shapes share a filter group, and pymunk leaves those contacts alone.
AGENT_GROUP = 0x70617468  # "path" in ASCII: a number that no game will have chosen.
HOLDING_MASS = 1e12  # Times its own. A body that holds is moved by no push or impulse.
_FIELDS = batch.BodyFields.BODY_ID | batch.BodyFields.POSITION | batch.BodyFields.VELOCITY


class DrivenBody:
    """One agent's body, and what to undo when the agent goes."""

    def __init__(
        self, body: pymunk.Body, circle: pymunk.Circle | None, shapes: Iterable[pymunk.Shape]
    ) -> None:
        self.body = body
        self.circle = circle  # Set if we made the body.
        self.is_chased = False  # Then it leaves the group, so that the game hears of a catch.
        self.passes_walls: list[pymunk.Shape] = []  # Shapes that are sensors until it is out.
        self.airborne: list[pymunk.Shape] = []  # Shapes that are sensors because it flies.
        self.own_mass: float | None = None  # Set while it holds.
        self.filters = {shape: shape.filter for shape in shapes}


class Bodies:
    def __init__(self, physics: Any, table: AgentTable) -> None:
        self.space = space_of(physics)
        self.engine = None if physics is self.space else physics
        self.driven: dict[AgentRecord, DrivenBody] = {}
        self._table = table
        self._outside: set[AgentRecord] = set()  # Those that are not on the ground.
        self._buffer = batch.Buffer()
        # pymunk's rows reorder as bodies come and go, so these hold only while `_ids` does.
        self._ids: bytes | None = None
        self._rows: NDArray[np.intp] = np.empty(0, np.intp)
        self._slots: NDArray[np.int32] = np.empty(0, np.int32)
        self._bodies: list[pymunk.Body] = []
        self._body_ids: NDArray[np.uintp] = np.empty(0, np.uintp)  # Sorted, like the rest.
        self._found: NDArray[np.complex128] = np.empty(0, complex)  # Velocities, as last read.

    def body_of(self, sprite: Any, body: pymunk.Body | bool | None) -> pymunk.Body | None:
        """The body that a sprite already has, if any."""
        if body is None or body is True:
            body = self.find_body(sprite)
            if body is None:
                return None
        if not isinstance(body, pymunk.Body) or body.body_type == pymunk.Body.STATIC:
            raise ValueError(f"an agent's body must be a pymunk.Body that can move, not {body!r}")
        # In a collision handler, pymunk adds a body only when its step is over.
        if body.space != self.space and not (body.space is None and self.space._locked):
            raise ValueError("an agent's body must be in the space that Navigation was given")
        return body

    def find_body(self, sprite: Any) -> pymunk.Body | None:
        known = None
        if self.engine and isinstance(sprite, Hashable):
            known = self.engine.sprites.get(sprite)
        body = getattr(known or sprite, "body", None)
        return body if isinstance(body, pymunk.Body) else None

    extent_for = staticmethod(extent_of_body)

    @staticmethod
    def radius_for(body: pymunk.Body, cell_size: float) -> float:
        """A radius that covers its corners as it spins.

        It is capped, so that the body still passes the narrowest gap of whole cells that its
        width fits through.
        """
        extent = extent_of_body(body)
        if extent is None:
            return 0.0
        cells = max(math.ceil(2 * extent.radius / cell_size), 1)
        return min(reach_of(body, extent.centre), cells * cell_size / 2)

    def add(self, record: AgentRecord, sprite: Any, body: pymunk.Body | None) -> None:
        """Drive a body. Without one, the sprite is given a round one."""
        driven = DrivenBody(body, None, body.shapes) if body else self._make_body(record, sprite)
        self.driven[record] = driven
        self.forget_rows()
        for shape in driven.filters if record.flies else ():
            if not shape.sensor:  # A sensor passes over everything, yet fires `begin` handlers.
                shape.sensor = True
                driven.airborne.append(shape)

    def _make_body(self, record: AgentRecord, sprite: Any) -> DrivenBody:
        agents, made = self._table.agents, None
        if self.engine is None:
            body = pymunk.Body(1, math.inf)
            body.position = tuple(sprite.position)
            self.space.add(body)
        else:
            self.engine.add_sprite(sprite, moment_of_inertia=math.inf)
            made = self.engine.sprites[sprite]
            body = made.body
        body.angle = -math.radians(getattr(sprite, "angle", 0))
        offset = agents.offset.item(record.slot) * cmath.rect(1, -body.angle)
        circle = pymunk.Circle(body, agents.radius.item(record.slot), (offset.real, offset.imag))
        self.space.add(circle)
        if made is not None:
            self.space.remove(made.shape)
            circle.collision_type, made.shape = made.shape.collision_type, circle
        return DrivenBody(body, circle, [circle])

    def set_filters(self, record: AgentRecord, wall_mask: int) -> None:
        avoids = self._table.agents.layer[record.slot] and not self.driven[record].is_chased
        for shape, own in self.driven[record].filters.items():
            group = own.group or (AGENT_GROUP if avoids else 0)
            shape.filter = own._replace(group=group, mask=own.mask & wall_mask)

    def resize(self, record: AgentRecord, radius: float) -> None:
        circle = self.driven[record].circle
        if circle is not None:
            circle.unsafe_set_radius(radius)

    def set_holding(self, record: AgentRecord, holds: bool) -> None:
        driven = self.driven[record]
        if holds and driven.own_mass is None and driven.body.body_type == pymunk.Body.DYNAMIC:
            driven.own_mass, driven.body.mass = driven.body.mass, driven.body.mass * HOLDING_MASS
        elif not holds and driven.own_mass is not None:
            driven.own_mass, driven.body.mass = None, driven.own_mass

    def remove(self, record: AgentRecord, sprite: Any, killed: bool) -> None:
        self.forget_rows()
        if record in self._outside:
            self._let_through(record, False)
        driven = self.driven.pop(record, None)
        if driven is None:
            return
        if driven.circle is None:
            driven.body.velocity = (0, 0)
            for shape in driven.airborne:
                shape.sensor = False
            for shape, own in driven.filters.items():
                shape.filter = own
        elif self.engine is None:
            if driven.body.space is not None or self.space._locked:
                self.space.remove(driven.circle, driven.body)
        elif not killed and sprite in self.engine.sprites:  # The engine sees to a killed one.
            self.engine.remove_sprite(sprite)
            sprite.physics_engines.remove(self.engine)

    def forget_rows(self) -> None:
        self._ids, self._bodies = None, []

    def _match_rows(self, ids: bytes) -> None:
        rows = {id: row for row, id in enumerate(np.frombuffer(ids, np.uintp).tolist())}
        bodies = ((record, driven.body) for record, driven in self.driven.items())
        found = [(record, body) for record, body in bodies if body.id in rows]
        found.sort(key=lambda item: item[1].id)
        self._body_ids = np.array([body.id for _, body in found], np.uintp)
        self._rows = np.array([rows[body.id] for _, body in found], np.intp)
        self._slots = np.array([record.slot for record, _ in found], np.int32)
        self._bodies = [body for _, body in found]
        self._ids, self._found = ids, np.zeros(len(found), complex)

    def read(self) -> None:
        """Put the bodies' positions into `game_position`, and note what else has pushed them."""
        self._buffer.clear()
        batch.get_space_bodies(self.space, _FIELDS, self._buffer)
        ids = bytes(self._buffer.int_buf())
        if ids != self._ids:
            self._match_rows(ids)
        if not self._bodies:
            return
        state = np.frombuffer(self._buffer.float_buf(), complex).reshape(-1, 2)[self._rows]
        agents = self._table.agents
        if not np.abs(state.view(float)).max() < MAX_COORDINATE:
            self._rescue(state)
        agents.game_position[self._slots] = state[:, 0] + agents.offset[self._slots]
        self._found = state[:, 1].copy()
        if (self._found != agents.velocity[self._slots]).any():
            normals = contact_normals(self.space, self._body_ids, self._buffer)
            feel_bodies(self._table.crowd, self._slots, self._found, normals)

    def _rescue(self, state: NDArray[np.complex128]) -> None:
        """Put bodies that were lost to NaN back where they last were."""
        for row in np.flatnonzero(~(np.abs(state).max(axis=1) < MAX_COORDINATE)):
            agents, slot = self._table.agents, self._slots[row]
            place = agents.game_position[slot] - agents.offset[slot]
            state[row] = place, 0
            self._bodies[row].position = place.real, place.imag
            self._bodies[row].velocity = 0, 0

    def write(self) -> None:
        if not self._bodies:
            return
        self._follow_footings()
        velocities = self._table.agents.velocity[self._slots]
        rows = np.flatnonzero(velocities != self._found)
        bodies, changed = self._bodies, velocities[rows]
        xs, ys = changed.real.tolist(), changed.imag.tolist()
        for row, x, y in zip(rows.tolist(), xs, ys, strict=True):
            bodies[row].velocity = x, y

    def _follow_footings(self) -> None:
        """Let bodies that are off the map or under an obstacle through our walls, to get out."""
        table = self._table
        slots = self._slots[table.agents.footing[self._slots] != ON_GROUND]
        outside = [table.records[slot] for slot in slots]
        for record in self._outside.symmetric_difference(outside):
            self._let_through(record, record not in self._outside)

    def _let_through(self, record: AgentRecord, through: bool) -> None:
        driven = self.driven[record]
        if through:
            driven.passes_walls = [shape for shape in driven.filters if not shape.sensor]
        (self._outside.add if through else self._outside.discard)(record)
        for shape in driven.passes_walls:
            shape.sensor = through

    def mark_chased(self, record: AgentRecord) -> None:
        driven = self.driven[record]
        if not driven.is_chased:
            driven.is_chased = True
            for shape, own in driven.filters.items():
                shape.filter = shape.filter._replace(group=own.group)

    def place(self, record: AgentRecord, position: complex) -> None:
        body = self.driven[record].body
        position -= self._table.agents.offset.item(record.slot)
        body.position, body.velocity = (position.real, position.imag), (0, 0)
        self._table.agents.velocity[record.slot] = 0
        self._found[self._slots == record.slot] = 0
        if body.space is not None:
            self.space.reindex_shapes_for_body(body)

    def turn(self, record: AgentRecord, angle: float) -> None:
        """Arcade's angles are degrees clockwise; pymunk's are radians the other way."""
        body = self.driven[record].body
        body.angle, body.angular_velocity = -math.radians(angle), 0
