"""Runs the orders of one navigation's agents: their turns to think, their events, their kills."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from .driver import Clock, Driver
from .guard import Guard
from .kills import KillWatch
from .orders import Order
from .pursuits import Pursuits
from .status import Status

THINKING_INTERVAL = 0.1  # Seconds between an order's thoughts, such as a look for its target.


@dataclass(eq=False, slots=True)
class Actor:
    """An agent, as the director knows it. Only the director changes this."""

    driver: Driver
    agent: Any  # The handle that the game holds, which dispatches its events.
    order: Order = field(default_factory=Order)
    removed: bool = False
    last_order: Order = field(default_factory=Order)  # What it was doing when it was removed.
    lost: tuple[Any, Order] | None = None  # A target that was killed, and the order that ended.

    def order_for_new_map(self) -> Order:
        """Games move the player to the next map's lists by a call that looks just like a kill."""
        return self.lost[1] if self.lost and self.lost[0].sprite_lists else self.last_order


class Director:
    def __init__(self, seed: int) -> None:
        self.clock = Clock(seed)
        self.actors: dict[int, Actor] = {}  # By the sprite's id, oldest first.
        self._kills = KillWatch(self._on_kill)
        self._pursuits = Pursuits[Actor](self._kills)
        self._thinkers: deque[tuple[Actor, Order]] = deque()
        self._thoughts_owed = 0.0
        self._relieved: dict[Actor, None] = {}  # Guards who are to drop all but their routine.
        # If a handler raises, what is left here runs in the next update.
        self._pending: deque[tuple[Actor, Order, Callable[[], object]]] = deque()

    # Coming and going.

    def check_new(self, sprite: Any) -> None:
        """A sprite that a pool has taken out of its lists and put back may be added afresh."""
        if id(sprite) in self.actors:
            if not self._kills.was_unlisted(sprite):
                raise ValueError("sprite is already an agent")
            self._on_kill(sprite)

    def add(self, driver: Driver, agent: Any) -> Actor:
        actor = self.actors[id(driver.sprite)] = Actor(driver, agent)
        self._kills.watch(driver.sprite)
        return actor

    def remove(self, actor: Actor) -> None:
        if actor.removed:
            return
        sprite, actor.last_order = actor.driver.sprite, actor.order.on_new_map()
        self._change_order(actor, Order())
        actor.removed = True
        actor.driver.remove(self._kills.is_dying(sprite))
        self._kills.forget(sprite)
        del self.actors[id(sprite)]

    def close(self) -> None:
        for actor in list(self.actors.values()):
            self.remove(actor)
        self._pending.clear()
        self._thinkers.clear()

    def follow_kills(self) -> None:
        self._kills.poll()

    def _on_kill(self, sprite: Any) -> None:
        for actor in self._pursuits.pursuers_of(sprite):
            had_goal = actor.driver.status != Status.IDLE
            actor.lost = sprite, actor.order.on_new_map()
            order = actor.order.without(sprite, actor.driver)
            if order is actor.order:
                self._pursuits.set(actor, order.sprites())
                has_ended = had_goal and actor.driver.status == Status.IDLE
            else:
                self._change_order(actor, order)
                has_ended = actor.driver.finished
            if has_ended and not order.goes_on():
                self._announce(actor, "on_navigation_finished")
        if id(sprite) in self.actors:
            self.remove(self.actors[id(sprite)])

    # Orders.

    def give(self, actor: Actor, order: Order) -> None:
        """Giving the order that it has changes nothing."""
        current = actor.order
        if order == current or actor.removed:
            self._relieved.pop(actor, None)
        elif isinstance(current, Guard) and order == current.routine != Order():
            # This waits for the update, as `patrol(...).chase(...)` may be repeated every tick.
            self._relieved[actor] = None
        else:
            actor.lost = None
            self._change_order(actor, order)

    def _change_order(self, actor: Actor, order: Order) -> None:
        self._relieved.pop(actor, None)
        self._pursuits.set(actor, order.sprites())
        old, actor.order = actor.order, order
        if order.thinks:
            self._thinkers.append((actor, order))
        if not actor.driver.suspended:  # A new guard lets its routine run on.
            (order.think if order.as_routine() is old else order.begin)(actor.driver)
        self._take_news(actor)

    def think(self, dt: float) -> None:
        """Give orders their turns in rotation, so that each tick takes a like share."""
        for actor in list(self._relieved):
            self._change_order(actor, actor.order.as_routine())
        thinkers = self._thinkers
        self._thoughts_owed += len(thinkers) * min(dt / THINKING_INTERVAL, 1)
        while thinkers and self._thoughts_owed > 0:
            self._thoughts_owed -= 1
            actor, order = thinkers.popleft()
            if actor.order is order:
                thinkers.append((actor, order))
                if not actor.driver.suspended:
                    order.think(actor.driver)
                    self._take_news(actor)

    # Events.

    def report(self, actor: Actor, events: Iterable[str]) -> None:
        """Queue what a driver says has happened, as far as it means that under the order."""
        order = actor.order
        for event in events:
            if event == "on_navigation_finished":
                if not order.goes_on():
                    self._announce(actor, event)
                self.later(actor, partial(_arrive, actor))
            elif event != "on_target_reached" or order.has_target():
                self._announce(actor, event)

    def _take_news(self, actor: Actor) -> None:
        while actor.driver.news:
            self._announce(actor, actor.driver.news.pop(0))

    def _announce(self, actor: Actor, event: str) -> None:
        self.later(actor, partial(actor.agent.dispatch_event, event, actor.agent))

    def later(self, actor: Actor, action: Callable[[], object]) -> None:
        """Run something among the events, unless the agent's order has changed by then."""
        self._pending.append((actor, actor.order, action))

    def fire_events(self) -> None:
        while self._pending:
            actor, order, action = self._pending.popleft()
            if actor.order is order and not actor.removed:
                action()


def _arrive(actor: Actor) -> None:
    if actor.driver.finished:
        actor.order.arrive(actor.driver)
