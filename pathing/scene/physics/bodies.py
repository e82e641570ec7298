"""Drives agents' pymunk bodies by their velocity. pymunk owns their positions."""

import math
from collections.abc import Hashable
from typing import Any

import numpy as np
import pymunk
from numpy.typing import NDArray
from pymunk import batch

from ...checks import MAX_COORDINATE
from ...crowd.kernels.bodies import feel_bodies
from ...crowd.records import AgentRecord
from ...crowd.table import AgentTable
from .walls import space_of

# Agents keep each other apart, and can squeeze through a jammed door where rigid bodies cannot.
# So their shapes share a filter group, and pymunk leaves those contacts alone.
AGENT_GROUP = 0x70617468
_FIELDS = batch.BodyFields.BODY_ID | batch.BodyFields.POSITION | batch.BodyFields.VELOCITY


def reach_of(body: pymunk.Body) -> float:
    """How far a body's solid shapes stick out from its position."""
    reaches = [0.0]
    for shape in body.shapes:
        if isinstance(shape, pymunk.Circle) and not shape.sensor:
            reaches.append(shape.offset.length + shape.radius)
        elif isinstance(shape, pymunk.Poly) and not shape.sensor:
            reaches.append(max(corner.length for corner in shape.get_vertices()) + shape.radius)
    return max(reaches)


class DrivenBody:
    """One agent's body, and what to undo when the agent goes."""

    def __init__(self, body: pymunk.Body, circle: pymunk.Circle | None) -> None:
        self.body = body
        self.circle = circle  # Set if we made the body.
        self.filters = {shape: shape.filter for shape in body.shapes}


