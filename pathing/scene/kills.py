"""Hears of `kill()` on the sprites that agents move or chase."""

from collections.abc import Callable
from typing import Any


class KillWatch:
    """Registers with a `Sprite` as a physics engine, since `kill()` tells those.

    A `BasicSprite` tells nobody, so it is polled: it is dead once it has left all its lists.
    """

    def __init__(self, on_kill: Callable[[Any], None]) -> None:
        self._on_kill = on_kill
        self._uses: dict[int, int] = {}  # By the sprite's id.
        self._polled: dict[int, tuple[Any, bool]] = {}  # With whether it has been in a list.
        self._dying: Any = None
        self._new: dict[int, Any] = {}

    def watch(self, sprite: Any) -> None:
        """Each call needs its `forget`."""
        self._uses[id(sprite)] = uses = self._uses.get(id(sprite), 0) + 1
        if uses > 1:
            return
        if hasattr(sprite, "register_physics_engine"):
            sprite.register_physics_engine(self)
            self._new[id(sprite)] = sprite
        elif hasattr(sprite, "sprite_lists"):
            self._polled[id(sprite)] = sprite, bool(sprite.sprite_lists)

    def forget(self, sprite: Any) -> None:
        self._uses[id(sprite)] -= 1
        if not self._uses[id(sprite)]:
            del self._uses[id(sprite)]
            self._polled.pop(id(sprite), None)
            self._new.pop(id(sprite), None)
            # During `kill()` Arcade is looping over that list, and will clear it.
            if not self.is_dying(sprite) and self in getattr(sprite, "physics_engines", ()):
                sprite.physics_engines.remove(self)

    def is_dying(self, sprite: Any) -> bool:
        return sprite is self._dying

    def remove_sprite(self, sprite: Any) -> None:
        """Arcade calls this."""
        self._dying = sprite
        try:
            self._on_kill(sprite)
        finally:
            self._dying = None

    def poll(self) -> None:
        while self._new:  # Games take `physics_engines[0]` for theirs, even if that came later.
            engines = self._new.popitem()[1].physics_engines
            engines.sort(key=lambda engine: isinstance(engine, KillWatch))
        for key, (sprite, was_listed) in list(self._polled.items()):
            if was_listed and not sprite.sprite_lists:
                self.remove_sprite(sprite)
            elif not was_listed and sprite.sprite_lists and key in self._polled:
                self._polled[key] = sprite, True
