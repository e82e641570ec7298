"""Compiles ahead of play the kernels that one kind of game uses."""

from collections.abc import Callable

from .jit import compile_kernels


def _import_top_down() -> tuple[str, ...]:
    from .crowd.edits.kernels import reviewing  # noqa: F401
    from .crowd.kernels import marching, stepping  # noqa: F401  These import all the rest.
    from .grid.kernels import building, escorting, places  # noqa: F401
    from .search.kernels import escape, landmarks  # noqa: F401

    return "grid", "search", "crowd"


def _import_side_view() -> tuple[str, ...]:
    from .graph.kernels import dijkstra  # noqa: F401
    from .platformer.moves.kernels import repair  # noqa: F401
    from .platformer.runners.kernels import follow, tracing  # noqa: F401

    return "graph", "platformer"


def _import_turn_based() -> tuple[str, ...]:
    from .board.kernels import moves, sight  # noqa: F401

    return ("board",)  # Its kernels have the graph's search inside them.


# Each imports the kernels of one kind of game, and gives the folders that they are in.
GAMES = {
    "top_down": _import_top_down,
    "side_view": _import_side_view,
    "turn_based": _import_turn_based,
}

# The files of kernels that many games never call: formations, following, wandering and solid
# targets, fleeing, physics, and links.
OPTIONAL_PARTS = {"marching", "escorting", "places", "escape", "bodies", "links"}


def start_top_down() -> None:
    """As `warm_up`, but the first start does not wait for parts that the game may never use."""
    compile_kernels(_import_top_down(), later=OPTIONAL_PARTS)


def warm_up(
    progress: Callable[[int, int], object] | None = None, *, game: str = "top_down"
) -> None:
    """Get the fast code ready, so that play never pauses for it.

    The first call on a machine compiles it, which takes some seconds. Later ones load it from disk.
    A navigation does this by itself for the parts that every game needs. Call it first to show a
    loading screen, and to have all the parts.

    Args:
        progress: A function that is called with `(done, total)` at the start and after each part.
        game: `"top_down"` for `Navigation` and `Grid`, `"side_view"` for `PlatformNavigation`, or
            `"turn_based"` for `Board`.
    """
    if game not in list(GAMES):
        raise ValueError(f"game must be one of {list(GAMES)}, not {game!r}")
    compile_kernels(GAMES[game](), progress)
