"""Tells goals where the sprites that are chased or fled are, and how they are moving."""

from dataclasses import dataclass, field
from typing import Any

from ...checks import MAX_COORDINATE, Point
from ...platformer.engine.kernels.world import LADDER, NONE, SOLID
from ...platformer.engine.shapes import Shape, ShapeTable
from ...platformer.moves.abilities import FASTEST_JUMP
from ...platformer.runners.fields import SharedGoal
from ...platformer.runners.kernels.goals import CHASE
from .outlines import Look, look_of, outline_of

SPACING = 0.6  # Of the widest one's width: what chasers of one sprite keep between their middles.


@dataclass(eq=False)
class _Target:
    sprite: Any
    position: Point
    velocity: Point = (0.0, 0.0)
    look: Look | None = None
    shape: Shape | None = None  # `None` if it has no hit box.
    still_frames: int = 0
    regrouped: bool = True  # Whether agents have come or gone.
    goals: dict[SharedGoal, None] = field(default_factory=dict)


class Targets:
    def __init__(self, shapes: ShapeTable) -> None:
        self._shapes = shapes
        self._targets: dict[int, _Target] = {}  # By the sprite's id.

    def add(self, sprite: Any, goal: SharedGoal) -> None:
        target = self._targets.get(id(sprite))
        if target is None:
            target = self._targets[id(sprite)] = _Target(sprite, sprite.position)
            self._follow_shape(target)
        target.regrouped = True
        if goal not in target.goals:
            target.goals[goal] = None
            _tell(goal, target)

    def discard(self, sprite: Any, goal: SharedGoal) -> None:
        """After an agent has left the goal."""
        target = self._targets[id(sprite)]
        target.regrouped = True
        if not goal.members:
            del target.goals[goal]
        if not target.goals:
            del self._targets[id(sprite)]

    def follow(self, gravity: float) -> None:
        for target in self._targets.values():
            changed = self._follow_shape(target) | _follow_motion(target)
            if target.regrouped:
                _group(target)
            for goal in target.goals:
                goal.struct.still_frames = target.still_frames
                if changed:
                    goal.struct.target.gravity = gravity
                    _tell(goal, target)
                goal.fields.follow(goal, changed)

    def _follow_shape(self, target: _Target) -> bool:
        look = look_of(target.sprite) if hasattr(target.sprite, "hit_box") else None
        if look is None or look == target.look:
            return False
        shape = self._shapes.get(outline_of(look), "the target")
        target.look, target.shape = look, shape if shape.collides else None
        return True


def _follow_motion(target: _Target) -> bool:
    """A sprite that pymunk or the game moves has no velocity of its own, so that is measured."""
    (x, y), (old_x, old_y) = target.sprite.position, target.position
    if (x == old_x and y == old_y) or not abs(x) + abs(y) < MAX_COORDINATE:
        target.still_frames += 1
        target.velocity = 0.0, 0.0
        return target.still_frames == 1
    velocity = getattr(target.sprite, "velocity", (0.0, 0.0))
    vx, vy = velocity if any(velocity) else (x - old_x, y - old_y)
    target.velocity = (vx, vy) if abs(vx) + abs(vy) < 2 * FASTEST_JUMP else (0.0, 0.0)
    target.position, target.still_frames = (x, y), 0
    return True


def _group(target: _Target) -> None:
    chases = [goal for goal in target.goals if goal.struct.kind == CHASE]
    for goal in chases:
        goal.struct.group = chases[0].number
        goal.struct.chaser_count = sum(len(each.members) for each in chases)
        goal.struct.spacing = SPACING * max(each.fields.builder.abilities.width for each in chases)
    target.regrouped = False


def _tell(goal: SharedGoal, target: _Target) -> None:
    body = goal.struct.target
    body.shape, body.senses = target.shape.row if target.shape else NONE, SOLID | LADDER
    (body.x, body.y), (body.vx, body.vy) = target.position, target.velocity
