"""Loading and reloading Tiled maps, beside `arcade.load_tilemap`.

Run `python -m benchmarks.loading [grid] [scene] [save] [watch] [leak] [levels]`; with none,
all run.
"""

import argparse
import gc
import os
import statistics
import tempfile
import threading
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

os.environ.setdefault("ARCADE_HEADLESS", "True")

import arcade
import numpy as np
import pymunk
from PIL import Image

import pathing

from .timing import print_table, seconds

FRAME = 1 / 60
LAYERS = ("Ground", "Detail")
FLOORS, KINDS = 48, 64  # gids above FLOORS are walls
WARM_UP_RELOADS = 300  # enough to fill the grid's log of edits, which is bounded
LEVEL_CHANGES = 200

MAP = """<?xml version="1.0" encoding="UTF-8"?>
<map version="1.8" tiledversion="1.8.2" orientation="orthogonal" renderorder="right-down"
 width="{side}" height="{side}" tilewidth="32" tileheight="32" infinite="0"
 nextlayerid="4" nextobjectid="1000000">
<tileset firstgid="1" name="tiles" tilewidth="32" tileheight="32" tilecount="64" columns="8">
<image source="tiles.png" width="256" height="256"/>{walls}</tileset>
{layers}
<objectgroup id="3" name="Things">{objects}</objectgroup>
</map>"""
LAYER = """<layer id="{id}" name="{name}" width="{side}" height="{side}">
<data encoding="csv">{data}</data></layer>"""
OBJECT = """<object id="{id}" {kind} x="{x}" y="{y}" width="32" height="32">
<properties><property name="note" value="text"/></properties></object>"""
OBJECT_KINDS = ('gid="3"', 'type="wall"', 'type="coin"')


