import subprocess
import sys
from pathlib import Path

import arcade
import numpy as np
import pytest

from pathing import Grid, GridManager, LevelError, load_level

from .maps import link, picture_of, shape, write_map


def managed(folder, picture, objects=()):
    return GridManager.from_level(load_level(write_map(folder, picture, objects)))


def save(manager, picture, objects=()):
    write_map(manager.level.path.parent, picture, objects)
    manager.level.reload()


def test_the_instance_is_the_newest_or_last_activated():
    first, second = GridManager(Grid([[0]])), GridManager(Grid([[0]]))
    assert GridManager.instance() is second
    first.activate()
    second.close()
    assert GridManager.instance() is first
    first.close()
    with pytest.raises(RuntimeError, match=r"GridManager\.from_level"):
        GridManager.instance()


def test_a_level_becomes_a_grid_without_arcade_or_pymunk(tmp_path):
    code = (
        "import sys, pathing; pathing.GridManager.from_level(pathing.load_level(sys.argv[1]));"
        "assert not {'arcade', 'pymunk'} & set(sys.modules)"
    )
    command = [sys.executable, "-c", code, write_map(tmp_path, "#.")]
    subprocess.run(command, check=True, cwd=Path(__file__).parents[2])


def test_from_level_has_walls_costs_terrain_and_links(tmp_path):
    manager = managed(tmp_path, ".#.. m#~.", [link(1, "gate", (16, 16), (80, 16), cost=5.0)])
    grid = manager.grid
    assert picture_of(grid) == ".#.. .##."
    assert grid.node((0, 0)).cost == 3
    assert np.argwhere(grid.terrain["water"]).tolist() == [[0, 2]]
    assert grid.find_path((16, 48), (80, 48)).cost == pytest.approx(5)
    manager.links_named("gate")[0].enabled = False
    assert grid.find_path((16, 48), (80, 48)) is None
    with pytest.raises(ValueError, match=r"no link named 'gaet'.*'gate'"):
        manager.links_named("gaet")


def test_from_sprites_counts_size_in_cells():
    walls = [
        arcade.SpriteSolidColor(32, 32, -84, 66),
        arcade.SpriteSolidColor(40, 8, -20, 98),
        arcade.SpriteSolidColor(32, 32, 900, 900),
    ]
    grid = GridManager.from_sprites(walls, origin=(-100, 50), cell_size=32, size=(5, 2)).grid
    assert picture_of(grid) == ".###. #...."


@pytest.mark.parametrize(("scaling", "offset"), [(1, (0, 0)), (0.3, (-70.5, 11)), (2.5, (3, 4))])
def test_from_tilemap_follows_scaling_and_offset(tmp_path, scaling, offset):
    objects = [
        shape(1, 160, 32, width=32, height=64, rotation=90),
        shape(2, 192, 0, width=32, height=32, ellipse=True),
        shape(3, 5, 112, polyline=[{"x": 0, "y": 0}, {"x": 70, "y": 0}, {"x": 70, "y": -30}]),
        shape(4, 48, 48, point=True),
    ]
    path = write_map(tmp_path, "#...... ....... ....... ......#", objects)
    tile_map = arcade.load_tilemap(path, scaling=scaling, offset=offset, lazy=True)
    tiles = GridManager.from_tilemap(tile_map, "Tiles").grid
    assert (tiles.origin, tiles.cell_size) == (offset, 32 * scaling)
    assert picture_of(tiles) == "#...... ....... ....... ......#"
    both = GridManager.from_tilemap(tile_map, ["Tiles", "Things"]).grid
    assert picture_of(both) == "#.....# ...##.. ..#.... ###...#"
    with pytest.raises(ValueError, match=r"'Wals'.*'Tiles', 'Things'"):
        GridManager.from_tilemap(tile_map, ["Wals"])


@pytest.mark.parametrize("killed", [False, True])
@pytest.mark.parametrize("scaling", [0.5, 1.5, 3])
def test_from_tilemap_follows_a_layers_own_scaling(tmp_path, scaling, killed):
    path = write_map(tmp_path, "#..# .#.. ...#")
    tile_map = arcade.load_tilemap(path, layer_options={"Tiles": {"scaling": scaling}}, lazy=True)
    walls = tile_map.sprite_lists["Tiles"]
    if killed:
        walls[0].kill()
    grid = GridManager.from_tilemap(tile_map, "Tiles").grid
    assert grid.cell_size == 32 * scaling and grid.cell_at((127, 95))
    blocked = {grid.center_of((column, row)) for row, column in np.argwhere(grid.blocked).tolist()}
    assert blocked == {wall.position for wall in walls}


@pytest.mark.parametrize("options", [{"scaling": 2}, {"scaling": 3, "offset": (-45, 7)}])
@pytest.mark.parametrize("name", ["Tiles", "Things"])
@pytest.mark.parametrize("sized", [{"y": 0}, {"y": 32, "gid": 1}])
def test_a_layers_own_options_give_the_walls_that_the_maps_would(tmp_path, options, name, sized):
    line = [{"x": 0, "y": 0}, {"x": 70, "y": 0}]
    objects = [
        shape(1, 0, 0, text={"text": "hi"}),
        shape(2, 96, 0, width=32, height=32) | sized,
        shape(3, 5, 80, polyline=line),
    ]
    path = write_map(tmp_path, "#..# .#.. ...#", objects)

    def walls(**given):
        grid = GridManager.from_tilemap(arcade.load_tilemap(path, lazy=True, **given), name).grid
        return [grid.center_of((column, row)) for row, column in np.argwhere(grid.blocked).tolist()]

    assert len(walls(**options)) == 4
    assert walls(layer_options={name: options}) == walls(**options)


