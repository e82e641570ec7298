"""What a game meets in a wall: its collision type, its surface, and a sprite for its handlers."""

from __future__ import annotations

from collections.abc import Callable, Hashable
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import pymunk

from ...checks import as_number

if TYPE_CHECKING:
    import arcade

DEFAULT_NAME = "wall"
BARE_SPACE_TYPE = 0x77616C6C  # Stands for that name where there are only numbers. No game uses it.


class Surface(NamedTuple):
    name: Hashable
    collision_type: int
    friction: float
    elasticity: float

    @classmethod
    def in_physics(cls, physics: Any, name: Any, friction: float, elasticity: float) -> Surface:
        """Check the arguments, and make an engine ready to report contacts with walls."""
        friction = as_number(friction, "friction", zero=True)
        elasticity = as_number(elasticity, "elasticity", zero=True)
        if not hasattr(physics, "collision_types"):
            return cls(name, _number_in_space(name), friction, elasticity)
        if name is None or not isinstance(name, Hashable):
            raise ValueError(f"collision_type must be a name, such as 'wall', not {name!r}")
        if not isinstance(physics.get_sprite_for_shape, _SpriteFinder):
            physics.get_sprite_for_shape = _SpriteFinder(physics.get_sprite_for_shape)
        return cls(name, _number_in_engine(physics.collision_types, name), friction, elasticity)


def _number_in_space(name: Any) -> int:
    if isinstance(name, int) and 0 <= name < 2**32:
        return name
    if name == DEFAULT_NAME:
        return BARE_SPACE_TYPE
    raise ValueError(
        f"in a bare pymunk.Space, collision_type must be a whole number from 0, not {name!r}; "
        "for a name, pass the arcade.PymunkPhysicsEngine"
    )


def _number_in_engine(names: list[Any], name: Hashable) -> int:
    """An engine numbers names as it meets them. Sprites that have none get 0, so walls do not."""
    if not names:
        names.append(None)
    if name not in names:
        names.append(name)
    return names.index(name)


class WallShape(pymunk.Poly):
    """One stretch of wall."""

    def take_surface(self, surface: Surface) -> None:
        self._name = surface.name
        _, self.collision_type, self.friction, self.elasticity = surface
        vars(self).pop("sprite", None)

    @cached_property
    def sprite(self) -> arcade.Sprite:
        """It covers the shape and is in no list, so killing it does nothing."""
        import arcade

        box = self.cache_bb()
        sprite = arcade.SpriteSolidColor(1, 1, *box.center())
        sprite.size = box.right - box.left, box.top - box.bottom
        sprite.properties["class"] = self._name
        return sprite


class _SpriteFinder:
    """An engine's `get_sprite_for_shape`, which also knows walls.

    The engine calls no handler for a shape that has no sprite. It finds one by going through all
    of its own, so thousands of walls among those would slow every contact.
    """

    def __init__(self, find: Callable[[Any], arcade.Sprite | None]) -> None:
        self._find = find

    def __call__(self, shape: pymunk.Shape | None) -> arcade.Sprite | None:
        return shape.sprite if isinstance(shape, WallShape) else self._find(shape)
