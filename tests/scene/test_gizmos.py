"""Gizmos are judged by the pixels that they change, at places found with Arcade's own camera."""

import arcade
import numpy as np
import pytest

import pathing
from pathing.scene.top_down.gizmos import Gizmos

from .maps import link, write_map

PICTURE = """
    ............
    .mm...#..~~.
    .mm...#..~~.
    ......#.....
    ......#.....
    ......#..###
    .........#..
    .........#..
"""
WALL, MUD, WATER, OPEN, POCKET = (208, 144), (48, 176), (304, 176), (112, 112), (368, 16)
START, GOAL, PAD = (48, 48), (272, 48), (48, 112)


@pytest.fixture
def nav(window, tmp_path):
    level = pathing.load_level(write_map(tmp_path, PICTURE, [link(1, "", (48, 144), (48, 16))]))
    nav = pathing.Navigation(pathing.GridManager.from_level(level))
    nav.add_agent(arcade.SpriteSolidColor(20, 20, *START), speed=120).target_position = GOAL
    for _ in range(3):
        nav.update(1 / 60)
    yield nav
    nav.close()


class Shot:
    """The gizmos with only the given switches on, over black."""

    def __init__(self, nav, *switches, **camera):
        for switch in Gizmos.SWITCHES:
            setattr(nav.gizmos, switch, switch in switches)
        arcade.get_window().default_camera.use()
        arcade.get_window().clear(color=(0, 0, 0))
        self.camera = arcade.Camera2D(**{"position": (192, 128)} | camera)
        with self.camera.activate():
            nav.draw_gizmos()
        self.pixels = np.array(arcade.get_image())[::-1, :, :3].astype(int)

    def at(self, point):
        x, y = self.camera.project(point)
        return tuple(self.pixels[int(y), int(x)])

    def marks(self, point):
        return sum(self.at(point)) > 60


@pytest.mark.parametrize(
    ("switch", "marked", "bare"),
    [
        ("grid", (128, 112), OPEN),
        ("grid", (0, 0), (-32, 112)),
        ("blocked", WALL, MUD),
        ("costs", MUD, WALL),
        ("terrain", WATER, WALL),
        ("regions", OPEN, WALL),
        ("links", (PAD[0] + 11, PAD[1]), OPEN),
        ("paths", (160, 48), OPEN),
    ],
)
def test_each_switch_marks_its_own_things(nav, switch, marked, bare):
    shot = Shot(nav, switch)
    assert shot.marks(marked)
    assert not shot.marks(bare)


def test_nothing_is_drawn_when_switched_off(nav):
    assert not Shot(nav).pixels.any()
    nav.gizmos.enabled = False
    assert not Shot(nav, *Gizmos.SWITCHES).pixels.any()
    with pytest.raises(AttributeError):
        nav.gizmos.path = True


def test_regions_differ_in_colour(nav):
    shot = Shot(nav, "regions")
    assert shot.at(OPEN) == shot.at(GOAL) != shot.at(POCKET)


def test_bodies_show_radius_and_velocity(nav):
    [agent] = nav.agents
    shot, (x, y) = Shot(nav, "bodies"), agent.sprite.position
    assert shot.marks((x, y + agent.radius))
    assert shot.marks((x + agent.radius + 6, y))
    assert not shot.marks((x - agent.radius - 6, y))


def test_visited_and_flow_show_the_search(nav):
    points = nav.service.visited_points()
    shot = Shot(nav, "visited")
    assert len(points)
    assert all(shot.marks(point) for point in points.tolist())
    player = arcade.SpriteSolidColor(20, 20, 368, 240)
    for y in range(16, 256, 24):
        nav.add_agent(arcade.SpriteSolidColor(20, 20, 16, y), speed=120).chase(player)
    for _ in range(5):
        nav.update(1 / 60)
    shot = Shot(nav, "flow")
    assert shot.marks((240, 144))
    assert not shot.marks(WALL)


@pytest.mark.parametrize(
    "camera",
    [
        {"zoom": 0.3},
        {"zoom": 4, "position": (190, 100)},
        {"up": (0.6, 0.8), "zoom": 1.5},
        {"viewport": arcade.LBWH(400, 300, 400, 300)},
    ],
)
def test_any_camera_is_followed(nav, camera):
    shot = Shot(nav, "blocked", "paths", **camera)
    assert shot.marks(WALL)
    assert shot.marks((160, 48))
    assert not shot.marks(OPEN)


