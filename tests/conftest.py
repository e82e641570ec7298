import os
import sys
from ctypes.util import find_library
from importlib import import_module
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

# Only on Linux, through EGL, can Arcade draw with no display. It reads this when it is imported.
if sys.platform == "linux" and find_library("EGL"):
    os.environ.setdefault("ARCADE_HEADLESS", "True")

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=HealthCheck
)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--data", type=Path, help="folder holding the movingai/ and tiled/ maps")
    parser.addoption("--require-gl", action="store_true", help="fail rather than skip drawing")


class SkipWithoutOpenGL:
    """Arcade cannot even be imported without the OpenGL library, so whatever imports it skips."""

    def __init__(self, error):
        self.reason = f"no OpenGL here, so Arcade cannot be imported: {error}"

    def find_spec(self, name, path=None, target=None):
        if name == "arcade":
            pytest.skip(self.reason, allow_module_level=True)


def pytest_configure(config):
    if not config.getoption("--require-gl"):
        try:
            import_module("arcade")
        except ImportError as error:
            sys.meta_path.insert(0, SkipWithoutOpenGL(error))


@pytest.fixture(scope="session")
def data(request):
    """The folder of other people's maps, which are not part of the project."""
    folder = request.config.getoption("--data")
    if folder is None:
        pytest.skip("needs third-party maps: pass --data=FOLDER")
    return folder.resolve()


@pytest.fixture(scope="session")
def shared_window(request):
    try:
        import arcade

        return arcade.Window(800, 600, visible=False, antialiasing=False)
    except Exception as error:
        if request.config.getoption("--require-gl"):
            raise
        pytest.skip(f"no OpenGL here: {error}")


@pytest.fixture
def window(shared_window):
    """A cleared 800x600 headless window with the default camera."""
    import arcade

    arcade.set_window(shared_window)
    shared_window.switch_to()
    shared_window.default_camera.use()
    shared_window.clear()
    return shared_window
