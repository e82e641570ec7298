"""Which tiles outlines cover, and which steps they cross. All is in a lattice's `(u, v)`.

There the tiles' centres are the whole numbers, and the steps in one direction lie along evenly
spaced lines, so both questions come down to where edges cross those lines.
"""

from __future__ import annotations

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..checks import Cell
from ..tiled.raster import TOLERANCE, Floats, Outline, enclosed_cells, expand
from .layout import Layout

Places = NDArray[np.complex128]  # Whole `u + v * 1j`, so that NumPy's sets can hold them.
Window = tuple[complex, complex]  # The least and the most of `u` and `v` that matter.

MAX_CROSSINGS = 1 << 23  # Of edges with lines of steps. It bounds the memory.
SAMPLES_PER_TILE = 4  # Along a line.
NOWHERE = np.empty(0, complex)


class Footprint(NamedTuple):
    tiles: Places
    steps: dict[int, Places]  # Where closed steps start, for one of each two opposite directions.


def obstacle(layout: Layout, outlines: list[Outline], window: Window, also: Places) -> Footprint:
    """It blocks the tiles in `also`, those whose centres it touches, and other steps it crosses."""
    edges, half = _edges(outlines), range(len(layout.directions) // 2)
    tiles = np.union1d(_centers(outlines, edges, window), also)
    ways = [complex(*direction) for direction in layout.directions]
    steps = {}
    for direction in half:
        way = layout.directions[direction]
        if direction in layout.sides:
            starts = _crossed_steps(edges, way, window, TOLERANCE)
        else:
            # To graze a corner is no crossing, or no diagonal step could pass a square obstacle.
            nudge = np.array([way[1], -way[0]]) * TOLERANCE
            left, right = (_crossed_steps(edges + side * nudge, way, window, 0) for side in (1, -1))
            starts = np.intersect1d(left, right)
        ends = starts + ways[direction]
        steps[direction] = starts[~np.isin(starts, tiles) & ~np.isin(ends, tiles)]
    for diagonal in set(half) - set(layout.sides):
        steps[diagonal] = _not_implied(steps, diagonal, ways, tiles)
    return Footprint(tiles, steps)


def ground(layout: Layout, outlines: list[Outline], window: Window) -> Footprint:
    """A cost or a terrain takes the tiles whose centres it touches, and those under its lines."""
    areas = [outline for outline in outlines if outline.closed]
    under = points_along([outline for outline in outlines if not outline.closed], window)
    u, v = layout.snap(under.real, under.imag)
    return Footprint(np.union1d(_centers(areas, _edges(areas), window), u + v * 1j), {})


def points_along(outlines: list[Outline], window: Window) -> NDArray[np.complex128]:
    """Points on the outlines, a fraction of a tile apart."""
    shift = (1 + 1j) / 2  # Off the tiles' sides, where either tile could claim a point.
    edges = _edges(outlines) * SAMPLES_PER_TILE + (shift.real, shift.imag)
    window = (window[0] - 1 - 1j) * SAMPLES_PER_TILE, (window[1] + 1 + 1j) * SAMPLES_PER_TILE
    points = [_place(way, *_crossings(edges, way, window, 0)) for way in ((1, 0), (0, 1))]
    return (np.concatenate(points) - shift) / SAMPLES_PER_TILE


def _edges(outlines: list[Outline]) -> Floats:
    """(edge, end, axis)"""
    rings = (outline.points + outline.points[: outline.closed] for outline in outlines)
    return np.array([edge for ring in rings for edge in pairwise(ring)], float).reshape(-1, 2, 2)


def _centers(outlines: list[Outline], edges: Floats, window: Window) -> Places:
    low, size = window[0], window[1] - window[0] + 1 + 1j
    polygons = [
        Outline(tuple((u - low.real + 0.5, v - low.imag + 0.5) for u, v in outline.points), True)
        for outline in outlines
        if outline.closed
    ]
    found = NOWHERE
    for cells in enclosed_cells(polygons, int(size.imag), int(size.real)):
        v, u = np.divmod(cells, int(size.real))
        found = np.union1d(found, low + u + v * 1j)
    for way in (1, 0), (0, 1):
        line, along = _crossings(edges, way, window, TOLERANCE)
        on_center = np.abs(along - np.rint(along)) < TOLERANCE
        found = np.union1d(found, _place(way, line[on_center], np.rint(along[on_center])))
    return found


def _crossings(edges: Floats, way: Cell, window: Window, margin: float) -> tuple[Floats, Floats]:
    """Each line in a direction that an edge crosses, and how far along. Edges grow by `margin`."""
    (du, dv), (low, high) = way, window
    u, v = edges[..., 0], edges[..., 1]
    lines, alongs = du * v - dv * u, u * du if du else v
    bounds = [du * v - dv * u for u in (low.real, high.real) for v in (low.imag, high.imag)]
    first = np.maximum(np.ceil(lines.min(axis=1) - margin), min(bounds))
    stop = np.minimum(np.floor(lines.max(axis=1) + margin), max(bounds)) + 1
    stop = np.where(np.ptp(lines, axis=1) > TOLERANCE, stop, first)
    if np.maximum(stop - first, 0).sum() > MAX_CROSSINGS:
        raise ValueError(f"its edges cross more than the limit of {MAX_CROSSINGS:,} rows")
    edge, line = expand(first, stop)
    share = np.clip((line - lines[edge, 0]) / (lines[edge, 1] - lines[edge, 0]), 0, 1)
    return line.astype(float), alongs[edge, 0] + share * (alongs[edge, 1] - alongs[edge, 0])


def _crossed_steps(edges: Floats, way: Cell, window: Window, margin: float) -> Places:
    """Where each step in a direction starts that an edge crosses."""
    line, along = _crossings(edges, way, window, margin)
    return np.unique(_place(way, line, np.floor(along)))


def _place(way: Cell, line: Floats, along: Floats) -> Places:
    du, dv = way
    return along * du + (line * du + along * dv) * 1j if du else -line + along * 1j


def _not_implied(
    steps: dict[int, Places], diagonal: int, ways: list[complex], tiles: Places
) -> Places:
    """The crossed diagonals that the rule for corners would not know of, as at a lone post."""
    starts, half = steps[diagonal], len(steps)
    left, right = diagonal + 1, diagonal - 1
    # With one tile beside it blocked, it only cuts that corner.
    keep = np.isin(starts + ways[left], tiles) == np.isin(starts + ways[right], tiles)
    for side, other in (left, right), (right, left):
        closed = steps[side] if side < half else steps[side - half] - ways[side]
        keep &= ~np.isin(starts, closed) & ~np.isin(starts + ways[other], closed)
    return starts[keep]
