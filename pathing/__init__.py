"""Navigation for Arcade games: Tiled levels, fast exact paths, and crowds.

Importing this does not import Arcade: the names that need it are loaded on first use.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .core.cells import Link
from .core.flow_field import FlowField
from .core.grid import Grid
from .core.layout import Node
from .core.path import Path
from .core.service import PathRequest, PathService
from .core.warm_up import warm_up
from .errors import LevelError

if TYPE_CHECKING:
    from .scene.agent import NavigationAgent, Status
    from .scene.level import Level, LevelObject, load_level
    from .scene.manager import GridManager
    from .scene.navigation import Navigation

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
    "GridManager": "manager",
    "Level": "level",
    "LevelObject": "level",
    "Navigation": "navigation",
    "NavigationAgent": "agent",
    "Status": "agent",
    "load_level": "level",
}


def __getattr__(name: str) -> Any:
    if name not in _SCENE_MODULES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".scene.{_SCENE_MODULES[name]}", __name__), name)
