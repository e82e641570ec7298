"""Times the first start on a machine, which compiles, and later ones, which load the cache.

python -m benchmarks.startup
"""

import os
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from .timing import best_of, print_table, seconds

FLOOR = """
import arcade, numba, numpy

@numba.njit(cache=True)
def total(values):
    return values.sum()

total(numpy.ones(3))
"""

GAME = """
import arcade, pathing

manager = pathing.GridManager(pathing.Grid([[0, 0, 0], [1, 1, 0]], cell_size=32))
nav = pathing.Navigation(manager)
nav.add_agent(arcade.SpriteSolidColor(20, 20, 16, 16), speed=100).target_position = (80, 48)
nav.update(1 / 60)
"""

WARM_UP = "import pathing; pathing.warm_up()"  # Else later starts would compile optional parts.


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        settings = {"NUMBA_CACHE_DIR": folder, "PYTHONPATH": str(Path(__file__).parents[1])}
        runs = []
        for name, source in (("floor", FLOOR), ("ours", GAME)):
            script = Path(folder, f"{name}.py")
            script.write_text(source)
            command = [sys.executable, script]
            runs.append(partial(subprocess.run, command, env=os.environ | settings, check=True))
        _, first = map(seconds, runs)
        subprocess.run([sys.executable, "-c", WARM_UP], env=os.environ | settings, check=True)
        rounds = [[best_of(2, run) for run in runs] for _ in range(4)]
    floor, later = map(min, zip(*rounds, strict=True))
    times = {"Arcade and one cached function": floor, "The first": first, "A later one": later}
    rows = [[name, f"{time:.2f} s", f"{time / floor:.2f}x"] for name, time in times.items()]
    print_table("Start-up, to the end of the first tick", ["Start", "Time", "Ratio"], rows)


if __name__ == "__main__":
    main()
