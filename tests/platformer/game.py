"""A small game for tests: a picture, its navigation, and a record of what agents do."""

import arcade

from benchmarks.platformer import levels
from pathing.scene.agents.status import EVENTS, ORDER_EVENTS


class Game:
    def __init__(self, picture, gravity=1):
        self.scene = levels.scene_of(picture) if isinstance(picture, str | list) else picture
        self.marks, self.gravity, self.engines = self.scene.marks, gravity, []
        self._nav, self._lift_mover = None, self.scene.lift_mover()
        self.events, self.motions, self.statuses = [], set(), set()

    @property
    def nav(self):
        self._nav = self._nav or self.scene.navigation(self.gravity)
        return self._nav

    def sprite(self, mark, body="robot"):
        return levels.sprite_of(body, self.marks.get(mark, mark))

    def player(self, mark):
        sprite = self.sprite(mark, "adventurer")
        self.engines.append(self.scene.engine(sprite, self.gravity))
        return sprite

    def agent(self, mark, engine=False, sprite=None, **numbers):
        sprite = sprite or self.sprite(mark)
        if engine:
            self.engines.append(self.scene.engine(sprite, self.gravity))
        numbers = {"speed": 5, "jump_speed": 20} | numbers
        agent = self.nav.add_agent(sprite, engine=self.engines[-1] if engine else None, **numbers)
        for name in (*EVENTS, *ORDER_EVENTS):
            agent.set_handler(name, lambda _, name=name: self.events.append(name))
        return agent

    def play(self, frames, until=None):
        """The frames that it took. No agent may ever touch a hazard or leave the level."""
        for frame in range(frames):
            self._lift_mover.update()
            self.nav.update()
            for engine in self.engines:
                engine.update()
            for agent in self.nav.agents:
                self.motions.add(agent.motion)
                self.statuses.add(agent.status)
                assert agent.sprite.top > 0
                assert not arcade.check_for_collision_with_list(agent.sprite, self.scene.hazards)
            if until and until():
                return frame + 1
        assert not until, [agent.position for agent in self.nav.agents] + self.nav.agents
        return frames

    def send(self, agent, mark, frames=1500):
        """True if it gets there."""
        x, y = self.marks.get(mark, mark)
        agent.target_position = x, y + 20
        self.play(frames, agent.is_navigation_finished)
        assert agent.is_target_reached() == self.is_at(agent, mark)
        return agent.is_target_reached()

    def is_at(self, agent, mark, within=6):
        (x, y), (mark_x, mark_y) = levels.feet_of(agent.sprite), self.marks.get(mark, mark)
        return abs(x - mark_x) <= within and abs(y - mark_y) <= 6