def test_walls_that_the_game_resized_do_not_change_the_cells(tmp_path):
    tile_map = arcade.load_tilemap(write_map(tmp_path, "#..# .#.. ...#"), lazy=True)
    for wall in tile_map.sprite_lists["Tiles"]:
        wall.scale = 0.9
    assert picture_of(GridManager.from_tilemap(tile_map, "Tiles").grid) == "#..# .#.. ...#"


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: GridManager([[0]]), "grid must be"),
        (lambda: GridManager.from_level("map.tmx"), "load_level"),
        (lambda: GridManager.from_tilemap("map.tmx", "Walls"), "load_tilemap"),
        (lambda: GridManager.from_sprites([], cell_size=0, size=(2, 2)), "cell_size"),
        (lambda: GridManager.from_sprites([], cell_size=1, size=(0, 2)), "size"),
        (lambda: GridManager.from_sprites([], cell_size=1, size=(10**6, 10**6)), "limit"),
        (lambda: GridManager.from_sprites([], cell_size=1, size=(10**30, 10**30)), "limit"),
        (lambda: GridManager.from_sprites([(1, 2)], cell_size=1, size=(2, 2)), "walls must be"),
        (lambda: GridManager(Grid([[0]])).add_obstacles(None), "obstacles must be"),
        (lambda: GridManager(Grid([[0]])).add_walls(object()), "physics must be"),
        (lambda: GridManager(Grid([[0]])).remove_obstacles(3), "obstacles must be"),
        (lambda: GridManager(Grid([[0]])).wall_mask({"lava": 1}), "unknown terrain"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()


def test_a_reload_edits_the_same_grid_and_keeps_the_games_edits(tmp_path):
    manager = managed(tmp_path, "#.#.~.")
    grid = manager.grid
    grid.set_blocked((0, 0), False)
    grid.set_blocked((1, 0))
    grid.set_cost((3, 0), 7)
    grid.set_terrain((3, 0), "fire")
    save(manager, "#...m#")
    assert manager.grid is grid
    assert picture_of(grid) == ".#...#"
    assert grid.costs.tolist() == [[1, 1, 1, 7, 3, 1]]
    assert not grid.terrain["water"].any()
    assert grid.terrain["fire"][0, 3]
    version = grid.version
    save(manager, "#...m#")
    assert manager.grid.version == version


def test_a_resize_carries_everything_over(tmp_path):
    manager = managed(tmp_path, "..#.~...")
    old = manager.grid
    old.set_blocked((1, 0))
    old.set_blocked((2, 0), False)
    old.set_cost((3, 0), 7)
    own_link = old.add_link((16, 16), (240, 16))
    door = arcade.SpriteSolidColor(32, 32, 208, 16)
    manager.add_obstacles(door)
    save(manager, "######### ..#......")
    grid = manager.grid
    assert grid is not old
    assert picture_of(grid) == "######### .#....#.."
    assert grid.node((3, 0)).cost == 7
    assert grid.is_reachable((16, 16), (240, 16), terrain_costs={"water": 1})
    own_link.enabled = False
    assert not grid.is_reachable((16, 16), (240, 16))
    door.kill()
    manager.update()
    assert picture_of(grid) == "######### .#......."


@pytest.mark.parametrize("picture", [".#..", ".#..."])
def test_links_keep_their_identity_and_switch(tmp_path, picture):
    manager = managed(tmp_path, ".#..", [link(1, "gate", (16, 16), (80, 16))])
    [gate] = manager.links_named("gate")
    gate.enabled = False
    manager.add_obstacles(arcade.SpriteSolidColor(32, 32, 112, 16))
    save(manager, picture, [link(1, "gate", (16, 16), (112, 16))])
    assert manager.links_named("gate") == list(manager.grid.links) == [gate]
    assert (gate.end, gate.enabled) == ((112, 16), False)
    gate.enabled = True
    save(manager, picture, [link(1, "gate", (16, 16), (112, 16), enabled=False)])
    manager.update()
    assert not gate.enabled
    save(manager, picture)
    assert manager.grid.links == ()


def test_a_broken_save_keeps_the_grid(tmp_path):
    manager = managed(tmp_path, "#.")
    manager.level.path.write_text("{")
    with pytest.raises(LevelError):
        manager.level.reload()
    assert picture_of(manager.grid) == "#."
    save(manager, ".#")
    assert picture_of(manager.grid) == ".#"


def test_a_link_has_its_objects_properties_and_keeps_what_the_game_adds(tmp_path):
    manager = managed(tmp_path, ".#..", [link(1, "gate", (16, 16), (80, 16), key="red")])
    [gate] = manager.grid.links
    assert gate.data == {"key": "red"}
    gate.data["used"] = True
    save(manager, ".#.#", [link(1, "gate", (16, 16), (80, 16), key="red")])
    assert manager.grid.links[0].data == {"key": "red", "used": True}
    save(manager, ".#.#", [link(1, "gate", (16, 16), (80, 16), key="blue")])
    assert manager.grid.links[0].data == {"key": "blue"}
