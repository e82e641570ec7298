"""Grid lines and what each cell holds, as one texture of the cells in view."""

import math
from typing import Any, NamedTuple

import arcade
import numpy as np
from arcade.gl import Texture2D
from numpy.typing import NDArray

from ...grid.cell_grid import cells_of
from ...grid.kernels.geometry import GOLDEN_ANGLE
from ...search.grid import Grid
from . import palette
from .canvas import CameraView

VERTEX_SHADER = """
#version 330
uniform mat4 camera;
uniform vec4 area;  // The world's left, bottom, right and top of the texture.
uniform vec2 texels;
out vec2 place;

void main() {
    vec2 corner = vec2(gl_VertexID / 2, gl_VertexID % 2);
    place = corner * texels;
    gl_Position = vec4((camera * vec4(mix(area.xy, area.zw, corner), 0.0, 1.0)).xy, 0.0, 1.0);
}
"""
FRAGMENT_SHADER = """
#version 330
uniform sampler2D cells;  // A row of fills and a row of marks for each row of cells.
uniform vec3 look;  // Pixels to a cell, and the opacity of grid lines and of detail.
in vec2 place;
out vec4 pixel;

vec4 over(vec4 below, vec3 color, float alpha) { return mix(below, vec4(color, 1.0), alpha); }

void main() {
    ivec2 cell = ivec2(place) * ivec2(1, 2);
    vec4 fill = texelFetch(cells, cell, 0), mark = texelFetch(cells, cell + ivec2(0, 1), 0);
    int bits = int(mark.a * 255.0 + 0.5);
    vec4 sides = vec4(fract(place), 1.0 - fract(place)) * look.x;
    vec4 edges = sides + 1000.0 * vec4(equal(ivec4(bits) & ivec4(1, 2, 4, 8), ivec4(0)));
    float edge = clamp(2.1 - min(min(edges.x, edges.y), min(edges.z, edges.w)), 0.0, 0.85);
    float stripe = abs(fract((place.x - place.y) * 2.0) - 0.5) * look.x * 0.35;
    stripe = clamp(1.2 - stripe, 0.0, 0.6) * float(bits >> 4);
    float line = clamp(1.0 - min(min(sides.x, sides.y), min(sides.z, sides.w)), 0.0, 1.0);

    vec4 sum = over(vec4(0.0), vec3(0.03, 0.04, 0.09), 0.38);  // Dimmed, so that marks stand out.
    sum = over(sum, fill.rgb, fill.a);
    sum = over(sum, vec3(1.0), line * look.y);
    sum = over(sum, mark.rgb, max(edge, stripe) * look.z);
    pixel = vec4(sum.rgb / max(sum.a, 0.001), sum.a);
}
"""
STRIPES = 16  # After the four bits for a cell's outlined sides.
STEP = 16  # The texture's edges move by so many texels, so that a camera seldom outruns it.


class Layers(NamedTuple):
    grid: bool
    blocked: bool
    costs: bool
    terrain: bool
    regions: tuple[float, Any] | None  # The radius and terrain costs of the body they are for.


