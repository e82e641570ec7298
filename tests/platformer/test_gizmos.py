"""Gizmos are judged by the pixels that they change."""

import arcade
import numpy as np
import pytest

import pathing
from benchmarks.platformer import levels

from .game import Game

PICTURE = """
    .........H..
    .........H..
    .........H..
    a....b.^.H..
    ##..########
"""


@pytest.fixture
def game():
    game = Game(PICTURE)
    game.scene.add_lift((11, 2), (11, 7), 1)
    game.agent("a").target_position = game.marks["b"]
    game.play(1)
    yield game
    game.nav.close()


def shot(nav, *switches):
    """Whether each pixel is marked, by `[y, x]`."""
    for switch in nav.gizmos.SWITCHES:
        setattr(nav.gizmos, switch, switch in switches)
    arcade.get_window().clear(color=(0, 0, 0))
    nav.draw_gizmos()
    return np.array(arcade.get_image())[::-1, :, :3].max(axis=2) > 90


@pytest.mark.parametrize(
    ("switch", "marked", "bare"),
    [
        ("surfaces", np.s_[64, 300], np.s_[64, 170:215]),
        ("ladders", np.s_[200, 608], np.s_[:, :500]),
        ("lifts", np.s_[400, 690:780], np.s_[:, :660]),
        ("hazards", np.s_[64, 480], np.s_[:, :440]),
        ("paths", np.s_[200:260, 100:300], np.s_[:, 380:]),
        ("bodies", np.s_[80, 15:25], np.s_[:, 70:]),
    ],
)
def test_each_switch_marks_its_own_things(game, switch, marked, bare):
    pixels = shot(game.nav, switch)
    assert pixels[marked].any() and not pixels[bare].any()


def test_a_picked_agent_shows_its_plan_and_all_its_moves(game):
    nav, agent = game.nav, game.nav.agents[0]
    assert not shot(nav, "moves").any()
    assert nav.gizmos.pick(agent.position) is agent
    over_the_spikes = np.s_[150:260, 440:520]
    assert shot(nav)[200:260, 100:300].any() and not shot(nav)[over_the_spikes].any()
    assert shot(nav, "moves")[over_the_spikes].any()


def test_drawing_changes_nothing_that_agents_do(game):
    twin = Game(PICTURE)
    twin.agent("a").target_position = twin.marks["b"]
    twin.play(1)
    game.nav.gizmos.picked = game.nav.agents[0]
    for _ in range(20):
        game.nav.draw_gizmos()
        game.play(3)
        twin.play(3)
        assert game.nav.agents[0].position == twin.nav.agents[0].position


def test_a_broken_save_shows_a_banner_even_with_no_agents(tmp_path):
    path = levels.write_map(tmp_path / "level.json", PICTURE)
    nav = pathing.PlatformNavigation.from_level(pathing.load_level(path), gravity_constant=1)
    assert not shot(nav).any()
    path.write_text("{")
    nav.reload()
    assert shot(nav).any()
    with pytest.raises(AttributeError):
        nav.gizmos.flow = True
