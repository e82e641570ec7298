"""Tells PyInstaller where our hook is. It finds this through the package's entry point."""

from pathlib import Path


def hook_folders() -> list[str]:
    return [str(Path(__file__).parent)]
