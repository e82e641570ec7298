"""What an agent has been told to do. An order picks goals; the planner finds the way."""

from __future__ import annotations

import math
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar

from ..checks import MAX_COORDINATE, Point
from .sprites import radius_of

if TYPE_CHECKING:
    from .agent import NavigationAgent

# The default stop distance, as a share of both radii. Plain sprites overlap a little, so that
# Arcade's collision checks see them touch. Bodies cannot, and would shove their target.
PLAIN_REACH, BODY_REACH = 0.95, 1.02
BAFFLED = 1.0  # Seconds that a patrol stands near a point that it cannot reach.
LONGEST_PAUSE = 0.8  # Seconds that a wanderer stands between walks.


@dataclass
class Order:
    """No order: stand still. Equal orders are the same, so giving one again changes nothing."""

    thinks: ClassVar[bool] = False  # Whether `think` is to be called several times a second.

    def begin(self, agent: NavigationAgent) -> None:
        agent._planner.stop(agent._record)

    def think(self, agent: NavigationAgent) -> None:
        pass

    def arrive(self, agent: NavigationAgent) -> None:
        """Called at the end of each walk, after the game's handlers."""

    def goes_on(self) -> bool:
        """Whether the current walk is only one of several."""
        return False

    def has_target(self) -> bool:
        """Whether the current walk ends at something that the game asked for."""
        return True

    def sprite(self) -> Any:
        return None


@dataclass
class GoTo(Order):
    point: Point

    def begin(self, agent: NavigationAgent) -> None:
        agent._planner.go_to(agent._record, self.point)


@dataclass
class Patrol(Order):
    points: list[Point]
    loop: bool
    thinks: ClassVar[bool] = True
    leg: int = field(default=0, compare=False)
    leaves_at: float = field(default=math.inf, compare=False)

    def begin(self, agent: NavigationAgent) -> None:
        self.leaves_at = math.inf
        agent._planner.go_to(agent._record, self.points[self.leg])

    def goes_on(self) -> bool:
        return self.leg + 1 < len(self.points) or (self.loop and len(self.points) > 1)

    def arrive(self, agent: NavigationAgent) -> None:
        if self.goes_on():
            self.leaves_at = agent._navigation.time + (0 if agent.is_target_reached() else BAFFLED)
            self.think(agent)

    def think(self, agent: NavigationAgent) -> None:
        if agent._navigation.time >= self.leaves_at:
            self.leg = (self.leg + 1) % len(self.points)
            self.begin(agent)


@dataclass
class Wander(Order):
    distance: float
    thinks: ClassVar[bool] = True
    leaves_at: float = field(default=0.0, compare=False)

    def begin(self, agent: NavigationAgent) -> None:
        """The walk is picked at the next thought, which spreads a crowd's over a few ticks."""
        super().begin(agent)
        self.leaves_at = 0

    def think(self, agent: NavigationAgent) -> None:
        navigation = agent._navigation
        if navigation.time >= self.leaves_at or agent.status == "stuck":
            point = navigation.grid.random_point(
                agent.position,
                within=self.distance,
                seed=navigation.random,
                radius=agent.radius,
                terrain_costs=agent._record.terrain_costs,
            )
            if point is not None:
                self.leaves_at = math.inf
                agent._planner.go_to(agent._record, point)

    def goes_on(self) -> bool:
        return True

    def arrive(self, agent: NavigationAgent) -> None:
        self.leaves_at = agent._navigation.time + agent._navigation.random.random() * LONGEST_PAUSE


@dataclass
class Chase(Order):
    target: Any
    stop_distance: float | None

    def begin(self, agent: NavigationAgent) -> None:
        agent._planner.chase(agent._record, self.target, self._radius(agent), self.reach(agent))

    def reach(self, agent: NavigationAgent) -> float:
        if self.stop_distance is not None:
            return self.stop_distance
        share = BODY_REACH if agent._has_body() else PLAIN_REACH
        return (self._radius(agent) + agent.radius) * share

    def _radius(self, agent: NavigationAgent) -> float:
        """The target's. One body has to stay clear of another's corners too."""
        bodies = agent._navigation._sync.bodies
        corners = bodies.reach_of_sprite(self.target) if bodies and agent._has_body() else 0.0
        return max(radius_of(self.target), corners)

    def sprite(self) -> Any:
        return self.target


@dataclass
class ChaseOnSight(Chase):
    """Chase on sight. Out of sight, go to where it was last seen, then back to the routine."""

    sight_range: float
    routine: Order = field(compare=False)
    thinks: ClassVar[bool] = True
    sees: bool = field(default=False, compare=False)
    last_seen: Point | None = field(default=None, compare=False)

    def begin(self, agent: NavigationAgent) -> None:
        self.sees, self.last_seen = False, None
        self.routine.begin(agent)
        self.think(agent)

    def think(self, agent: NavigationAgent) -> None:
        here, (x, y) = agent.position, self.target.position
        sees = math.dist(here, (x, y)) <= min(self.sight_range, MAX_COORDINATE / 2)
        sees = sees and agent._navigation.grid.has_line_of_sight(
            here, (x, y), terrain_costs=agent._record.terrain_costs
        )
        if sees:
            self.last_seen = (x, y)
            if not self.sees:
                super().begin(agent)
        elif self.last_seen is None:
            self.routine.think(agent)
        elif self.sees:
            agent._planner.go_to(agent._record, self.last_seen)
        self.sees = sees

    def goes_on(self) -> bool:
        return not self.sees and (self.last_seen is not None or self.routine.goes_on())

    def has_target(self) -> bool:
        return self.sees or self.last_seen is None

    def arrive(self, agent: NavigationAgent) -> None:
        if self.last_seen is None:
            self.routine.arrive(agent)
        elif not self.sees:
            self.begin(agent)


@dataclass
class Flee(Order):
    threat: Any
    safe_distance: float

    def begin(self, agent: NavigationAgent) -> None:
        agent._planner.flee(agent._record, self.threat, self.safe_distance)

    def sprite(self) -> Any:
        return self.threat
