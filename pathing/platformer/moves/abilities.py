"""A body's numbers: checking them, and the spacing of its graph that follows from them."""

import math
from typing import Any, NamedTuple

from ...checks import as_number
from ..engine.kernels.world import HAZARD, HORIZON, LADDER, SOLID
from ..engine.shapes import Shape
from .kernels.moves import Abilities

# Past these, a number is taken for one in pixels per second. Each is several times the usual.
FASTEST_RUN, FASTEST_JUMP, STRONGEST_GRAVITY = 40.0, 100.0, 9.0
SLOWEST = 0.01  # Pixels per frame. The engine rounds heights to this.
LONGEST_JUMP = HORIZON * 3 // 4  # Frames.
TAKE_OFFS_PER_JUMP = 8  # Nodes along the length of a running jump.


class Numbers(NamedTuple):
    """Speeds are in pixels per frame, and gravity in pixels per frame, per frame."""

    speed: float
    jump_speed: float
    climb_speed: float
    max_drop: float
    gravity: float
    uses_ladders: bool


def as_speed(value: Any, name: str, *, zero: bool = True, fastest: float = FASTEST_RUN) -> float:
    speed = as_number(value, name, zero=zero)
    if speed > fastest:
        raise ValueError(
            f"{name} is in pixels per frame, as change_x and change_y are, and {speed:g} is too "
            f"fast. If you meant pixels per second, give {speed / 60:.3g}"
        )
    if 0 < speed < SLOWEST:
        raise ValueError(f"{name} must be at least {SLOWEST} pixels per frame, not {speed:g}")
    return speed


def as_gravity(value: Any, name: str) -> float:
    gravity = as_number(value, name)
    if not SLOWEST <= gravity <= STRONGEST_GRAVITY:
        raise ValueError(
            f"{name} is in pixels per frame, per frame, and must be from {SLOWEST} to "
            f"{STRONGEST_GRAVITY:g}, not {gravity:g}. Divide one in pixels per second, per second "
            "by 3,600"
        )
    return gravity


def check_jump(jump_speed: float, gravity: float) -> None:
    if 2 * jump_speed / gravity > LONGEST_JUMP:
        raise ValueError(
            f"a jump_speed of {jump_speed:g} with a gravity of {gravity:g} stays in the air for "
            f"{2 * jump_speed / gravity:.0f} frames, past the limit of {LONGEST_JUMP}. Both are in "
            "pixels per frame"
        )


def abilities_of(shape: Shape, numbers: Numbers) -> Abilities:
    speed, jump_speed, climb_speed, max_drop, gravity, uses_ladders = numbers
    width, height = shape.size
    rising = math.floor(jump_speed / gravity)  # Frames.
    pitch = min(speed * 2 * rising / TAKE_OFFS_PER_JUMP, 2 * width)
    pitch = max(pitch, 3 * speed, width / 2)
    rung = min(max(2 * pitch * climb_speed / speed, height / 2), height)
    across, upward = 3 * (pitch + width) / speed, 2 * rung / climb_speed if climb_speed else 0
    return Abilities(
        shape=shape.row,
        width=width,
        height=height,
        senses=SOLID | HAZARD | LADDER * uses_ladders,
        speed=speed,
        jump_speed=jump_speed,
        climb_speed=climb_speed,
        gravity=gravity,
        max_drop=max_drop,
        apex=rising * jump_speed - gravity * rising * (rising + 1) / 2,
        pitch=pitch,
        rung=rung,
        ground_frames=math.ceil(max(across, upward)) + 2,
    )
