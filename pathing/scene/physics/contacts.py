"""What pymunk knows of agents' bodies and the shapes that they touch or are about to."""

from collections.abc import Iterator

import numpy as np
import pymunk
from numpy.typing import NDArray
from pymunk import batch

from ..hit_boxes import Extent, measure

Shape = pymunk.Circle | pymunk.Poly

_ARBITERS = (
    batch.ArbiterFields.BODY_A_ID
    | batch.ArbiterFields.BODY_B_ID
    | batch.ArbiterFields.TOTAL_IMPULSE
    | batch.ArbiterFields.NORMAL
    | batch.ArbiterFields.CONTACT_COUNT
)


def shapes_of(body: pymunk.Body) -> list[Shape]:
    """Its solid shapes, or its sensors if it has only those."""
    shapes = [shape for shape in body.shapes if isinstance(shape, Shape)]
    return [shape for shape in shapes if not shape.sensor] or shapes


def _discs(body: pymunk.Body) -> Iterator[tuple[complex, float]]:
    """Circles in the body's own frame, whose hull is that of its shapes."""
    for shape in shapes_of(body):
        centres = [shape.offset] if isinstance(shape, pymunk.Circle) else shape.get_vertices()
        yield from ((complex(*centre), shape.radius) for centre in centres)


def extent_of_body(body: pymunk.Body) -> Extent | None:
    """The box round its shapes."""
    discs = list(_discs(body))
    if not discs:
        return None
    xs = [at.real + side * radius for at, radius in discs for side in (-1, 1)]
    ys = [at.imag + side * radius for at, radius in discs for side in (-1, 1)]
    left, bottom, right, top = min(xs), min(ys), max(xs), max(ys)
    return measure(((left, bottom), (right, bottom), (right, top), (left, top)))


def reach_of(body: pymunk.Body, centre: complex = 0j) -> float:
    """How far a body's shapes stick out from a point of its own frame."""
    return max((abs(at - centre) + radius for at, radius in _discs(body)), default=0.0)


def contact_normals(
    space: pymunk.Space, ids: NDArray[np.uintp], buffer: batch.Buffer
) -> NDArray[np.complex128]:
    """For each of these sorted body ids, the way that the last step's contacts pushed it, or 0."""
    buffer.clear()
    batch.get_space_arbiters(space, _ARBITERS, buffer)
    pairs = np.frombuffer(buffer.int_buf(), np.uintp).reshape(-1, 3)
    normals = np.zeros(len(ids), complex)
    if len(pairs):
        impulse, normal = np.frombuffer(buffer.float_buf(), complex).reshape(-1, 2).T
        pressing = (pairs[:, 2] > 0) & (impulse != 0)
        for bodies, sense in ((pairs[pressing, 0], -1), (pairs[pressing, 1], 1)):
            rows = np.minimum(np.searchsorted(ids, bodies), len(ids) - 1)
            ours = ids[rows] == bodies
            np.add.at(normals, rows[ours], sense * normal[pressing][ours])
        normals /= np.abs(normals) + 1e-300  # So that 0 stays 0.
    return normals


class GapProbe:
    """Measures how far other bodies are from one body's shapes, up to some distance.

    pymunk measures only shapes that overlap, so this holds copies, grown by that distance.
    """

    def __init__(self, body: pymunk.Body, distance: float) -> None:
        self._distance = distance
        # Kept, as shapes may hold their body only weakly.
        self._twin = twin = pymunk.Body(body_type=pymunk.Body.KINEMATIC)
        twin.position, twin.angle = body.position, body.angle
        self._shapes: list[Shape] = [
            pymunk.Circle(twin, shape.radius + distance, shape.offset)
            if isinstance(shape, pymunk.Circle)
            else pymunk.Poly(twin, shape.get_vertices(), radius=shape.radius + distance)
            for shape in shapes_of(body)
        ]
        for shape in self._shapes:
            shape.cache_bb()

    def gap_from(self, body: pymunk.Body) -> tuple[float, complex]:
        """The gap, which is negative in an overlap, and the way across it: 0 if it is too far."""
        nearest = self._distance, 0j
        for own in shapes_of(body):
            own.cache_bb()
            for shape in self._shapes:
                contact = own.shapes_collide(shape)
                for point in contact.points:
                    if point.distance + self._distance < nearest[0]:
                        nearest = point.distance + self._distance, complex(*contact.normal)
        return nearest
