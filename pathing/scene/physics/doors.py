"""Which obstacles need wall shapes, because they have no pymunk body of their own."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pymunk

from ...grid.kernels.costmap import Box
from ..footprints import Footprint
from ..obstacles import Obstacles

if TYPE_CHECKING:
    from arcade import BasicSprite

# A shape in a bare space is taken for a sprite's if it fits these, in the sprite's longer sides.
SMALLEST_SHAPE, LARGEST_SHAPE = 0.7, 1.5
NEW_BODY_DISTANCE = 0.25  # Between their centres.
KNOWN_BODY_DISTANCE = 2  # A sprite trails its moving body, so that may be some way off.


class Doors:
    """The obstacles that have no body of their own in one physics, and so need walls."""

    def __init__(
        self, physics: Any, space: pymunk.Space, obstacles: Obstacles, wall_body: pymunk.Body
    ) -> None:
        self.footprints: set[Footprint] = set()
        self._space, self._obstacles, self._wall_body = space, obstacles, wall_body
        self._engine_sprites = getattr(physics, "sprites", None)
        self._bodies: dict[BasicSprite, pymunk.Body | None] = {}
        self._version = -1
        self._turn = 0

    def update(self) -> list[Box]:
        """Gives the boxes where doors came or went."""
        placed = self._obstacles.footprints
        bodies = self._find_bodies()
        if bodies == self._bodies and self._version == self._obstacles.version:
            return []
        self._bodies, self._version = bodies, self._obstacles.version
        before = self.footprints
        self.footprints = {placed[sprite] for sprite in placed if bodies.get(sprite) is None}
        return [footprint.box for footprint in before ^ self.footprints]

    def _find_bodies(self) -> dict[BasicSprite, pymunk.Body | None]:
        placed, engine = self._obstacles.footprints, self._engine_sprites
        if engine is not None:
            return {sprite: engine[sprite].body for sprite in placed if sprite in engine}
        if not placed:
            return {}
        # A bare space does not know sprites. Look for the bodies of new ones, and one more a tick.
        known = self._bodies
        bodies = {
            sprite: known[sprite] if sprite in known else self._body_under(sprite)
            for sprite in placed
        }
        self._turn = (self._turn + 1) % len(bodies)
        sprite = list(bodies)[self._turn]
        bodies[sprite] = self._body_under(sprite)
        return bodies

    def _body_under(self, sprite: BasicSprite) -> pymunk.Body | None:
        """The body of a solid shape that is about where the sprite is, and about as large."""
        if isinstance(own := getattr(sprite, "body", None), pymunk.Body) and own.space:
            return own
        size = max(sprite.right - sprite.left, sprite.top - sprite.bottom)
        known = self._bodies.get(sprite)
        furthest = KNOWN_BODY_DISTANCE * size
        for hit in self._space.point_query(sprite.position, furthest, pymunk.ShapeFilter()):
            shape = hit.shape
            if shape is None or shape.sensor or shape.body is self._wall_body:
                continue
            bounds = shape.bb
            extent = max(bounds.right - bounds.left, bounds.top - bounds.bottom)
            reach = furthest if shape.body is known else NEW_BODY_DISTANCE * size
            is_near = bounds.center().get_distance(sprite.position) < reach
            if is_near and SMALLEST_SHAPE < extent / size < LARGEST_SHAPE:
                return shape.body
        return None
