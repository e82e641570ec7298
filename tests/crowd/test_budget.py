"""Planning that takes many ticks: wide bodies, changing sizes, long paths and many edits."""

import gc

import numpy as np
import pytest

import pathing
from benchmarks.scenes import TILE, Scene, centre, city
from pathing.search.nav_graph import NavGraph


@pytest.mark.parametrize(("across", "up"), [(1, 1), (2, 1), (1, 3), (4, 2), (3, 2), (4, 3)])
@pytest.mark.parametrize("rule", ["clear", "never"])
def test_an_agent_gets_through_a_slanted_gap_a_quarter_of_a_cell_wider_than_it(across, up, rule):
    blocked = np.zeros((26, 20), bool)
    blocked[8:10, :8] = blocked[10 + up : 12 + up, 8 + across :] = True
    scene = Scene(blocked, diagonals=rule)
    agent = scene.add(centre(9, 3), radius=(np.hypot(across, up) - 0.25) * TILE / 2, speed=400)
    agent.go_to(centre(9, 22))
    assert scene.run(6, lambda: agent.status == "arrived") < 6


def test_a_swelling_agent_keeps_walking_and_leaves_few_tables_behind():
    scene = Scene(pathing.GridManager(pathing.Grid(np.zeros((200, 200)), cell_size=4)))
    scene.grid.set_blocked((100, 0), size=(1, 120))
    agent = scene.add((100, 100), speed=400).go_to((700, 100))
    for tick in range(240):
        agent.radius = 10 + tick / 5
        scene.tick()
    assert agent.status == "arrived"
    agent.remove()
    gc.collect()
    cells = scene.grid.blocked.base
    graphs = [each for each in gc.get_objects() if type(each) is NavGraph]
    assert sum(each.cells.blocked is cells for each in graphs) <= 7


def test_an_agent_that_shrinks_on_a_large_map_does_not_give_up_on_its_old_size():
    blocked = np.zeros((300, 300), bool)
    blocked[10, :5] = blocked[10, 6:] = True
    scene, statuses = Scene(blocked), set()
    agent = scene.add(centre(5, 5), radius=40)
    scene.nav.service.budget, agent.radius = 10_000, 10
    agent.go_to(centre(5, 15))
    scene.run(5, lambda: statuses.add(agent.status) or agent.status == "arrived")
    assert statuses == {"planning", "moving", "arrived"}


def zigzag():
    blocked = np.zeros((101, 4), bool)
    blocked[1::4, 1:] = blocked[3::4, :-1] = True
    scene = Scene(blocked)
    return scene, scene.add(centre(3, 0), speed=1500).go_to(centre(0, 100))


def test_a_path_of_many_turns_is_one_path_and_is_walked_without_a_halt():
    (scene, agent), changes, statuses = zigzag(), [], set()
    agent.push_handlers(on_path_changed=lambda *_: changes.append(len(agent.path)))
    scene.run(15, lambda: statuses.add(agent.status) or agent.status == "arrived")
    assert statuses == {"moving", "arrived"}
    assert len(changes) == 1 and changes[0] > 100


def test_a_door_that_shuts_many_turns_ahead_is_seen_at_once():
    scene, agent = zigzag()
    scene.run(0.2)
    scene.grid.set_blocked((3, 99))
    scene.run(0.2)
    assert not agent.path.complete


def test_many_small_packs_all_start_soon():
    scene = Scene(city(400))
    points = scene.open_points(480)
    targets = [scene.add(points.pop()).patrol([points.pop(), points.pop()]) for _ in range(60)]
    chasers = [scene.add(points.pop()).chase(each.sprite) for each in targets * 5]
    assert scene.run(1, lambda: all(each.status != "planning" for each in chasers)) <= 0.5


def test_toggling_one_link_does_not_stop_those_who_take_another():
    scene = Scene(np.zeros((3, 60), bool))
    scene.grid.add_link(centre(20, 1), centre(55, 1))
    other = scene.grid.add_link(centre(40, 0), centre(41, 0))
    agent = scene.add(centre(0, 1)).go_to(centre(59, 1))
    scene.tick()
    scene.nav.service.budget = 1
    for _ in range(30):
        other.enabled = not other.enabled
        scene.tick()
        assert agent.status == "moving"


def test_wanderers_set_out_however_small_the_budget():
    scene = Scene(np.zeros((20, 20), bool))
    scene.nav.service.budget = 1
    agents = [scene.add(point).wander() for point in scene.open_points(3)]
    assert scene.run(2, lambda: all(agent.status == "moving" for agent in agents)) < 2
