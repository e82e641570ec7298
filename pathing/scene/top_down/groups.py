"""Checks a call of `Navigation.move_group`, and works out each member's place."""

from collections.abc import Hashable, Iterable
from typing import Any, NamedTuple

import numpy as np

from ...checks import Point, as_points
from ...crowd.formations import SHAPES, Shape, plan_march
from ...crowd.planner import Planner
from ..agents.director import Actor, Director
from .agent import NavigationAgent, actor_of
from .driver import top_down
from .orders import TakePlace


class GroupMove(NamedTuple):
    point: Point
    formation: Shape
    match_speed: bool
    token: Hashable  # Tells this group from another that was sent to the same point.


def actors_of(agents: Any, director: Director) -> list[Actor]:
    """Each once. Agents that have been removed are left out, since units die while selected."""
    if not isinstance(agents, Iterable):
        raise TypeError(f"agents must be a list of agents, not {agents!r}")
    actors: dict[Actor, None] = {}
    for agent in agents:
        if not isinstance(agent, NavigationAgent):
            raise TypeError(f"agents must hold what add_agent returns, not {agent!r}")
        actor = actor_of(agent)
        if director.actors.get(id(agent.sprite)) is actor:
            actors[actor] = None
        elif not actor.removed:
            raise ValueError(f"agents holds one of another Navigation: {agent!r}")
    return list(actors)


def as_formation(formation: Any, count: int) -> Shape:
    if isinstance(formation, str):
        if formation != "keep" and formation not in SHAPES:
            names = ", ".join(map(repr, ["keep", *SHAPES]))
            raise ValueError(f"formation must be {names} or a list of offsets, not {formation!r}")
        return formation
    offsets = tuple(as_points(formation, "formation"))
    if len(offsets) < count:
        raise ValueError(f"formation has {len(offsets)} offsets, for {count} agents")
    return offsets


def move_group(actors: list[Actor], move: GroupMove, director: Director, planner: Planner) -> None:
    if _is_under_way(actors, move):
        for actor in actors:
            if type(actor.order) is not TakePlace:
                director.give(actor, actor.order.as_routine())
        return
    records = [top_down(actor.driver).record for actor in actors]
    starts = np.array([complex(*actor.driver.position) for actor in actors])
    march, places = plan_march(planner.table, planner.grid, records, starts, move[:3])
    points = zip(places.real.tolist(), places.imag.tolist(), strict=True)
    for actor, point in zip(actors, points, strict=True):
        director.give(actor, TakePlace(point, move))
    planner.start_march(march)


def _is_under_way(actors: list[Actor], move: GroupMove) -> bool:
    """Whether they were all sent together in this way, though some may have died since."""
    orders = [actor.order.as_routine() for actor in actors]
    first = orders[0]
    return (
        isinstance(first, TakePlace)
        and first.group_move[:-1] == move[:-1]
        and all(
            type(order) is TakePlace and order.group_move is first.group_move for order in orders
        )
    )
