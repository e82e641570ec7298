"""Carries out one side-view agent's orders, on its runner."""

import math
from typing import Any, NamedTuple

import numpy as np

from ...checks import Point
from ...platformer.engine.kernels.world import NONE, has_line_of_sight
from ...platformer.engine.shapes import Shape
from ...platformer.moves.abilities import Numbers, as_gravity, check_jump
from ...platformer.runners.fields import Fields, SharedGoal
from ...platformer.runners.kernels import state
from ...platformer.runners.kernels.goals import CHASE, FLEE, POINT
from ...platformer.runners.planner import Planner
from ..agents.driver import Clock, Driver
from ..agents.status import Status
from ..hit_boxes import bounds_of
from .outlines import look_of, outline_of
from .sprite_sync import SpriteSync
from .targets import Targets

EVENT_BITS = {
    "on_path_changed": state.PATH_CHANGED,
    "on_waypoint_reached": state.WAYPOINT_REACHED,
    "on_stuck": state.GOT_STUCK,
    "on_target_reached": state.TARGET_REACHED,
    "on_navigation_finished": state.FINISHED,
}
STATUSES = {
    state.IDLE: Status.IDLE,
    state.PLANNING: Status.PLANNING,
    state.MOVING: Status.MOVING,
    state.WAITING: Status.WAITING,
    state.STUCK: Status.STUCK,
    state.ARRIVED: Status.ARRIVED,
    state.UNREACHABLE: Status.UNREACHABLE,
}
# A hit box that changes by less than this share of its size, as in an animation, keeps its graph.
LEEWAY = 0.25
LOPSIDED = 0.01  # Pixels by which a flip moves a corner. Even half a pixel can spoil a jump.
SMALLEST_BODY, LARGEST_BODY = 1.0, 2048.0  # Pixels a side.
LOOSEST_BOX = 256.0  # Pixels from a sprite's position to the middle of its hit box, at most.
LONGEST_SIGHT = 1e5  # Pixels.


class Stage(NamedTuple):
    """What the drivers of one navigation share."""

    planner: Planner
    sync: SpriteSync
    targets: Targets


class _Aim(NamedTuple):
    kind: int
    about: Any  # A point or a sprite.
    safe_distance: float = 0.0


