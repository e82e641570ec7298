"""`pathing check --side-view`."""

import json

import numpy as np
import pytest
from PIL import Image

from benchmarks.platformer import levels
from pathing.__main__ import main
from pathing.check.side_view import report

NUMBERS = [
    "--side-view",
    "--scaling",
    "0.5",
    "--speed",
    "5",
    "--jump-speed",
    "20",
    "--gravity",
    "1",
]
PICTURE = """
    ...........==.....
    ..................
    ..................
    ..................
    ..................
    ####~~~###.#......
    ##########.#......
    ##########.#......
    ##########.#......
    ##################
"""


def spot(number, name, column, row):
    x, y = (column + 0.5) * 128, (10 - row - 0.5) * 128
    shape = {"width": 0, "height": 0, "rotation": 0, "visible": True, "point": True}
    return {"id": number, "name": name, "x": x, "y": y, **shape}


@pytest.fixture
def level(tmp_path):
    things = [
        spot(1, "spawn", 15, 1),
        spot(2, "PlayerStart", 1, 7),
        spot(3, "over the lava", 5, 8),
        spot(4, "in the lava", 5, 4),
        spot(5, "too high", 2, 9),
    ]
    path = levels.write_map(tmp_path / "level.json", PICTURE, {"Things": things})
    document = json.loads(path.read_text())
    coins = [0] * 180
    coins[0 * 18 + 15] = coins[2 * 18 + 8] = 4
    document["layers"].append(
        {**document["layers"][0], "id": 9, "name": "GoldCoins", "data": coins}
    )
    path.write_text(json.dumps(document))
    return str(path)


def lines_of(capsys, *arguments):
    assert main(["check", *arguments]) == 0
    return [line.strip() for line in capsys.readouterr().out.splitlines() if line]


def test_the_report_and_its_image(level, capsys, tmp_path):
    assert lines_of(capsys, level, *NUMBERS, "--image", str(tmp_path / "out.png")) == [
        "Map: level.json, orthogonal, 18x10 tiles of 64x64 px",
        "Player: 38x58 px, speed 5, jump speed 20, gravity 1: jumps 190 px (3.0 tiles)",
        "Start: (100, 320), under object 2 'PlayerStart'",
        "In reach: 4 of 7 items and objects",
        "Layers:",
        "solid: 'Platforms'",
        "ladders: 'Ladders'",
        "hazards: 'Hazards'",
        "items and objects: 'GoldCoins', 'Things'",
        "Items and objects out of reach: 3",
        "tile on layer 'GoldCoins', at (992, 608)",
        "object 4 'in the lava' on layer 'Things', at (352, 288)",
        "object 5 'too high' on layer 'Things', at (160, 608)",
        "Ledges out of reach: 1",
        "x 704 to 832, y 640",
        "Traps, with no way out: 2",
        "x 640 to 704, y 64",
        "x 768 to 1152, y 64",
    ]
    colors = set(
        map(tuple, np.array(Image.open(tmp_path / "out.png"))[:, :-190].reshape(-1, 3).tolist())
    )
    assert {report.REACHED, report.TRAP, report.OUT_OF_REACH, report.START} <= colors


def test_a_better_jump_and_a_given_start(level, capsys):
    lines = lines_of(
        capsys, level, *NUMBERS, "--jump-speed", "26", "--speed", "8", "--start", "1000", "100"
    )
    assert {"Ledges out of reach: none", "Traps, with no way out: none"} <= set(lines)
    assert "In reach: 6 of 7 items and objects" in lines


def test_scenery_is_no_item_and_a_pictured_start_gives_the_size(tmp_path, capsys):
    def picture(number, name, column, row):
        shape = {"point": False, "gid": 6, "width": 100, "height": 160}
        return spot(number, name, column, row) | shape

    layers = {
        "Far Background": [picture(1, "", 2, 12), picture(2, "secret", 3, 12)],
        "Things": [picture(3, "", 4, 12), picture(4, "hero", 1, 5), picture(5, "key", 1, 12)],
    }
    path = str(levels.write_map(tmp_path / "level.json", PICTURE, layers))
    lines = lines_of(capsys, path, *NUMBERS)
    assert lines[1].startswith("Player: 50x80 px")
    assert [line.split()[1] for line in lines if line.startswith("object")] == ["2", "5", "3"]
    lines = lines_of(capsys, path, *NUMBERS, "--items", "Far Background")
    assert [line.split()[1] for line in lines if line.startswith("object")] == ["2", "1"]


def test_a_map_with_no_usual_layer_names_the_option(capsys):
    assert main(["check", levels.map_path("test_map_6"), *NUMBERS]) == 1
    assert "--walls Rocks" in capsys.readouterr().err


def test_arcades_map_needs_its_lift(capsys):
    arguments = levels.map_path("map_with_ladders"), *NUMBERS
    assert "Ledges out of reach: none" in lines_of(capsys, *arguments)
    assert "Ledges out of reach: 3" in lines_of(capsys, *arguments, "--platforms")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("--speed 300", "--speed is in pixels per frame"),
        ("--start 350 600", "nowhere safe to stand under (350, 600)"),
        ("--size 0 5", "--size must be a positive"),
        ("--items Gems", "items names 'Gems'"),
    ],
)
def test_bad_values(level, capsys, more, message):
    assert main(["check", level, *NUMBERS, *more.split()]) == 1
    assert message in capsys.readouterr().err


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (NUMBERS[:5], "--side-view needs --jump-speed, --gravity"),
        (NUMBERS[1:], "give --side-view too"),
        ([*NUMBERS, "--obstacles", "Rocks"], "takes no --obstacles"),
    ],
)
def test_options_that_do_not_go_together(level, capsys, options, message):
    with pytest.raises(SystemExit):
        main(["check", level, *options])
    assert message in capsys.readouterr().err


def test_layers_with_the_same_name_all_have_their_items_counted_once(tmp_path, capsys):
    path = levels.write_map(tmp_path / "level.json", PICTURE, {"Coins": [spot(1, "gem", 1, 6)]})
    document = json.loads(path.read_text())
    for number, columns in (8, [0]), (9, [2, 3]):
        coins = [4 * (tile - 4 * 18 in columns) for tile in range(180)]
        document["layers"].append(
            {**document["layers"][0], "id": number, "name": "Coins", "data": coins}
        )
    path.write_text(json.dumps(document))
    assert "In reach: 4 of 4 items and objects" in lines_of(capsys, str(path), *NUMBERS)
