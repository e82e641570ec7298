"""`NavigationAgent`: an agent of a top-down game."""

import math
from collections.abc import Hashable, Iterable
from typing import Any, Self

from ...checks import Point, PointLike, as_number, as_points, as_targets, position_of
from ...crowd.crossing import exit_ahead
from ...crowd.kernels.state import NONE
from ...grid.links import Link
from ...search.path import Path
from ..agents.agent import Agent
from ..agents.director import Actor, Director
from ..agents.orders import GoTo, Order
from ..agents.status import Status
from .driver import CrowdDriver
from .orders import Follow, FollowPath, GoNear, GoToNearest, Hold
from .settings import Settings, as_priority, as_team

DIRECTIONS = {1: "right", 1j: "up", -1: "left", -1j: "down"}


class NavigationAgent(Agent):
    """One sprite of a top-down game, which you give orders. `Navigation.add_agent` makes it.

    An order lasts until the next one. Giving the same order again changes nothing, so you may give
    it in every tick. Each order returns the agent, so that calls can be chained.

    Add a handler with `agent.push_handlers(on_target_reached=attack)`. It gets the agent, and runs
    at the end of the update, so it may give a new order or kill the sprite. The first six events
    fire in the order below. Once a handler changes the order, that agent's other events are
    dropped.

    Attributes:
        sprite: The sprite that it moves.

    Events:
        on_path_changed: It takes a new path.
        on_waypoint_reached: It reaches a corner of its path, or the end.
        on_stuck: Its status becomes `"stuck"`.
        on_link_reached: It reaches the start of a link. Return `True` to move it across yourself,
            and call `finish_link` when you have.
        on_target_reached: It arrives.
        on_navigation_finished: It arrives, or gets as near as it can, or its target is killed.
        on_target_spotted, on_target_lost: A chaser with a `sight_range` or a `leash` starts the
            chase, or gives it up.
    """

    def __init__(self, director: Director, driver: CrowdDriver) -> None:
        super().__init__(director, driver)
        self._driver = driver
        driver.record.owner = self._actor

    # Orders.

    def go_to(self, target: Any, *, stop_distance: float | None = None) -> Self:
        """Walk to a point or a sprite, or to the nearest of several.

        Args:
            target: A point, a sprite, or a list of either, which is read once. Of a list it picks
                the one with the cheapest path, and picks again if that one is killed or walled in.
                `agent.target` is the sprite that it picked. A solid sprite, such as a building, is
                reached at its edge. Once it has arrived, it does not follow a sprite that moves on:
                use `chase` for that.
            stop_distance: Stop this many pixels from the point, or from the sprite's centre. By
                default it goes right to a point, and touches a sprite that is not solid.
        """
        if stop_distance is not None:
            stop_distance = as_number(stop_distance, "stop_distance", zero=True)
        options = as_targets(target, "target")
        if len(options) != 1 or type(options[0]) is not tuple:
            return self._give(GoToNearest(options, stop_distance) if options else Order())
        return self._give(GoNear(options[0], stop_distance) if stop_distance else GoTo(options[0]))

    def follow(self, sprite: Any, *, near: float, far: float) -> Self:
        """Stay with a sprite, as a companion does, and keep out of its way and out of doors.

        Args:
            sprite: The leader.
            near: It backs off if the leader is nearer than this, in pixels between their centres.
            far: It catches up if the leader is farther than this.
        """
        position_of(sprite, "sprite")
        near, far = as_number(near, "near", zero=True), as_number(far, "far")
        if near > far:
            raise ValueError(f"near must not be more than far: {near:g} is more than {far:g}")
        return self._give(Follow(sprite, near, far))

    def follow_path(self, points: Iterable[PointLike]) -> Self:
        """Walk through exactly these `points`, in turn.

        There is no search, and walls do not stop it. Only pymunk, an agent that holds, or another
        team can. To walk the same points a second time, call `stop` first.
        """
        return self._give(FollowPath(as_points(points, "points")))

    def hold(self) -> Self:
        """Stand here until the next order. Nothing moves it, and no agent passes through it."""
        return self._give(Hold())

    # Settings.

    @property
    def slot(self) -> int:
        """Its row in the arrays of `Navigation.crowd`. It may change when any agent is removed."""
        return self._driver.slot

    @property
    def speed(self) -> float:
        """Its top speed, in pixels per second. Set it to 0 to freeze it: it keeps its order."""
        return self._driver.arrays.speed.item(self.slot)

    @speed.setter
    def speed(self, speed: float) -> None:
        self._driver.arrays.speed[self.slot] = as_number(speed, "speed", zero=True)

    @property
    def radius(self) -> float:
        """The radius of its body, in pixels. You can set it."""
        return self._driver.radius

    @radius.setter
    def radius(self, radius: float) -> None:
        self._driver.resize(radius)

    @property
    def priority(self) -> float | None:
        """When two agents meet, the one with the lower priority gives way. You can set it.

        `None` counts as 0. With equal priorities the smaller body gives way.
        """
        return self._driver.settings.priority

    @priority.setter
    def priority(self, priority: float | None) -> None:
        self._driver.arrays.priority[self.slot] = as_priority(priority)
        self._driver.settings.priority = priority

    @property
    def team(self) -> Hashable:
        """Any name or number, or `None` for no team. You can set it."""
        return self._driver.settings.team

    @team.setter
    def team(self, team: Hashable) -> None:
        self._driver.planner.table.set_team(self.slot, as_team(team))
        self._driver.settings.team = team

    @property
    def flying(self) -> bool:
        """Whether it was added as a flier."""
        return self._driver.record.flies

    @property
    def offset(self) -> Point:
        """From the sprite's position to the centre of the body, in pixels."""
        offset = self._driver.arrays.offset.item(self.slot)
        return offset.real, offset.imag

    @property
    def terrain_costs(self) -> dict[str, float] | None:
        """A copy of the terrain costs that it was added with, or `None`."""
        costs = self._driver.record.terrain_costs
        return dict(costs) if costs else None

    # State. None of these searches, and they still answer once the agent is removed.

    @property
    def velocity(self) -> Point:
        """How it moved in the last update, as `(x, y)` in pixels per second.

        With `move=False` this is how your game should move it. It allows for walls and other
        agents.
        """
        slot = self._driver.record.slot
        velocity = 0j if slot == NONE else self._driver.arrays.velocity.item(slot)
        return velocity.real, velocity.imag

    @property
    def heading(self) -> Point:
        """The way that it goes, as a steady `(x, y)` of length 1. It keeps its value at rest."""
        heading = self._driver.facing[0]
        return heading.real / abs(heading), heading.imag / abs(heading)

    @property
    def direction(self) -> str:
        """`"up"`, `"down"`, `"left"` or `"right"`, for picking an animation.

        It keeps each value for at least 0.2 s, so that the picture does not flicker, and keeps it
        at rest.
        """
        return DIRECTIONS[self._driver.facing[1]]

    @property
    def path(self) -> Path | None:
        """The `Path` that it follows, or `None`.

        It starts where the agent was when it planned. If many agents share a target, it starts
        where the agent is now.
        """
        return self._driver.planner.path_of(self._driver.record)

    @property
    def distance_left(self) -> float:
        """Pixels still to walk along its path: 0 at rest, and `math.inf` until it has a path."""
        if self.status == Status.PLANNING:
            return math.inf
        is_at_rest = self._driver.record.slot == NONE or self._driver.finished
        return 0.0 if is_at_rest else self._driver.arrays.remaining.item(self.slot)

    def get_next_path_position(self) -> Point:
        """The next point to walk straight to, or its own position if it has nowhere to go."""
        return self._driver.planner.next_point(self._driver.record) or self.position

    def is_target_reachable(self) -> bool:
        """Whether there is a way to its target, for a body of its size."""
        target, grid = self.target_position, self._driver.grid
        return target is not None and grid.is_reachable(
            self.position, target, radius=self.radius, terrain_costs=self.terrain_costs
        )

    # Links.

    @property
    def link(self) -> Link | None:
        """The `Link` that it is crossing, or `None`."""
        return self._driver.link

    @property
    def link_exit(self) -> Point | None:
        """The point where the link that it is crossing comes out, or `None`."""
        if self.link is None:
            return None
        exit = exit_ahead(self._driver.planner.table, self._driver.record)
        return exit.real, exit.imag

    def finish_link(self) -> None:
        """Let it walk on from where it now is, after your `on_link_reached` returned `True`."""
        driver = self._driver
        if driver.link is not None:
            driver.link = None
            driver.arrays.needs_wall_check[self.slot] = True
            driver.stop()
            self._actor.order.begin(driver)


# For `Navigation`. These are no methods, so that they stay out of a game's sight.


def actor_of(agent: NavigationAgent) -> Actor:
    return agent._actor


def take_settings(agent: NavigationAgent) -> Settings:
    """Remove an agent from its navigation, if it has one still."""
    agent.remove()
    return agent._driver.settings


def rehome(agent: NavigationAgent, director: Director, driver: CrowdDriver) -> None:
    """Put a removed agent to work with a new driver, on what is left of its last order."""
    order, old = agent._actor.order_for_new_map(), agent._driver
    NavigationAgent.__init__(agent, director, driver)
    driver.take_over_from(old)
    agent._give(order)
