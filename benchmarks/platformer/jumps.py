"""Counts the jumps that agents miss in the unmodified engine, or tours `map_with_ladders`.

python -m benchmarks.platformer.jumps [--seed N] [--jumps N]
python -m benchmarks.platformer.jumps --tour
"""

import argparse
import itertools
import random
from collections import Counter

import arcade

from ..timing import print_table
from . import levels
from .player import PerfectPlayer
from .routes import LEVEL_HEIGHT, NUMBERS, places_of

HABITS = "plain", "flips", "flips early", "offset and flips", "changes texture"
GRAZE_FRAMES = 3  # A jump may touch a corner on its way, for fewer frames than this.
ERRAND_FRAMES = 12_000


class Referee:
    """Plays an agent in its own engine, as a game would, and watches that it keeps the rules.

    A jump is missed if the agent is hurt, or falls out of the level, or comes down anywhere but
    on the ledge, ladder or lift that it meant to at take-off.
    """

    def __init__(self, scene, numbers, feet, habit="plain", lifts_first=True):
        body, gravity, self.speed, self.jump_speed = numbers
        self.scene, self.habit, self.lifts_first = scene, habit, lifts_first
        self.sprite = sprite = levels.sprite_of(body)
        if "offset" in habit:
            points = [(x + 14, y + 5) for x, y in sprite.hit_box.points]
            sprite.hit_box = arcade.hitbox.HitBox(points, sprite.position, sprite.scale)
        levels.stand(sprite, feet)
        self._textures = sprite.texture, sprite.texture.flip_left_right()
        self.engine, self._lift_mover = scene.engine(sprite, gravity), scene.lift_mover()
        self.nav = scene.navigation(gravity)
        self.agent = self.nav.add_agent(
            sprite, speed=self.speed, jump_speed=self.jump_speed, engine=self.engine
        )
        self.counts, self.track, self._meant, self._astray = Counter(), [], None, 0

    def play_frame(self):
        sprite, engine = self.sprite, self.engine
        if self.lifts_first:
            self._lift_mover.update()
        position, rise = sprite.position, sprite.change_y
        self.nav.update()
        assert sprite.position == position and sprite.change_x in (-self.speed, 0, self.speed)
        if sprite.change_y != rise and engine.is_on_ladder():
            assert sprite.change_y in (-self.speed, 0, self.speed)
        elif sprite.change_y != rise:
            assert sprite.change_y == self.jump_speed and rise <= 0 and engine.can_jump()
            self._check_landing(GRAZE_FRAMES)
            self.counts["jumps"] += 1
            self._meant = self._planned_landing()
        if not self.lifts_first:
            self._lift_mover.update()
        if self.habit == "flips early":
            self._animate()
        rise = sprite.change_y
        hits = engine.update()
        self._animate()
        self.track.append(levels.feet_of(sprite))
        if sprite.top < -200 or sprite.collides_with_list(self.scene.hazards):
            self.counts["missed" if self._meant else "hurt"] += 1
            self._meant = None
            return False
        has_landed = hits and rise <= engine.gravity_constant and sprite.change_y > rise - 0.01
        if self._meant and ((has_landed and engine.can_jump()) or engine.is_on_ladder()):
            self._check_landing(1, hits)
        return True

    def _animate(self):
        sprite = self.sprite
        if sprite.change_x and "flips" in self.habit:
            sprite.scale_x = abs(sprite.scale_x) * (1 if sprite.change_x > 0 else -1)
        elif sprite.change_x and self.habit == "changes texture":
            sprite.texture = self._textures[sprite.change_x < 0]
            sprite.sync_hit_box_to_texture()

    def _planned_landing(self):
        driver = self.agent._driver
        graph, node = driver.fields.builder.graph, driver.runner.node
        return "lift" if graph.lifts[node] >= 0 else tuple(graph.points[node])

    def _check_landing(self, frames, hits=()):
        meant, sprite = self._meant, self.sprite
        if not meant:
            return
        if meant == "lift":
            sprite.center_y -= 16
            is_there = any(
                lift in hits or sprite.collides_with_sprite(lift) for lift in self.scene.lifts
            )
            sprite.center_y += 16
        else:
            (x, y), is_on_ladder = levels.feet_of(sprite), self.engine.is_on_ladder()
            run, rise = abs(x - meant[0]), abs(y - meant[1])
            is_there = run <= 1.5 * levels.TILE and rise <= run + (
                sprite.height if is_on_ladder else 16
            )
        self._astray += frames
        if is_there or self._astray >= GRAZE_FRAMES:
            self.counts["missed"] += not is_there
            self._meant, self._astray = None, 0

    def go_to(self, place):
        """True if it gets there."""
        self.agent.target_position = place[0], place[1] + (self.sprite.top - self.sprite.bottom) / 2
        for _ in range(ERRAND_FRAMES):
            if not self.play_frame():
                return False
            if self.agent.is_navigation_finished():
                break
        else:
            self.counts["timed out"] += 1
            self._meant = None  # It is about to be put elsewhere, perhaps in mid-jump.
        x, y = self.track[-1]
        return (
            abs(x - place[0]) <= 2 * self.speed + 15 * ("offset" in self.habit)
            and abs(y - place[1]) <= 2 * LEVEL_HEIGHT
        )


