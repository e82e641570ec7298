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


def members_of(agents: Any, formation: Any, director: Director) -> tuple[list[Actor], Shape]:
    """Each once. A removed agent is left out with its offset, since units die while selected."""
    if not isinstance(agents, Iterable):
        raise TypeError(f"agents must be a list of agents, not {agents!r}")
    numbers: dict[Actor, int] = {}
    for number, agent in enumerate(agents):
        if not isinstance(agent, NavigationAgent):
            raise TypeError(f"agents must hold what add_agent returns, not {agent!r}")
        actor = actor_of(agent)
        if director.actors.get(id(agent.sprite)) is actor:
            numbers.setdefault(actor, number)
        elif not actor.removed:
            raise ValueError(f"agents holds one of another Navigation: {agent!r}")
    return list(numbers), _as_shape(formation, list(numbers.values()))


def _as_shape(formation: Any, numbers: list[int]) -> Shape:
    if isinstance(formation, str):
        if formation != "keep" and formation not in SHAPES:
            names = ", ".join(map(repr, ["keep", *SHAPES]))
            raise ValueError(f"formation must be {names} or a list of offsets, not {formation!r}")
        return formation
    offsets, count = as_points(formation, "formation"), max(numbers, default=-1) + 1
    if len(offsets) < count:
        raise ValueError(f"formation has {len(offsets)} offsets, for {count} agents")
    return tuple([offsets[number] for number in numbers])


def move_group(actors: list[Actor], move: GroupMove, director: Director, planner: Planner) -> None:
    if _is_under_way(actors, move):
        for actor in actors:
            if type(actor.order) is not TakePlace:
                director.give(actor, actor.order.as_routine())
        return
    records = [top_down(actor.driver).record for actor in actors]
    starts = np.array([complex(*actor.driver.position) for actor in actors])
    march = plan_march(planner.table, planner.grid, records, starts, move[:3])
    places = march.formation.places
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
