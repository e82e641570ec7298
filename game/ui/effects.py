"""Sparks, rings and sounds for what the world announces."""

import math
import random
import time
from typing import NamedTuple

import arcade
from arcade.types import Color

from .. import sprites
from ..pieces import Point

MAX_SPARKS = 400
SOUND_GAP = 0.08  # Seconds. A dash through the horde squashes dozens at once.


class Effect(NamedTuple):
    sound: str  # One of Arcade's built-in sounds.
    color: str = "#ffffff"
    sparks: int = 0
    ring: float = 0  # Its final width, in tiles.
    shake: float = 0  # In tiles.


EFFECTS = {
    "gem": Effect("coin1", "#ffe066", 12, 2.5),
    "wisp": Effect("coin2", "#ffe066", 20, 3.5),
    "heart": Effect("upgrade1", "#ff5c8a", 12, 2.5),
    "flare": Effect("upgrade4", "#8ff0ff", 30, 26, 0.15),
    "unlock": Effect("secret2", "#5fe08a", 0, 9),
    "dash": Effect("jump3", ring=1.6),
    "squash": Effect("hit2", "#e0304c", 6, shake=0.05),
    "hurt": Effect("hurt3", "#ffffff", 12, 2, 0.28),
    "door": Effect("hit4", "#e0a458", 5),
    "build": Effect("rockHit2", "#b4cdf7", 6, 1.8),
    "demolish": Effect("hit1", "#7fa3e8", 10),
    "teleport": Effect("phaseJump1", "#b48cff", 18, 4),
    "refuse": Effect("error2"),
    "reload": Effect("coin4"),
    "won": Effect("secret4", "#5fe08a", 50, 12),
    "lost": Effect("gameover3", "#8ff0ff", 40, 6, 0.4),
}


class Sounds:
    """With no audio device, pyglet falls back on its silent driver."""

    def __init__(self, is_muted: bool) -> None:
        self.is_muted = is_muted
        self._played: dict[str, float] = {}
        self._sounds = {
            event: arcade.load_sound(f":resources:sounds/{effect.sound}.wav")
            for event, effect in EFFECTS.items()
        }

    def play(self, event: str) -> None:
        now = time.monotonic()
        if not self.is_muted and now - self._played.get(event, -math.inf) > SOUND_GAP:
            self._played[event] = now
            arcade.play_sound(self._sounds[event], volume=0.35)


class Spark(arcade.Sprite):
    """A picture that drifts and changes size while it fades."""

    def __init__(
        self, name: str, position: Point, color: str, widths: tuple[float, float], seconds: float
    ) -> None:
        super().__init__(sprites.texture(name), 1, *position)
        self.color = Color.from_hex_string(color)
        self._widths, self._seconds, self._age = widths, seconds, 0.0
        self.update(0)

    def update(self, delta_time: float = 1 / 60, *args: object, **kwargs: object) -> None:
        self._age += delta_time
        left = 1 - self._age / self._seconds
        if left <= 0:
            self.kill()
            return
        first, last = self._widths
        self.size = (last + (first - last) * left**2,) * 2
        self.alpha = int(255 * min(1, 2 * left))
        self.center_x += self.change_x * left * delta_time
        self.center_y += self.change_y * left * delta_time


class Sparks(arcade.SpriteList[Spark]):
    def __init__(self, tile: float) -> None:
        super().__init__()
        self._tile = tile
        self._rng = random.Random(0)

    def burst(self, effect: Effect, position: Point) -> None:
        tile, rng = self._tile, self._rng
        if effect.ring:
            widths = (tile / 2, effect.ring * tile)
            self.append(Spark("ring", position, effect.color, widths, 0.3 + effect.ring / 40))
        for _ in range(min(effect.sparks, MAX_SPARKS - len(self))):
            widths = (rng.uniform(0.18, 0.34) * tile, 0.06 * tile)
            spark = Spark("spark", position, effect.color, widths, rng.uniform(0.3, 0.6))
            speed, turn = rng.uniform(2, 7) * tile, rng.uniform(0, math.tau)
            spark.velocity = (speed * math.cos(turn), speed * math.sin(turn))
            self.append(spark)

    def trail(self, position: Point) -> None:
        self.append(Spark("spark", position, "#8ff0ff", (0.6 * self._tile, 0.1 * self._tile), 0.35))
