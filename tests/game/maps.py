"""Small maps for the demo's tests, written from text, and ways to play them."""

from xml.sax.saxutils import quoteattr

import numpy as np

from game.files import ASSETS

TICK = 1 / 60
GIDS = {"#": 17, "~": 65, "%": 113}  # Wall, water and mud in assets/ground.tsx.
KINDS = {
    "P": "player",
    "s": "swarm",
    "B": "brute",
    "G": "guard",
    "C": "swimmer",
    "w": "wisp",
    "*": "gem",
    "h": "heart",
    "f": "flare",
    "c": "crate",
    "b": "block",
    "D": "door",
    "X": "exit",
}


def write_map(path, picture, *, tile=48, extra="", **properties):
    """Write a map. `swarm={"count": 3}` sets properties on every object of that class.

    An object's id comes from its cell, so it is the same in two versions of a picture.
    """
    rows = picture.split()
    objects = [
        f'<object id="{1 + y * len(row) + x}" type="{KINDS[mark]}" x="{x * tile}" y="{y * tile}" '
        f'width="{tile}" height="{tile}">{_properties(properties.get(KINDS[mark], {}))}</object>'
        for y, row in enumerate(rows)
        for x, mark in enumerate(row)
        if mark in KINDS
    ]
    size = f'width="{len(rows[0])}" height="{len(rows)}"'
    gids = ",".join(str(GIDS.get(mark, 0)) for mark in "".join(rows))
    path.write_text(
        f'<map version="1.8" orientation="orthogonal" {size} tilewidth="{tile}" '
        f'tileheight="{tile}">{_properties(properties.get("level", {}))}'
        f"{_tileset(path, tile)}"
        f'<layer id="1" name="Ground" {size}><data encoding="csv">{gids}</data></layer>'
        f'<objectgroup id="2" name="Things">{"".join(objects)}{extra}</objectgroup></map>',
        encoding="utf-8",
    )
    return path


def _tileset(path, tile):
    if tile == 48:
        return f'<tileset firstgid="1" source={quoteattr(str(ASSETS / "ground.tsx"))}/>'
    from PIL import Image

    Image.new("RGB", (tile, tile)).save(path.with_name("wall.png"))
    return (
        f'<tileset firstgid="17" name="other" tilewidth="{tile}" tileheight="{tile}">'
        '<image source="wall.png"/><tile id="0" type="wall"/></tileset>'
    )


def _properties(values):
    kinds = {bool: "bool", int: "int", float: "float", str: "string"}
    rows = (
        f'<property name="{name}" type="{kinds[type(value)]}" '
        f"value={quoteattr(str(value).lower() if isinstance(value, bool) else str(value))}/>"
        for name, value in values.items()
    )
    return f"<properties>{''.join(rows)}</properties>"


def run(world, seconds, heading=None, until=None):
    """Play for a while. Returns whether `until` came true, which ends it early."""
    if heading is not None:
        world.player.heading = type(world.player.heading)(*heading)
    for _ in range(round(seconds / TICK)):
        world.update(TICK)
        if until and until():
            return True
    return False


def agents_of(world, kind):
    return [
        agent for piece, pack in world.packs.items() if piece.kind == kind for agent in pack.agents
    ]


def wall_gaps(grid, points):
    """Each point's distance from the nearest blocked cell or the rim, if within three cells."""
    places = (np.array(points) - grid.origin) / grid.cell_size
    nearby = np.floor(places).astype(int)[:, None] + np.mgrid[-3:4, -3:4].reshape(2, -1).T
    blocked = np.pad(grid.blocked, 4, constant_values=True)[nearby[..., 1] + 4, nearby[..., 0] + 4]
    offsets = np.maximum(abs(places[:, None] - nearby - 0.5) - 0.5, 0)
    return np.where(blocked, np.linalg.norm(offsets, axis=2), 3).min(axis=1) * grid.cell_size
