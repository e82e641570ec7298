"""Brings a chaser's body into contact with its target's, so gently that it does not shove it.

A pymunk collision handler fires only on contact, and a contact at speed pushes. So the last steps
go by the exact gap between the two shapes.
"""

import numpy as np

from ...crowd.kernels.state import BY_PHYSICS
from ...crowd.kernels.tuning import CONTACT_GAIN, CONTACT_SPEED
from ...crowd.records import Goal
from ...crowd.table import AgentTable
from ..physics.bodies import Bodies
from ..physics.contacts import GapProbe
from .targets import SpriteTarget

PROBE_RANGE = 2.0  # Times a chaser's stop distance and radius: well past both bodies' corners.


def measure_gaps(table: AgentTable, bodies: Bodies, dt: float) -> None:
    """Set `touch_normal` and `touch_gap` for each chaser that is near its target's body."""
    agents, count = table.agents, len(table.records)
    agents.touch_normal[:count] = 0
    on_last_leg = agents.route_next[:count] == agents.route_last[:count]
    slots = np.flatnonzero(
        agents.touches[:count] & on_last_leg & (agents.moved_by[:count] == BY_PHYSICS)
    )
    if not len(slots):
        return
    goals = agents.goal[slots]
    ranges = PROBE_RANGE * (agents.stop_distance[slots] + agents.radius[slots])
    ranges += agents.speed[slots] * dt
    near = (
        np.abs(table.crowd.goals.position[goals] - agents.position[slots]) < ranges
    ) & agents.route_complete[slots]
    chasers: dict[Goal, list[int]] = {}
    for slot in slots[near & agents.route_final[slots]].tolist():
        if group := table.records[slot].group:
            chasers.setdefault(group.goal, []).append(slot)
    for goal, near_slots in chasers.items():
        assert isinstance(goal.target, SpriteTarget)
        _measure_gaps_to(goal.target, near_slots, table, bodies, float(ranges.max()), dt)


def _measure_gaps_to(
    target: SpriteTarget,
    slots: list[int],
    table: AgentTable,
    bodies: Bodies,
    distance: float,
    dt: float,
) -> None:
    if (record := target.record) in bodies.driven and record is not None:
        bodies.mark_chased(record)
        body = bodies.driven[record].body
    elif (found := bodies.find_body(target.sprite)) is not None:
        body = found
    else:
        return
    probe, shift = GapProbe(body, distance), complex(*body.velocity) * dt
    for slot in slots:
        gap, normal = probe.gap_from(bodies.driven[table.records[slot]].body)
        table.agents.touch_normal[slot] = normal
        # It stops just short of the shape, and only then creeps into it.
        creep = CONTACT_SPEED * 2 * table.agents.radius.item(slot) * dt + CONTACT_GAIN * abs(shift)
        closing = gap + (creep / 2 if gap <= creep else -creep / 2)
        table.agents.touch_gap[slot] = gap
        table.agents.touch_travel[slot] = closing + (shift * normal.conjugate()).real
