"""`PlatformGizmos`: the switches, and what each of them draws."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from ...platformer.engine.kernels.world import HAZARD, NONE
from ...platformer.moves.kernels import nodes
from ...platformer.moves.kernels.moves import JUMP, RIDE, WALK
from ...platformer.moves.kernels.nodes import MoveGraph
from ...platformer.runners.arcs import Points, arc_of, edges_of, floors_of, planned_path
from ..gizmos import palette
from ..gizmos.base import BaseGizmos, Shown
from ..gizmos.canvas import Canvas
from ..gizmos.panel import Row
from .agent import PlatformAgent
from .driver import PlatformDriver, Stage

# These keep a crowd or a huge level from making a slow frame.
MOST_PATHS, PATH_NODES, MOST_BODIES, NEW_ARCS_PER_FRAME = 12, 40, 300, 200
ARC_WIDTHS = 2  # Of a body. Of like moves, the one that goes about so far across is drawn.
ARC_STRIDE = 2  # Frames between the points of an arc that are drawn.


class PlatformGizmos(BaseGizmos[PlatformAgent]):
    """What `draw_gizmos` shows in a side view. It is `nav.gizmos`.

    Each switch is a true or false attribute, as in `nav.gizmos.bodies = True`. Surfaces, ladders
    and lifts are drawn for the picked agent, or else for the oldest one.

    Attributes:
        enabled: Whether anything is drawn. On by default.
        surfaces: The floors that an agent can stand on. On by default.
        ladders: Where it can climb. On by default.
        lifts: The courses of moving platforms. On by default.
        hazards: The hit boxes of hazards. On by default.
        moves: The picked agent's jumps and drops. On by default.
        paths: Agents' paths, with their arcs. On by default.
        timing: Milliseconds for each phase of `nav.update`. On by default.
        bodies: Agents' hit boxes. Off by default.
        panel_corner: Where the panel is: `"top right"` (the default), `"top left"`,
            `"bottom right"` or `"bottom left"`.
    """

    SWITCHES = ("surfaces", "ladders", "lifts", "hazards", "moves", "paths", "bodies", "timing")
    __slots__ = (*SWITCHES[:-1], "_arcs", "_arcs_of", "_floors", "_stage")

    def __init__(self, nav: Shown, stage: Stage) -> None:
        super().__init__(nav)
        self.surfaces = self.ladders = self.lifts = self.hazards = self.moves = self.paths = True
        self.bodies = False
        self._stage = stage
        self._arcs_of: object = None  # The graph, and the version of it, that these are for.
        self._arcs: dict[int, Points] = {}
        self._floors = np.zeros(0, np.intp)

    def _driver_of(self, agent: PlatformAgent) -> PlatformDriver:
        return next(each for each in self._stage.sync.drivers if each.sprite is agent.sprite)

    def _draw_marks(self, canvas: Canvas, picked: PlatformAgent | None) -> None:
        drivers = self._stage.sync.drivers
        if self.hazards:
            self._draw_hazards(canvas)
        if not drivers:
            return
        chosen = self._driver_of(picked or self._shown.agents[0])
        graph = chosen.fields.builder.graph
        margin = graph.abilities.apex + 4 * graph.abilities.height
        is_near = canvas.camera.sees(graph.points, graph.points, margin)
        seen = np.flatnonzero(is_near & (graph.flags != 0))
        if self.moves and picked and not chosen.fields.builder.repairing:
            self._draw_moves(canvas, chosen, seen)
        if self.surfaces:
            _draw_surfaces(canvas, graph, seen[graph.flags[seen] & nodes.FLOOR != 0])
        if self.ladders:
            _draw_ladders(canvas, graph, seen[graph.flags[seen] & nodes.RUNG != 0])
        if self.lifts:
            _draw_lifts(canvas, graph, seen[graph.flags[seen] & nodes.DECK != 0])
        self._draw_agents(canvas, margin)
        if picked:
            path = [self._path(chosen, None)] if chosen.shared_goal else []
            _draw_lines(canvas, [*path, _outline(chosen)], palette.PICKED, 2.5, shadow=True)

    def _draw_agents(self, canvas: Canvas, margin: float) -> None:
        drivers = self._stage.sync.drivers
        positions = self._stage.planner.pack.positions[: len(drivers)]
        slots = np.flatnonzero(canvas.camera.sees(positions, positions, margin))
        in_view = [drivers[slot] for slot in slots]
        if self.paths:
            paths = (self._path(each, PATH_NODES) for each in in_view if each.shared_goal)
            _draw_lines(canvas, islice(paths, MOST_PATHS), palette.PATH, 1.6)
        if self.bodies:
            _draw_lines(canvas, map(_outline, in_view[:MOST_BODIES]), palette.BODY, 1.3)

    def _path(self, driver: PlatformDriver, most_nodes: int | None) -> Points:
        return planned_path(self._stage.planner.pack, driver.runner, most_nodes)

    def _draw_hazards(self, canvas: Canvas) -> None:
        world = self._stage.planner.world
        boxes = world.index.boxes
        is_hazard = (world.kinds == HAZARD) & world.index.present
        outlines = []
        for piece in np.flatnonzero(is_hazard & canvas.camera.sees(boxes[:, :2], boxes[:, 2:], 0)):
            row = world.shape_rows[piece]
            corners = world.shapes.corners[row].reshape(-1, 2)[: world.shapes.corner_counts[row]]
            outlines.append(np.vstack([corners, corners[0]]) + world.motions[piece, :2])
        _draw_lines(canvas, outlines, palette.BLOCKED, 2.5, shadow=True)

    def _draw_moves(self, canvas: Canvas, driver: PlatformDriver, seen: NDArray[np.intp]) -> None:
        """Between any two surfaces there are many like moves, of which it shows one."""
        builder, graph = driver.fields.builder, driver.fields.builder.graph
        if self._arcs_of != (version := (builder, builder.version, graph.ban_count)):
            self._arcs_of, self._arcs, self._floors = version, {}, floors_of(graph)
        sources, edges = edges_of(graph, seen)
        targets = graph.forward.targets[edges]
        styles = graph.forward.notes[edges, nodes.STYLE].astype(int)
        is_climb = graph.flags[sources] & graph.flags[targets] & nodes.ON_LADDER != 0
        is_flight = (styles & (WALK | RIDE) == 0) & ~is_climb
        run = graph.points[targets, 0] - graph.points[sources, 0]
        misfit = np.abs(np.abs(run[is_flight]) - ARC_WIDTHS * graph.abilities.width)
        order = np.flatnonzero(is_flight)[np.argsort(misfit, kind="stable")]
        kinds = np.column_stack([self._floors[sources], self._floors[targets], styles & JUMP])
        chosen = order[np.unique(kinds[order], axis=0, return_index=True)[1]]
        new = [at for at in chosen.tolist() if edges[at] not in self._arcs]
        for at in new[:NEW_ARCS_PER_FRAME]:
            arc = arc_of(self._stage.planner.pack, driver.runner, sources[at], edges[at])
            self._arcs[edges[at]] = np.vstack([arc[:-1:ARC_STRIDE], arc[-1]])
        for style, color in ((0, palette.DROP), (JUMP, palette.JUMP)):
            known = (self._arcs.get(edge) for edge in edges[chosen[styles[chosen] & JUMP == style]])
            arcs = [arc for arc in known if arc is not None and len(arc) > 1]
            _draw_lines(canvas, arcs, color, 1.3)
            canvas.dots([arc[-1] for arc in arcs], color, 5)

    def _legend_rows(self) -> list[Row]:
        if not (self.moves and self.picked):
            return []
        return [Row("jumps", "", palette.JUMP), Row("drops", "", palette.DROP)]

    def _agent_rows(self, agent: PlatformAgent) -> list[Row]:
        return [
            Row("motion", agent.motion),
            Row("speed, jump", f"{agent.speed:g}, {agent.jump_speed:g}"),
            Row("jump height", f"{self._driver_of(agent).fields.builder.abilities.apex:.0f} px"),
        ]


def _draw_lines(
    canvas: Canvas,
    lines: Iterable[Points],
    color: palette.Color,
    width: float,
    shadow: bool = False,
) -> None:
    if lines := list(lines):
        starts = np.vstack([line[:-1] for line in lines])
        ends = np.vstack([line[1:] for line in lines])
        canvas.lines(starts, ends, color, width, shadow=shadow)


def _outline(driver: PlatformDriver) -> Points:
    corners = driver.sprite.hit_box.get_adjusted_points()
    return np.array([*corners, *corners[:1]], float).reshape(-1, 2)


def _draw_surfaces(canvas: Canvas, graph: MoveGraph, floors: NDArray[np.intp]) -> None:
    linked = floors[graph.neighbors[floors, 1] != NONE]
    ends = floors[graph.flags[floors] & (nodes.LEFT_END | nodes.RIGHT_END) != 0]
    following = graph.points[graph.neighbors[linked, 1]]
    canvas.lines(graph.points[linked], following, palette.SURFACE, 3, shadow=True)
    canvas.dots(graph.points[ends], palette.SURFACE, 7, shadow=True)


def _draw_ladders(canvas: Canvas, graph: MoveGraph, rungs: NDArray[np.intp]) -> None:
    sources, edges = edges_of(graph, rungs[graph.flags[rungs] & nodes.FIRM != 0])
    targets = graph.forward.targets[edges]
    is_middle = graph.flags[targets] & (nodes.RUNG | nodes.FIRM) == nodes.RUNG | nodes.FIRM
    starts, ends = graph.points[sources[is_middle]], graph.points[targets[is_middle]]
    is_square = (starts == ends).any(axis=1)
    canvas.lines(starts[is_square], ends[is_square], palette.LADDER, 3, shadow=True)
    canvas.dots(starts, palette.LADDER, 7)


def _draw_lifts(canvas: Canvas, graph: MoveGraph, decks: NDArray[np.intp]) -> None:
    riding = decks[graph.onwards[decks] != NONE]
    following = graph.points[graph.onwards[riding]]
    canvas.lines(graph.points[riding], following, palette.LINK, 2, shadow=True)