def scenes(seed):
    for round_number in itertools.count(seed * 1000):
        name = levels.ARCADE_MAPS[round_number % len(levels.ARCADE_MAPS)]
        yield "Arcade's maps", levels.scene_of_map(levels.map_path(name))
        yield "Generated hills", levels.scene_of(levels.hills(round_number))
        yield "Generated caves", levels.scene_of(levels.caves(round_number))
        yield "Generated lifts", levels.lifts(round_number)


def run_errands(scene, chance, errands=6):
    numbers, habit = chance.choice(NUMBERS), chance.choice(HABITS)
    places = places_of(scene, levels.sprite_of(numbers[0]))
    referee = Referee(scene, numbers, chance.choice(places), habit, chance.random() < 0.5)
    for _ in range(errands):
        if not referee.go_to(chance.choice(places)):
            levels.stand(referee.sprite, chance.choice(places))
    return referee


def tour(numbers):
    """The ledges of `map_with_ladders` that it reaches from the player's start, and their count.

    One that a perfect player with its numbers cannot reach even from the top ledge is left out.
    """
    scene = levels.scene_of_map(levels.map_path("map_with_ladders"))
    places = places_of(scene, levels.sprite_of(numbers[0]))
    ledges = list({round(y): (x, y) for x, y in places if y % 64 < 1}.values())
    top = levels.sprite_of(numbers[0], max(ledges, key=lambda ledge: ledge[1]))
    player = PerfectPlayer(scene, top, *numbers[1:])
    ledges = [ledge for ledge in ledges if player.soonest(ledge, 10, LEVEL_HEIGHT) is not None]
    referee, reached = Referee(scene, numbers, places[0]), 0
    for ledge in ledges:
        levels.stand(referee.sprite, (128, 64))
        reached += referee.go_to(ledge)
    return reached, len(ledges)


def print_jumps(seed, jumps):
    chance, counts = random.Random(seed), {}
    for name, scene in scenes(seed):
        counts.setdefault(name, Counter()).update(run_errands(scene, chance).counts)
        if sum(each["jumps"] for each in counts.values()) >= jumps:
            break
    columns = ["jumps", "missed", "hurt", "timed out"]
    rows = ([name, *(f"{each[column]:,}" for column in columns)] for name, each in counts.items())
    header = ["Levels", "Jumps", "Missed", "Hurt otherwise", "Errands that timed out"]
    print_table("Jumps in the real engine", header, rows)


def print_tour():
    rows = ((", ".join(map(str, each)), "{} of {}".format(*tour(each))) for each in NUMBERS)
    print_table("`map_with_ladders`", ["Body, gravity, speed, jump", "Ledges reached"], rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jumps", type=int, default=2000)
    parser.add_argument("--tour", action="store_true")
    options = parser.parse_args()
    if options.tour:
        print_tour()
    else:
        print_jumps(options.seed, options.jumps)


if __name__ == "__main__":
    main()
