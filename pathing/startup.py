"""Compiles every kernel ahead of play."""

from collections.abc import Callable

from .crowd.kernels import routes, stepping  # noqa: F401  These import all the rest.
from .jit import compile_kernels
from .search.kernels import escape, landmarks  # noqa: F401


def warm_up(progress: Callable[[int, int], object] | None = None) -> None:
    """Compile every kernel, or load it from the cache on disk, so that play never stalls.

    Compiling happens once per machine. `Navigation` calls this; call it yourself first to show
    `progress(done, total)`, which is called before the first kernel and after each.
    """
    compile_kernels(progress)
