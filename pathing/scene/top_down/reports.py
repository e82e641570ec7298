"""Passes on what the crowd's kernels report: to the planner, the sprites, and the game."""

from functools import partial

from ...crowd.crossing import cross, link_ahead
from ...crowd.kernels import state
from ...crowd.kernels.stepping import list_changes
from ...crowd.planner import Planner
from ...crowd.records import AgentRecord
from ..agents.director import Director
from .driver import EVENT_BITS
from .position_sync import PositionSync

_PLANNING = state.NEEDS_PLAN | state.MAY_IMPROVE | state.OFF_FIELD | state.NEEDS_DETOUR
_PUBLIC = sum(EVENT_BITS.values())


class Reports:
    def __init__(self, planner: Planner, sync: PositionSync, director: Director) -> None:
        self._planner, self._table = planner, planner.table
        self._sync, self._director = sync, director

    def collect(self, dt: float) -> None:
        """`dt` is the length of the step just made, or 0 before it."""
        crowd, agents = self._table.crowd, self._table.agents
        list_changes(crowd, dt)
        for slot in crowd.reports[: crowd.report_count].tolist() if crowd.report_count else ():
            record, events = self._table.records[slot], agents.events.item(slot)
            agents.events[slot] = 0
            if events & state.RELOCATED:
                self._sync.place(record, agents.game_position.item(slot))
            if events & _PLANNING:
                self._planner.handle_request(record, events)
            if events & _PUBLIC:
                self._report(record, events)

    def _report(self, record: AgentRecord, events: int) -> None:
        passed = self._table.agents.waypoints_passed
        for name, bit in EVENT_BITS.items():
            if events & bit == state.LINK_REACHED:
                self._director.later(record.owner, partial(self._reach_link, record))
            elif events & bit:
                times = passed[record.slot] if bit == state.WAYPOINT_REACHED else 1
                self._director.report(record.owner, [name] * times)
        passed[record.slot] = 0

    def _reach_link(self, record: AgentRecord) -> None:
        """The agent is carried across, unless the game's handler takes over."""
        if self._table.agents.activity[record.slot] != state.ON_LINK:
            return
        actor = record.owner
        driver, order, taken_over = actor.driver, actor.order, False
        driver.link = link_ahead(self._table, record)
        if driver.link is None:
            self._planner.restart(record)
            return
        try:
            taken_over = bool(actor.agent.dispatch_event("on_link_reached", actor.agent))
        finally:
            if driver.link is not None and not taken_over:
                driver.link = None
                self._sync.place(record, cross(self._table, record))
                if actor.order is not order:
                    actor.order.begin(driver)
