"""`Gizmos`: the switches, and what each of them draws."""

from __future__ import annotations

import math
from typing import Protocol

import arcade
import numpy as np

from ...crowd.arrays import CrowdArrays
from ...search.grid import Grid
from ...search.service import PathService
from ..gizmos import palette
from ..gizmos.base import BaseGizmos, Shown
from ..gizmos.canvas import Canvas, Floats
from ..gizmos.ground import GroundPicture, Layers, terrain_color
from ..gizmos.panel import Row
from .agent import NavigationAgent

ARROW_SPACING = 30  # The least, in pixels, between the arrows of a flow field.
VELOCITY_SECONDS = 0.25  # A velocity's arrow ends where the agent will be by then.
LEGEND_ROWS = 6
SMALLEST_CELL_WITH_WAYPOINTS = 6  # In pixels.


class ShownFromAbove(Shown, Protocol):
    """What gizmos read of a `Navigation`."""

    crowd: CrowdArrays

    @property
    def grid(self) -> Grid: ...
    @property
    def service(self) -> PathService: ...


class Gizmos(BaseGizmos[NavigationAgent]):
    """What `draw_gizmos` shows in a top-down game. It is `nav.gizmos`.

    Each switch is a true or false attribute, as in `nav.gizmos.flow = True`.

    Attributes:
        enabled: Whether anything is drawn. On by default.
        grid: The borders of cells. On by default.
        blocked: Walls, and cells under obstacles. On by default.
        costs: Ground that costs more or less than 1. On by default.
        terrain: Named ground. On by default.
        links: The ends of each link. On by default.
        paths: Agents' ways ahead. On by default.
        timing: Milliseconds for the latest search and each phase of `nav.update`. On by default.
        regions: A colour for each area that is joined on foot. Off by default.
        flow: The flow field that the picked agent shares with others. Off by default.
        bodies: Agents' circles and velocities. Off by default.
        visited: The cells that the latest search reached. Off by default.
        panel_corner: Where the panel is: `"top right"` (the default), `"top left"`,
            `"bottom right"` or `"bottom left"`.
    """

    SWITCHES = (
        *("grid", "blocked", "costs", "terrain", "regions", "links"),
        *("paths", "flow", "bodies", "visited", "timing"),
    )
    __slots__ = (*SWITCHES[:-1], "_ground", "_nav")

    def __init__(self, nav: ShownFromAbove) -> None:
        super().__init__(nav)
        self.grid = self.blocked = self.costs = self.terrain = self.links = self.paths = True
        self.regions = self.flow = self.bodies = self.visited = False
        self._nav = nav
        self._ground: GroundPicture | None = None

    def close(self) -> None:
        super().close()
        self._ground = None

    def _layers(self, picked: NavigationAgent | None) -> Layers:
        body = (picked.radius, picked.terrain_costs) if picked else (0, None)
        regions = body if self.regions else None
        return Layers(self.grid, self.blocked, self.costs, self.terrain, regions)

    def _draw_marks(self, canvas: Canvas, picked: NavigationAgent | None) -> None:
        if any(layers := self._layers(picked)):
            context = arcade.get_window().ctx
            self._ground = self._ground or GroundPicture(context)
            self._ground.draw(self._nav.grid, canvas.camera, layers)
            context.flush()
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

    def _legend_rows(self) -> list[Row]:
        names = list(self._nav.grid.terrain)[:LEGEND_ROWS] if self.terrain else []
        return [Row(name, "terrain", terrain_color(at)) for at, name in enumerate(names)]

    def _extra_timings(self) -> dict[str, float]:
        return {"latest search": self._nav.service.search_milliseconds}

    def _agent_rows(self, agent: NavigationAgent) -> list[Row]:
        path = agent.path
        way = f"{path.length:,.0f} px{'' if path.complete else ', partial'}" if path else "none"
        return [
            Row("path", way),
            Row("speed", f"{math.hypot(*agent.velocity):.0f} of {agent.speed:.0f}"),
            Row("radius", f"{agent.radius:.3g}"),
        ]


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
    canvas.rings(agent.position, agent.radius + 2 * pixel, color, 2.5, shadow=True)
