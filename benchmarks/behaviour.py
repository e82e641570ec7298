"""Measures how crowds behave, in simulated time: jams, throughput and calm.

python -m benchmarks.behaviour [--mazes COUNT]
"""

import argparse
import math
from collections.abc import Iterator

import numpy as np

from . import situations
from .scenes import MOVERS
from .timing import print_table

Row = list[object]
SEEDS = range(5)


def mazes(count: int) -> Iterator[Row]:
    for mover in MOVERS:
        times, overlap = [], 0.0
        for seed in range(count if mover == "plain" else count // 4):
            scene, ticks = situations.maze_run(seed, mover)
            times.append(situations.time_to_rest(scene, ticks))
            overlap = max(overlap, scene.agent_overlap())
        jams = times.count(math.inf)
        yield [
            mover,
            len(times),
            jams,
            f"{np.median(times):.0f} s",
            f"{max(times):.0f} s",
            f"{overlap:.1%}",
        ]


def throughput() -> Iterator[Row]:
    for mover in MOVERS:
        scene = situations.creeps(mover)
        drained = scene.run(60, lambda scene=scene: not scene.nav.agents)
        head_on, hairpin = (situations.gap_rate(bends, mover) for bends in (False, True))
        yield [
            mover,
            f"{drained:.1f} s",
            f"{head_on:.0f}",
            f"{hairpin:.0f}",
            f"{hairpin / head_on:.0%}",
        ]


def calm() -> Iterator[Row]:
    for make in (situations.circle_swap, situations.shared_door, situations.escorts):
        tracks = []
        for scene in (make(mover, seed) for mover in MOVERS for seed in SEEDS):
            tracks.append(situations.track(scene, scene.all_finished))
        reversals, wags = (
            [*map(count, tracks)] for count in (situations.reversals, situations.wags)
        )
        yield [
            make.__name__,
            f"{np.mean(reversals):.3f}",
            f"{max(reversals):.3f}",
            f"{np.mean(wags):.2f}",
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mazes", type=int, default=2000, help="runs with plain sprites")
    count = parser.parse_args().mazes
    header = ["Mover", "40 creeps drain in", "Head-on, a second", "Hairpin", "Ratio"]
    print_table("Throughput", header, throughput())
    print_table("Calm, an agent-second", ["Scene", "Reversals", "At worst", "Wags"], calm())
    header = ["Mover", "Runs", "Jams", "At rest after", "At worst", "Overlap at rest"]
    print_table("Mazes", header, mazes(count))


if __name__ == "__main__":
    main()
