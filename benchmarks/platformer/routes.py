"""Scores agents against a perfect player: the places that they reach, and the frames that it takes.

python -m benchmarks.platformer.routes [--seed N]
"""

import argparse
import random
from dataclasses import dataclass, field

import arcade
import numpy as np

from ..timing import print_table
from . import levels
from .player import PerfectPlayer

# The body, and its gravity, speed and jump speed.
NUMBERS = [
    ("robot", 1.0, 5, 20),
    ("adventurer", 1.2, 10, 20),
    ("slime", 0.5, 3, 12),
    ("zombie", 1.0, 4, 17),
    ("alien", 1.5, 7, 26),
    ("tall robot", 1.0, 6, 22),
]
ODD_NUMBERS = [((40, 60), 1.0, 5, 20), ((60, 62), 0.8, 6.5, 17.5), ("detailed zombie", 1.0, 5, 20)]
SMALL_NUMBERS = [((12, 15), 0.35, 1.5, 6), ((10, 22), 0.5, 3, 8), ((14, 14), 0.2, 1, 4.5)]
LEVEL_HEIGHT = 10  # Pixels above or below a place within which a body stands at it.


def places_of(scene, sprite):
    """Where feet rest over the middle of each tile, if a body fits there."""
    engine, places = scene.engine(sprite), []
    for tile in scene.walls:
        levels.stand(sprite, (tile.center_x, tile.top + 0.1))
        if not arcade.check_for_collision_with_lists(sprite, [scene.walls, scene.hazards]):
            for _ in range(20):
                engine.update()
            if engine.can_jump() and not sprite.collides_with_list(scene.hazards):
                places.append(levels.feet_of(sprite))
    return places


def travel(nav, sprite, numbers, place, most_frames, track=None):
    """The frames until a new agent stands at a place, or `None`."""
    _, _, speed, jump_speed = numbers
    agent = nav.add_agent(sprite, speed=speed, jump_speed=jump_speed)
    agent.target_position = place[0], place[1] + (sprite.top - sprite.bottom) / 2
    offset = np.subtract(levels.feet_of(sprite), sprite.position).tolist()
    try:
        for frame in range(most_frames):
            x, y = sprite.center_x + offset[0], sprite.center_y + offset[1]
            is_there = abs(x - place[0]) <= speed and abs(y - place[1]) <= LEVEL_HEIGHT
            if is_there and agent.motion not in ("jump", "fall"):
                return frame
            if agent.is_navigation_finished():
                return None
            nav.update()
            if track is not None:
                track.append((x, y))
        return None
    finally:
        agent.remove()


@dataclass
class Score:
    places: int = 0
    ratios: list = field(default_factory=list)  # Of frames, for each place that was reached.
    misses: list = field(default_factory=list)

    def row(self):
        reached = f"{len(self.ratios) / self.places:.1%}"
        return (
            f"{self.places:,}",
            reached,
            f"{np.mean(self.ratios):.3f}x",
            f"{np.percentile(self.ratios, 95):.2f}x",
        )


def score(scene, numbers, chance, total, starts=2, goals=25):
    body, gravity, speed, jump_speed = numbers
    sprite, nav = levels.sprite_of(body), scene.navigation(gravity)
    places = places_of(scene, sprite)
    for start in chance.sample(places, starts):
        levels.stand(sprite, start)
        player = PerfectPlayer(scene, sprite, gravity, speed, jump_speed)
        states = {place: player.soonest(place, speed, LEVEL_HEIGHT) for place in places}
        in_reach = [place for place, state in states.items() if state]
        for number, place in enumerate(chance.sample(in_reach, min(goals, len(in_reach)))):
            assert number or player.replays(states[place], scene.engine(sprite, gravity))
            best = player.frames_to(states[place])
            levels.stand(sprite, start)
            frames = travel(nav, sprite, numbers, place, 3 * best + 300)
            total.places += 1
            if frames is None:
                total.misses.append((scene, numbers, start, place))
            else:
                total.ratios.append(frames / best)


def scenes(seed):
    for name in levels.ARCADE_MAPS:
        scene = levels.scene_of_map(levels.map_path(name))
        scene.lifts.clear()
        yield "Arcade's maps", scene, NUMBERS
    for number in range(10 * seed, 10 * seed + 4):
        for make in (levels.hills, levels.caves):
            yield f"Generated {make.__name__}", levels.scene_of(make(number)), NUMBERS
            yield (
                "Those, with boxes and detailed hit boxes",
                levels.scene_of(make(number)),
                ODD_NUMBERS,
            )
            yield "Those, with 16 px tiles", levels.scene_of(make(number), 16), SMALL_NUMBERS
        yield "Tilted planks", levels.planks(number), NUMBERS[:2] + ODD_NUMBERS[:1]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seed", type=int, default=0)
    seed = parser.parse_args().seed
    chance, scores = random.Random(seed), {}
    for name, scene, sets_of_numbers in scenes(seed):
        for numbers in sets_of_numbers:
            score(scene, numbers, chance, scores.setdefault(name, Score()), starts=1)
    header = ["Levels", "Places", "Reached", "Frames, on average", "Frames, 95th centile"]
    print_table(
        "To a perfect player", header, ([name, *each.row()] for name, each in scores.items())
    )


if __name__ == "__main__":
    main()
