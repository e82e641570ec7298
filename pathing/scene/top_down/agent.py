"""`NavigationAgent`: an agent of a top-down game."""

from collections.abc import Hashable
from typing import Self

from ...checks import Point, as_number
from ...crowd.crossing import exit_ahead
from ...crowd.kernels.state import NONE
from ...grid.links import Link
from ...search.path import Path
from ..agents.agent import Agent
from ..agents.director import Director
from .driver import CrowdDriver
from .orders import Hold
from .settings import as_priority, as_team


class NavigationAgent(Agent):
    """`Navigation.add_agent` makes one. Giving it the order that it already has is free.

    Events follow pyglet's protocol, as in `agent.push_handlers(on_target_reached=attack)`. Each
    handler gets the agent, after the step, so it may give a new order or kill the sprite.
    """

    def __init__(self, director: Director, driver: CrowdDriver) -> None:
        super().__init__(director, driver)
        self._driver = driver
        self._priority: float | None = None
        self._team: Hashable = None
        driver.record.owner = self._actor

    # Orders.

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
        return self._priority

    @priority.setter
    def priority(self, priority: float | None) -> None:
        self._driver.arrays.priority[self.slot] = as_priority(priority)
        self._priority = priority

    @property
    def team(self) -> Hashable:
        """Any name or number, or `None`. Two of different teams never push or pass through."""
        return self._team

    @team.setter
    def team(self, team: Hashable) -> None:
        self._driver.planner.table.set_team(self.slot, as_team(team))
        self._team = team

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
    def path(self) -> Path | None:
        """The way that it follows: as planned, or from where it is now if it shares a field."""
        return self._driver.planner.path_of(self._driver.record)

    def get_next_path_position(self) -> Point:
        """The point to walk straight to; its own position when there is nowhere to go."""
        return self._driver.planner.next_point(self._driver.record) or self.position

    def is_target_reachable(self) -> bool:
        target, grid = self.target_position, self._driver.planner.grid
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
