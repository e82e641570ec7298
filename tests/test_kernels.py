"""The layer that compiles kernels and shares memory with them."""

import importlib
import pkgutil

import numba
import numpy as np
import pytest

import pathing
from pathing.grid.kernels.costmap import pack_walls
from pathing.jit.compiler import KERNELS
from pathing.search.kernels.heap import Heap


def test_warming_up_leaves_nothing_to_compile():
    steps = []
    pathing.warm_up(lambda done, total: steps.append((done, total)))
    for module in pkgutil.iter_modules(pathing.kernels.__path__, "pathing.kernels."):
        importlib.import_module(module.name)
    assert steps == [(done, len(KERNELS)) for done in range(len(KERNELS) + 1)]
    assert all(len(kernel.overloads) == 1 and not kernel._can_compile for kernel in KERNELS)


@pytest.mark.parametrize("keys", [np.zeros(4, np.float32), np.zeros((2, 2)), np.zeros(8)[::2]])
def test_a_struct_refuses_an_array_that_kernels_would_misread(keys):
    with pytest.raises(TypeError, match=r"Heap\.keys"):
        Heap().keys = keys


def test_a_kernel_refuses_the_wrong_struct():
    with pytest.raises(AttributeError, match="Costmap"):
        pack_walls(Heap(), (0, 0, 1, 1))


@pytest.mark.skipif(not numba.config.BOUNDSCHECK, reason="needs NUMBA_BOUNDSCHECK=1")
@pytest.mark.parametrize("box", [(0, 0, 1, 4), (-1, 0, 1, 1)])
def test_bounds_checks_catch_a_stray_index(box):
    nav_graph = pathing.Grid([[0]])._nav_graphs.get(0, None)
    with pytest.raises(IndexError):
        pack_walls(nav_graph.layer.costmap, box)
