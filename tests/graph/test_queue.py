"""The graph search's queue, against a sorted list. Its functions are plain Python too."""

from hypothesis import given
from hypothesis import strategies as st

from pathing.graph.kernels.queue import SLOTS, SLOTS_PER_UNIT, Queue, clear, drop, peek, put

SAME_SLOT = 1 + SLOTS / SLOTS_PER_UNIT
keys = st.sampled_from([-3, 0, 1, 1.000001, SAME_SLOT, 2, 1e20, 2e20])


def take(queue):
    node = peek(queue)
    drop(queue)
    return node


@given(st.lists(keys | st.sampled_from(["take", "take", "clear"]), max_size=60))
def test_nodes_come_out_by_key(actions):
    queue, waiting = Queue(), {}
    for node, action in enumerate([*actions, *["take"] * len(actions)]):
        if action == "clear":
            clear(queue)
            waiting.clear()
        elif action != "take":
            put(queue, action, node, node % 3)
            waiting[node] = action
        elif waiting:
            assert min(waiting.values()) == waiting.pop(take(queue))
        assert bool(queue.heap.size) == bool(waiting)


def test_keys_that_differ_by_rounding_are_a_tie_which_the_lowest_rank_wins():
    queue = Queue()
    for node, (key, rank) in enumerate([(0.3, 5), (0.1 + 0.2, 1), (0.3, 2)]):
        put(queue, key, node, rank)
    assert queue.heap.size == 1 and [take(queue) for _ in range(3)] == [1, 2, 0]
