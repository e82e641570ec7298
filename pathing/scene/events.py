"""Collects what kernels report about agents, and acts on it once the step is over."""

from __future__ import annotations

from collections import deque
from typing import TYPE_CHECKING

from ..crowd.crossing import cross, link_ahead
from ..crowd.kernels import state as crowd
from ..crowd.kernels.stepping import list_changes
from ..crowd.planner import Planner
from .agent import EVENTS, NavigationAgent
from .orders import Order
from .position_sync import Movers

if TYPE_CHECKING:
    from ..crowd.table import Member

ARRIVAL = "arrival"  # Not an event: the order's turn, after the game's handlers.
_PLANNING = crowd.NEEDS_PLAN | crowd.MAY_IMPROVE | crowd.OFF_FIELD
_PUBLIC = sum(EVENTS.values())


class Events:
    def __init__(self, planner: Planner, movers: Movers) -> None:
        self._planner, self._roster, self._movers = planner, planner.roster, movers
        # If a handler raises, what is left here fires in the next update.
        self._queue: deque[tuple[NavigationAgent, Order, str]] = deque()

    def collect(self, dt: float) -> None:
        """`dt` is the length of the step just made, or 0 before it."""
        state, agents = self._roster.crowd, self._roster.agents
        list_changes(state, dt)
        for slot in state.reports[: state.report_count].tolist() if state.report_count else ():
            member, events = self._roster.members[slot], agents.events.item(slot)
            agents.events[slot] = 0
            if events & crowd.RELOCATED:
                self._movers.place(member, agents.origin.item(slot))
            if events & _PLANNING:
                self._planner.heed(member, events)
            if events & _PUBLIC:
                self._enqueue(member, events)

    def _enqueue(self, member: Member, events: int) -> None:
        agent, passed = member.owner, self._roster.agents.waypoints_passed
        order = agent._order
        if not order.has_target():
            events &= ~crowd.TARGET_REACHED
        for name, event in EVENTS.items():
            if events & event and not (event == crowd.FINISHED and order.goes_on()):
                times = passed[member.slot] if event == crowd.WAYPOINT_REACHED else 1
                self._queue.extend([(agent, order, name)] * times)
        passed[member.slot] = 0
        if events & crowd.FINISHED:
            self._queue.append((agent, order, ARRIVAL))

    def announce_finished(self, agent: NavigationAgent) -> None:
        self._queue.append((agent, agent._order, "on_navigation_finished"))

    def fire(self) -> None:
        """An event is dropped if an earlier handler has removed its agent or changed its order."""
        while self._queue:
            agent, order, name = self._queue.popleft()
            if agent._order is not order or agent._member.slot == crowd.NONE:
                continue
            if name == ARRIVAL:
                if self._roster.agents.finished[agent._member.slot]:
                    order.arrive(agent)
            elif name == "on_link_reached":
                self._reach_link(agent)
            else:
                agent.dispatch_event(name, agent)

    def _reach_link(self, agent: NavigationAgent) -> None:
        member = agent._member
        if self._roster.agents.activity[member.slot] != crowd.ON_LINK:
            return
        agent.link = link_ahead(self._roster, member)
        if agent.link is None:
            self._planner.restart(member)
            return
        taken_over, order = False, agent._order
        try:
            taken_over = bool(agent.dispatch_event("on_link_reached", agent))
        finally:
            if agent.link is not None and not taken_over:
                agent.link = None
                self._movers.place(member, cross(self._roster, member))
                if agent._order is not order:
                    agent._order.begin(agent)

    def clear(self) -> None:
        self._queue.clear()
