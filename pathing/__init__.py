"""Navigation for Arcade games: Tiled levels, fast exact paths, and crowds.

Importing this does not import Arcade: the names that need it are loaded on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .errors import LevelError
from .grid.cell_grid import Node
from .grid.links import Link
from .search.flow_field import FlowField
from .search.grid import Grid
from .search.path import Path
from .search.requests import PathRequest
from .search.service import PathService
from .startup import warm_up

if TYPE_CHECKING:
    from .scene.agents.status import Status
    from .scene.level.level import Level, LevelObject, load_level
    from .scene.top_down.agent import NavigationAgent
    from .scene.top_down.manager import GridManager
    from .scene.top_down.navigation import Navigation

__all__ = [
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
    "Status",
    "load_level",
    "warm_up",
]

_SCENE_MODULES = {
    "GridManager": "top_down.manager",
    "Level": "level.level",
    "LevelObject": "level.level",
    "Navigation": "top_down.navigation",
    "NavigationAgent": "top_down.agent",
    "Status": "agents.status",
    "load_level": "level.level",
}


def __getattr__(name: str) -> Any:
    if name not in _SCENE_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".scene.{_SCENE_MODULES[name]}", __name__), name)
