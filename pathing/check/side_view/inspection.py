"""Finding what a player cannot reach, and where a player cannot get back from."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ...errors import LevelError
from ...graph.kernels.adjacency import Adjacency
from ...graph.search import GraphSearch
from ...platformer.engine.kernels.step import Body
from ...platformer.engine.kernels.world import NONE
from ...platformer.engine.pieces import Pieces
from ...platformer.moves.abilities import Numbers
from ...platformer.moves.builder import GraphBuilder
from ...platformer.moves.kernels import nodes
from ...platformer.moves.kernels.survey import ROUGHNESS
from ...platformer.runners.arcs import floors_of
from ...platformer.runners.kernels.goals import aim_goal
from ...platformer.runners.planner import new_goal
from ...scene.level.level import Level
from ...scene.side_view.layers import LevelLayers, Names
from ...scene.side_view.terrain import Terrain, layers_of
from ...tiled.values import Point
from ..wording import object_name, point
from .kernels.touch import can_touch
from .things import Thing, box_outline, find_start, size_of, things_of

Mask = NDArray[np.bool_]


@dataclass
class Area:
    """The box round the tops of some floors."""

    left: float
    bottom: float
    right: float
    top: float
    ledge_count: int


class SideInspection:
    """What a player, who is a box of some `size`, can do from the start.

    Attributes:
        reached, returning: By node, whether the player can get there; and back from there too.
        missed, trapped: By node, whether it is on one of `ledges`, or in one of `traps`.
        ledges: Those that are out of reach.
        traps: Areas with no way back to the start, and no way on.
        one_way: Areas with no way back to the start, but a way on.
    """

    def __init__(
        self,
        level: Level,
        numbers: Numbers,
        size: Point | None,
        start: Point | None,
        names: Mapping[str, Names],
        item_layers: Collection[str],
    ) -> None:
        self.level, self.numbers, self.layers = level, numbers, LevelLayers(level, names)
        self.layers.check_names("items", item_layers)
        self.size = size or size_of(level, find_start(level))
        self._pieces = Pieces()
        Terrain(self._pieces).follow(layers_of(self.layers.lists()))
        shape = self._pieces.shapes.get(box_outline(*self.size))
        builder = GraphBuilder(self._pieces, shape, numbers)
        builder.advance(math.inf)
        self._builder, self.graph = builder, builder.graph
        self._is_floor = self.graph.flags & nodes.FLOOR != 0
        self._floors = floors_of(self.graph)

        start_node, self.start_reason = self._find_start(start)
        self.start: Point = tuple(self.graph.points[start_node].tolist())
        self.reached = self._flood(self.graph.forward, start_node)
        self.returning = self.reached & self._flood(self.graph.backward, start_node)
        self.missed = self._unreached_floors()
        self.ledges = self._ledges_of(self.missed)
        self.traps: list[Area] = []
        self.one_way: list[Area] = []
        self.trapped = np.zeros_like(self.reached)
        self._find_traps()
        ground = [name for role in names for name in self.layers.layer_names(role)]
        self.things = list(things_of(level, ground, item_layers))
        self.out_of_reach = [thing for thing in self.things if not self._can_touch(thing)]

    def _find_start(self, given: Point | None) -> tuple[int, str]:
        """The player falls from there to the ground."""
        item, floors = find_start(self.level), np.flatnonzero(self._is_floor)
        if not len(floors):
            raise LevelError(
                f"{self.level.path.name} has nowhere for a player of this size to stand."
            )
        if given is not None:
            place, reason = given, f"under {point(given)}"
        elif item is not None:
            place, reason = item.position, f"under {object_name(item)}"
        else:
            firm = floors[self.graph.flags[floors] & nodes.FIRM != 0]
            floors = firm if len(firm) else floors
            guess = floors[self.graph.points[floors].sum(axis=1).argmin()]
            return guess, "a guess: name an object 'player', or give --start X Y"
        goal = new_goal()
        target = goal.target
        target.shape, (target.x, target.y) = self._builder.shape.row, place
        target.gravity, target.senses = self.numbers.gravity, self._builder.abilities.senses
        aim_goal(self._pieces.world, self.graph, goal)
        if goal.node == NONE:
            raise LevelError(f"The player has nowhere safe to stand {reason}. Give --start X Y.")
        return goal.node, reason

    def _flood(self, edges: Adjacency, node: int) -> Mask:
        search = GraphSearch(edges)
        search.start([node])
        search.advance()
        return search.costs < math.inf

    def _area(self, members: NDArray[np.intp]) -> Area:
        """A body's middle goes past the end of a ledge, and stops short of a wall."""
        graph, half, step = self.graph, self.size[0] / 2, self.numbers.speed
        (xs, ys), flags = graph.points[members].T, graph.flags[members]
        first, last = xs.argmin(), xs.argmax()
        left = xs[first] + (half - step if flags[first] & nodes.LEFT_LEDGE else -half - ROUGHNESS)
        right = xs[last] - (half - step if flags[last] & nodes.RIGHT_LEDGE else -half - ROUGHNESS)
        ledge_count = len(np.unique(self._floors[members]))
        return Area(min(left, right), ys.min(), max(left, right), ys.max(), ledge_count)

    def _on_floors_of(self, chosen: Mask) -> Mask:
        return self._is_floor & np.isin(self._floors, self._floors[chosen & self._is_floor])

    def _unreached_floors(self) -> Mask:
        """The top of the map's own frame is no ledge, and nor is a mere toehold."""
        (xs, ys), (left, _, right, top) = self.graph.points.T, self.level.bounds
        frame = self._on_floors_of((ys >= top - 1) & ((xs <= left) | (xs >= right)))
        firm = self._on_floors_of(self.graph.flags & nodes.FIRM != 0)
        return firm & ~frame & ~self._on_floors_of(self.reached)

    def _ledges_of(self, chosen: Mask) -> list[Area]:
        members = np.flatnonzero(chosen)
        members = members[np.argsort(self._floors[members], kind="stable")]
        ledges = np.split(members, np.flatnonzero(np.diff(self._floors[members])) + 1)
        areas = [self._area(ledge) for ledge in ledges if len(ledge)]
        return sorted(areas, key=lambda area: area.left)

    def _find_traps(self) -> None:
        """Each area is the floors that a player can go to and fro between."""
        left = self.reached & ~self.returning & self._is_floor
        while left.any():
            node = int(left.argmax())
            onward = self._flood(self.graph.forward, node)
            area = onward & self._flood(self.graph.backward, node)
            is_trap = not (onward & ~area & self._is_floor).any()
            areas = self.traps if is_trap else self.one_way
            areas.append(self._area(np.flatnonzero(area & left)))
            self.trapped |= area & is_trap
            left &= ~area

    def _can_touch(self, thing: Thing) -> bool:
        """It is tried from the nodes whose moves come anywhere near it, nearest first."""
        shape, graph = self._pieces.shapes.get(thing.outline, thing.name), self.graph
        (x, y), (width, height) = thing.position, np.add(shape.size, self.size)
        left, bottom, right, top = graph.spans.T
        across = (left - width <= x) & (x <= right + width)
        near = np.flatnonzero(self.reached & across & (bottom - height <= y) & (y <= top + height))
        in_order = near[np.argsort(np.hypot(*(graph.points[near] - (x, y)).T))].astype(np.int32)
        body = Body(shape=shape.row, x=x, y=y)
        return can_touch(self._pieces.world, graph, in_order, body, Body())
