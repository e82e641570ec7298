"""The layer that compiles kernels, keeps them on disk and shares memory with them."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import numba
import numpy as np
import pytest

import pathing
from pathing.grid.kernels.costmap import pack_walls
from pathing.jit import cache, workers
from pathing.jit.compiler import KERNELS
from pathing.search.grid import search_state
from pathing.search.kernels.heap import Heap
from pathing.search.kernels.smoothing import Smoother
from pathing.startup import GAMES

ROOT = Path(__file__).parents[1]
SIGHT = "assert not pathing.Grid([[0, 1, 0]]).has_line_of_sight((0.5, 0.5), (2.5, 0.5))"


def start(code, folder, **settings):
    """Run a new process with a cache of its own, which must succeed."""
    settings = os.environ | {"NUMBA_CACHE_DIR": str(folder), "PYTHONPATH": str(ROOT), **settings}
    subprocess.run([sys.executable, "-c", f"import pathing; {code}"], env=settings, check=True)


def kernels_in(*subjects):
    sources = cache.kernel_sources(ROOT / "pathing")
    ours = [file for file in sources if not subjects or file.relative_to(ROOT).parts[1] in subjects]
    return sum(file.read_text("utf-8").count("\n@kernel") for file in ours)


def test_warming_up_leaves_nothing_to_compile():
    for game in GAMES:
        pathing.warm_up(game=game)
    in_games = [kernel for kernel in KERNELS if kernel.subject != "check"]
    assert len(in_games) == kernels_in() - kernels_in("check")
    assert all(len(kernel.overloads) == 1 and not kernel._can_compile for kernel in in_games)


@pytest.mark.parametrize(
    ("options", "subjects"),
    [({}, ("grid", "search", "crowd")), ({"game": "side_view"}, ("graph", "platformer"))],
)
def test_warming_up_reports_each_kernel_of_one_kind_of_game(options, subjects):
    steps, count = [], kernels_in(*subjects)
    pathing.warm_up(lambda done, total: steps.append((done, total)), **options)
    assert steps == [(done, count) for done in range(count + 1)]


@pytest.mark.parametrize(
    ("game", "unused"),
    [
        ("PlatformNavigation(None)", "grid crowd"),
        ("Navigation(pathing.GridManager(pathing.Grid([[0]])))", "graph platformer"),
    ],
)
def test_a_game_imports_no_kernels_of_another_kind(game, unused):
    pytest.importorskip("arcade")
    names = tuple(f"pathing.{subject}" for subject in unused.split())
    check = f"assert not [name for name in sys.modules if name.startswith({names})]"
    subprocess.run(
        [sys.executable, "-c", f"import sys, pathing; pathing.{game}; {check}"],
        cwd=ROOT,
        check=True,
    )


def test_a_later_start_loads_no_compiler_and_play_imports_nothing():
    pytest.importorskip("arcade")
    pathing.warm_up()
    code = """if True:
        import sys
        from benchmarks.scenes import Scene, city
        scene = Scene(city(64))
        agents = [scene.add(point) for point in scene.open_points(30)]
        before = set(sys.modules)
        for order in (lambda agent: agent.chase(scene.player), lambda agent: agent.wander()):
            list(map(order, agents))
            scene.run(0.2)
        assert set(sys.modules) == before and "numba.np.arraymath" not in before
    """
    subprocess.run([sys.executable, "-c", code], cwd=ROOT, check=True)


def test_warming_up_names_the_kinds_of_game():
    with pytest.raises(ValueError, match=r"game must be one of .*'side_view'.*not 'side-view'"):
        pathing.warm_up(game="side-view")


def test_compiling_leaves_the_collector_and_numba_as_the_game_had_them(tmp_path):
    code = """
import gc, numba
from pathing.grid.kernels import costmap

def settings():
    typing = numba.types.Function.get_call_type, numba.core.typing.Context.resolve_function_type
    return gc.isenabled(), gc.get_threshold(), gc.get_freeze_count(), *typing

