"""Debug drawing. It reads the navigation and never changes it."""

from .overlay import Gizmos

__all__ = ["Gizmos"]