class Bodies:
    def __init__(self, physics: Any, table: AgentTable) -> None:
        self.space = space_of(physics)
        self.engine = None if physics is self.space else physics
        self.driven: dict[AgentRecord, DrivenBody] = {}
        self._table = table
        self._buffer = batch.Buffer()
        self._last_dt = 0.0
        # pymunk's rows reorder as bodies come and go, so these hold only while `_ids` does.
        self._ids: bytes | None = None
        self._rows: NDArray[np.intp] = np.empty(0, np.intp)
        self._slots: NDArray[np.int32] = np.empty(0, np.int32)
        self._bodies: list[pymunk.Body] = []
        self._found: NDArray[np.complex128] = np.empty(0, complex)  # Velocities, as last read.

    def body_of(self, sprite: Any, body: pymunk.Body | bool | None) -> pymunk.Body | None:
        """The body that a sprite already has, if any."""
        if body is None or body is True:
            body = self._find_body(sprite)
            if body is None:
                return None
        if not isinstance(body, pymunk.Body) or body.body_type == pymunk.Body.STATIC:
            raise ValueError(f"an agent's body must be a pymunk.Body that can move, not {body!r}")
        if body.space is None or body.space != self.space:
            raise ValueError("an agent's body must be in the space that Navigation was given")
        return body

    def _find_body(self, sprite: Any) -> pymunk.Body | None:
        known = self.engine.sprites.get(sprite) if self.engine else None
        body = getattr(known or sprite, "body", None)
        return body if isinstance(body, pymunk.Body) else None

    def reach_of_sprite(self, sprite: Any) -> float:
        """How far a sprite's body sticks out; 0 without one."""
        body = self._find_body(sprite) if isinstance(sprite, Hashable) else None
        return reach_of(body) if body else 0.0

    @staticmethod
    def radius_for(body: pymunk.Body, half_width: float, cell_size: float) -> float:
        """A radius that keeps a body's corners off walls, as far as that costs it no door."""
        reach = reach_of(body) or half_width
        cells = max(math.ceil(2 * min(half_width or reach, reach) / cell_size), 1)
        return min(reach, cells * cell_size / 2)

    def add(self, record: AgentRecord, sprite: Any, body: pymunk.Body | None) -> None:
        """Drive a body. Without one, the sprite is given a round one."""
        radius = self._table.agents.radius[record.slot]
        self.driven[record] = DrivenBody(body, None) if body else self._make_body(sprite, radius)
        self.forget_rows()

    def _make_body(self, sprite: Any, radius: float) -> DrivenBody:
        if self.engine is None:
            body = pymunk.Body(1, math.inf)
            body.position = tuple(sprite.position)
            circle = pymunk.Circle(body, radius)
            self.space.add(body, circle)
            return DrivenBody(body, circle)
        self.engine.add_sprite(sprite, moment_of_inertia=math.inf)
        made = self.engine.sprites[sprite]
        self.space.remove(made.shape)
        circle = pymunk.Circle(made.body, radius)
        circle.collision_type, made.shape = made.shape.collision_type, circle
        made.body.angle = -math.radians(sprite.angle)
        self.space.add(circle)
        return DrivenBody(made.body, circle)

    def set_filters(self, record: AgentRecord, wall_mask: int) -> None:
        avoids = self._table.agents.avoids[record.slot]
        for shape, own in self.driven[record].filters.items():
            group = own.group or (AGENT_GROUP if avoids else 0)
            shape.filter = own._replace(group=group, mask=own.mask & wall_mask)

    def resize(self, record: AgentRecord, radius: float) -> None:
        circle = self.driven[record].circle
        if circle is not None:
            circle.unsafe_set_radius(radius)

    def remove(self, record: AgentRecord, sprite: Any, killed: bool) -> None:
        self.forget_rows()
        driven = self.driven.pop(record, None)
        if driven is None:
            return
        if driven.circle is None:
            driven.body.velocity = (0, 0)
            for shape, own in driven.filters.items():
                shape.filter = own
        elif self.engine is None:
            if driven.body.space is not None:
                self.space.remove(driven.circle, driven.body)
        elif not killed and sprite in self.engine.sprites:  # The engine sees to a killed one.
            self.engine.remove_sprite(sprite)
            sprite.physics_engines.remove(self.engine)

    def forget_rows(self) -> None:
        self._ids, self._bodies = None, []

    def _match_rows(self, ids: bytes) -> None:
        rows = {id: row for row, id in enumerate(np.frombuffer(ids, np.uintp).tolist())}
        found = [
            (record, item.body) for record, item in self.driven.items() if item.body.id in rows
        ]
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
        game_position = self._table.agents.game_position
        if not np.abs(state.view(float)).max() < MAX_COORDINATE:
            self._rescue(state)
        game_position[self._slots], self._found = state[:, 0], state[:, 1].copy()
        feel_bodies(self._table.crowd, self._slots, self._found, self.space.damping**self._last_dt)

    def _rescue(self, state: NDArray[np.complex128]) -> None:
        """Put bodies that were lost to NaN back where they last were."""
        for row in np.flatnonzero(~(np.abs(state).max(axis=1) < MAX_COORDINATE)):
            place = self._table.agents.game_position[self._slots[row]]
            state[row] = place, 0
            self._bodies[row].position, self._bodies[row].velocity = (
                (place.real, place.imag),
                (0, 0),
            )

    def write(self, dt: float) -> None:
        self._last_dt = dt
        if not self._bodies:
            return
        velocities = self._table.agents.velocity[self._slots]
        rows = np.flatnonzero(velocities != self._found)
        bodies, changed = self._bodies, velocities[rows]
        for row, x, y in zip(
            rows.tolist(), changed.real.tolist(), changed.imag.tolist(), strict=True
        ):
            bodies[row].velocity = x, y

    def place(self, record: AgentRecord, position: complex) -> None:
        body = self.driven[record].body
        body.position, body.velocity = (position.real, position.imag), (0, 0)
        self._table.agents.velocity[record.slot] = 0
        self._found[self._slots == record.slot] = 0
        if body.space is not None:
            self.space.reindex_shapes_for_body(body)

    def turn(self, record: AgentRecord, angle: float) -> None:
        """Arcade's angles are degrees clockwise; pymunk's are radians the other way."""
        body = self.driven[record].body
        body.angle, body.angular_velocity = -math.radians(angle), 0
