import os
import subprocess
import sys

import numpy as np
import pytest
from PIL import Image

from pathing.__main__ import main
from pathing.check import overlay

from .maps import element, layer, objects, properties, thing, tile, tileset

ROOMS = layer("Walls", "..1.1. ..1.1. ..1.1.")


@pytest.fixture
def rooms(write):
    """Three rooms. A one-way link leads from the largest to the second; the third is sealed."""
    link = element("polyline", points="0,0 48,0")
    things = objects(
        "Things",
        thing(1, 8, 8, 0, 0, link, properties(bidirectional=False), type="link", name="drop"),
        thing(2, 88, 40, name="key"),
        thing(3, 40, 40, name="ghost"),
        thing(4, -8, 40, name="stray"),
        thing(5, 32, 0, 16, 16, type="wall"),
    )
    mud = layer("Mud", "...... ...... 1.....", properties(cost=3, terrain="mud"))
    return write(mud, ROOMS, things, size=(6, 3))


def test_the_report(rooms, capsys):
    assert main(["check", str(rooms)]) == 0
    assert [line.strip() for line in capsys.readouterr().out.splitlines() if line] == [
        "Map: map.tmx, orthogonal, 6x3 tiles of 16x16 px",
        "Grid: 6x3 cells of 16 px from (0, 0), 6 blocked (33%)",
        "Tagged:",
        "layer 'Mud': 1 tile cost 3, by layer property 'cost'",
        "layer 'Mud': 1 tile terrain 'mud', by layer property 'terrain'",
        "layer 'Walls': 6 tiles blocked, by layer name 'Walls'",
        "layer 'Things': 1 object blocked, by object class 'wall'",
        "Layers that block nothing:",
        "'Mud': 1 tile",
        "Terrain:",
        "'mud': 1 cell",
        "Links:",
        "link 1 'drop': (8, 40) to (56, 40), one way, cost 0",
        "Sealed-off regions: 1",
        "3 cells at (88, 8), holding object 2 'key'",
        "Objects inside walls: 1",
        "object 3 'ghost' on layer 'Things', at (40, 8)",
        "Objects off the map: 1",
        "object 4 'stray' on layer 'Things', at (-8, 8)",
    ]


def test_the_image_marks_things_where_they_are(rooms, tmp_path):
    assert main(["check", str(rooms), "--image", str(tmp_path / "out.png")]) == 0
    image = np.asarray(Image.open(tmp_path / "out.png"))
    scale = len(image) // 48
    marks = {
        (32, 24): overlay.BLOCKED,
        (80, 24): overlay.SEALED,
        (24, 8): overlay.LINK,
        (40, 40): overlay.MISPLACED,
    }
    assert {(x, y): tuple(image[y * scale, x * scale]) for x, y in marks} == marks


def test_a_swimmer_is_not_in_a_wall(write, capsys):
    pond = layer("Pond", "1", properties(solid=True, terrain="water"))
    main(["check", str(write(pond, objects("Things", thing(1, 8, 8))))])
    report = capsys.readouterr().out
    assert "inside walls: none" in report and "on blocked terrain: 1" in report
    assert "'water': 1 cell, 1 of them blocked, except to agents with a cost for it" in report


def test_a_reader_that_stops_early_is_no_error(rooms, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "pathing", "check", rooms, "--image", tmp_path / "out.png"]
    result = subprocess.run(command, stdout=writer, stderr=subprocess.PIPE, check=False)
    os.close(writer)
    assert (result.returncode, result.stderr) == (0, b"")
    assert (tmp_path / "out.png").exists()


def test_options_stand_for_the_arguments_of_load_level(rooms, capsys):
    main(["check", str(rooms), "--cell-size", "8", "--cost", "Walls=2", "--obstacles", "Mud"])
    report = capsys.readouterr().out
    assert "12x6 cells of 8 px from (0, 0), 4 blocked" in report
    assert "6 tiles cost 2, by costs= for layer name 'Walls'" in report


def test_a_broken_level_fails_with_plain_text(write, capsys):
    path = write(tiles=element("tileset", firstgid=1, source="\x9b31m.tsx"))
    assert main(["check", str(path)]) == 1
    error = capsys.readouterr().err
    assert "cannot read the tileset" in error and "\x9b" not in error
    assert main(["check", str(write(layer("Grass", "1")))]) == 1


@pytest.mark.parametrize("name", ["tiles.png", "map.tmx", "gone/out.png", "out.unknown"])
def test_a_bad_image_path_fails_and_writes_nothing(rooms, tmp_path, name):
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert main(["check", str(rooms), "--image", str(tmp_path / name)]) == 1
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_wall_layer_with_no_mark_is_listed(write, capsys):
    tiles = tileset(tile(1, objects("", thing(1, 0, 8, 16, 8))))
    layers = layer("Ground", "1111"), layer("Spikes", ".2.."), objects("Coins", thing(1, 8, 8))
    assert main(["check", str(write(*layers, tiles=tiles))]) == 0
    listing = "Layers that block nothing:\n  'Ground': 4 tiles\n  'Coins': 1 object\n\n"
    assert listing in capsys.readouterr().out


def test_more_options_stand_for_arguments(rooms, capsys):
    options = ["--scaling", "0.5", "--extra-obstacles", "Mud", "--ignore", "Walls", "wall"]
    assert main(["check", str(rooms), *options]) == 0
    report = capsys.readouterr().out
    assert "6x3 cells of 8 px from (0, 0), 1 blocked" in report
    assert "1 tile blocked, by extra_obstacles= for layer name 'Mud'" in report
    assert "6 tiles open, by ignore= for layer name 'Walls'" in report


@pytest.mark.parametrize("options", [["--cell-size=1e13"], ["--scaling=0"], ["--ignore", "x"]])
def test_a_bad_option_fails_in_one_line(rooms, capsys, options):
    assert main(["check", str(rooms), *options]) == 1
    assert capsys.readouterr().err.count("\n") == 1


def test_a_bad_resource_handle_fails(capsys):
    assert main(["check", ":x"]) == 1
    assert "Cannot read the map :x" in capsys.readouterr().err


def test_missing_and_unused_images_are_not_written_over(write, tmp_path, capsys):
    tiles = tileset(image="gone.png") + tileset(firstgid=50)
    path = write(layer("Walls", "1"), tiles=tiles)
    for name in ("gone.png", "tiles.png"):
        assert main(["check", str(path), "--image", str(tmp_path / name)]) == 1
    assert main(["check", str(path), "--image", str(tmp_path / "out.png")]) == 0
    assert "Missing images:" in capsys.readouterr().out
