"""Times building the moves, repairing them, and a frame of many chasers.

python -m benchmarks.platformer.speed [build] [edit] [crowd] [horde]
"""

import gc
import random
import sys
import tempfile
from functools import partial
from pathlib import Path

import arcade
import numpy as np

import pathing

from ..timing import best_of, print_table, seconds
from . import levels
from .routes import places_of

GRAVITY, SPEED, JUMP_SPEED = 1, 5, 20
NUMBERS = {"speed": SPEED, "jump_speed": JUMP_SPEED}
FRAMES = 900


def generated_maps(folder, sizes):
    for make in (levels.hills, levels.caves):
        for columns, rows in sizes:
            path = Path(folder, f"{make.__name__}{columns}.json")
            yield (
                f"{make.__name__}, {columns}x{rows}",
                levels.write_map(path, make(1, columns, rows)),
            )


def build(scene, sprite):
    nav = scene.navigation(GRAVITY)
    nav.add_agent(sprite, **NUMBERS).remove()


def build_rows(folder):
    maps = [(name, levels.map_path(name)) for name in levels.ARCADE_MAPS]
    for name, path in [*maps, *generated_maps(folder, [(40, 14), (250, 60)])]:
        load = partial(arcade.load_tilemap, path, scaling=0.5, lazy=True)
        repeats = 3 if "250" in name else 15
        loading = best_of(repeats, load)
        scene, sprite = levels.scene_of_map(path, hashed=False), levels.sprite_of("robot")
        building = best_of(repeats, partial(build, scene, sprite))
        times = [f"{each * 1000:.1f} ms" for each in (loading, building)]
        yield name, f"{len(scene.walls):,}", *times, f"{building / loading:.2f}x"


def edit_rows():
    """A tile is killed, until a chaser that needed a new field has one."""
    for columns, rows in (40, 14), (250, 60), (2500, 60):
        scene, chance = levels.scene_of(levels.hills(1, columns, rows)), random.Random(0)
        nav, sprite = scene.navigation(GRAVITY), levels.sprite_of("robot", (32, 400))
        building = seconds(partial(nav.add_agent, sprite, **NUMBERS))
        graph, totals, frames = nav.agents[0]._driver.fields.builder.graph, [], []
        for _ in range(10):
            nav.update()
        for wall in chance.sample(list(scene.walls), 20):
            wall.kill()
            times = [seconds(nav.update)]
            while not graph.settled:
                times.append(seconds(nav.update))
            totals.append(sum(times))
            frames += times
        figures = building, np.median(totals), max(frames)
        yield f"hills, {columns}x{rows}", *(f"{each * 1000:.1f} ms" for each in figures)


class Runaway:
    """A player who runs to and fro and jumps, and starts again on falling out of the level."""

    def __init__(self, scene, home):
        self.sprite, self._home, self._chance = (
            levels.sprite_of("adventurer", home),
            home,
            random.Random(0),
        )
        self._engine = arcade.PhysicsEnginePlatformer(
            self.sprite, scene.lifts, GRAVITY, scene.ladders, scene.walls
        )

    def update(self):
        sprite, chance = self.sprite, self._chance
        if not sprite.change_x or chance.random() < 1 / 150:
            sprite.change_x = chance.choice((-7, 7))
        if chance.random() < 1 / 20 and self._engine.can_jump():
            sprite.change_y = JUMP_SPEED
        self._engine.update()
        if sprite.top < 0:
            levels.stand(sprite, self._home)


def bare_loop(sprites):
    """Seconds to assign each sprite a ready-made new position. They are put back afterwards."""
    sprites, old = list(sprites), [sprite.position for sprite in sprites]

    def assign(points):
        for sprite, point in zip(sprites, points, strict=True):
            sprite.position = point

    return min(seconds(partial(assign, points)) for points in ([(x + 1, y) for x, y in old], old))


def play_crowd(scene, count):
    """Seconds for each frame, for the bare loop and for an engine each; and the share moving."""
    chance = random.Random(0)
    places = places_of(scene, levels.sprite_of("robot"))
    player, nav = Runaway(scene, sorted(places)[len(places) // 2]), scene.navigation(GRAVITY)
    chasers = arcade.SpriteList(lazy=True)
    for _ in range(count):
        chasers.append(levels.sprite_of("robot", chance.choice(places)))
        nav.add_agent(chasers[-1], **NUMBERS).chase(player.sprite)
    own = [scene.engine(levels.sprite_of("robot", chance.choice(places))) for _ in range(20)]

    def update_engines():
        for engine, chaser in zip(own, chasers, strict=False):
            engine.player_sprite.position = chaser.position
            engine.player_sprite.velocity = chaser.velocity
            engine.update()

    ours, bare, engines, moving = [], [], [], []
    gc.collect()
    for frame in range(FRAMES):
        player.update()
        ours.append(seconds(nav.update))
        if frame % 30 == 0:
            bare.append(bare_loop(chasers))
            engines.append(seconds(update_engines) * count / len(own))
            moving.append(np.mean([any(sprite.velocity) for sprite in chasers]))
    return ours, np.median(bare), np.mean(engines), np.mean(moving)


def crowd_row(name, make_scene, count):
    """Runs repeat exactly, so a frame's time is the lesser of two: the other was disturbed."""
    runs = [play_crowd(make_scene(), count) for _ in range(2)]
    frames, floor, engines, moving = (np.min(each, axis=0) for each in zip(*runs, strict=True))
    ratios = f"{frames.mean() / floor:.1f}x", f"{engines / frames.mean():.0f}x"
    times = f"{frames.mean() * 1000:.2f} ms", f"{frames.max() * 1000:.1f} ms"
    return name, f"{count:,}", f"{moving:.0%}", *ratios, *times


def hills_row(columns, rows, count):
    picture = levels.hills(1, columns, rows)
    return crowd_row(f"hills, {columns}x{rows}", partial(levels.scene_of, picture), count)


def crowd_rows(parts):
    if "crowd" in parts:
        for name in ("level_1", "level_2", "map_with_ladders"):
            yield crowd_row(name, partial(levels.scene_of_map, levels.map_path(name)), 1000)
        yield hills_row(40, 14, 1000)
        yield hills_row(250, 60, 1000)
    if "horde" in parts:
        yield hills_row(250, 60, 10_000)


def main():
    parts = sys.argv[1:] or ["build", "edit", "crowd", "horde"]
    pathing.warm_up(game="side_view")
    if "build" in parts:
        with tempfile.TemporaryDirectory() as folder:
            header = ["Map", "Walls", "`load_tilemap`", "Building", "Ratio"]
            print_table("From sprite lists to an agent's moves", header, build_rows(folder))
    if "edit" in parts:
        header = ["Level", "Building", "Repair, in all", "Slowest frame"]
        print_table("Killing a wall", header, edit_rows())
    if "crowd" in parts or "horde" in parts:
        header = ["Level", "Chasers", "Moving", "To the bare loop", "Faster than engines"]
        header += ["Frame", "Slowest frame"]
        print_table("Chasers of a running, jumping player", header, crowd_rows(parts))


if __name__ == "__main__":
    main()
