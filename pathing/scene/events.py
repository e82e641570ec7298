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
from .position_sync import PositionSync

if TYPE_CHECKING:
    from ..crowd.table import AgentRecord

ARRIVAL = "arrival"  # Not an event: the order's turn, after the game's handlers.
_PLANNING = crowd.NEEDS_PLAN | crowd.MAY_IMPROVE | crowd.OFF_FIELD
_PUBLIC = sum(EVENTS.values())


class Events:
    def __init__(self, planner: Planner, sync: PositionSync) -> None:
        self._planner, self._table, self._sync = planner, planner.table, sync
        # If a handler raises, what is left here fires in the next update.
        self._queue: deque[tuple[NavigationAgent, Order, str]] = deque()

    def collect(self, dt: float) -> None:
        """`dt` is the length of the step just made, or 0 before it."""
        state, agents = self._table.crowd, self._table.agents
        list_changes(state, dt)
        for slot in state.reports[: state.report_count].tolist() if state.report_count else ():
            record, events = self._table.records[slot], agents.events.item(slot)
            agents.events[slot] = 0
            if events & crowd.RELOCATED:
                self._sync.place(record, agents.game_position.item(slot))
            if events & _PLANNING:
                self._planner.handle_request(record, events)
            if events & _PUBLIC:
                self._enqueue(record, events)

    def _enqueue(self, record: AgentRecord, events: int) -> None:
        agent, passed = record.owner, self._table.agents.waypoints_passed
        order = agent._order
        if not order.has_target():
            events &= ~crowd.TARGET_REACHED
        for name, event in EVENTS.items():
            if events & event and not (event == crowd.FINISHED and order.goes_on()):
                times = passed[record.slot] if event == crowd.WAYPOINT_REACHED else 1
                self._queue.extend([(agent, order, name)] * times)
        passed[record.slot] = 0
        if events & crowd.FINISHED:
            self._queue.append((agent, order, ARRIVAL))

    def announce_finished(self, agent: NavigationAgent) -> None:
        self._queue.append((agent, agent._order, "on_navigation_finished"))

    def fire(self) -> None:
        """An event is dropped if an earlier handler has removed its agent or changed its order."""
        while self._queue:
            agent, order, name = self._queue.popleft()
            if agent._order is not order or agent._record.slot == crowd.NONE:
                continue
            if name == ARRIVAL:
                if self._table.agents.finished[agent._record.slot]:
                    order.arrive(agent)
            elif name == "on_link_reached":
                self._reach_link(agent)
            else:
                agent.dispatch_event(name, agent)

    def _reach_link(self, agent: NavigationAgent) -> None:
        record = agent._record
        if self._table.agents.activity[record.slot] != crowd.ON_LINK:
            return
        agent.link = link_ahead(self._table, record)
        if agent.link is None:
            self._planner.restart(record)
            return
        taken_over, order = False, agent._order
        try:
            taken_over = bool(agent.dispatch_event("on_link_reached", agent))
        finally:
            if agent.link is not None and not taken_over:
                agent.link = None
                self._sync.place(record, cross(self._table, record))
                if agent._order is not order:
                    agent._order.begin(agent)

    def clear(self) -> None:
        self._queue.clear()
