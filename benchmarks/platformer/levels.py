"""Side-view levels in Arcade's stock art: its own maps, pictures in text, and generated ones."""

import json
import random
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import arcade

import pathing

TILE = 64  # Pixels, at the usual scaling of 0.5.
IMAGES = ":resources:images"
ARCADE_MAPS = ["level_1", "level_2", "map", "map2_level_1", "map2_level_2", "map_with_ladders"]
# For each character of a picture, its layer and its image.
TILES = {
    "#": ("Platforms", "tiles/grassMid"),
    "/": ("Platforms", "tiles/grassHill_right"),
    "\\": ("Platforms", "tiles/grassHill_left"),
    "=": ("Platforms", "tiles/grassHalf"),
    "-": ("Platforms", "tiles/bridgeB"),
    "x": ("Platforms", "tiles/boxCrate_double"),
    "(": ("Platforms", "tiles/grassCliff_left"),
    ")": ("Platforms", "tiles/grassCliff_right"),
    "H": ("Ladders", "tiles/ladderMid"),
    "^": ("Hazards", "tiles/spikes"),
    "~": ("Hazards", "tiles/lavaTop_high"),
}
BODIES = {
    "robot": ("animated_characters/robot/robot_idle", 0.5),
    "zombie": ("animated_characters/zombie/zombie_idle", 0.5),
    "adventurer": ("animated_characters/female_adventurer/femaleAdventurer_idle", 0.5),
    "slime": ("enemies/slimeBlue", 0.5),
    "alien": ("alien/alienBlue_front", 0.4),
    "tall robot": ("animated_characters/robot/robot_idle", 1.0),
}


def sprite_of(body, feet=(0, 0)):
    """One of `BODIES`, which may follow "detailed" for a closer hit box; or a box's size."""
    if isinstance(body, tuple):
        sprite = arcade.SpriteSolidColor(*body)
    else:
        image, scale = BODIES[body.removeprefix("detailed ")]
        closer = arcade.hitbox.algo_detailed if body.startswith("detailed") else None
        sprite = arcade.Sprite(_texture(image, closer), scale)
    stand(sprite, feet)
    return sprite


@cache
def _texture(image, algorithm=None):
    return arcade.load_texture(f"{IMAGES}/{image}.png", hit_box_algorithm=algorithm)


def stand(sprite, feet):
    sprite.velocity = 0, 0
    sprite.center_x += feet[0] - (sprite.left + sprite.right) / 2
    sprite.bottom = feet[1]


def feet_of(sprite):
    return (sprite.left + sprite.right) / 2, sprite.bottom


def _hashed():
    return arcade.SpriteList(use_spatial_hash=True, lazy=True)


@dataclass
class Scene:
    walls: arcade.SpriteList = field(default_factory=_hashed)
    ladders: arcade.SpriteList = field(default_factory=_hashed)
    hazards: arcade.SpriteList = field(default_factory=_hashed)
    lifts: arcade.SpriteList = field(default_factory=lambda: arcade.SpriteList(lazy=True))
    marks: dict = field(default_factory=dict)  # The feet of each letter of a picture.

    def navigation(self, gravity=1.0):
        lists = {"ladders": self.ladders, "platforms": self.lifts, "hazards": self.hazards}
        return pathing.PlatformNavigation(self.walls, gravity_constant=gravity, **lists)

    def engine(self, sprite, gravity=1.0):
        """For an enemy, so it does not move the lifts."""
        return arcade.PhysicsEnginePlatformer(
            sprite, walls=[self.walls, self.lifts], ladders=[self.ladders], gravity_constant=gravity
        )

    def lift_mover(self):
        """An engine that only moves the lifts, as a player's would."""
        far_off = arcade.SpriteSolidColor(8, 8, -1e5, 0)
        return arcade.PhysicsEnginePlatformer(far_off, [self.lifts], gravity_constant=0)

    def add_lift(self, start, end, speed, tiles=1):
        """From one tile to another, each given as (column, row)."""
        for index in range(tiles):
            lift = arcade.Sprite(f"{IMAGES}/tiles/grassHalf.png", 0.5)
            lift.position = (start[0] + index + 0.5) * TILE, (start[1] + 0.5) * TILE
            across, up = ((b - a) * TILE for a, b in zip(start, end, strict=True))
            if across:
                lift.change_x = speed * across / abs(across)
                lift.boundary_left = lift.left + min(across, 0)
                lift.boundary_right = lift.right + max(across, 0)
            if up:
                lift.change_y = speed * up / abs(up)
                lift.boundary_bottom = lift.bottom + min(up, 0)
                lift.boundary_top = lift.top + max(up, 0)
            self.lifts.append(lift)


