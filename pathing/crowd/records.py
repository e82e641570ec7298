"""What the crowd keeps in Python objects rather than arrays: for each agent, goal and group."""

from collections.abc import Hashable
from typing import Any, Protocol

from ..checks import Point
from ..search.grid import TerrainCosts
from ..search.nav_graph import NavGraph
from ..search.path import Path
from ..search.requests import PathRequest


class Target(Protocol):
    """A sprite that agents chase or flee."""

    sprite: Any

    def centre(self) -> Point: ...

    def radius(self) -> float:
        """Of the largest circle about that centre that fits in it."""

    def agent_id(self) -> int:
        """NONE unless it is an agent itself."""


class AgentRecord:
    """What the crowd knows of one agent beyond its arrays."""

    __slots__ = ("flies", "group", "nav_graph", "owner", "path", "request", "slot", "terrain_costs")

    def __init__(self, slot: int, nav_graph: NavGraph, terrain_costs: TerrainCosts) -> None:
        self.owner: Any = None  # Whatever the scene keeps for this agent.
        self.slot = slot  # NONE once removed.
        self.nav_graph = nav_graph
        self.terrain_costs = terrain_costs
        self.flies = False
        self.group: GoalGroup | None = None
        self.request: PathRequest | None = None
        self.path: Path | None = None


class Goal:
    """A point or a sprite that some agents walk to, or away from."""

    def __init__(
        self,
        key: Hashable,
        index: int,
        target: Target | None,
        safe_distance: float | None,
        made_in: int,
    ) -> None:
        self.key = key
        self.index = index  # In `Crowd.goals`.
        self.target = target  # None for a fixed point.
        self.safe_distance = safe_distance  # Set when it is fled from.
        self.position: Point = (0.0, 0.0)
        self.barred_teams: set[int] = set()  # Those that have to go round someone immovable.
        self.made_in = made_in  # The number of the update.
        self.groups: dict[NavGraph, GoalGroup] = {}


class GoalGroup:
    """Those of a goal's agents that use one nav_graph."""

    def __init__(self, goal: Goal, nav_graph: NavGraph) -> None:
        self.goal, self.nav_graph = goal, nav_graph
        self.records: dict[
            AgentRecord, None
        ] = {}  # A set that keeps its order, so that runs repeat.
