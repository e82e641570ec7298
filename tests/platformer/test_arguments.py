"""Bad arguments get errors that say what to do."""

import arcade
import pytest

import pathing
from benchmarks.platformer import levels
from pathing import PlatformNavigation

from .game import Game


@pytest.mark.parametrize(
    ("numbers", "message"),
    [
        ({"speed": 140}, r"speed is in pixels per frame.*per second, give 2\.33"),
        ({"jump_speed": 900}, r"jump_speed is in pixels per frame.*give 15"),
        ({"climb_speed": 120}, "climb_speed is in pixels per frame"),
        ({"speed": -1}, "speed must be zero or a positive"),
        ({"speed": 1e-9}, "speed must be at least"),
        ({"speed": "fast"}, "speed must be zero or a positive"),
        ({"jump_speed": -20}, "jump_speed must be zero or a positive"),
        ({"jump_speed": float("nan")}, "jump_speed must be"),
        ({"max_drop": -1}, "max_drop must be"),
        ({"jump_speed": 99}, "stays in the air for 396 frames"),
    ],
)
def test_bad_numbers(numbers, message):
    game = Game("a #", gravity=0.5)
    with pytest.raises(ValueError, match=message):
        game.agent("a", **numbers)
    assert not game.nav.agents
    game.play(1)


@pytest.mark.parametrize("gravity", [0, -1, 1500, None])
def test_bad_gravity(gravity):
    with pytest.raises(ValueError, match="gravity_constant"):
        PlatformNavigation(arcade.SpriteList(lazy=True), gravity_constant=gravity)


def test_bad_lists_sprites_and_engines():
    game = Game("a #")
    sprite = game.sprite("a")
    with pytest.raises(TypeError, match="ladders must be a SpriteList"):
        PlatformNavigation(game.scene.walls, ladders=[sprite])
    with pytest.raises(TypeError, match=r"engine must be an arcade\.PhysicsEnginePlatformer"):
        PlatformNavigation.from_engine(arcade.PhysicsEngineSimple(sprite))
    with pytest.raises(TypeError, match=r"sprite must be an arcade\.Sprite"):
        game.agent("a", sprite=arcade.BasicSprite(sprite.texture))
    with pytest.raises(ValueError, match="engine must be the one made for this sprite"):
        game.nav.add_agent(sprite, speed=1, jump_speed=1, engine=game.scene.lift_mover())
    sprite.hit_box = arcade.hitbox.HitBox([(0, 0), (9, 0), (9, 9), (0, 0)])
    with pytest.raises(ValueError, match="no corner given twice"):
        game.agent("a", sprite=sprite)


def test_a_second_engine_may_not_move_the_lifts_too():
    scene, sprite = levels.lifts(0), levels.sprite_of("robot")
    nav = PlatformNavigation.from_engine(
        arcade.PhysicsEnginePlatformer(levels.sprite_of("slime"), scene.lifts)
    )
    engine = arcade.PhysicsEnginePlatformer(sprite, scene.lifts)
    with pytest.raises(ValueError, match="give them to this one among its `walls`"):
        nav.add_agent(sprite, speed=4, jump_speed=12, engine=engine)


def test_layers_that_are_missing(tmp_path):
    path = levels.write_map(tmp_path / "cave.json", "#")
    with pytest.raises(pathing.LevelError, match=r"ladders names 'Vines'.*cave.json.*'Platforms'"):
        PlatformNavigation.from_level(pathing.load_level(path), gravity_constant=1, ladders="Vines")
    path.write_text(path.read_text().replace("Platforms", "Rocks"))
    with pytest.raises(pathing.LevelError, match=r"Its layers are 'Rocks'.*walls="):
        PlatformNavigation.from_level(pathing.load_level(path), gravity_constant=1)


def test_a_level_with_nothing_in_it_and_a_closed_navigation():
    nav, sprite = PlatformNavigation(None), levels.sprite_of("robot")
    agent = (
        nav.add_agent(sprite, speed=4, jump_speed=10)
        .wander()
        .chase(levels.sprite_of("slime", (99, 0)))
    )
    for _ in range(100):
        nav.update()
    assert agent.motion == "fall" and sprite.change_y == -50
    nav.close()
    nav.update()
    assert sprite.velocity == (0, 0)
    with pytest.raises(ValueError, match="closed"):
        nav.add_agent(sprite, speed=4, jump_speed=10)
