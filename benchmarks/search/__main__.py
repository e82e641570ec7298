"""Times the public queries beside other pathfinders, on one core.

python -m benchmarks.search [--data FOLDER] [--chart FILE] [NAME ...]

Without the Moving AI maps in FOLDER/movingai it uses a few generated ones.
"""

import argparse
import gc
import random
import tracemalloc
from collections.abc import Callable, Iterator
from functools import cached_property, partial
from itertools import product
from pathlib import Path

import numpy as np

import pathing

from .. import movingai, scenes
from ..movingai import Scenario
from ..timing import best_of, geometric_mean, print_table, seconds
from . import peers
from .peers import Cell, Query

SAMPLE = 100  # Scenarios timed on each map, spread evenly from the shortest to the longest.
SLOW_SAMPLE = 5  # For the pure Python peer.
RADIUS = 0.4
Row = list[object]


def centre(cell: Cell) -> tuple[float, float]:
    return cell[0] + 0.5, cell[1] + 0.5


class Map:
    def __init__(self, name: str, blocked: scenes.Mask, scenarios: list[Scenario]) -> None:
        self.name, self.blocked, self.scenarios = name, blocked, scenarios
        self.costs = np.where(blocked, np.inf, 1.0)
        picks = ((np.arange(SAMPLE) + 0.5) / SAMPLE * len(scenarios)).astype(int)
        self.pairs = [scenarios[pick][:2] for pick in picks]

    @classmethod
    def generated(cls, name: str, blocked: scenes.Mask) -> "Map":
        grid, dice = pathing.Grid(blocked), random.Random(0)
        regions = grid.regions()
        cells = np.argwhere(regions == np.bincount(regions[regions > 0]).argmax())[:, ::-1]
        pairs = [[tuple(dice.choice(cells).tolist()) for _ in range(2)] for _ in range(SAMPLE)]
        return cls(name, blocked, [Scenario(start, goal, np.nan) for start, goal in pairs])

    def time(self, query: Query, pairs: list[tuple[Cell, Cell]] | None = None) -> float:
        """Seconds for one query on average, in the better of two passes."""
        chosen = pairs or self.pairs
        return best_of(2, lambda: [query(*pair) for pair in chosen]) / len(chosen)

    def time_ours(self, grid: pathing.Grid, **options: object) -> float:
        points = [(centre(start), centre(goal)) for start, goal in self.pairs]
        return self.time(partial(grid.find_path, **options), points)

    @cached_property
    def nano(self) -> float:
        return self.time(peers.nano(self.costs))


def load_maps(data: Path | None) -> list[Map]:
    if data is None:
        noise = np.random.default_rng(0).random((512, 512)) < 0.2
        return [Map.generated("city", scenes.city(512)), Map.generated("noise", noise)]
    return [
        Map(
            file.stem,
            movingai.read_blocked(file),
            movingai.read_scenarios(file.with_suffix(".map.scen")),
        )
        for file in movingai.map_files(data)
    ]


def micro(value: float) -> str:
    return f"{value * 1e6:,.1f}" if value < 1e-4 else f"{value * 1e6:,.0f}"


def with_mean(rows: Iterator[Row]) -> Iterator[Row]:
    """Floats are ratios: format them, and end with a row of their geometric means."""
    seen = []
    for row in rows:
        seen.append(row)
        yield [f"{item:.1f}x" if isinstance(item, float) else item for item in row]
    columns = list(zip(*seen, strict=True))[1:]
    means = [f"**{geometric_mean(c):.1f}x**" if isinstance(c[0], float) else "" for c in columns]
    yield ["**Geometric mean**", *means]


