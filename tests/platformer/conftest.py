import pytest


@pytest.fixture(autouse=True)
def _with_window(window):
    """Before Arcade 3.3.3, its collision checks need one."""
