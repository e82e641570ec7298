"""Follows a level's saves for a navigation, and tells the game how each went."""

import logging
from collections.abc import Callable

from ...errors import LevelError
from .level import Level

logger = logging.getLogger("pathing")


class Reloads:
    """`dispatch` gets the events `on_reload(level)` and `on_reload_failed(error)`."""

    def __init__(self, level: Level | None, dispatch: Callable[[str, object], object]) -> None:
        self.error: LevelError | None = None  # Why the latest save was not loaded.
        self._level, self._dispatch = level, dispatch
        self._revision = level.revision if level else 0

    def poll(self) -> None:
        """Go on with any save, a few milliseconds at a time."""
        if self._level is not None:
            self._try(self._level.poll)

    def reload(self) -> bool:
        """Read the level now. False if it is broken."""
        if self._level is None:
            raise ValueError("there is no level to reload: this was not made with from_level")
        return self._try(self._level.reload)

    @property
    def is_new(self) -> bool:
        """Whether the level has a revision that `announce` has not told of."""
        return self._level is not None and self._level.revision != self._revision

    def announce(self) -> None:
        """Call once everything is in step with the new revision."""
        if self._level is not None:
            self._revision, self.error = self._level.revision, None
            self._dispatch("on_reload", self._level)

    def _try(self, read: Callable[[], object]) -> bool:
        try:
            read()
        except LevelError as error:
            self.error = error
            logger.warning("Keeping the last good level. %s", error)
            self._dispatch("on_reload_failed", error)
            return False
        return True
