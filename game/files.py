"""Where the demo's data lies: beside this package, in a checkout and once installed."""

from pathlib import Path

ASSETS = Path(__file__).parent.parent / "assets"
LEVELS = Path(__file__).parent.parent / "levels"
PROJECT = LEVELS / "demo.tiled-project"
BUILT_IN = {name: LEVELS / f"{name}.tmx" for name in ("intro", "temple", "horde")}
