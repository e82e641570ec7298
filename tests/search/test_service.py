import math
import random

import numpy as np
import pytest
from numpy._core.multiarray import _get_madvise_hugepage

from pathing import Grid, PathService
from pathing.search.distance_field import DistanceField
from pathing.search.grid import search_state
from pathing.search.scheduler import SLICE
from pathing.search.service import DEFAULT_BUDGET

from .oracle import centre, make_world
from .test_exact import edit

BUDGET = 10_000


def noise(seed=0):
    blocked = np.random.default_rng(seed).random((200, 200)) < 0.25
    blocked[:3] = blocked[-3:] = False
    return Grid(blocked)


def serve(service, requests, between=lambda: None):
    """The work of each update until all are done."""
    work = []
    while not all(request.done for request in requests):
        between()
        service.update()
        work.append(service.work)
        assert len(work) < 5000
    return work


@pytest.mark.parametrize("seed", range(6))
def test_answers_agree_with_find_path(seed):
    world, dice = make_world(seed, (90, 90), walls=0.3, prices=(1, 2), links=seed), random.Random(1)
    grid, goals = world.grid(), [centre(world.random_cell(dice)) for _ in range(3)]
    questions = [(centre(world.open_cell(dice)), dice.choice(goals)) for _ in range(60)]
    service, options = PathService(grid, budget=BUDGET), {"radius": 0.3, "partial": seed % 2}
    requests = [service.request(*ends, **options) for ends in questions]
    serve(service, requests)
    for ends, request in zip(questions, requests, strict=True):
        path, expected = request.path, grid.find_path(*ends, **options)
        assert (path and (path[0], path[-1], path.complete)) == (
            expected and (expected[0], expected[-1], expected.complete)
        )
        # Equally cheap ways over cells can be pulled taut to slightly different costs.
        assert (path.cost if path else 0) == pytest.approx(expected.cost if path else 0, rel=0.06)


def test_work_is_bounded_resumed_and_repeatable():
    def run():
        service = PathService(noise(), budget=BUDGET)
        return serve(service, [service.request((x, 0.5), (199 - x, 199.5)) for x in range(1, 9)])

    work = run()
    assert len(work) > 8
    assert max(work) < 4 * BUDGET
    assert work == run()


def test_a_short_request_does_not_wait_for_long_ones():
    service = PathService(noise(), budget=BUDGET)
    long = [service.request((x, 0.5), (199 - x, 199.5)) for x in range(1, 6)]
    short = service.request((0.5, 0.5), (5.5, 1.5))
    serve(service, [short])
    assert not all(request.done for request in long)


def test_a_long_request_outlasts_a_stream_of_others_and_of_edits():
    grid, dice = noise(), random.Random(0)
    service = PathService(grid, budget=BUDGET)
    request = service.request((0.5, 0.5), (199.5, 199.5), radius=0.2)

    def bother():
        grid.set_blocked((dice.randrange(200), dice.randrange(3, 197)), dice.random() < 0.25)
        for _ in range(20):
            service.request((dice.uniform(0, 200), 0.5), (5.5, 1.5))

    serve(service, [request], bother)
    legs = zip(request.path[:-1], request.path[1:], strict=True)
    assert all(grid.has_line_of_sight(a, b, radius=0.2) for a, b in legs)


def test_a_search_outlasts_the_repainting_of_the_whole_grid():
    grid, costs = Grid(np.zeros((400, 400))), np.random.default_rng(0).uniform(1, 9, (400, 400))
    grid.paste(costs=costs)
    expected = grid.find_path((100.5, 20.5), (220.5, 380.5))
    service = PathService(grid, budget=1000)
    request = service.request((100.5, 20.5), (220.5, 380.5))
    for update in range(6):
        grid.set_blocked((100, 1), update % 2 == 0)
        service.update()
    grid.paste(costs=costs + 0.01)
    assert not request.done
    serve(service, [request])
    assert request.path.cost == pytest.approx(expected.cost, rel=0.1)