def rows_of(picture):
    return picture.split() if isinstance(picture, str) else picture


def scene_of(picture, tile=TILE):
    scene = Scene()
    layers = {"Platforms": scene.walls, "Ladders": scene.ladders, "Hazards": scene.hazards}
    for row, line in enumerate(reversed(rows_of(picture))):
        for column, character in enumerate(line):
            x, y = (column + 0.5) * tile, row * tile
            if character in TILES:
                layer, image = TILES[character]
                layers[layer].append(arcade.Sprite(_texture(image), tile / 128, x, y + tile / 2))
            elif character != ".":
                scene.marks[character] = x, y
    return scene


def map_path(name):
    return f":resources:tiled_maps/{name}.json"


def scene_of_map(path, hashed=True):
    lists = arcade.load_tilemap(path, scaling=0.5, use_spatial_hash=hashed, lazy=True).sprite_lists
    names = {"walls": ["Platforms"], "ladders": ["Ladders"], "lifts": ["Moving Platforms"]}
    names["hazards"] = ["Don't Touch", "Hazards"]
    return Scene(**{role: lists[name] for role in names for name in names[role] if name in lists})


def write_map(path, picture, objects=()):
    """As Tiled would save it, with tiles of 128 px."""
    rows, tiles = rows_of(picture), []
    for _, image in TILES.values():
        file = str(arcade.resources.resolve(f"{IMAGES}/{image}.png"))
        tiles.append({"id": len(tiles), "image": file, "imagewidth": 128, "imageheight": 128})
    size = {"width": len(rows[0]), "height": len(rows)}
    common = {"opacity": 1, "visible": True, "x": 0, "y": 0}
    layers = []
    for name in ("Platforms", "Ladders", "Hazards"):
        numbers = {key: at + 1 for at, (key, tile) in enumerate(TILES.items()) if tile[0] == name}
        data = [numbers.get(character, 0) for character in "".join(rows)]
        layers.append({"name": name, "type": "tilelayer", "data": data, **size})
    for name, items in dict(objects).items():
        layers.append(
            {"name": name, "type": "objectgroup", "draworder": "topdown", "objects": items}
        )
    tile_size = {"tilewidth": 128, "tileheight": 128}
    tileset = {"firstgid": 1, "name": "tiles", "columns": 0, "margin": 0, "spacing": 0}
    document = {
        **{"type": "map", "version": "1.8", "tiledversion": "1.8.2", "infinite": False},
        **{"orientation": "orthogonal", "renderorder": "right-down", **size, **tile_size},
        **{"nextlayerid": len(layers) + 1, "nextobjectid": 100},
        "layers": [{"id": at + 1, **common, **layer} for at, layer in enumerate(layers)],
        "tilesets": [{**tileset, **tile_size, "tilecount": len(tiles), "tiles": tiles}],
    }
    Path(path).write_text(json.dumps(document))
    return path


