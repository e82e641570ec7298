import os
import shutil
import subprocess

import pytest

from .maps import map_text, save, write_sheet


@pytest.fixture
def write(tmp_path):
    """Saves `map_text(...)` as map.tmx, beside a tile sheet, and gives its path."""
    write_sheet(tmp_path / "tiles.png")
    return lambda *layers, **options: save(tmp_path / "map.tmx", map_text(*layers, **options))


@pytest.fixture(scope="session")
def run_tiled(tmp_path_factory):
    """Runs `tiled` or `tmxrasterizer`, the oracles for data and pictures."""
    if not (shutil.which("tiled") and shutil.which("tmxrasterizer")):
        pytest.skip("needs Tiled's programs on the PATH")
    home = str(tmp_path_factory.mktemp("tiled"))
    environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "XDG_CONFIG_HOME": home}
    return lambda *command: subprocess.run(
        command, env=environment, check=True, capture_output=True, timeout=60
    )
