"""Hears when a sprite that an agent moves or chases is killed, or leaves its last sprite list."""

from collections.abc import Callable, Iterable
from typing import Any
from weakref import ref


class KillWatch:
    """Sprites hold it only weakly, so one that outlives a level keeps nothing of that alive."""

    def __init__(self, on_kill: Callable[[Any], None]) -> None:
        self._on_kill = on_kill
        self._sprites: dict[int, Any] = {}  # All of these are by the sprite's id.
        self._uses: dict[int, int] = {}
        self._new: dict[int, None] = {}
        self._unlisted: dict[int, None] = {}  # They left their last list since the last poll.
        self._dying: Any = None

    def watch(self, sprite: Any) -> None:
        """Each call needs its `forget`."""
        key = id(sprite)
        self._uses[key] = uses = self._uses.get(key, 0) + 1
        if uses == 1:
            self._sprites[key] = sprite
            if hasattr(sprite, "sprite_lists"):
                _Hook.on(sprite).add(self)
                self._new[key] = None

    def forget(self, sprite: Any) -> None:
        key = id(sprite)
        self._uses[key] -= 1
        if not self._uses[key]:
            del self._uses[key], self._sprites[key]
            self._new.pop(key, None)
            self._unlisted.pop(key, None)
            if isinstance(lists := getattr(sprite, "sprite_lists", None), _WatchedLists):
                lists.hook.discard(self, sprite)

    def is_dying(self, sprite: Any) -> bool:
        """Whether its `kill()` is running."""
        return sprite is self._dying

    def was_unlisted(self, sprite: Any) -> bool:
        """Whether it has left its last list since the last poll, even if it is back in one."""
        return id(sprite) in self._unlisted

    def hear_kill(self, sprite: Any) -> None:
        self._dying = sprite
        try:
            self._on_kill(sprite)
        finally:
            self._dying = None

    def hear_unlisting(self, key: int) -> None:
        if key in self._sprites:
            self._unlisted[key] = None

    def poll(self) -> None:
        """A sprite that is still in no list counts as killed. One that changed lists does not."""
        while self._new:  # Games take `physics_engines[0]` for theirs, even if that came later.
            engines = getattr(self._sprites[self._new.popitem()[0]], "physics_engines", [])
            engines.sort(key=lambda engine: isinstance(engine, _Hook))
        unlisted, self._unlisted = self._unlisted, {}
        for key in unlisted:
            if key in self._sprites and not self._sprites[key].sprite_lists:
                self._on_kill(self._sprites[key])


class _Hook:
    """One for each watched sprite. It poses as a physics engine, since `kill()` tells those."""

    def __init__(self, key: int) -> None:
        self._key = key
        self._watches: list[ref[KillWatch]] = []
        self._killing = False

    @staticmethod
    def on(sprite: Any) -> "_Hook":
        if not isinstance(sprite.sprite_lists, _WatchedLists):
            sprite.sprite_lists = _WatchedLists(sprite.sprite_lists, _Hook(id(sprite)))
        hook = sprite.sprite_lists.hook
        if hook not in getattr(sprite, "physics_engines", [hook]):
            sprite.register_physics_engine(hook)
        return hook

    def _alive(self) -> list[KillWatch]:
        return [watch for reference in self._watches if (watch := reference()) is not None]

    def add(self, watch: KillWatch) -> None:
        self._watches = [ref(each) for each in (*self._alive(), watch)]

    def discard(self, watch: KillWatch, sprite: Any) -> None:
        self._watches = [ref(each) for each in self._alive() if each is not watch]
        if not self._watches:
            sprite.sprite_lists = list(sprite.sprite_lists)
            # During `kill()` Arcade is looping over the engines, and will clear them.
            if not self._killing and self in getattr(sprite, "physics_engines", ()):
                sprite.physics_engines.remove(self)

    def remove_sprite(self, sprite: Any) -> None:
        """Arcade calls this."""
        self._killing = True
        try:
            for watch in self._alive():
                watch.hear_kill(sprite)
        finally:
            self._killing = False

    def report_unlisting(self) -> None:
        for watch in self._alive():
            watch.hear_unlisting(self._key)

    def __reduce__(self) -> Any:
        """A copy of a sprite is watched by nobody."""
        return _Hook, (0,)


class _WatchedLists(list[Any]):
    """Stands in for `sprite.sprite_lists`, so that no tick has to look at every sprite's."""

    __slots__ = ("hook",)

    def __init__(self, lists: Iterable[Any], hook: _Hook) -> None:
        super().__init__(lists)
        self.hook = hook

    def remove(self, sprite_list: Any) -> None:
        super().remove(sprite_list)
        if not self:
            self.hook.report_unlisting()

    def __reduce_ex__(self, protocol: Any) -> Any:
        return list, (), None, iter(self)