def paths(maps: list[Map], chart: Path | None) -> Iterator[Row]:
    bars = {}
    for item in maps:
        grid = pathing.Grid(item.blocked)
        times = {name: item.time(make(item.costs)) for name, make in peers.WEIGHTED.items()}
        times = {"nano-astar": item.nano, **times}
        few = item.pairs[SAMPLE // SLOW_SAMPLE // 2 :: SAMPLE // SLOW_SAMPLE]
        python = item.time(peers.python_pathfinding(item.costs), few)
        exact, smooth = item.time_ours(grid, smooth=False), item.time_ours(grid, radius=RADIUS)
        fastest = min(*times.values(), python)
        bars[item.name] = fastest / exact, fastest / smooth
        timings = map(micro, (*times.values(), python, exact, smooth))
        yield [item.name, *timings, fastest / exact, item.nano / exact, fastest / smooth]
    if chart:
        from .chart import draw

        draw(bars, chart)


def patchy_costs(shape: tuple[int, ...], side: int) -> peers.Costs:
    coarse = np.random.default_rng(0).choice([1.0, 2.0, 5.0], np.array(shape) // side + 1)
    return np.kron(coarse, np.ones((side, side)))[: shape[0], : shape[1]]


def blob_costs(shape: tuple[int, ...]) -> peers.Costs:
    """Smoothed noise, cut so that half of the ground costs 1, 30% costs 2 and the rest 5."""
    waves = np.fft.rfft2(np.random.default_rng(0).normal(size=shape))
    frequencies = np.fft.fftfreq(shape[0])[:, None] ** 2 + np.fft.rfftfreq(shape[1]) ** 2
    height = np.fft.irfft2(waves * np.exp(-300 * frequencies), shape)
    return np.array([1.0, 2.0, 5.0])[np.digitize(height, np.quantile(height, [0.5, 0.8]))]


def weighted(item: Map, costs: peers.Costs) -> float:
    theirs = min(
        item.time(make(costs * item.costs), item.pairs[::4]) for make in peers.WEIGHTED.values()
    )
    points = [(centre(start), centre(goal)) for start, goal in item.pairs[::4]]
    grid = pathing.Grid(item.blocked, costs=costs)
    return theirs / item.time(partial(grid.find_path, smooth=False), points)


def whole_field(item: Map, costs: peers.Costs) -> float:
    grid, field = pathing.Grid(item.blocked, costs=costs), peers.tcod_field(item.costs * costs)
    few = item.pairs[SAMPLE // 2 :: 20]
    ours = item.time(lambda _, goal: grid.flow_field([centre(goal)]), few)
    return item.time(lambda _, goal: field(goal), few) / ours


def over_costs(maps: list[Map]) -> Iterator[Row]:
    for item in maps:
        shape = item.blocked.shape
        kinds = [*(patchy_costs(shape, side) for side in (1, 4, 16)), blob_costs(shape)]
        fields = [whole_field(item, costs) for costs in (kinds[0], kinds[-1])]
        yield [item.name, *(weighted(item, costs) for costs in kinds), *fields]


def edit_and_query(item: Map) -> float:
    """Each query follows a flip of a random cell, open or closed; the next flips it back."""
    grid, dice, flipped = pathing.Grid(item.blocked), random.Random(0), []
    grid.find_path(*map(centre, item.pairs[-1]), smooth=False)

    def query(start: Cell, goal: Cell) -> None:
        if flipped:
            column, row = flipped.pop()
            grid.set_blocked((column, row), item.blocked[row, column])
        else:
            flipped.append((dice.randrange(grid.columns), dice.randrange(grid.rows)))
            grid.set_blocked(flipped[0], not item.blocked[flipped[0][::-1]])
        grid.find_path(centre(start), centre(goal), smooth=False)

    return item.nano / item.time(query, item.pairs * 4)


def with_links(item: Map) -> float:
    grid, dice = pathing.Grid(item.blocked), random.Random(0)
    for _ in range(20):
        a, b = (grid.random_point(centre(item.pairs[-1][0]), seed=dice) for _ in range(2))
        grid.add_link(a, b, cost=dice.choice([0, 10]), bidirectional=dice.random() < 0.5)
    return item.nano / item.time_ours(grid, smooth=False)


def features(maps: list[Map]) -> Iterator[Row]:
    for item in maps:
        ends = [centre(cell) for cell in item.pairs[-1]]
        build = best_of(3, lambda item=item, ends=ends: pathing.Grid(item.blocked).find_path(*ends))
        field = whole_field(item, np.ones(item.blocked.shape))
        yield [item.name, field, edit_and_query(item), with_links(item), f"{build / item.nano:.0f}"]


def many_links(item: Map) -> Iterator[Row]:
    """Each is one-way, and leads up to four cells across and up."""
    for count, cost in ((0, 0), (4000, 6), (4000, 2), (4000, 0)):
        grid, dice, links = pathing.Grid(item.blocked), random.Random(0), []
        while len(links) < count:
            a = dice.uniform(0, grid.columns), dice.uniform(0, grid.rows)
            b = a[0] + dice.uniform(-4, 4), a[1] + dice.uniform(-4, 4)
            if grid.is_walkable(a) and grid.is_walkable(b):
                links.append(grid.add_link(a, b, cost=cost, bidirectional=False))
        ratio = item.nano / item.time_ours(grid, smooth=False)
        cells = [
            grid.cell_at(grid.random_point(centre(item.pairs[-1][0]), seed=dice)) for _ in range(99)
        ]
        edit = time_changes(
            grid, [partial(grid.set_blocked, cell) for cell in cells], (True, False)
        )
        toggles = [partial(setattr, link, "enabled") for link in links[:99]]
        toggle = time_changes(grid, toggles, (False, True)) if links else ""
        yield [f"{count:,} that cost {cost}" if count else "None", f"{ratio:.1f}x", edit, toggle]


def time_changes(grid: pathing.Grid, changes: list[Callable], values: tuple[bool, bool]) -> str:
    """Microseconds to make one change, and to have a query see it."""

    def run() -> None:
        for change, value in product(changes, values):
            change(value)
            grid.is_reachable((0.5, 0.5), (0.5, 0.5))

    return micro(best_of(3, run) / len(changes) / len(values))


def exactness(maps: list[Map], data: Path | None) -> Iterator[Row]:
    if data is None:
        return
    right = total = 0
    for item in maps:
        grid = pathing.Grid(item.blocked)
        for scenario in item.scenarios:
            path = grid.find_path(centre(scenario.start), centre(scenario.goal), smooth=False)
            right, total = right + scenario.accepts(path.cost), total + 1
        file = data / "movingai" / f"{item.name}.anyangle.scen"
        if file.exists():
            scenarios = [scenario for scenario in movingai.read_scenarios(file) if scenario.length]
            excess = [grid.find_path(*each[:2]).length / each.length - 1 for each in scenarios]
            yield [f"Smoothed length over the optimum, {item.name}", f"{np.mean(excess):.3%}"]
    yield ["Costs that equal the published length", f"{right:,} of {total:,}"]


def scaling() -> Iterator[Row]:
    for side in (64, 512, 2048, 4096):
        blocked = scenes.city(side)
        blocked[20:40, 20:40] = False
        blocked[29:32, 32] = blocked[22:25, 22:25] = True
        blocked[23, 23] = False
        gc.collect()
        tracemalloc.start()
        grid, start, far = pathing.Grid(blocked), (30.5, 30.5), (side - 0.5, 0.5)
        build = seconds(partial(grid.find_path, start, far, radius=RADIUS))
        field, service = grid.flow_field([start]), pathing.PathService(grid)
        grid.set_blocked((35, 35))
        service.request(far, start)
        while service.busy:
            service.update()
        memory = tracemalloc.get_traced_memory()[0] / blocked.size
        tracemalloc.stop()
        near, sealed = (
            best_of(200, partial(grid.find_path, start, goal))
            for goal in ((34.5, 30.5), (23.5, 23.5))
        )
        del field
        yield [
            f"{side}x{side}",
            micro(near),
            micro(sealed),
            f"{build * 1e3:,.0f} ms",
            f"{memory:.0f}",
        ]


def beside_arcade() -> Iterator[Row]:
    blocked = np.zeros((48, 64), bool)
    blocked[8::8] = blocked[:, 8::8] = True
    blocked[8::8, 4::8] = blocked[4::8, 8::8] = False
    for item in (
        Map.generated("Rooms with one-tile doors", blocked),
        Map.generated("City", scenes.city(64)),
    ):
        grid, laid, shifted = (
            pathing.Grid(item.blocked),
            *(peers.arcade_astar(item.costs, by) for by in (0.5, 0)),
        )
        found = [sum(query(*pair) is not None for pair in item.pairs) for query in (laid, shifted)]
        ours = sum(
            grid.find_path(*map(centre, pair), radius=0.25) is not None for pair in item.pairs
        )
        times = item.time(shifted), item.nano, item.time_ours(grid, radius=0.25)
        yield [item.name, *(f"{count}%" for count in (*found, ours)), *map(micro, times)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, help="the folder that holds movingai/")
    parser.add_argument("--chart", type=Path, help="draw the table of paths into this image")
    parser.add_argument(
        "names", nargs="*", help="paths, features, costs, links, exactness, scaling, arcade"
    )
    options = parser.parse_args()
    pathing.warm_up()
    maps = load_maps(options.data)
    tables = {
        "paths": (
            "Map|nano-astar|pyastar2d|tcod|w9|python-pathfinding|Exact|Smoothed"
            "|Exact to fastest|Exact to nano-astar|Smoothed to fastest",
            with_mean(paths(maps, options.chart)),
        ),
        "features": (
            "Map|Field|Edit and query|20 links|First answer",
            with_mean(features(maps)),
        ),
        "costs": (
            "Map|Cell by cell|Patches of 4|Patches of 16|Blobs|Field, cell by cell|Field, blobs",
            with_mean(over_costs(maps)),
        ),
        "links": (
            "Links|Exact path to nano-astar with none|Edit, us|Toggle, us",
            many_links(next((item for item in maps if item.name == "Berlin_0_256"), maps[0])),
        ),
        "exactness": ("Check|Result", exactness(maps, options.data)),
        "scaling": ("Grid|Five-cell path, us|No way, us|First answer|Bytes a cell", scaling()),
        "arcade": (
            "Level|Arcade finds, as Tiled lays walls|Shifted|We find"
            "|Arcade shifted, us|nano-astar, us|Smoothed, us",
            beside_arcade(),
        ),
    }
    for name, (header, rows) in tables.items():
        if name in options.names or not options.names:
            print_table(name, header.split("|"), rows)


if __name__ == "__main__":
    main()