def hills(seed, columns=40, rows=14):
    """Rolling ground with pits, lava and spikes, under floating ledges, crates and ladders."""
    chance, cells, height, column = random.Random(seed), {}, 2, 0
    while column < columns:
        kind = chance.choice(["flat"] * 3 + ["up", "down", "step", "pit", "lava", "spikes"])
        if kind == "step":
            height = min(max(height + chance.choice((-2, -1, 1, 2)), 1), 5)
        for _ in range(chance.randint(1, 2 if kind in ("spikes", "up", "down") else 3)):
            height -= kind == "down" and height > 1
            cells |= {(column, row): "#" for row in range(height if kind != "pit" else 0)}
            if kind == "down" or (kind == "up" and height < 5):
                cells[column, height] = "\\" if kind == "down" else "/"
                height += kind == "up"
            elif kind in ("lava", "spikes"):
                cells[column, height - (kind == "lava")] = "~" if kind == "lava" else "^"
            column += 1
        cells |= {(column, row): "#" for row in range(height)}
        column += 1
    for _ in range(columns * rows // 28):
        left, row = chance.randrange(columns), chance.randrange(3, rows - 1)
        ledge = chance.choice(["=", "==", "--", "---", "(#)", "(##)", "x", "####", "#####"])
        if not any(
            (left + x, row + y) in cells for x in range(-1, len(ledge) + 1) for y in (-1, 0, 1)
        ):
            cells |= {(left + x, row): character for x, character in enumerate(ledge)}
            if chance.random() < 0.2:
                _hang_ladder(cells, left + chance.choice((-1, len(ledge) // 2)), row, chance)
    return _picture(cells, columns, rows)


def _hang_ladder(cells, column, top, chance):
    for row in range(top, max(top - chance.randint(3, 7), 0), -1):
        if row < top and (column, row) in cells:
            break
        cells[column, row] = "H"


def caves(seed, columns=30, rows=18):
    """Winding tunnels with low roofs and narrow shafts."""
    chance = random.Random(seed)
    cells = {(column, row): "#" for column in range(columns) for row in range(rows)}
    column, row = columns // 2, rows // 2
    while len(cells) > 0.58 * columns * rows:
        dx, dy = chance.choice([(1, 0), (-1, 0), (1, 0), (-1, 0), (0, 1), (0, -1)])
        wide, length = chance.random() < 0.5, chance.randint(2, 6 if dx else 3)
        for _ in range(length):
            column, row = min(max(column + dx, 1), columns - 3), min(max(row + dy, 1), rows - 3)
            cells.pop((column, row), None)
            cells.pop((column + wide * abs(dy), row + wide * abs(dx)), None)
    return _picture(cells, columns, rows)


def _picture(cells, columns, rows):
    return ["".join(cells.get((x, y), ".") for x in range(columns)) for y in reversed(range(rows))]


def lifts(seed):
    """Islands over lava that only lifts join: across, up, slantwise, and from one to another."""
    chance, cells, courses, column, row = random.Random(seed), {}, [], 0, 2
    for _ in range(4):
        cells |= {(column + x, row): "#" for x in range(3)}
        column += 3
        speed, tiles = chance.choice((1, 1.5, 2, 3)), chance.choice((1, 1, 2))
        for across, up in chance.choice(
            [[(7, 0)], [(0, 6)], [(5, 5)], [(5, 0), (0, 5)], [(4, 0), (5, 0)]]
        ):
            up *= 1 if row < 7 else -1
            ends = [(column, row), (column + across, row + up)]
            courses.append((*(ends if chance.random() < 0.5 else ends[::-1]), speed, tiles))
            column, row = column + across + tiles, row + up
            speed *= 1.3  # So that two lifts are not out of step for ever.
    cells |= {(column + x, row): "#" for x in range(3)} | {(x, 0): "~" for x in range(column + 3)}
    scene = scene_of(_picture(cells, column + 3, 16))
    for course in courses:
        scene.add_lift(*course)
    return scene


def planks(seed):
    """Boards of any length and tilt, at no round numbers, over one long floor."""
    chance, scene = random.Random(seed), Scene()
    scene.walls.append(arcade.SpriteSolidColor(1800, 40, 900, 20))
    for _ in range(40):
        size = chance.randint(20, 260), chance.choice((3, 12, 40, 90))
        plank = arcade.SpriteSolidColor(*size, chance.uniform(0, 1800), chance.uniform(60, 900))
        plank.angle = chance.choice((0, 0, chance.uniform(-40, 40)))
        scene.walls.append(plank)
    return scene
