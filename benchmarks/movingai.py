"""Reads the Moving AI benchmark maps (Sturtevant, 2012), for benchmarks and tests alike.

Rows are kept in file order, so a scenario's (x, y) is a cell as it stands.
"""

from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Scenario(NamedTuple):
    start: tuple[int, int]
    goal: tuple[int, int]
    length: float

    def accepts(self, cost: float) -> bool:
        """Whether a cost equals the published length, which is rounded."""
        return abs(cost - self.length) <= 0.0051 + 1e-5 * self.length


def map_files(data: Path) -> list[Path]:
    files = sorted((data / "movingai").glob("*.map"), key=lambda file: file.name.lower())
    if not files:
        raise FileNotFoundError(f"no .map files in {data / 'movingai'}")
    return files


def read_blocked(file: Path) -> NDArray[np.bool_]:
    rows = file.read_bytes().splitlines()[4:]
    return ~np.isin(np.array([list(row) for row in rows if row]), list(b".GS"))


def read_scenarios(file: Path) -> list[Scenario]:
    rows = [line.split()[4:] for line in file.read_text().splitlines()[1:] if line.strip()]
    return [
        Scenario((int(x), int(y)), (int(goal_x), int(goal_y)), float(length))
        for x, y, goal_x, goal_y, length in rows
    ]
