"""Compiles every kernel ahead of play."""

from collections.abc import Callable

from ..kernels import escape, guidance, landmarks, stepping  # noqa: F401  They import all the rest.
from ..kernels.compiler import KERNELS
from .collector import collector_held


def warm_up(progress: Callable[[int, int], object] | None = None) -> None:
    """Compile every kernel, or load it from the cache on disk, so that play never stalls.

    Compiling happens once per machine. `Navigation` calls this; call it yourself first to show
    `progress(done, total)`, which is called before the first kernel and after each.
    """
    for done, kernel in enumerate(KERNELS):
        if progress:
            progress(done, len(KERNELS))
        with collector_held():  # Otherwise collections take a seventh of Numba's time.
            _ = kernel.entry_point
    if progress:
        progress(len(KERNELS), len(KERNELS))
