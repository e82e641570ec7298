"""Joins side-view navigation to sprites: `PlatformNavigation`, its agents and its gizmos."""
