"""A camera that follows the player, stays over the map, and shakes."""

import math

import arcade
from pymunk import Vec2d

from ..player import easing
from ..world import World

FOLLOW_RATE, CALM_RATE = 6, 9  # Per second.
LOOK_AHEAD = 0.25  # Seconds of the player's movement.
LEAST_ZOOM, MOST_ZOOM = 0.25, 3  # By the wheel, as factors of the level's own view.
SHAKE_RATES = 71, 53  # Radians per second in x and y. They differ so that a shake has no pattern.
MARGIN = 1  # Tiles shown beyond the map's edge, so that the HUD never hides any of it.


class FollowCamera(arcade.Camera2D):
    def __init__(self, world: World) -> None:
        super().__init__()
        self.shake = 0.0
        """In tiles. It dies away."""
        self._world = world
        self._magnification = 1.0
        self._focus = world.player.position
        self._clock = 0.0
        self.follow(0)

    def magnify(self, factor: float) -> None:
        self._magnification = min(max(self._magnification * factor, LEAST_ZOOM), MOST_ZOOM)

    def follow(self, delta_time: float) -> None:
        world, window = self._world, arcade.get_window()
        self.match_window()
        self.zoom = self._magnification * window.height / (world.settings["view"] * world.tile)
        ahead = world.player.position + world.player.velocity * LOOK_AHEAD
        self._focus = self._focus.interpolate_to(ahead, easing(FOLLOW_RATE, delta_time))
        self._clock += delta_time
        self.shake *= 1 - easing(CALM_RATE, delta_time)
        phase_x, phase_y = (self._clock * rate for rate in SHAKE_RATES)
        jolt = Vec2d(math.sin(phase_x), math.cos(phase_y)) * self.shake
        left, bottom, right, top = world.level.bounds
        x = self._keep_within(self._focus.x, left, right, window.width)
        y = self._keep_within(self._focus.y, bottom, top, window.height)
        self.position = Vec2d(x, y) + jolt * world.tile

    def _keep_within(self, middle: float, low: float, high: float, pixels: int) -> float:
        half = min(pixels / self.zoom / 2 - MARGIN * self._world.tile, (high - low) / 2)
        return min(max(middle, low + half), high - half)
