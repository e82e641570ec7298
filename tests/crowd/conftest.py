import pytest

from benchmarks.scenes import MOVERS
from pathing.scene.agents.status import EVENTS


@pytest.fixture(params=MOVERS)
def mover(request):
    """Plain sprites, an Arcade physics engine, or a bare pymunk space."""
    return request.param


@pytest.fixture
def listen():
    """Gives a list that fills with the names of an agent's events, less their `on_`."""

    def start(agent, *skipped):
        heard = []
        for name in EVENTS:
            if name[3:] not in skipped:
                agent.set_handler(name, lambda _, name=name: heard.append(name[3:]))
        return heard

    return start
