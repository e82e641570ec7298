"""What the gizmos of all kinds of game have in common: picking, the panel and the banner."""

from __future__ import annotations

import math
import time
from abc import ABC, abstractmethod
from typing import Any, ClassVar, Generic, Protocol, TypeVar

import arcade
import numpy as np

from ...checks import Point, PointLike
from ...errors import LevelError
from ..agents.agent import Agent
from . import palette
from .canvas import Canvas, plain_blending
from .panel import CORNERS, Panel, Row

TIMING_SECONDS = 0.25  # Figures that changed every frame could not be read.

AgentType = TypeVar("AgentType", bound=Agent)


class Shown(Protocol):
    """What all gizmos read of a navigation."""

    @property
    def agents(self) -> list[Any]: ...
    @property
    def timings(self) -> dict[str, float]: ...
    @property
    def reload_error(self) -> LevelError | None: ...
    def agent_at(self, point: PointLike) -> Any: ...


class BaseGizmos(ABC, Generic[AgentType]):
    SWITCHES: ClassVar[tuple[str, ...]]
    # A misspelt switch is an error rather than a new attribute.
    __slots__ = ("_picked", "_shown", "_timing", "_tools", "enabled", "panel_corner", "timing")

    def __init__(self, nav: Shown) -> None:
        self.enabled = self.timing = True
        self.panel_corner = "top right"
        self._shown = nav
        self._picked: AgentType | None = None
        self._tools: tuple[Canvas, Panel] | None = None
        self._timing: tuple[float, list[Row]] = (-math.inf, [])

    @property
    def picked(self) -> AgentType | None:
        """The agent whose target, path and status are shown. It can be set."""
        if self._picked is not None and self._picked not in self._shown.agents:
            self._picked = None
        return self._picked

    @picked.setter
    def picked(self, agent: AgentType | None) -> None:
        self._picked = agent

    def pick(self, point: PointLike) -> AgentType | None:
        """Pick the agent at `point`, an `(x, y)` in the world, and return it; or `None` for nobody.

        For a click, pass `camera.unproject((x, y))`.
        """
        self._picked = self._shown.agent_at(point[:2])
        return self._picked

    def close(self) -> None:
        """Free what is held on the graphics card. `nav.close()` does this for you."""
        self._tools = self._picked = None

    def draw(self) -> None:
        """The same as `nav.draw_gizmos()`."""
        if not self.enabled:
            return
        if self.panel_corner not in CORNERS:
            raise ValueError(f"panel_corner must be one of {CORNERS}, not {self.panel_corner!r}")
        context, picked = arcade.get_window().ctx, self.picked
        if self._tools is None:
            self._tools = Canvas(context), Panel(context)
        canvas, panel = self._tools
        with plain_blending(context):
            canvas.begin()
            self._draw_marks(canvas, picked)
            if picked and (target := picked.target_position) is not None:
                _draw_target(canvas, target)
            canvas.finish()
            context.flush()  # The driver fills pixels while Python works out the next part.
            rows, error = self._rows(picked), self._shown.reload_error
            if rows or error:
                message = f"The last good level is still shown.\n{error}" if error else ""
                panel.draw(canvas, rows, message, self.panel_corner)

    @abstractmethod
    def _draw_marks(self, canvas: Canvas, picked: AgentType | None) -> None: ...

    @abstractmethod
    def _agent_rows(self, agent: AgentType) -> list[Row]:
        """What the panel says of the picked agent, after its status and its target."""

    def _legend_rows(self) -> list[Row]:
        return []

    def _extra_timings(self) -> dict[str, float]:
        return {}

    def _rows(self, picked: AgentType | None) -> list[Row]:
        sections = [self._timing_rows() if self.timing else [], self._legend_rows()]
        if picked:
            target, status = picked.target_position, picked.status.name.lower().replace("_", " ")
            place = "none" if target is None else f"{target[0]:.0f}, {target[1]:.0f}"
            first = Row("status", status, palette.PICKED), Row("target", place)
            sections.append([*first, *self._agent_rows(picked)])
        return [row for section in sections if section for row in (Row(""), *section)][1:]

    def _timing_rows(self) -> list[Row]:
        nav, now = self._shown, time.monotonic()
        if now - self._timing[0] > TIMING_SECONDS:
            times = {
                **self._extra_timings(),
                "update": sum(nav.timings.values()),
                **{f"   {phase}": spent for phase, spent in nav.timings.items()},
            }
            rows = [Row(name, f"{spent:.2f} ms") for name, spent in times.items()]
            self._timing = now, [Row("agents", f"{len(nav.agents):,}"), *rows]
        return self._timing[1]


def _draw_target(canvas: Canvas, target: Point) -> None:
    pixel = 1 / canvas.camera.zoom
    spokes = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) * pixel
    canvas.rings(target, 12 * pixel, palette.PICKED, 2, shadow=True)
    canvas.lines(target + 7 * spokes, target + 18 * spokes, palette.PICKED, 2, shadow=True)
