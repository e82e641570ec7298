"""`Gizmos`: the switches, and what each of them draws."""

from __future__ import annotations

import math
import time
from typing import Protocol

import arcade
import numpy as np

from ...checks import PointLike
from ...crowd.arrays import CrowdArrays
from ...errors import LevelError
from ...search.grid import Grid
from ...search.service import PathService
from ..gizmos import palette
from ..gizmos.canvas import Canvas, Floats, plain_blending
from ..gizmos.ground import GroundPicture, Layers, terrain_color
from ..gizmos.panel import CORNERS, Panel, Row
from .agent import NavigationAgent

ARROW_SPACING = 30  # The least, in pixels, between the arrows of a flow field.
VELOCITY_SECONDS = 0.25  # A velocity's arrow ends where the agent will be by then.
TIMING_SECONDS = 0.25  # Figures that changed every frame could not be read.
LEGEND_ROWS = 6
SMALLEST_CELL_WITH_WAYPOINTS = 6  # In pixels.


class Shown(Protocol):
    """What gizmos read of a `Navigation`."""

    crowd: CrowdArrays

    @property
    def grid(self) -> Grid: ...
    @property
    def service(self) -> PathService: ...
    @property
    def agents(self) -> list[NavigationAgent]: ...
    @property
    def timings(self) -> dict[str, float]: ...
    @property
    def reload_error(self) -> LevelError | None: ...
    def agent_at(self, point: PointLike) -> NavigationAgent | None: ...


class Gizmos:
    """Draws why agents do what they do, through the active camera. It is `nav.gizmos`.

    Each switch is a plain attribute: `nav.gizmos.flow = True`.
    """

    SWITCHES = (
        *("grid", "blocked", "costs", "terrain", "regions", "links"),
        *("paths", "flow", "bodies", "visited", "timing"),
    )
    # A misspelt switch is an error rather than a new attribute.
    __slots__ = (*SWITCHES, "_nav", "_picked", "_tools", "_timing", "enabled", "panel_corner")

    def __init__(self, nav: Shown) -> None:
        self.enabled = True
        self.grid = self.blocked = self.costs = self.terrain = True
        self.links = self.paths = self.timing = True
        self.regions = self.flow = self.bodies = self.visited = False
        self.panel_corner = "top right"
        self._nav = nav
        self._picked: NavigationAgent | None = None
        self._tools: tuple[GroundPicture, Canvas, Panel] | None = None
        self._timing: tuple[float, list[Row]] = (-math.inf, [])

    @property
    def picked(self) -> NavigationAgent | None:
        """The agent whose target, path and status are shown. It can be set."""
        if self._picked is not None and self._picked not in self._nav.agents:
            self._picked = None
        return self._picked

    @picked.setter
    def picked(self, agent: NavigationAgent | None) -> None:
        self._picked = agent

    def pick(self, point: PointLike) -> NavigationAgent | None:
        """Pick the agent at a world point, or nobody if none is there."""
        self._picked = self._nav.agent_at(point[:2])
        return self._picked

    def close(self) -> None:
        """Let go of what is held on the graphics card."""
        self._tools = self._picked = None

    def draw(self) -> None:
        """Draw with the camera that the scene was drawn with."""
        if not self.enabled:
            return
        if self.panel_corner not in CORNERS:
            raise ValueError(f"panel_corner must be one of {CORNERS}, not {self.panel_corner!r}")
        context, picked = arcade.get_window().ctx, self.picked
        if self._tools is None:
            self._tools = GroundPicture(context), Canvas(context), Panel(context)
        ground, canvas, panel = self._tools
        with plain_blending(context):
            canvas.begin()
            if any(layers := self._layers(picked)):
                ground.draw(self._nav.grid, canvas.camera, layers)
            # Each flush lets the driver fill pixels while Python works out the next part.
            context.flush()
            self._draw_marks(canvas, picked)
            canvas.finish()
            context.flush()
            rows, error = self._rows(picked), self._nav.reload_error
            if rows or error:
                message = f"The last good level is still shown.\n{error}" if error else ""
                panel.draw(canvas, rows, message, self.panel_corner)

    def _layers(self, picked: NavigationAgent | None) -> Layers:
        body = (picked.radius, picked.terrain_costs) if picked else (0, None)
        regions = body if self.regions else None
        return Layers(self.grid, self.blocked, self.costs, self.terrain, regions)

    def _draw_marks(self, canvas: Canvas, picked: NavigationAgent | None) -> None:
        if self.visited:
            self._draw_visited(canvas)
        if self.flow:
            self._draw_flow(canvas, picked)
        if self.grid:
            self._draw_origin(canvas)
        if self.links:
            self._draw_links(canvas)
        if self.paths:
            self._draw_paths(canvas)
        if self.bodies:
            self._draw_bodies(canvas)
        if picked:
            _draw_picked(canvas, picked)

    def _draw_visited(self, canvas: Canvas) -> None:
        width = max(0.3 * self._nav.grid.cell_size * canvas.camera.zoom, 1)
        canvas.dots(self._nav.service.visited_points(), palette.VISITED, width)

    def _draw_flow(self, canvas: Canvas, picked: NavigationAgent | None) -> None:
        camera, size = canvas.camera, self._nav.grid.cell_size
        stride = math.ceil(ARROW_SPACING / (size * camera.zoom))
        box = (*camera.low.tolist(), *camera.high.tolist())
        slot = picked.slot if picked else None
        points, directions = self._nav.crowd.flow(slot, box=box, stride=stride)
        half = directions * 0.25 * size * stride
        canvas.arrows(points - half, points + half, palette.FLOW, 1.3)

    def _draw_origin(self, canvas: Canvas) -> None:
        origin, length = np.array(self._nav.grid.origin), 56 / canvas.camera.zoom
        if not canvas.camera.sees(origin[None], origin[None], 2 * length).any():
            return
        for axis, color in zip(np.eye(2), (palette.X_AXIS, palette.Y_AXIS), strict=True):
            canvas.arrows(origin, origin + axis * length, color, 3)
        canvas.dots(origin, palette.TEXT, 9, shadow=True)

    def _draw_links(self, canvas: Canvas) -> None:
        links, radius = self._nav.grid.links, 11 / canvas.camera.zoom
        for enabled, color in ((False, palette.LINK_OFF), (True, palette.LINK)):
            group = [link for link in links if link.enabled == enabled]
            if not group:
                continue
            ends = np.array([(link.start, link.end) for link in group])
            run = ends[:, 1] - ends[:, 0]
            gap = run * (radius / np.maximum(np.hypot(*run.T), 2 * radius))[:, None]
            starts, stops = ends[:, 0] + gap, ends[:, 1] - gap
            both = np.array([link.bidirectional for link in group])
            canvas.rings(ends, radius, color, 2.5, shadow=True)
            canvas.arrows(starts, stops, color, 2, dash=9)
            canvas.arrow_heads(stops[both], starts[both], color, 2)

    def _draw_paths(self, canvas: Canvas) -> None:
        # Agents round the same corners, so most legs are repeats.
        legs = self._nav.crowd.route_segments()
        legs = _distinct(legs[canvas.camera.sees(legs[:, :2], legs[:, 2:], 0)])
        canvas.lines(legs[:, :2], legs[:, 2:], palette.PATH, 1.3)
        if canvas.camera.zoom * self._nav.grid.cell_size > SMALLEST_CELL_WITH_WAYPOINTS:
            canvas.dots(_distinct(legs[:, 2:]), palette.WAYPOINT, 5)

    def _draw_bodies(self, canvas: Canvas) -> None:
        crowd = self._nav.crowd
        positions = crowd.positions()
        canvas.rings(positions, crowd.radii(), palette.BODY, 1.3)
        ahead = positions + crowd.velocities() * VELOCITY_SECONDS
        canvas.arrows(positions, ahead, palette.VELOCITY, 1.6)

    def _rows(self, picked: NavigationAgent | None) -> list[Row]:
        sections = [self._timing_rows() if self.timing else [], _agent_rows(picked)]
        if self.terrain:
            names = list(self._nav.grid.terrain)[:LEGEND_ROWS]
            legend = [Row(name, "terrain", terrain_color(at)) for at, name in enumerate(names)]
            sections.insert(1, legend)
        return [row for section in sections if section for row in (Row(""), *section)][1:]

    def _timing_rows(self) -> list[Row]:
        nav, now = self._nav, time.monotonic()
        if now - self._timing[0] > TIMING_SECONDS:
            times = {
                "latest search": nav.service.search_milliseconds,
                "update": sum(nav.timings.values()),
                **{f"   {phase}": spent for phase, spent in nav.timings.items()},
            }
            rows = [Row(name, f"{spent:.2f} ms") for name, spent in times.items()]
            self._timing = now, [Row("agents", f"{len(nav.agents):,}"), *rows]
        return self._timing[1]


