"""Maps of the kinds that turn-based games have, as costs by `[row, column]`. A wall costs 0."""

import numpy as np
from numpy.typing import NDArray

Costs = NDArray[np.int32]


def _blobs(dice: np.random.Generator, shape: tuple[int, int], share: float, passes: int) -> NDArray:
    """Noise, smoothed until it clumps, that covers a share of the map."""
    noise = dice.random(shape)
    for _ in range(passes):
        for axis in 0, 1:
            noise = noise + np.roll(noise, 1, axis) + np.roll(noise, -1, axis)
    return noise < np.quantile(noise, share)


def field(dice: np.random.Generator, shape: tuple[int, int]) -> Costs:
    """Open ground with a rock on one tile in ten."""
    return (dice.random(shape) > 0.1).astype(np.int32)


def caves(dice: np.random.Generator, shape: tuple[int, int]) -> Costs:
    return (~_blobs(dice, shape, 0.38, 3)).astype(np.int32)


def hills(dice: np.random.Generator, shape: tuple[int, int]) -> Costs:
    """Woods that cost 2, marshes that cost 3, and cliffs."""
    costs = np.where(_blobs(dice, shape, 0.15, 3), 3, 1 + _blobs(dice, shape, 0.3, 3))
    return np.where(_blobs(dice, shape, 0.12, 2), 0, costs).astype(np.int32)


def dungeon(dice: np.random.Generator, shape: tuple[int, int]) -> Costs:
    """Rooms, each with a corridor to the nearest older one, and some with a second."""
    costs, centers = np.zeros(shape, np.int32), []
    for _ in range(costs.size // 40):
        height, width = dice.integers(4, 11, 2)
        row, column = dice.integers(1, np.subtract(shape, (height, width)))
        center = row + height // 2, column + width // 2
        centers.sort(key=lambda other: abs(other[0] - center[0]) + abs(other[1] - center[1]))
        if costs[row - 1 : row + height + 1, column - 1 : column + width + 1].any():
            continue
        costs[row : row + height, column : column + width] = 1
        for other in centers[: 1 + (dice.random() < 0.3)]:
            (low, high), (left, right) = np.sort([center, other], axis=0).T
            costs[center[0], left : right + 1] = costs[low : high + 1, other[1]] = 1
        centers.append(center)
    return costs


MAPS = {make.__name__: make for make in (field, caves, hills, dungeon)}