def test_an_edit_during_a_search_is_seen():
    grid = noise()
    service = PathService(grid, budget=BUDGET)
    request = service.request((0.5, 0.5), (199.5, 199.5))
    for _ in range(3):
        service.update()
    assert not request.done
    grid.set_blocked((0, 100), size=(200, 1))
    serve(service, [request])
    assert request.path is None


def test_requests_with_one_goal_share_their_work():
    def total(goal_for):
        service = PathService(noise())
        return sum(serve(service, [service.request((x, 0.5), goal_for(x)) for x in range(1, 150)]))

    assert total(lambda x: (100.5, 199.5)) < 0.6 * total(lambda x: (x + 0.5, 199.5))


def test_asking_again_is_free_until_an_edit():
    grid = noise()
    service, ends = PathService(grid), ((0.5, 0.5), (199.5, 199.5))
    first = service.request(*ends)
    serve(service, [first])
    first.path.points[:] = math.nan
    again = service.request(*ends)
    assert again.done and again.path[-1] == ends[1]
    grid.set_blocked((1, 1))
    assert not service.request(*ends).done


def test_a_cancelled_request_is_never_done():
    service = PathService(noise(), budget=BUDGET)
    early, late, kept = (service.request((x, 0.5), (199.5, 199.5)) for x in (1, 2, 3))
    early.cancel()
    service.update()
    late.cancel()
    serve(service, [kept])
    assert (early.done, late.done, late.path) == (False, False, None)


@pytest.mark.parametrize("budget", [math.nan, 0, -1, "much"])
def test_a_bad_budget_is_refused_when_it_is_set(budget):
    service = PathService(Grid([[0]]))
    with pytest.raises(ValueError, match="budget must be"):
        service.budget = budget


def test_tables_are_built_within_the_budget_while_edits_go_on():
    world, dice = make_world(3, (200, 200), walls=0.05, prices=(1, 2), links=3), random.Random(0)
    grid, ends = world.grid(), (centre(world.open_cell(dice)), centre(world.open_cell(dice)))
    service = PathService(grid, budget=BUDGET)
    request = service.request(*ends, radius=0.8, partial=True)
    work = serve(service, [request], lambda: [edit(grid, world, dice, (1, 2)) for _ in range(3)])
    assert len(work) > 10 and max(work) < 10 * BUDGET
    world.links = []
    ours, fresh = (item.regions(radius=0.8).ravel() for item in (grid, world.grid()))
    assert len(set(zip(ours, fresh, strict=True))) == len(set(ours)) == len(set(fresh))


def test_a_change_among_thousands_of_links_takes_no_more_work_than_among_a_few():
    def work(count):
        grid = Grid(np.zeros((100, 100)))
        links = [
            grid.add_link(centre(divmod(n, 100)), centre(divmod(n + 5000, 100)))
            for n in range(count)
        ]
        nav_graph = search_state(grid).nav_graphs.get(0, None)
        nav_graph.sync()
        links[0].enabled = False
        grid.set_blocked((50, 50))
        return nav_graph.sync()

    assert work(4000) < 1.5 * work(5)


def test_an_update_takes_on_little_new_memory_and_leaves_numpys_setting_alone():
    graph = search_state(Grid(np.zeros((1000, 1000), bool))).nav_graphs.get(0, None).graph
    field, before = DistanceField(graph), _get_madvise_hugepage()
    works = list(field.clear())
    assert _get_madvise_hugepage() == before
    assert np.isinf(field.field.distances).all() and max(works) <= SLICE + 1
    assert field.field.distances.nbytes / (sum(works) / DEFAULT_BUDGET) < 1.1 * 2**20


def test_a_hub_may_have_any_number_of_links():
    costs = np.random.default_rng(0).uniform(1, 2, (60, 60))
    grid = Grid(np.zeros(costs.shape, bool), costs=costs)
    for column, row in np.ndindex(50, 50):
        grid.add_link((0.5, 0.5), (column + 10.5, row + 10.5), cost=3, bidirectional=False)
    for goal in ((10.5, 10.5), (59.5, 59.5), (33.5, 20.5)):
        assert grid.find_path((0.5, 0.5), goal, smooth=False).cost == pytest.approx(3)