class Town:
    """A map of two full layers, with blocks of wall tiles on the second."""

    def __init__(self, folder, side, objects=0):
        self.path = Path(folder) / f"town_{side}.tmx"
        self._random = np.random.default_rng(side)
        self._gids = self._random.integers(1, FLOORS + 1, (2, side, side))
        blocks = np.kron(self._random.random((side // 4, side // 4)) < 0.2, np.ones((4, 4), bool))
        self._gids[1][blocks] = self._random.integers(FLOORS + 1, KINDS + 1, blocks.sum())
        self._objects = "".join(
            OBJECT.format(id=number, kind=OBJECT_KINDS[number % 3], x=x, y=y)
            for number, (x, y) in enumerate(32 * self._random.integers(1, side, (objects, 2)), 1)
        )
        pixels = np.random.default_rng(0).integers(0, 256, (256, 256, 3), np.uint8)
        Image.fromarray(pixels).save(self.path.with_name("tiles.png"))
        self.save()

    def edit(self, count):
        rows, columns = self._random.integers(0, self._gids.shape[1], (2, count))
        self._gids[1, rows, columns] = self._random.integers(1, KINDS + 1, count)

    def save(self):
        side = self._gids.shape[1]
        layers = (
            LAYER.format(id=number, name=name, side=side, data=",".join(map(str, gids.flat)))
            for number, (name, gids) in enumerate(zip(LAYERS, self._gids, strict=True), 1)
        )
        walls = "".join(f'<tile id="{number}" type="wall"/>' for number in range(FLOORS, KINDS))
        temporary = self.path.with_suffix(".saving")
        text = MAP.format(side=side, walls=walls, layers="\n".join(layers), objects=self._objects)
        temporary.write_text(text)
        temporary.replace(self.path)


def resident_mib():
    """Linux only."""
    pages = int(Path("/proc/self/statm").read_text().split()[1])
    return pages * os.sysconf("SC_PAGE_SIZE") / 2**20


def our_grid(path):
    return pathing.GridManager.from_level(pathing.load_level(path))


def our_scene(path):
    return _uploaded(pathing.load_level(path).scene)


def arcade_scene(path):
    return _uploaded(arcade.Scene.from_tilemap(arcade.load_tilemap(path)))


def _uploaded(scene):
    """Our lists put off their OpenGL work until they are drawn. Count it."""
    for name in LAYERS:
        scene[name].write_sprite_buffers_to_gpu()
    return scene


def _measure(load, warm_up_path, path):
    arcade.Window(64, 64, visible=False)
    load(warm_up_path)
    gc.collect()
    memory, kept = resident_mib(), []
    return seconds(lambda: kept.append(load(path))), resident_mib() - memory


def measure(load, folder, side, runs):
    """Median seconds and MiB of a load, each in a new process that has loaded a tiny map."""
    paths = (Town(folder, 8).path, Town(folder, side).path)
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        results = [pool.submit(_measure, load, *paths).result() for _ in range(runs)]
    return np.median(results, axis=0)


def compare(title, load, folder, sides, runs):
    def row(side):
        ours, theirs = (measure(loader, folder, side, runs) for loader in (load, arcade_scene))
        cells = [f"{1000 * spent:,.1f} ms, {memory:.0f} MiB" for spent, memory in (ours, theirs)]
        return [f"{side}x{side}", *cells, f"{theirs[0] / ours[0]:.1f}x"]

    print_table(title, ["Map", "pathing", "`arcade.load_tilemap`", "Faster by"], map(row, sides))


class Game:
    """Chasers on a watched level with pymunk walls, in a window."""

    def __init__(self, town, chasers):
        self.window = arcade.Window(800, 600, visible=False)
        self.level = pathing.load_level(town.path)
        self.space = pymunk.Space()
        manager = pathing.GridManager.from_level(self.level)
        manager.add_walls(self.space)
        self.navigation = pathing.Navigation(manager, watch=True)
        rows, columns = np.nonzero(~self.level.ground().blocked)
        spots = np.random.default_rng(0).choice(len(rows), chasers + 1, replace=False)
        self.player, *self.chasers = (
            arcade.SpriteSolidColor(20, 20, 32.0 * columns[spot] + 16, 32.0 * rows[spot] + 16)
            for spot in spots
        )
        for sprite in self.chasers:
            self.navigation.add_agent(sprite, speed=140).chase(self.player)
        self.tick()
        self.draw()

    def tick(self):
        self.navigation.update(FRAME)
        self.space.step(FRAME)  # pymunk keeps removed shapes until it steps

    def draw(self):
        self.level.scene.draw()
        self.window.ctx.finish()
        self.window.ctx.gc()

    def show_save(self):
        """Play at 60 Hz until the save is drawn. Gives the seconds, and the longest tick."""
        revision, start, ticks = self.level.revision, time.perf_counter(), []
        while self.level.revision == revision:
            frame_start = time.perf_counter()
            ticks.append(seconds(self.tick))
            self.draw()
            time.sleep(max(0, frame_start + FRAME - time.perf_counter()))
        delay = time.perf_counter() - start
        return delay, max(*ticks, *(seconds(self.tick) for _ in range(10)))


def bench_grid(folder, options):
    """Arcade has nothing like this, since it always makes the sprites."""
    spent, memory = measure(our_grid, folder, 256, options.runs)
    row = ["256x256", f"{1000 * spent:,.1f} ms, {memory:.0f} MiB"]
    print_table("File to grid", ["Map", "pathing"], [row])


def bench_scene(folder, options):
    compare("File to scene", our_scene, folder, options.sides, options.runs)


def bench_save(folder, options):
    def row(objects):
        town = Town(folder, 256, objects)
        game = Game(town, chasers=100)
        results = []
        for _ in range(options.saves):
            town.edit(300)
            town.save()
            results.append(game.show_save())
        delays, ticks = 1000 * np.array(results).T
        figures = np.median(delays), delays.max(), np.median(ticks), ticks.max()
        return [f"{objects:,}", *(f"{figure:.0f} ms" for figure in figures)]

    title = f"Save to screen: 300 tiles of 256x256, {options.saves} saves"
    header = ["Objects", "Median", "Worst", "Longest tick, median", "Longest tick, worst"]
    print_table(title, header, map(row, (0, 3000)))


def bench_watch(folder, options):
    path = Town(folder, 256).path
    many = Path(folder) / "many.tmx"
    image = path.with_name("tiles.png").read_bytes()
    layers = ""
    for number in range(500):
        many.with_name(f"{number}.png").write_bytes(image)
        layers += f'<imagelayer name="{number}"><image source="{number}.png"/></imagelayer>'
    many.write_text(path.read_text().replace("</map>", layers + "</map>"))
    for level in map(pathing.load_level, (path, many)):
        mean = statistics.mean(seconds(level.poll) for _ in range(10_000))
        print(
            f"Watching {len(level.files)} files: {1e6 * mean:.1f} us, {mean / FRAME:.2%} of a frame"
        )


def bench_leak(folder, options):
    town = Town(folder, 64)
    game = Game(town, chasers=20)
    for count in range(-WARM_UP_RELOADS, 501):
        # Every other save undoes the last, so that the samples are of one and the same map.
        if count % 2:
            town.edit(100)
            town.save()
        else:
            town = Town(folder, 64)
        revision = game.level.revision
        while game.level.revision == revision:
            game.tick()
        if count % 100:
            continue
        game.draw()
        gc.collect()
        if count >= 0:
            print(
                f"After {count} reloads: {resident_mib():.1f} MiB, {len(gc.get_objects())} "
                f"objects, {threading.active_count()} threads, {len(game.space.shapes)} shapes"
            )


def _change_levels(path, drawn, close):
    """Resident MiB after each change of level, in a game that never calls the collector itself."""
    window = arcade.Window(320, 240, visible=False)
    player, shield = (arcade.SpriteSolidColor(20, 20, x, 48) for x in (48, 112))
    doors, samples, navigation = arcade.SpriteList(), [], None
    for _ in range(LEVEL_CHANGES):
        if navigation and close:
            navigation.close()
            navigation.manager.close()
        level = pathing.load_level(path)
        manager, engine = pathing.GridManager.from_level(level), arcade.PymunkPhysicsEngine()
        doors.clear()
        doors.append(arcade.SpriteSolidColor(32, 32, 208, 208))
        manager.add_obstacles(doors)
        manager.add_obstacles(shield)
        if drawn:
            manager.add_walls(engine)
        navigation = pathing.Navigation(manager, physics=engine)
        for x in range(10):
            enemy = arcade.SpriteSolidColor(20, 20, 400 + 32 * x, 400)
            navigation.add_agent(enemy, speed=140).chase(player)
        for _ in range(3):
            navigation.update(FRAME)
            engine.step(FRAME)
        if drawn:
            level.scene.draw()
            navigation.draw_gizmos()
        window.flip()
        samples.append(resident_mib())
    return samples


def bench_levels(folder, options):
    def row(case):
        side, drawn, close = case
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            samples = pool.submit(_change_levels, Town(folder, side).path, drawn, close).result()
        name = f"{side}x{side}, {'with scene, walls and gizmos' if drawn else 'grid and agents'}"
        peaks = np.reshape(samples, (4, -1)).max(axis=1)
        return [name, "yes" if close else "no", *(f"{mib:.0f}" for mib in (samples[0], *peaks))]

    cases = [(*level, close) for level in ((48, True), (256, False)) for close in (True, False)]
    header = ["Level", "`close()`", "First", "To 50", "To 100", "To 150", "To 200"]
    print_table("Most resident MiB over changes of level", header, map(row, cases))


PARTS = {
    "grid": bench_grid,
    "scene": bench_scene,
    "save": bench_save,
    "watch": bench_watch,
    "leak": bench_leak,
    "levels": bench_levels,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", help=", ".join(PARTS))
    parser.add_argument("--sides", type=int, nargs="+", default=[100, 256, 512])
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--saves", type=int, default=30)
    options = parser.parse_args()
    if unknown := set(options.parts) - set(PARTS):
        parser.error(f"unknown parts: {', '.join(unknown)}")
    with tempfile.TemporaryDirectory() as folder:
        for part in options.parts or PARTS:
            PARTS[part](folder, options)


if __name__ == "__main__":
    main()
