"""`NavigationAgent`: an agent of a top-down game."""

from ...checks import Point, as_number
from ...crowd.crossing import exit_ahead
from ...crowd.kernels.state import NONE
from ...grid.links import Link
from ...search.path import Path
from ..agents.agent import Agent
from ..agents.director import Director
from .driver import CrowdDriver


class NavigationAgent(Agent):
    """`Navigation.add_agent` makes one. Giving it the order that it already has is free.

    Events follow pyglet's protocol, as in `agent.push_handlers(on_target_reached=attack)`. Each
    handler gets the agent, after the step, so it may give a new order or kill the sprite.
    """

    def __init__(self, director: Director, driver: CrowdDriver) -> None:
        super().__init__(director, driver)
        self._driver = driver
        driver.record.owner = self._actor

    # Settings.

    @property
    def slot(self) -> int:
        """Its row in the arrays of `Navigation.crowd`, until another agent is removed."""
        return self._driver.slot

    @property
    def speed(self) -> float:
        """Pixels per second."""
        return self._driver.arrays.speed.item(self.slot)

    @speed.setter
    def speed(self, speed: float) -> None:
        self._driver.arrays.speed[self.slot] = as_number(speed, "speed")

    @property
    def radius(self) -> float:
        return self._driver.radius

    @radius.setter
    def radius(self, radius: float) -> None:
        self._driver.resize(radius)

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
