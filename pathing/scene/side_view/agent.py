"""`PlatformAgent`: an agent of a side-view game."""

from ...checks import Point
from ...platformer.moves.abilities import FASTEST_JUMP, as_speed
from ...platformer.runners.arcs import planned_path
from ..agents.agent import Agent
from ..agents.director import Director
from .driver import PlatformDriver

MOTIONS = "stand", "walk", "jump", "fall", "climb", "ride"  # In the order of the kernels' numbers.


class PlatformAgent(Agent):
    """A sprite that finds its own way in a side view. `PlatformNavigation.add_agent` makes one.

    It takes the same orders and fires the same events as a top-down agent. Giving it the order that
    it already has changes nothing. A point stands for the floor under it, or a ladder at it.

    Listen with `agent.push_handlers(on_target_reached=attack)`. Each handler gets the agent, after
    all have moved, so it may give a new order or kill the sprite.

    Attributes:
        sprite: The sprite that it moves.
    """

    def __init__(self, director: Director, driver: PlatformDriver, climbs_at_speed: bool) -> None:
        super().__init__(director, driver)
        self._driver, self._climbs_at_speed = driver, climbs_at_speed
        driver.owner = self._actor

    # Settings. Each new set of numbers needs a graph of moves, so change them seldom.

    @property
    def speed(self) -> float:
        """Its `change_x` as it walks, in pixels per frame. It can be set.

        At 0 it keeps its order, and stands still once it has landed. For any other new speed it has
        to find its moves again, so do not change it in every frame.
        """
        driver = self._driver
        return 0.0 if not driver.removed and driver.runner.frozen else driver.numbers.speed

    @speed.setter
    def speed(self, speed: float) -> None:
        driver, speed = self._driver, as_speed(speed, "speed")
        if speed:
            climb_speed = speed if self._climbs_at_speed else driver.numbers.climb_speed
            driver.set_numbers(driver.numbers._replace(speed=speed, climb_speed=climb_speed))
        if not driver.removed:
            driver.runner.frozen = not speed

    @property
    def jump_speed(self) -> float:
        """Its `change_y` as it jumps, in pixels per frame. It can be set, as `speed` can."""
        return self._driver.numbers.jump_speed

    @jump_speed.setter
    def jump_speed(self, speed: float) -> None:
        speed = as_speed(speed, "jump_speed", fastest=FASTEST_JUMP)
        self._driver.set_numbers(self._driver.numbers._replace(jump_speed=speed))

    @property
    def climb_speed(self) -> float:
        """Its `change_y` on a ladder, in pixels per frame. If none was given, it is its `speed`."""
        return self.speed if self._climbs_at_speed else self._driver.numbers.climb_speed

    @property
    def max_drop(self) -> float:
        """Pixels that it may land below where it left the ground; `math.inf` for no limit."""
        return self._driver.numbers.max_drop

    # State. These still answer once the agent is removed.

    @property
    def motion(self) -> str:
        """For animation: `"stand"`, `"walk"`, `"jump"`, `"fall"`, `"climb"` or `"ride"`."""
        return MOTIONS[0 if self._driver.removed else self._driver.runner.motion]

    @property
    def direction(self) -> str:
        """For animation: `"left"` or `"right"`, the way that it last went."""
        return "left" if not self._driver.removed and self._driver.runner.heading < 0 else "right"

    @property
    def velocity(self) -> Point:
        """The sprite's `(change_x, change_y)`, in pixels per frame."""
        vx, vy = self.sprite.velocity
        return vx, vy

    @property
    def path(self) -> list[Point] | None:
        """The points that the middle of its body is to pass through, with the arcs of its jumps.

        It is `None` while it has nowhere to go, or no plan yet.
        """
        driver = self._driver
        if driver.shared_goal is None or not driver.shared_goal.struct.serial:
            return None
        half_height = driver.shape.size[1] / 2
        feet = planned_path(driver.stage.planner.pack, driver.runner)
        return [(x, y + half_height) for x, y in feet.tolist()]

    def is_target_reachable(self) -> bool:
        """Whether there is a way to its target from where it is, or from where it will land.

        It searches at once, so do not ask it of a crowd in every frame.
        """
        return self._driver.has_way()