def test_a_map_with_cells_smaller_than_pixels(window):
    blocked = np.zeros((2000, 3001), bool)
    blocked[1500:, :1000] = True
    nav = pathing.Navigation(pathing.GridManager(pathing.Grid(blocked, origin=(-50, 70))))
    shot = Shot(nav, "blocked", zoom=0.2, position=(1500, 1000))
    assert shot.marks((920, 1600))
    assert not shot.marks((980, 1600))
    assert not shot.marks((920, 1540))
    assert not Shot(nav, "blocked", position=(-9000, 0)).pixels.any()


def test_edits_obstacles_and_resizes_show_at_once(nav):
    assert not Shot(nav, "blocked").marks(OPEN)
    nav.grid.set_blocked(nav.grid.cell_at(OPEN))
    assert Shot(nav, "blocked").marks(OPEN)
    nav.manager.add_obstacles(arcade.SpriteSolidColor(32, 32, *MUD))
    shot = Shot(nav, "blocked")
    assert shot.marks(MUD)
    assert shot.at(MUD) != shot.at(WALL)
    write_map(nav.manager.level.path.parent, "............... ..............#")
    assert nav.reload()
    assert Shot(nav, "blocked").marks((464, 16))


def test_picking_shows_one_agent_until_it_is_killed(nav):
    [agent] = nav.agents
    assert nav.gizmos.pick(OPEN) is None
    assert nav.gizmos.pick(arcade.Vec3(*agent.sprite.position, 0)) is nav.gizmos.picked is agent
    shot = Shot(nav)
    assert shot.marks((160, 48))
    assert shot.marks((GOAL[0], GOAL[1] + 12))
    assert shot.pixels[-100:, -200:].max() > 200, "its status, in the panel"
    agent.sprite.kill()
    nav.update(1 / 60)
    assert not Shot(nav).pixels.any()


def test_a_broken_save_shows_until_the_next_good_one(nav):
    path = nav.manager.level.path
    good = path.read_text()
    path.write_text("{")
    assert not nav.reload()
    assert Shot(nav).pixels[..., 1].max() > 200, "pale text"
    path.write_text(good)
    assert nav.reload()
    assert not Shot(nav).pixels.any()


def test_the_camera_and_gl_state_are_left_as_found(nav, window):
    context, camera = window.ctx, arcade.Camera2D(position=(100, 50), zoom=2)
    camera.use()

    def state():
        flags = [context.is_enabled(flag) for flag in (context.BLEND, context.CULL_FACE)]
        return window.projection, window.view, window.current_camera, context.blend_func, flags

    context.blend_func = context.BLEND_ADDITIVE
    with context.enabled_only(context.CULL_FACE):
        before = state()
        nav.draw_gizmos()
        after = state()
    context.blend_func = context.BLEND_DEFAULT
    assert after == before
    assert context.error is None


def test_drawing_does_not_change_the_run(window, tmp_path):
    level = pathing.load_level(write_map(tmp_path, PICTURE))

    def play(draws):
        nav = pathing.Navigation(pathing.GridManager.from_level(level))
        player = arcade.SpriteSolidColor(20, 20, *GOAL)
        for y in range(16, 256, 24):
            agent = nav.add_agent(arcade.SpriteSolidColor(20, 20, 16, y), speed=120)
            nav.gizmos.picked = agent.chase(player) if y > 50 else agent.wander()
        for tick in range(60):
            player.center_y += 2
            nav.update(1 / 60)
            if draws and tick % 6 == 0:
                Shot(nav, *Gizmos.SWITCHES)
        return nav.crowd.positions().tolist()

    assert play(True) == play(False)


def test_two_views_do_not_disturb_each_other(nav, window):
    alone = Shot(nav, "blocked", "paths", "grid").pixels
    pathing.GridManager(pathing.Grid([[0, 0, 0], [1, 1, 0], [0, 0, 0]], cell_size=64))
    other, walker = pathing.Navigation(), arcade.SpriteSolidColor(20, 20, 32, 32)
    other.add_agent(walker, speed=400).target_position = (32, 160)
    for _ in range(90):
        other.update(1 / 60)
    assert walker.position == pytest.approx((32, 160), abs=1)
    assert Shot(other, "blocked").marks((96, 96))
    other.close()
    other.manager.close()
    assert np.array_equal(Shot(nav, "blocked", "paths", "grid").pixels, alone)
    for _ in range(200):
        nav.update(1 / 60)
    assert nav.agents[0].sprite.position == pytest.approx(GOAL, abs=1)
