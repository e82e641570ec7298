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
    """`Navigation.add_agent` makes one. Giving it the order that it already has is free.

    Events follow pyglet's protocol, as in `agent.push_handlers(on_target_reached=attack)`. Each
    handler gets the agent, after the step, so it may give a new order or kill the sprite.
    """

    def __init__(self, director: Director, driver: CrowdDriver) -> None:
        super().__init__(director, driver)
        self._driver = driver
        driver.record.owner = self._actor

    # Orders.

    def go_to(self, target: Any, *, stop_distance: float | None = None) -> Self:
        """Walk to a point or a sprite, or to the nearest by path of several.

        A solid sprite, such as a building, is reached at its edge. `target` then says which sprite
        it chose. It chooses again if that one is killed or walled in.

        Args:
            stop_distance: Stop this far from the point, or from the sprite's centre.
        """
        if stop_distance is not None:
            stop_distance = as_number(stop_distance, "stop_distance", zero=True)
        options = as_targets(target, "target")
        if len(options) != 1 or type(options[0]) is not tuple:
            return self._give(GoToNearest(options, stop_distance) if options else Order())
        return self._give(GoNear(options[0], stop_distance) if stop_distance else GoTo(options[0]))

    def follow(self, sprite: Any, *, near: float, far: float) -> Self:
        """Keep a sprite company, between `near` and `far` from it, and out of its way."""
        position_of(sprite, "sprite")
        near, far = as_number(near, "near", zero=True), as_number(far, "far")
        if near > far:
            raise ValueError(f"near must not be more than far: {near:g} is more than {far:g}")
        return self._give(Follow(sprite, near, far))

    def follow_path(self, points: Iterable[PointLike]) -> Self:
        """Walk exactly these points in turn. There is no search: only physics can stop it."""
        return self._give(FollowPath(as_points(points, "points")))

    def hold(self) -> Self:
        """Stand here until the next order. Nothing moves it, and no agent passes through it."""
        return self._give(Hold())

    # Settings.

    @property
    def slot(self) -> int:
        """Its row in the arrays of `Navigation.crowd`, until another agent is removed."""
        return self._driver.slot

    @property
    def speed(self) -> float:
        """Pixels per second. At 0 it stands still and keeps its order."""
        return self._driver.arrays.speed.item(self.slot)

    @speed.setter
    def speed(self, speed: float) -> None:
        self._driver.arrays.speed[self.slot] = as_number(speed, "speed", zero=True)

    @property
    def radius(self) -> float:
        return self._driver.radius

    @radius.setter
    def radius(self, radius: float) -> None:
        self._driver.resize(radius)

    @property
    def priority(self) -> float | None:
        """Of two agents, the one with the lower priority gives way. `None` counts as 0.

        With equal priorities the smaller body gives way.
        """
        return self._driver.settings.priority

    @priority.setter
    def priority(self, priority: float | None) -> None:
        self._driver.arrays.priority[self.slot] = as_priority(priority)
        self._driver.settings.priority = priority

    @property
    def team(self) -> Hashable:
        """Any name or number, or `None`. Two of different teams never push or pass through."""
        return self._driver.settings.team

    @team.setter
    def team(self, team: Hashable) -> None:
        self._driver.planner.table.set_team(self.slot, as_team(team))
        self._driver.settings.team = team

    @property
    def flying(self) -> bool:
        return self._driver.record.flies

    @property
    def offset(self) -> Point:
        """From the sprite's position to the centre of the body, in pixels."""
        offset = self._driver.arrays.offset.item(self.slot)
        return offset.real, offset.imag

    @property
    def terrain_costs(self) -> dict[str, float] | None:
        costs = self._driver.record.terrain_costs
        return dict(costs) if costs else None

    # State. None of these searches, and they still answer once the agent is removed.

    @property
    def velocity(self) -> Point:
        """Pixels per second over the last update; with `move=False`, what the game should apply."""
        slot = self._driver.record.slot
        velocity = 0j if slot == NONE else self._driver.arrays.velocity.item(slot)
        return velocity.real, velocity.imag

    @property
    def heading(self) -> Point:
        """For animation: the way that it goes, as a steady unit vector. It stays so at rest."""
        heading = self._driver.facing[0]
        return heading.real / abs(heading), heading.imag / abs(heading)

    @property
    def direction(self) -> str:
        """For animation: `"up"`, `"down"`, `"left"` or `"right"`. It never flickers."""
        return DIRECTIONS[self._driver.facing[1]]

    @property
    def path(self) -> Path | None:
        """The way that it follows: as planned, or from where it is now if it shares a field."""
        return self._driver.planner.path_of(self._driver.record)

    @property
    def distance_left(self) -> float:
        """Pixels still to walk along its path: 0 at rest, and `math.inf` until it has a path."""
        if self.status == Status.PLANNING:
            return math.inf
        is_at_rest = self._driver.record.slot == NONE or self._driver.finished
        return 0.0 if is_at_rest else self._driver.arrays.remaining.item(self.slot)

    def get_next_path_position(self) -> Point:
        """The point to walk straight to; its own position when there is nowhere to go."""
        return self._driver.planner.next_point(self._driver.record) or self.position

    def is_target_reachable(self) -> bool:
        target, grid = self.target_position, self._driver.grid
        return target is not None and grid.is_reachable(
            self.position, target, radius=self.radius, terrain_costs=self.terrain_costs
        )

    # Links.

    @property
    def link(self) -> Link | None:
        """The link that it is crossing."""
        return self._driver.link

    @property
    def link_exit(self) -> Point | None:
        """Where the link that it is crossing comes out."""
        if self.link is None:
            return None
        exit = exit_ahead(self._driver.planner.table, self._driver.record)
        return exit.real, exit.imag

    def finish_link(self) -> None:
        """Hand the agent back, wherever it now is, after `on_link_reached` returned True."""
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
    order, old = agent._actor.last_order or Order(), agent._driver
    NavigationAgent.__init__(agent, director, driver)
    driver.take_over_from(old)
    agent._give(order)
