"""Our step against `arcade.PhysicsEnginePlatformer`: the very same numbers, frame for frame."""

import math
import random

import arcade
from hypothesis import example, given, settings
from hypothesis import strategies as st

from benchmarks.platformer import levels
from benchmarks.platformer.player import outside_kernel
from pathing.platformer.engine.kernels.step import Body, sense, step
from pathing.platformer.engine.kernels.world import LADDER, NONE, SOLID, World
from pathing.platformer.engine.pieces import Pieces
from pathing.scene.side_view.outlines import look_of, outline_of
from pathing.scene.side_view.terrain import Layer, Terrain


@outside_kernel
def our_update(world: World, body: Body) -> None:
    """The engine moves the platforms first."""
    world.time = 1
    sense(world, body)
    step(world, body)
    world.time = 0


def blob(chance):
    """A polygon, which may be concave, at no round numbers."""
    sprite = arcade.SpriteSolidColor(120, 120, chance.uniform(0, 900), chance.uniform(100, 600))
    angles = sorted(chance.uniform(0, math.tau) for _ in range(chance.randint(3, 7)))
    radii = [chance.uniform(30, 60) for _ in angles]
    points = [(r * math.cos(a), r * math.sin(a)) for r, a in zip(radii, angles, strict=True)]
    sprite.hit_box = arcade.hitbox.HitBox(points, sprite.position)
    sprite.angle = chance.choice((0, 90, 17.5))
    return sprite


def cluttered_scene(chance):
    scene = levels.scene_of(levels.hills(chance.random(), 14, 10))
    # A spatial hash gives hits in the order of their addresses, so the engine would not repeat.
    scene.walls.disable_spatial_hashing()
    scene.walls.extend([blob(chance) for _ in range(3)])
    belt = arcade.SpriteSolidColor(200, 6, chance.uniform(0, 900), chance.uniform(200, 500))
    belt.change_x = 1.5
    scene.walls.append(belt)
    for _ in range(3):
        start, (dx, dy) = (
            (chance.randrange(12), chance.randrange(3, 8)),
            chance.choice([(2, 0), (0, 2), (1, -2)]),
        )
        speed = chance.choice((0.7, 1, 2, 3.3, 7))
        scene.add_lift(start, (start[0] + dx, start[1] + dy), speed, chance.randint(1, 2))
    return scene


def some_body(chance):
    if chance.random() < 0.3:
        sprite = arcade.SpriteSolidColor(*chance.choice([(40, 60), (13, 7), (90, 20)]))
    else:
        sprite = levels.sprite_of(chance.choice([*levels.BODIES, "detailed robot"]))
    sprite.scale_x *= chance.choice((1, -1, 0.77))
    return sprite


@settings(max_examples=25)
@example(seed=13812, gravity=1, speed=4, jump_speed=14.005)  # The order of two hits counts.
@given(
    seed=st.integers(0, 10**6),
    gravity=st.sampled_from([0.125, 0.5, 1, 1.2, 0.345]),
    speed=st.sampled_from([0.6, 1.5, 4, 5, 7.3, 10]),
    jump_speed=st.sampled_from([9.5, 20, 14.005]),
)
def test_the_step_matches_the_engine(seed, gravity, speed, jump_speed):
    chance = random.Random(seed)
    scene, sprite, pieces = cluttered_scene(chance), some_body(chance), Pieces()
    engine = arcade.PhysicsEnginePlatformer(
        sprite, scene.lifts, gravity, [scene.ladders], scene.walls
    )
    terrain, shape = Terrain(pieces), pieces.shapes.get(outline_of(look_of(sprite)))
    layers = [Layer("walls", SOLID, scene.walls), Layer("platforms", SOLID, scene.lifts)]
    terrain.follow([*layers, Layer("ladders", LADDER, scene.ladders)])
    body = Body(shape=shape.row, gravity=gravity, senses=SOLID | LADDER)
    for frame in range(400):
        if frame % 100 == 0 or sprite.top < 0:  # Anywhere, even in a wall, and often on a lift.
            x, y = chance.choice(
                [*scene.lifts, *scene.walls[-6:], chance.choice(scene.walls)]
            ).position
            sprite.position = body.x, body.y = (
                x + chance.uniform(-40, 40),
                y + chance.uniform(0, 150),
            )
            sprite.change_y = body.vy = chance.choice((0, 0, -70))
        if chance.random() < 0.08:
            sprite.change_x = body.vx = speed * chance.choice((-1, 0, 1))
        if chance.random() < 0.03:
            sprite.change_y = body.vy = chance.choice((jump_speed, speed, -speed))
        terrain.sweep()
        our_update(pieces.world, body)
        engine.update()
        assert (body.x, body.y, body.vy) == (*sprite.position, sprite.change_y), frame
        position = sprite.position
        assert engine.can_jump() == (body.ground != NONE)
        sprite.position = position
        assert engine.is_on_ladder() == bool(body.touches & LADDER)
