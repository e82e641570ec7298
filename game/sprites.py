"""Makes sprites from the pictures in assets/, at the scale of the map being played."""

import math
from functools import cache

import arcade
from arcade.hitbox import RotatableHitBox, algo_bounding_box
from PIL import ImageOps

from .files import ASSETS
from .pieces import Point

ART_TILE = 48  # The size of a tile in the pictures, in pixels.
# The radius of each body in its picture, in pixels. Legs and tails reach further.
ART_RADII = {"player": 16, "swarm": 10.5, "brute": 33, "guard": 16, "swimmer": 14, "wisp": 13}


@cache
def texture(name: str) -> arcade.Texture:
    path = ASSETS / "sprites" / f"{name}.png"
    return arcade.load_texture(path, hit_box_algorithm=algo_bounding_box)


@cache
def pale_texture(name: str) -> arcade.Texture:
    """The same picture in the blue of fright. A sprite's own colour could only darken it."""
    image = texture(name).image
    pale = ImageOps.colorize(image.convert("L"), "#1b2a6b", "#ffffff", "#8fd0ff", 30, 220, 110)
    pale.putalpha(image.getchannel("A"))
    return arcade.Texture(pale, hit_box_algorithm=algo_bounding_box)


def prop(name: str, position: Point, tile: float, angle: float = 0) -> arcade.Sprite:
    return arcade.Sprite(texture(name), tile / ART_TILE, *position, angle)


def figure(name: str, position: Point, radius: float) -> arcade.Sprite:
    return arcade.Sprite(texture(name), radius / ART_RADII[name], *position)


def set_outline(sprite: arcade.Sprite, points: list[Point]) -> None:
    """Give a sprite a hit box, in the pixels of its picture. pymunk takes its shape from that."""
    sprite.hit_box = RotatableHitBox(
        points, position=sprite.position, angle=sprite.angle, scale=sprite.scale
    )


def circle(radius: float, corners: int = 24) -> list[Point]:
    turns = (corner * math.tau / corners for corner in range(corners))
    return [(radius * math.cos(turn), radius * math.sin(turn)) for turn in turns]


def rectangle(width: float, height: float) -> list[Point]:
    return [(x * width / 2, y * height / 2) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
