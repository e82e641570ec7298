"""The search over an adjacency list, against Bellman and Ford's."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pathing.graph.kernels.adjacency import NO_EDGE, Adjacency, add_edge, find_edge, remove_edge
from pathing.graph.kernels.dijkstra import NO_NODE
from pathing.graph.search import GraphSearch

COUNT = 12
nodes = st.integers(0, COUNT - 1)
edge_lists = st.lists(st.tuples(nodes, nodes, st.integers(0, 9)), max_size=50)
weight_lists = st.lists(st.sampled_from([1, 1, 3, math.inf]), min_size=COUNT, max_size=COUNT)
seed_costs = st.dictionaries(nodes, st.integers(0, 5), min_size=1, max_size=3)


def search_of(edges, count=COUNT, **options):
    graph = Adjacency.blank()
    graph.grow_nodes(count)
    for edge in edges:
        while add_edge(graph, *edge) == NO_EDGE:
            graph.grow_pool()
    return GraphSearch(graph, **options)


def cheapest(edges, seeds, weights=(1,) * COUNT):
    costs = [seeds.get(node, math.inf) for node in range(COUNT)]
    for _ in range(COUNT):
        for source, target, cost in edges:
            if weights[target] < math.inf:
                costs[target] = min(costs[target], costs[source] + cost * weights[target])
    return costs


def squares(side):
    cells = [(x, y) for y in range(side) for x in range(side)]
    edges = [
        (y * side + x, (y + dy) * side + x + dx, 1)
        for x, y in cells
        for dx, dy in ((1, 0), (-1, 0), (0, 1), (0, -1))
        if 0 <= x + dx < side and 0 <= y + dy < side
    ]
    return search_of(edges, side * side, points=cells, axes=[(1, 1), (1, -1)])


@given(edge_lists, weight_lists, st.lists(seed_costs, max_size=3), st.sampled_from([6, math.inf]))
def test_searches_in_slices_find_every_cost_within_the_limit(edges, weights, rounds, limit):
    search = search_of(edges)
    search.weights[:] = weights
    for seeds in rounds:
        search.start(list(seeds), list(seeds.values()), limit=limit)
        while not search.advance(1):
            pass
        expected = [cost if cost <= limit else math.inf for cost in cheapest(edges, seeds, weights)]
        assert search.costs.tolist() == expected
        assert sorted(search.reached()) == [n for n in range(COUNT) if expected[n] < math.inf]


@given(edge_lists, nodes, st.lists(nodes, min_size=1, max_size=4))
def test_paths_to_wanted_nodes_are_cheapest(edges, start, wanted):
    search, expected = search_of(edges), cheapest(edges, {start: 0})
    search.start([start], wanted=wanted)
    search.advance()
    for node in wanted:
        assert search.costs[node] == expected[node]
        if expected[node] < math.inf:
            at, cost = node, 0
            while (before := search.state.parents[at]) != NO_NODE:
                cost += min(edge[2] for edge in edges if edge[:2] == (before, at))
                at = before
            assert (at, cost) == (start, expected[node])
    search.start([start], wanted=wanted, any_one=True)
    search.advance()
    nearest = math.inf if search.found is None else expected[search.found]
    assert nearest == min(expected[node] for node in wanted)


def test_an_estimate_keeps_the_search_to_one_path_and_slack_widens_it():
    search = squares(40)
    search.start([0], wanted=[20 * 40 + 20])
    search.advance()
    assert search.costs[search.found] == 40 and len(search.reached()) < 3 * 40
    search.start([0], wanted=[20 * 40 + 20], slack=4)
    search.advance()
    assert search.costs[22 * 40 + 20] == 42 and search.costs[30 * 40 + 30] == math.inf


def test_the_heap_grows():
    count = 5000
    search = search_of([(0, node, node) for node in range(count)], count)
    search.start([0])
    assert search.advance() and search.costs.tolist() == list(range(count))
    search.start(range(count), 2)
    assert search.advance() and set(search.costs) == {2}


@pytest.mark.parametrize("seed", range(3))
def test_edges_come_and_go(seed):
    """Helpers are plain Python too."""
    random, expected = np.random.default_rng(seed), {}
    edges = Adjacency.blank(notes=np.zeros((0, 1)))
    edges.grow_nodes(30)
    for source, target, label in random.integers(0, (3, 30, 99), (400, 3)).tolist():
        if expected.pop((source, target), None):
            remove_edge(edges, source, target)
            assert find_edge(edges, source, target) == NO_EDGE
        else:
            expected[source, target] = label / 2, label
            while (edge := add_edge(edges, source, target, label / 2)) == NO_EDGE:
                edges.grow_pool()
            edges.notes[edge] = label
    found = {pair: find_edge(edges, *pair) for pair in expected}
    assert {pair: (edges.costs[at], *edges.notes[at]) for pair, at in found.items()} == expected
    assert edges.counts.sum() == len(expected)