gc.set_threshold(123)
seen = [settings()]
pathing.jit.compile_kernels(["grid"], lambda *_: seen.append(settings()))
assert len(seen) > 2 and len(set(seen)) == 1
assert numba.njit(lambda count: [n**2 for n in range(count)])(3) == [0, 1, 4]
"""
    start(f"import pathing.jit{code}", tmp_path)


def test_damaged_cache_files_are_compiled_again_and_good_ones_are_kept(tmp_path):
    start(SIGHT, tmp_path)
    small, large = sorted(tmp_path.glob("*/*/*"), key=os.path.getsize)
    good = large.read_bytes()
    damaged = good[:4096] + bytes(64) + good[4160:]
    large.write_bytes(damaged)
    small.write_bytes(b"")
    start(SIGHT, tmp_path)
    assert large.read_bytes() != damaged and small.read_bytes()
    stamps = [file.stat().st_mtime_ns for file in (small, large)]
    start(SIGHT, tmp_path)
    assert [file.stat().st_mtime_ns for file in (small, large)] == stamps


def test_it_runs_with_nowhere_to_write_and_with_the_games_own_compiling_off(tmp_path):
    (tmp_path / "file").touch()
    code = f"{SIGHT}; import numba; assert numba.config.DISABLE_JIT"
    start(code, tmp_path / "file", NUMBA_DISABLE_JIT="1")
    assert os.listdir(tmp_path) == ["file"]


@pytest.mark.skipif(not workers.spare_cores(), reason="workers need a second core")
def test_a_worker_compiles_for_a_copy_inside_a_game_and_runs_none_of_its_code(tmp_path):
    shutil.copytree(ROOT / "pathing", tmp_path / "mygame/pathing", copy_function=shutil.copyfile)
    (tmp_path / "mygame/__init__.py").write_text("open('starts', 'a').write('x')")
    code = """if True:
        import threading
        from mygame.pathing.grid.kernels.costmap import pack_walls
        from mygame.pathing.jit import compile_kernels
        compile_kernels(["grid"], later={"costmap"})
        assert not pack_walls.is_compiled
        [thread.join() for thread in threading.enumerate() if thread.daemon]
        assert pack_walls.is_compiled and not pack_walls.overloads
        assert pack_walls.entry_point and pack_walls.stats.cache_hits
    """
    settings = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    subprocess.run([sys.executable, "-c", code], cwd=tmp_path, env=settings, check=True)
    assert (tmp_path / "starts").read_text() == "x"


def test_a_frozen_game_loads_the_kernels_that_it_ships(tmp_path, monkeypatch):
    assert pack_walls.entry_point
    monkeypatch.setattr(cache, "SHIPPED", cache.cache_folder())
    monkeypatch.setattr(cache, "cache_folder", lambda: tmp_path)
    assert not cache.KernelCache(pack_walls.name).is_saved()
    monkeypatch.setattr(sys, "frozen", True, raising=False)
    assert cache.KernelCache(pack_walls.name).is_saved()


def test_only_stale_folders_of_ours_are_pruned(tmp_path):
    def make(name, days_unused):
        (tmp_path / name).mkdir()
        os.utime(tmp_path / name, (time.time() - days_unused * 86400,) * 2)
        return name

    kept = {make("other", 400), make("a" * 16, 29)}
    make("b" * 16, 31)
    cache.prune(tmp_path)
    assert set(os.listdir(tmp_path)) == kept
    newer = {make(f"{day:016x}", day) for day in range(cache.KEPT_FOLDERS)}
    cache.prune(tmp_path)
    assert set(os.listdir(tmp_path)) == {"other", *newer}


@pytest.mark.parametrize(
    "keys", [np.zeros(4, np.float32), np.zeros((2, 2)), np.zeros(8)[::2], None, [1.0]]
)
def test_a_struct_refuses_an_array_that_kernels_would_misread(keys):
    with pytest.raises(TypeError, match=r"Heap\.keys"):
        Heap().keys = keys


def test_a_struct_refuses_a_misspelt_field():
    with pytest.raises(AttributeError, match="Heap has no field 'sise'"):
        Heap().sise = 1


def test_a_struct_cannot_be_made_without_its_arrays():
    with pytest.raises(TypeError, match=r"Smoother needs line, spare, corners"):
        Smoother(work=1)


def test_a_kernel_refuses_the_wrong_struct():
    with pytest.raises(AttributeError, match="Costmap"):
        pack_walls(Heap(), (0, 0, 1, 1))


@pytest.mark.skipif(not numba.config.BOUNDSCHECK, reason="needs NUMBA_BOUNDSCHECK=1")
@pytest.mark.parametrize("box", [(0, 0, 1, 4), (-1, 0, 1, 1)])
def test_bounds_checks_catch_a_stray_index(box):
    nav_graph = search_state(pathing.Grid([[0]])).nav_graphs.get(0, None)
    with pytest.raises(IndexError):
        pack_walls(nav_graph.layer.costmap, box)
