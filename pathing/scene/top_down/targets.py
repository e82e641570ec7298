"""A sprite as agents see it when they chase or flee it."""

from collections.abc import Mapping
from typing import Any

from ...checks import Point
from ...crowd.kernels.state import NONE, Agents
from ...crowd.records import AgentRecord
from ..hit_boxes import extent_of, turned


class SpriteTarget:
    """Its centre is that of its body if it is an agent, and else that of its hit box."""

    def __init__(self, sprite: Any, records: Mapping[int, AgentRecord], agents: Agents) -> None:
        self.sprite = sprite
        self._records, self._agents = records, agents
        self._shape: object = self
        self._measure()

    def _measure(self) -> None:
        box = getattr(self.sprite, "hit_box", None)
        shape = box and (box.points, box.scale)
        if shape != self._shape:
            self._shape, self._extent = shape, extent_of(self.sprite)

    @property
    def record(self) -> AgentRecord | None:
        return self._records.get(id(self.sprite))

    def centre(self) -> Point:
        self._measure()
        (x, y), record = self.sprite.position, self.record
        if record is None:
            offset = turned(self._extent.centre, self.sprite)
        else:
            offset = self._agents.offset.item(record.slot)
        return x + offset.real, y + offset.imag

    def radius(self) -> float:
        if (record := self.record) is None:
            return self._extent.inradius
        radius = self._agents.radius.item(record.slot)
        return min(self._extent.inradius or radius, radius)

    def agent_id(self) -> int:
        record = self.record
        return self._agents.id.item(record.slot) if record else NONE