class PlatformDriver(Driver):
    def __init__(
        self, sprite: Any, clock: Clock, stage: Stage, numbers: Numbers, engine: Any
    ) -> None:
        super().__init__(sprite, clock)
        self.engine, self.stage, self._planner = engine, stage, stage.planner
        self.numbers = self._checked(numbers)
        self._look = look_of(sprite)
        self.shape = self._mirror = self._read_shape()
        if not self._is_usable(self.shape):
            raise ValueError(
                f"sprite needs a hit box from {SMALLEST_BODY:g} to {LARGEST_BODY:g} px wide and "
                "high, with no corner given twice: Arcade finds no collisions for such a one"
            )
        self.fields: Fields = self._planner.take_graph(self.shape, self.numbers)
        self.runner = self._planner.add_runner()
        self.runner.has_engine, self.runner.body.shape = engine is not None, self.shape.row
        self.slot, self.removed = 0, False
        self.owner: Any = None  # Its actor.
        self._aim: _Aim | None = None
        self.shared_goal: SharedGoal | None = None
        self.runner.sure_of_lifts = engine is None
        self._describe_graph()
        if engine is not None:
            self._expect_flips()
        stage.sync.add(self)

    # Its body and its numbers.

    def _checked(self, numbers: Numbers) -> Numbers:
        """An engine of its own has the last word on gravity and ladders."""
        if self.engine is not None:
            gravity = as_gravity(self.engine.gravity_constant, "the engine's gravity_constant")
            numbers = numbers._replace(gravity=gravity, uses_ladders=bool(self.engine.ladders))
        else:
            numbers = numbers._replace(uses_ladders=numbers.climb_speed > 0)
        check_jump(numbers.jump_speed, numbers.gravity)
        return numbers

    def _read_shape(self) -> Shape:
        return self._planner.pieces.shapes.get(outline_of(self._look))

    @staticmethod
    def _is_usable(shape: Shape) -> bool:
        shorter, longer = sorted(shape.size)
        return shape.collides and shorter >= SMALLEST_BODY and longer <= LARGEST_BODY

    def _expect_flips(self) -> None:
        """Until it has turned round, a lopsided body allows for the game flipping it."""
        outline, body = self.shape.outline, self.runner.body
        corners = outline.corners()
        shift = max(min(math.dist((-x, y), other) for other in corners) for x, y in corners)
        if shift > LOPSIDED or self.shape.center[0]:
            scale_x, scale_y = outline.scale
            flipped = outline._replace(scale=(-scale_x, scale_y))
            self._mirror = self._planner.pieces.shapes.get(flipped)
            body.mirror, body.facing = self._mirror.row, 1 if scale_x > 0 else -1

    def set_numbers(self, numbers: Numbers) -> None:
        numbers = self._checked(numbers)
        if numbers != self.numbers and not self.removed:
            self.numbers = numbers
            self._change_graph()

    def follow_body(self) -> bool:
        engine, numbers, look = self.engine, self.numbers, look_of(self.sprite)
        if engine is not None and (engine.gravity_constant, bool(engine.ladders)) != numbers[-2:]:
            self.set_numbers(numbers)
        old, runner, body = self.shape, self.runner, self.runner.body
        if look != self._look:
            self._look = look
            if self._is_usable(shape := self._read_shape()):
                self.shape = shape
        if self.shape is old and body.shape == old.row:
            return False
        has_changed, has_flipped = body.shape != self.shape.row, _are_mirrored(old, self.shape)
        body.shape, body.mirror = self.shape.row, old.row if has_flipped else NONE
        self._mirror, body.facing, runner.sure_of_flips = old, runner.heading, True
        sizes = zip(self.shape.size, self.fields.builder.shape.size, strict=True)
        if any(abs(size - planned) > LEEWAY * planned for size, planned in sizes):
            self._change_graph()
        self.runner.disturbed |= has_changed
        return has_changed

    def _change_graph(self) -> None:
        aim, old, runner = self._aim, self.fields, self.runner
        self.stop()
        self.fields = self._planner.take_graph(self.shape, self.numbers)
        self._describe_graph()
        self._planner.release_graph(old)
        runner.node, runner.disturbed = NONE, True
        self._planner.locate([self.slot])
        if aim:
            self._pursue(aim)

    def _describe_graph(self) -> None:
        abilities, runner = self.fields.builder.abilities, self.runner
        runner.graph = self.fields.number
        runner.body.gravity, runner.body.senses = abilities.gravity, abilities.senses

    # Goals.

    def stop(self) -> None:
        aim, goal = self._aim, self.shared_goal
        if aim and goal:
            self._planner.leave(self.runner, goal)
            if aim.kind != POINT:
                self.stage.targets.discard(aim.about, goal)
        self._aim = self.shared_goal = None

    def _pursue(self, aim: _Aim) -> None:
        self.stop()
        if self.removed:
            return
        about = aim.about if aim.kind == POINT else id(aim.about)
        goal = self._planner.join(self.runner, self.fields, aim.kind, about, aim.safe_distance)
        self._aim, self.shared_goal = aim, goal
        if aim.kind != POINT:
            self.stage.targets.add(aim.about, goal)

    def go_to(self, point: Point) -> None:
        goal = self.shared_goal
        if goal and goal.struct.kind == POINT and self._planner.shift(self.runner, goal, point):
            self._aim = _Aim(POINT, point)
        else:
            self._pursue(_Aim(POINT, point))

    def chase(self, sprite: Any, stop_distance: float | None) -> None:
        self.runner.stop_distance = -1.0 if stop_distance is None else stop_distance
        self._pursue(_Aim(CHASE, sprite))

    def flee(self, sprite: Any, safe_distance: float) -> None:
        self._pursue(_Aim(FLEE, sprite, safe_distance))

    # How it is getting on.

    @property
    def position(self) -> Point:
        (x, y), (dx, dy) = self.sprite.position, self.shape.center
        return x + dx, y + dy

    @property
    def goal(self) -> Point | None:
        if self._aim is None:
            return None
        return self._aim.about if self._aim.kind == POINT else self.centre_of(self._aim.about)

    @property
    def target(self) -> Any:
        return self._aim.about if self._aim and self._aim.kind != POINT else None

    @property
    def status(self) -> Status:
        return Status.IDLE if self._aim is None else STATUSES[self.runner.state]

    @property
    def finished(self) -> bool:
        return self._aim is None or self.runner.finished

    @property
    def reached(self) -> bool:
        return self._aim is not None and self.runner.reached

    # Its surroundings.

    def centre_of(self, sprite: Any) -> Point:
        """The middle of its hit box, if it has one."""
        bounds = bounds_of(sprite)
        if bounds is None:
            return super().centre_of(sprite)
        left, bottom, right, top = bounds
        return (left + right) / 2, (bottom + top) / 2

    def can_see(
        self, sprite: Any, sight_range: float, see_over: tuple[str, ...] = ()
    ) -> Point | None:
        """Only solids block sight, so `see_over` has nothing to open."""
        if math.dist(self.sprite.position, sprite.position) > sight_range + 2 * LOOSEST_BOX:
            return None
        here, there = self.position, self.centre_of(sprite)
        in_range = math.dist(here, there) <= min(sight_range, LONGEST_SIGHT)
        return there if in_range and has_line_of_sight(self._planner.world, *here, *there) else None

    def has_way(self) -> bool:
        fields, node = self.fields, self.runner.node
        if self.shared_goal is None:
            return False
        fields.finish_repair()
        if node == NONE or not fields.builder.graph.flags[node]:
            node = fields.node_at(self.position, self._planner.scratch_goal)
        return fields.has_way(node, self.shared_goal.struct)

    def random_point(self, distance: float, around: Point | None = None) -> Point | None:
        planner, fields, half_height = self._planner, self.fields, self.shape.size[1] / 2
        if fields.builder.repairing or not planner.may_ask(self.clock.random.random()):
            return None
        start = NONE if around is None else fields.node_at(around, planner.scratch_goal)
        start = self.runner.node if start == NONE else start
        if start == NONE:
            return None
        places = np.add(fields.places_near(start, distance), (0, half_height))
        places = places[np.hypot(*(places - (around or self.position)).T) <= distance]
        if not len(places):
            return None
        x, y = places[self.clock.random.randrange(len(places))].tolist()
        return x, y

    def body_lengths(self, count: int) -> float:
        """Of its graph's body, so that agents that share a graph come to the same distance."""
        return count * max(self.fields.builder.shape.size)

    def listen(self, event: str) -> None:
        if not self.removed:
            self.runner.wanted_events |= EVENT_BITS.get(event, 0)

    def remove(self, killed: bool) -> None:
        self.stop()
        self.removed = True
        self.sprite.velocity = 0.0, 0.0 if self.engine is None else self.sprite.change_y
        self.stage.sync.remove(self)
        self._planner.release_graph(self.fields)


def _are_mirrored(one: Shape, other: Shape) -> bool:
    """Judged by their boxes, which is as much as plans depend on."""
    left, bottom, right, top = one.box
    return one is not other and math.dist((-right, bottom, -left, top), other.box) < 1e-6