class GroundPicture:
    def __init__(self, context: arcade.ArcadeContext) -> None:
        self._context = context
        self._program = context.program(
            vertex_shader=VERTEX_SHADER, fragment_shader=FRAGMENT_SHADER
        )
        self._geometry = context.geometry(mode=context.TRIANGLE_STRIP)
        self._texture: Texture2D | None = None
        self._shown: object = None

    def draw(self, grid: Grid, camera: CameraView, layers: Layers) -> None:
        cell_pixels = grid.cell_size * camera.zoom
        stride = max(1, math.floor(1 / cell_pixels))  # No more than about a texel to a pixel.
        step, sides = STEP * stride, (grid.columns, grid.rows)
        low = np.floor((camera.low - grid.origin) / grid.cell_size / step) * step
        high = np.ceil((camera.high - grid.origin) / grid.cell_size / step) * step
        corners = np.clip([low, high], 0, sides).astype(int)
        (left, bottom), (right, top) = corners.tolist()
        if left == right or bottom == top:
            return
        part = slice(bottom, top, stride), slice(left, right, stride)
        shown = grid, grid.version, len(grid.terrain), part, layers
        if self._texture is None or shown != self._shown:
            self._texture, self._shown = self._upload(paint(grid, part, layers)), shown

        detail = min(max((cell_pixels - 3) / 9, 0), 1)  # Lines would smother small cells.
        self._program["camera"] = camera.matrix
        self._program["area"] = (corners * grid.cell_size + grid.origin).ravel().tolist()
        self._program["texels"] = self._texture.width, self._texture.height / 2
        self._program["look"] = cell_pixels, 0.2 * detail * layers.grid, detail
        self._texture.use(0)
        self._geometry.render(self._program, vertices=4)

    def _upload(self, texels: NDArray[np.uint8]) -> Texture2D:
        size, texture = (texels.shape[2], 2 * texels.shape[0]), self._texture
        if texture is None or texture.size != size:
            if texture is not None:
                texture.delete()
            texture = self._context.texture(size, filter=(self._context.NEAREST,) * 2)
        texture.write(texels.tobytes())
        return texture


def paint(grid: Grid, part: tuple[slice, slice], layers: Layers) -> NDArray[np.uint8]:
    """`[row, fill or mark, column, channel]`. A mark's alpha holds its outline and stripe bits."""
    blocked = grid.blocked[part]
    texels = np.zeros((blocked.shape[0], 2, blocked.shape[1], 4), np.uint8)
    fills, marks = texels[:, 0], texels[:, 1]

    def outline(cells: NDArray[np.bool_], color: palette.Color, alpha: int) -> None:
        fills[cells] = marks[cells] = (*color[:3], alpha)
        marks[cells, 3] = _open_sides(cells)[cells]

    if layers.costs:
        steepness = np.log2(grid.costs[part])
        fills[steepness > 0], fills[steepness < 0] = palette.COSTLY, palette.CHEAP
        fills[..., 3] = np.minimum(np.abs(steepness) * 30 + 35, 150) * (steepness != 0)
    if layers.regions:
        radius, terrain_costs = layers.regions
        labels = grid.regions(radius=radius, terrain_costs=terrain_costs)[part]
        fills[labels > 0] = _region_colors(labels[labels > 0])
    if layers.blocked:
        outline(blocked, palette.BLOCKED, 70)
    if layers.terrain:
        for number, mask in enumerate(grid.terrain.values()):
            cells, color = mask[part], terrain_color(number)
            fills[cells & (fills[..., 3] == 0)] = (*color[:3], 60)
            marks[cells] = color
            marks[cells, 3] = _open_sides(cells)[cells] | STRIPES
    if layers.blocked:
        outline(cells_of(grid).covered[1:-1, 1:-1][part], palette.OBSTACLE, 80)
    return texels


def terrain_color(number: int) -> palette.Color:
    return palette.TERRAINS[number % len(palette.TERRAINS)]


def _open_sides(cells: NDArray[np.bool_]) -> NDArray[np.uint8]:
    """A bit for each of left, below, right and above where the neighbour is not in the mask."""
    apart = ~np.pad(cells, 1, mode="edge")
    sides = [apart[1:-1, :-2], apart[:-2, 1:-1], apart[1:-1, 2:], apart[2:, 1:-1]]
    return np.packbits(sides, axis=0, bitorder="little")[0]


def _region_colors(labels: NDArray[np.int32]) -> NDArray[np.float64]:
    """Hues a golden angle apart, so that near numbers look unlike."""
    hues = (labels[:, None] + 1) * GOLDEN_ANGLE + np.array([0, 1, 2, 0]) * math.tau / 3
    return (150, 150, 150, 80) + np.cos(hues) * (105, 105, 105, 0)
