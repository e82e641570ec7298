"""Gives a sprite its place in the crowd: a body of the right size, its arrays, and any physics."""

from typing import Any

from ...checks import position_of
from ...crowd.kernels import state
from ...crowd.planner import Planner
from ...crowd.records import AgentRecord
from ..hit_boxes import extent_of, turned
from .driver import checked_radius, within
from .manager import GridManager
from .position_sync import PositionSync
from .settings import Settings, as_priority
from .sprites import art_angle


def enrol(
    sprite: Any, settings: Settings, manager: GridManager, planner: Planner, sync: PositionSync
) -> AgentRecord:
    """If this raises, nothing has changed."""
    bodies = sync.bodies if settings.move and settings.body is not False else None
    if settings.body and bodies is None:
        raise ValueError("body needs Navigation(physics=...) and move=True")
    own_body = bodies.body_of(sprite, settings.body) if bodies else None
    extent, radius = extent_of(sprite), settings.radius
    if bodies and own_body:
        extent = bodies.extent_for(own_body) or extent
        if radius is None:
            radius = bodies.radius_for(own_body, planner.grid.cell_size) or None
    radius = checked_radius(planner.grid, extent.radius if radius is None else radius)
    offset = turned(extent.centre, sprite) if settings.offset is None else complex(*settings.offset)
    centre = complex(*position_of(sprite, "sprite")) + offset

    record = planner.add(centre, radius, settings.terrain_costs, bool(settings.flying))
    agents, slot = planner.table.agents, record.slot
    _copy_settings(settings, planner, slot)
    agents.offset[slot] = offset
    if settings.facing is None and (own_body or not bodies):  # A body that we make is round.
        agents.half_size[slot] = within(extent.half_size, radius)
    sync.add(record, sprite, None if settings.facing is None else art_angle(settings.facing))
    if bodies:
        agents.moved_by[slot] = state.BY_PHYSICS
        bodies.add(record, sprite, own_body)
        bodies.set_filters(record, manager.wall_mask(record.terrain_costs))
    return record


def _copy_settings(settings: Settings, planner: Planner, slot: int) -> None:
    agents, layer = planner.table.agents, state.AIR if settings.flying else state.GROUND
    agents.speed[slot], agents.acceleration[slot] = settings.speed, settings.acceleration
    agents.ground_slows[slot] = bool(settings.ground_slows)
    agents.layer[slot] = layer if settings.avoidance else state.NO_LAYER
    agents.moved_by[slot] = state.BY_US if settings.move else state.BY_GAME
    agents.priority[slot] = as_priority(settings.priority)
    planner.table.set_team(slot, settings.team)
