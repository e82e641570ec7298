"""Which sprites are obstacles, and which of them have changed, known without looking at each."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from typing import Any
from weakref import WeakSet, ref

from arcade import BasicSprite, SpriteList

from .footprints import as_sprites


class ObstacleSprites:
    """All that `add_obstacles` was given. `on_change` is called when `changed` may have grown.

    Sprites and lists hold it only weakly, so one that outlives a level keeps none of that alive.
    """

    def __init__(self, on_change: Callable[[], None]) -> None:
        self.changed: dict[BasicSprite, None] = {}
        """Those that have come, gone or changed. The reader empties it."""
        self.was_cleared = False
        """Whether a list was emptied, which names no sprite. The reader resets it."""
        self._on_change = on_change
        self._loose = _LooseSprites(self)
        self._lists: list[SpriteList[Any]] = [self._loose]
        self._singles: set[BasicSprite] = set()
        self._collections: list[_Collection] = []
        self._drawn: set[BasicSprite] = set()  # Loose ones that have been in a list of the game's.
        self._removed: WeakSet[BasicSprite] = WeakSet()  # Still in a list that is followed.

    def __contains__(self, sprite: BasicSprite) -> bool:
        return any(sprite in each for each in self._lists) and sprite not in self._removed

    def __iter__(self) -> Iterator[BasicSprite]:
        sprites = chain(*self._lists)
        return (each for each in sprites if each not in self._removed) if self._removed else sprites

    @property
    def needs_polling(self) -> bool:
        """A plain list cannot tell us of a change."""
        return bool(self._collections)

    def add(self, given: Any) -> None:
        sprites = as_sprites(given, "obstacles")
        self._removed.difference_update(sprites)
        if isinstance(given, SpriteList):
            if given not in self._lists:
                self._lists.append(given)
        elif not isinstance(given, Collection) or isinstance(given, tuple | frozenset):
            self._singles.update(sprites)
            self._adopt(sprites)
        elif not any(each.given is given for each in self._collections):
            self._collections.append(_Collection(given, sprites))
            self._adopt(sprites)
        self._listen()
        for sprite in sprites:
            self.hear(sprite)

    def remove(self, given: Any) -> None:
        sprites = as_sprites(given, "obstacles")
        self._removed.update(sprites)
        self._singles.difference_update(sprites)
        if isinstance(given, SpriteList) and given in self._lists:
            self._lists.remove(given)
            _Slots.detach(given, self)
        seen = [sprite for each in self._collections if each.given is given for sprite in each.seen]
        self._collections = [each for each in self._collections if each.given is not given]
        self._release([*sprites, *seen])
        for sprite in sprites:
            self.hear(sprite)

    def close(self) -> None:
        for sprites in self._lists:
            _Slots.detach(sprites, self)
        self._loose.clear()

    def hear(self, sprite: BasicSprite | None) -> None:
        """Note that a sprite has changed; or, given None, that a list was cleared."""
        if sprite is None:
            self.was_cleared = True
        else:
            self.changed[sprite] = None
        self._on_change()

    def poll(self) -> None:
        """Look for changes that Arcade does not report. It is quick enough for every query."""
        if self.was_cleared:
            self._listen()
        for each in self._collections:
            given = each.given
            if (given if type(given) is list else list(given)) != each.seen:
                before, each.seen = set(each.seen), as_sprites(given, "obstacles")
                self._release(before.difference(each.seen))
                self._adopt([sprite for sprite in each.seen if sprite not in before])

    def drop_killed(self) -> None:
        """As for an agent, leaving the last of the game's lists counts as `kill()`."""
        drawn = {sprite for sprite in self._loose if _LooseSprites.is_in_other_list(sprite)}
        for sprite in self._drawn - drawn:
            if sprite in self._loose:
                self._loose.remove(sprite)
        self._drawn = drawn
        self._singles.intersection_update(self._loose)

    def _listen(self) -> None:
        for sprites in self._lists:
            _Slots.attach(sprites, self)

    def _adopt(self, sprites: list[BasicSprite]) -> None:
        self._loose.adopt(sprites)
        self._drawn.difference_update(sprites)
        self._drawn.update(filter(_LooseSprites.is_in_other_list, sprites))

    def _release(self, sprites: Iterable[BasicSprite]) -> None:
        """Let go of those that nothing else makes obstacles."""
        loose = {sprite for sprite in sprites if sprite in self._loose} - self._singles
        for sprite in loose.difference(*(each.seen for each in self._collections if loose)):
            self._loose.remove(sprite)


@dataclass
class _Collection:
    """A plain list or set of the game's, and what it last held."""

    given: Collection[BasicSprite]
    seen: list[BasicSprite]


class _LooseSprites(SpriteList[BasicSprite]):
    """For those that came in no `SpriteList`: a sprite tells only its lists of moves and kills."""

    def __init__(self, owner: ObstacleSprites) -> None:
        super().__init__(lazy=True)
        self.owner = ref(owner)

    def adopt(self, sprites: Iterable[BasicSprite]) -> None:
        for sprite in sprites:
            for other in list(sprite.sprite_lists):
                if isinstance(other, _LooseSprites) and other.owner() is None:
                    other.clear()  # It is of an earlier level, which was never closed.
            if sprite not in self:
                self.append(sprite)

    @staticmethod
    def is_in_other_list(sprite: BasicSprite) -> bool:
        return any(type(each) is not _LooseSprites for each in sprite.sprite_lists)


class _Slots(dict[BasicSprite, int]):
    """Stands in for a list's `sprite_slot`, its table of where each sprite's data is.

    Arcade looks a sprite up there whenever it is added, removed, moved, turned or resized, and
    drops the table when the list is cleared.
    """

    __slots__ = ("listeners",)

    def __init__(self, slots: dict[BasicSprite, int]) -> None:
        super().__init__(slots)
        self.listeners: list[ref[ObstacleSprites]] = []

    @classmethod
    def attach(cls, sprites: SpriteList[Any], listener: ObstacleSprites) -> None:
        if not isinstance(sprites.sprite_slot, cls):
            sprites.sprite_slot = cls(sprites.sprite_slot)
        sprites.sprite_slot.listeners = [*sprites.sprite_slot.others(listener), ref(listener)]

    @classmethod
    def detach(cls, sprites: SpriteList[Any], listener: ObstacleSprites) -> None:
        if isinstance(slots := sprites.sprite_slot, cls):
            slots.listeners = slots.others(listener)
            if not slots.listeners:
                sprites.sprite_slot = dict(slots)

    def others(self, listener: ObstacleSprites) -> list[ref[ObstacleSprites]]:
        return [each for each in self.listeners if each() is not None and each() is not listener]

    def __getitem__(self, sprite: BasicSprite) -> int:
        self._tell(sprite)
        return dict.__getitem__(self, sprite)

    def __del__(self) -> None:
        self._tell(None)

    def _tell(self, sprite: BasicSprite | None) -> None:
        for reference in self.listeners:
            if (listener := reference()) is not None:
                listener.hear(sprite)
