"""Navigation for Arcade games: top-down, side-view and turn-based.

A point is `(x, y)` in Arcade's world pixels, with y up. A cell or a tile is `(column, row)`, with
row 0 at the bottom. Arrays are indexed `[row, column]`. Times are in seconds. A bad argument raises
a `ValueError` or a `TypeError` that names it.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import LevelError

if TYPE_CHECKING:
    from .board.board import Board
    from .grid.cell_grid import Node
    from .grid.links import Link
    from .scene.agents.status import Status
    from .scene.level.level import Level, LevelObject, load_level
    from .scene.side_view.agent import PlatformAgent
    from .scene.side_view.navigation import PlatformNavigation
    from .scene.top_down.agent import NavigationAgent
    from .scene.top_down.manager import GridManager
    from .scene.top_down.navigation import Navigation
    from .search.flow_field import FlowField
    from .search.grid import Grid
    from .search.path import Path
    from .search.requests import PathRequest
    from .search.service import PathService
    from .startup import warm_up

__all__ = [
    "Board",
    "FlowField",
    "Grid",
    "GridManager",
    "Level",
    "LevelError",
    "LevelObject",
    "Link",
    "Navigation",
    "NavigationAgent",
    "Node",
    "Path",
    "PathRequest",
    "PathService",
    "PlatformAgent",
    "PlatformNavigation",
    "Status",
    "load_level",
    "warm_up",
]

_MODULES = {
    "Board": "board.board",
    "FlowField": "search.flow_field",
    "Grid": "search.grid",
    "GridManager": "scene.top_down.manager",
    "Level": "scene.level.level",
    "LevelObject": "scene.level.level",
    "Link": "grid.links",
    "Navigation": "scene.top_down.navigation",
    "NavigationAgent": "scene.top_down.agent",
    "Node": "grid.cell_grid",
    "Path": "search.path",
    "PathRequest": "search.requests",
    "PathService": "search.service",
    "PlatformAgent": "scene.side_view.agent",
    "PlatformNavigation": "scene.side_view.navigation",
    "Status": "scene.agents.status",
    "load_level": "scene.level.level",
    "warm_up": "startup",
}


def __getattr__(name: str) -> Any:
    """Each name is loaded on first use, so a game imports only the parts that it needs."""
    if name not in _MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    globals()[name] = value = getattr(import_module(f".{_MODULES[name]}", __name__), name)
    return value


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})
