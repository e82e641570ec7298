"""Checks of arguments. Kernels have no bounds checks, so everything passes through here first."""

import math
import operator
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .limits import MAX_CELLS, MAX_COST, MAX_SIDE, MIN_COST

Point = tuple[float, float]
PointLike = Sequence[float] | NDArray[Any]
Cell = tuple[int, int]
TerrainCosts = Mapping[str, float] | None
TerrainKey = tuple[tuple[str, float], ...]  # Terrain costs, sorted by name.

DIAGONAL_RULES = ("clear", "one_side", "always", "never")
MAX_COORDINATE = 1e12  # Pixels. Up to here, a float still tells thousandths of one apart.


def as_point(value: Any, name: str) -> Point:
    try:
        x, y = value
        if -MAX_COORDINATE < x < MAX_COORDINATE and -MAX_COORDINATE < y < MAX_COORDINATE:
            return float(x), float(y)
    except (TypeError, ValueError):
        pass
    raise ValueError(f"{name} must be a point (x, y) of two finite numbers, not {value!r}")


def as_points(values: Any, name: str) -> list[Point]:
    """One or more points; a lone point counts as a list of one."""
    try:
        items = list(values)
    except TypeError:
        raise ValueError(f"{name} must be a list of points, not {values!r}") from None
    if not items:
        raise ValueError(f"{name} must hold at least one point")
    if np.isscalar(items[0]):
        return [as_point(items, name)]
    return [as_point(item, f"{name}[{index}]") for index, item in enumerate(items)]


def position_of(sprite: Any, name: str) -> Point:
    if not hasattr(sprite, "position"):
        raise TypeError(f"{name} must be a sprite, not {sprite!r}")
    return as_point(sprite.position, f"{name}.position")


def as_targets(value: Any, name: str) -> tuple[Any, ...]:
    """A point, a sprite, or any number of either. Points become plain tuples."""
    if not isinstance(value, Iterable):
        if hasattr(value, "position"):
            position_of(value, name)
            return (value,)
        raise TypeError(f"{name} must be a point, a sprite, or a list of those, not {value!r}")
    items = tuple(value)
    if items and np.isscalar(items[0]):
        return (as_point(value if isinstance(value, str) else items, name),)
    return tuple([each if hasattr(each, "position") else as_point(each, name) for each in items])


def as_cell(value: Any, name: str) -> Cell:
    try:
        column, row = value
        return operator.index(column), operator.index(row)
    except (TypeError, ValueError):
        raise ValueError(f"{name} must be two whole numbers, not {value!r}") from None


def as_number(value: Any, name: str, *, zero: bool = False, infinite: bool = False) -> float:
    """A positive, finite number; or zero or infinity, where those are allowed."""
    try:
        if 0 < value < MAX_COORDINATE or (zero and value == 0) or (infinite and value > 0):
            return float(value)
    except (TypeError, ValueError):
        pass
    kind = "zero or a positive" if zero else "a positive"
    raise ValueError(f"{name} must be {kind}{'' if infinite else ', finite'} number, not {value!r}")


def as_range(value: Any, name: str) -> tuple[float, float]:
    """The least and the most, neither negative. A lone number is both."""
    ends = list(value) if isinstance(value, Iterable) else [value] * 2
    if len(ends) == 2:
        least, most = (as_number(end, name, zero=True) for end in ends)
        if least <= most:
            return least, most
    raise ValueError(f"{name} must be a number, or a pair of the least and the most, not {value!r}")


def as_cost(value: Any, name: str, *, infinite: bool = False) -> float:
    cost = as_number(value, name, infinite=infinite)
    if not MIN_COST <= cost <= MAX_COST and cost != math.inf:
        raise ValueError(f"{name} must be from {MIN_COST:g} to {MAX_COST:g}, not {value!r}")
    return cost


def as_terrain_names(value: Any, name: str, known: Collection[str]) -> list[str]:
    """One or more of the `known` names, sorted."""
    if not isinstance(value, Iterable):
        raise ValueError(f"{name} must be a list of terrain names, not {value!r}")
    names = [value] if isinstance(value, str) else list(value)
    for each in names:
        if not isinstance(each, str) or each not in known:
            listed = ", ".join(map(repr, known)) or "none"
            raise ValueError(f"{name} names unknown terrain {each!r}; the map has {listed}")
    return sorted(set(names))


def as_terrain_costs(value: TerrainCosts, known: Collection[str]) -> TerrainKey:
    if value is None:
        return ()
    if not isinstance(value, Mapping):
        raise ValueError(f"terrain_costs must be a dict of names and costs: {value!r}")
    return tuple(
        (name, as_cost(value[name], f"terrain_costs[{name!r}]", infinite=True))
        for name in as_terrain_names(value, "terrain_costs", known)
    )


def check_size(rows: int, columns: int, name: str) -> None:
    if max(rows, columns) > MAX_SIDE or rows * columns > MAX_CELLS:
        raise ValueError(
            f"{name} has {columns}x{rows} cells, past the limit of {MAX_SIDE} a side "
            f"and {MAX_CELLS:,} in all: use larger cells"
        )


def as_table(values: Any, name: str, shape: tuple[int, ...] | None = None) -> NDArray[Any]:
    """A 2-D array of numbers or booleans, with no copy of one that is already."""
    if isinstance(values, Sequence) and values and hasattr(values[0], "__len__"):
        check_size(len(values), len(values[0]), name)
    try:
        table = np.asarray(values)
    except ValueError:
        raise ValueError(f"{name} is ragged: every row must have the same length") from None
    if table.ndim != 2 or table.size == 0:
        raise ValueError(f"{name} must be a 2-D array with cells in it, not of shape {table.shape}")
    check_size(table.shape[0], table.shape[1], name)
    if table.dtype.kind not in "biuf":
        raise ValueError(f"{name} must hold numbers or booleans, not {table.dtype}")
    if shape is not None and table.shape != shape:
        raise ValueError(f"{name} has shape {table.shape}, but it must be {shape}")
    return table


def _refuse_first(bad: NDArray[np.bool_], table: NDArray[Any], name: str, rule: str) -> None:
    if bad.any():
        row, column = np.unravel_index(bad.argmax(), bad.shape)
        raise ValueError(f"{name} has {table[row, column]} at cell ({column}, {row}): {rule}")


def as_mask(
    values: ArrayLike, name: str, shape: tuple[int, ...] | None = None
) -> NDArray[np.bool_]:
    table = as_table(values, name, shape)
    if table.dtype.kind == "f":
        _refuse_first(np.isnan(table), table, name, "it is neither true nor false")
    return table.astype(bool, copy=False)


def as_costs(values: ArrayLike, name: str, shape: tuple[int, ...] | None) -> NDArray[np.float64]:
    table = as_table(values, name, shape).astype(np.float64, copy=False)
    rule = f"costs are positive, from {MIN_COST:g} to {MAX_COST:g}; mark walls as blocked"
    _refuse_first(~((table >= MIN_COST) & (table <= MAX_COST)), table, name, rule)
    return table
