"""Our picture of a map and Tiled's, as arrays over the same pixels."""

import json
import math

import numpy as np
from PIL import Image


def on_black(image):
    return np.asarray(Image.alpha_composite(Image.new("RGBA", image.size, "black"), image))[..., :3]


def scene_picture(level, window):
    import arcade

    left, bottom, right, top = level.bounds
    size = (round(right - left), round(top - bottom))
    target = window.ctx.framebuffer(color_attachments=[window.ctx.texture(size, components=4)])
    center = ((left + right) / 2, (bottom + top) / 2)
    camera = arcade.Camera2D(arcade.LBWH(0, 0, *size), center, render_target=target)
    with camera.activate():
        target.clear(color=(0, 0, 0, 255))
        level.scene.draw(pixelated=True)
    return np.frombuffer(target.read(components=4), np.uint8).reshape(*size[::-1], 4)[::-1, :, :3]


def tiled_picture(path, run_tiled, folder):
    """Without the outlines of shapes, which are for the editor, or texts, whose font differs."""
    copy, output = folder / "oracle.json", folder / "oracle.png"
    run_tiled("tiled", "--detach-templates", "--export-map", "json", path, copy)
    document = json.loads(copy.read_text())
    offsets = [(0, 0), *_strip_shapes(document, 0, 0)]
    copy.write_text(json.dumps(document))
    run_tiled("tmxrasterizer", "--no-smoothing", copy, output)
    # Tiled widens the image by the layers' offsets.
    left, top = (math.ceil(-min(values)) for values in zip(*offsets, strict=True))
    right, bottom = (math.ceil(max(values)) for values in zip(*offsets, strict=True))
    picture = on_black(Image.open(output).convert("RGBA"))
    return picture[top : len(picture) - bottom, left : picture.shape[1] - right]


def _strip_shapes(parent, x, y):
    for layer in parent["layers"]:
        offset = (x + layer.get("offsetx", 0), y + layer.get("offsety", 0))
        if layer["type"] == "group":
            yield from _strip_shapes(layer, *offset)
        else:
            yield offset
        if "objects" in layer:
            layer["objects"] = [item for item in layer["objects"] if "gid" in item]


def wrong_share(ours, theirs, slack=0):
    """The share of pixels that differ from all of Tiled's within `slack` pixels."""
    assert ours.shape == theirs.shape
    height, width, _ = ours.shape
    padded = np.pad(theirs, ((slack, slack), (slack, slack), (0, 0)), "edge")
    wrong = np.ones((height, width), bool)
    for y in range(2 * slack + 1):
        for x in range(2 * slack + 1):
            other = padded[y : y + height, x : x + width]
            far = np.maximum(ours, other) - np.minimum(ours, other) > 6
            wrong &= far[..., 0] | far[..., 1] | far[..., 2]
    return wrong.mean()