def _distinct(rows: Floats) -> Floats:
    """Rows are told apart by a sum with irrational weights, which is far quicker to sort."""
    keys = (rows * np.sqrt([2, 3, 5, 7])[: rows.shape[1]]).sum(axis=1)
    return rows[np.unique(keys, return_index=True)[1]]


def _draw_picked(canvas: Canvas, agent: NavigationAgent) -> None:
    color, pixel = palette.PICKED, 1 / canvas.camera.zoom
    if path := agent.path:
        starts, ends = path.points[:-1], path.points[1:]
        is_link = np.isin(np.arange(len(starts)), list(path.links))
        canvas.lines(starts[~is_link], ends[~is_link], color, 2.5, shadow=True)
        canvas.lines(starts[is_link], ends[is_link], color, 2.5, dash=9)
        canvas.dots(ends, color, 7, shadow=True)
    if (target := agent.target_position) is not None:
        spokes = np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]) * pixel
        canvas.rings(target, 12 * pixel, color, 2, shadow=True)
        canvas.lines(target + 7 * spokes, target + 18 * spokes, color, 2, shadow=True)
    canvas.rings(agent.sprite.position, agent.radius + 2 * pixel, color, 2.5, shadow=True)


def _agent_rows(agent: NavigationAgent | None) -> list[Row]:
    if agent is None:
        return []
    target, path = agent.target_position, agent.path
    way = f"{path.length:,.0f} px{'' if path.complete else ', partial'}" if path else "none"
    return [
        Row("status", agent.status.name.lower().replace("_", " "), palette.PICKED),
        Row("target", "none" if target is None else f"{target[0]:.0f}, {target[1]:.0f}"),
        Row("path", way),
        Row("speed", f"{math.hypot(*agent.velocity):.0f} of {agent.speed:.0f}"),
        Row("radius", f"{agent.radius:.3g}"),
    ]
