"""What the navigations of all kinds of game have in common."""

import gc
from abc import ABC, abstractmethod
from functools import cached_property
from itertools import pairwise
from typing import Any, Generic, TypeVar

from pyglet.event import EventDispatcher

from ...checks import position_of
from ...errors import LevelError
from ..level.level import Level
from ..level.reloads import Reloads
from .agent import Agent
from .director import Director

AgentType = TypeVar("AgentType", bound=Agent)

PHASES = "edits", "read", "plan", "steer", "write"


class BaseNavigation(EventDispatcher, ABC, Generic[AgentType]):
    """Its events are `on_reload(level)` and `on_reload_failed(error)`."""

    event_types = ["on_reload", "on_reload_failed"]  # noqa: RUF012

    def __init__(self, level: Level | None, watch: bool, seed: int) -> None:
        if watch:  # Start-up leaves a full collection due, which would stall the first reload.
            gc.collect()
        self.watch = watch
        self._director = Director(seed)
        self._reloads = Reloads(level, self.dispatch_event)
        self._closed = False
        self._marks = (0.0,) * (len(PHASES) + 1)  # The last update's times, between its phases.

    @property
    def agents(self) -> list[AgentType]:
        """A new list of the agents, oldest first."""
        return [actor.agent for actor in self._director.actors.values()]

    @property
    def time(self) -> float:
        """Seconds of game time that its updates have added up to."""
        return self._director.clock.time

    @property
    def reload_error(self) -> LevelError | None:
        """Why the latest save of the level was not loaded, or `None` if it was."""
        return self._reloads.error

    @property
    def timings(self) -> dict[str, float]:
        """Milliseconds that each phase of the last update took, by name.

        They are `"edits"` (following the level), `"read"` (the sprites), `"plan"`, `"steer"` and
        `"write"` (moving the sprites).
        """
        spans = zip(PHASES, pairwise(self._marks), strict=True)
        return {phase: (ended - began) * 1000 for phase, (began, ended) in spans}

    @cached_property
    @abstractmethod
    def gizmos(self) -> Any:
        """The switches for what `draw_gizmos` shows."""

    def draw_gizmos(self) -> None:
        """Draw why agents do what they do. Call it after the scene, with the same camera in use."""
        self.gizmos.draw()

    def reload(self) -> bool:
        """Read the level's files again now, and return whether that worked.

        If they are broken it keeps the last good level, and `reload_error` says why.
        """
        loaded = self._reloads.reload()
        if loaded:
            self._follow_level()
        return loaded

    def close(self) -> None:
        """Remove every agent, and stop watching the level's files. Sprites and the level stay."""
        self._director.close()
        self._closed = True
        if "gizmos" in vars(self):
            vars(self).pop("gizmos").close()

    def _check_new_agent(self, sprite: Any) -> None:
        position_of(sprite, "sprite")
        if self._closed:
            raise ValueError(f"this {type(self).__name__} is closed")
        self._director.check_new(sprite)

    def _follow_world(self) -> None:
        """Apply saves and kills. An update begins with this."""
        if self.watch:
            self._reloads.poll()
        self._director.follow_kills()
        self._follow_level()

    @abstractmethod
    def _follow_level(self) -> None:
        """Catch up with the level, and then `announce` its revision if that `is_new`."""
