"""What the camera sees, and dots, lines and rings drawn into it in one call."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import arcade
import numpy as np
from arcade.gl import BufferDescription
from numpy.typing import ArrayLike, NDArray

from .palette import SHADOW, Color

Floats = NDArray[np.float64]

# Every mark is the set of points at a given distance from a segment: a dot, a line or a ring.
VERTEX_SHADER = """
#version 330
uniform mat4 camera;
uniform vec3 screen;  // Width and height in pixels, and pixels to a world unit.
in vec4 ends;
in vec3 style;  // Radius in the world; width and dash in pixels.
in vec4 tint;
out vec2 place;  // In pixels along and across the segment.
flat out vec4 shape;
flat out vec4 color;

vec2 to_pixels(vec2 point) { return (camera * vec4(point, 0.0, 1.0)).xy * screen.xy / 2.0; }

void main() {
    vec2 start = to_pixels(ends.xy), run = to_pixels(ends.zw) - start;
    float span = length(run), radius = style.x * screen.z, reach = radius + style.y / 2.0 + 0.5;
    vec2 along = span > 0.001 ? run / span : vec2(1.0, 0.0);
    place = vec2(gl_VertexID < 2 ? -reach : span + reach, gl_VertexID % 2 == 0 ? -reach : reach);
    shape = vec4(span, radius, style.y / 2.0, style.z);
    color = tint / 255.0;
    vec2 pixel = start + along * place.x + vec2(-along.y, along.x) * place.y;
    gl_Position = vec4(pixel * 2.0 / screen.xy, 0.0, 1.0);
}
"""
FRAGMENT_SHADER = """
#version 330
in vec2 place;
flat in vec4 shape;  // Length, radius, half width and dash.
flat in vec4 color;
out vec4 pixel;

void main() {
    float away = abs(length(place - vec2(clamp(place.x, 0.0, shape.x), 0.0)) - shape.y);
    float dash = shape.w > 0.0 ? step(mod(place.x, 1.7 * shape.w), shape.w) : 1.0;
    pixel = vec4(color.rgb, color.a * dash * clamp(shape.z + 0.5 - away, 0.0, 1.0));
}
"""
FLOATS_PER_MARK = 11
ARROW_HEAD = 7  # In pixels.


class CameraView:
    """The active camera, whatever its kind, zoom, angle and viewport."""

    def __init__(self, context: arcade.ArcadeContext) -> None:
        self.matrix = context.projection_matrix @ context.view_matrix
        self.size = context.viewport[2:]
        to_world = np.linalg.inv(np.reshape(self.matrix, (4, 4))[np.ix_((0, 1, 3), (0, 1, 3))])
        corners = (np.array([(-1, -1, 1), (1, -1, 1), (1, 1, 1), (-1, 1, 1)]) @ to_world)[:, :2]
        self.low, self.high = corners.min(axis=0), corners.max(axis=0)
        self.zoom = max(self.size[0], 1) / float(np.linalg.norm(corners[1] - corners[0]))

    def sees(self, starts: Floats, ends: Floats, margin: Any) -> NDArray[np.bool_]:
        """Which segments have a box within `margin` of what is in view."""
        seen = np.ones(len(starts), bool)
        for start, end, low, high in zip(starts.T, ends.T, self.low, self.high, strict=True):
            seen &= np.maximum(start, end) > low - margin
            seen &= np.minimum(start, end) < high + margin
        return seen


@contextmanager
def plain_blending(context: arcade.ArcadeContext) -> Iterator[None]:
    """Alpha blending with no depth test or culling, and then the game's own settings again."""
    blending = context.blend_func
    context.blend_func = (*context.BLEND_DEFAULT, context.ONE, context.ONE_MINUS_SRC_ALPHA)
    try:
        with context.enabled_only(context.BLEND):
            yield
    finally:
        context.blend_func = blending


class Canvas:
    """Collects the marks that are in view. Points are in the world; widths are in pixels."""

    def __init__(self, context: arcade.ArcadeContext) -> None:
        self._context = context
        self._program = context.program(
            vertex_shader=VERTEX_SHADER, fragment_shader=FRAGMENT_SHADER
        )
        self._buffer = context.buffer(reserve=4 * FLOATS_PER_MARK, usage="stream")
        layout = BufferDescription(
            self._buffer, "4f 3f 4f", ["ends", "style", "tint"], instanced=True
        )
        self._geometry = context.geometry([layout], mode=context.TRIANGLE_STRIP)
        self.begin()

    def begin(self) -> None:
        """Start a batch for the active camera."""
        self.camera = CameraView(self._context)
        self._marks: list[NDArray[np.float32]] = []

    def finish(self) -> None:
        marks, self._marks = self._marks, []
        if not marks:
            return
        table = np.concatenate(marks)
        self._buffer.orphan(size=table.nbytes)
        self._buffer.write(table.tobytes())
        self._program["camera"] = self.camera.matrix
        self._program["screen"] = (*self.camera.size, self.camera.zoom)
        self._geometry.render(self._program, vertices=4, instances=len(table))

    def lines(
        self,
        starts: ArrayLike,
        ends: ArrayLike,
        color: Color,
        width: float,
        *,
        radius: ArrayLike = 0,
        dash: float = 0,
        shadow: bool = False,
    ) -> None:
        """`shadow` adds a dark edge, so that a mark shows on any ground."""
        if shadow:
            self.lines(starts, ends, SHADOW, width + 2.5, radius=radius, dash=dash)
        first = _as_points(starts)
        last = _as_points(ends)
        radii = np.ravel(np.asarray(radius, float))
        seen = self.camera.sees(first, last, radii + width / self.camera.zoom)
        if count := np.count_nonzero(seen):
            marks = np.empty((count, FLOATS_PER_MARK), np.float32)
            marks[:, 0:2], marks[:, 2:4] = first[seen], last[seen]
            marks[:, 4] = radii[seen] if len(radii) > 1 else radii
            marks[:, 5:] = (width, dash, *color)
            self._marks.append(marks)

    def dots(self, points: ArrayLike, color: Color, width: float, *, shadow: bool = False) -> None:
        self.lines(points, points, color, width, shadow=shadow)

    def rings(
        self,
        centers: ArrayLike,
        radii: ArrayLike,
        color: Color,
        width: float,
        *,
        shadow: bool = False,
    ) -> None:
        self.lines(centers, centers, color, width, radius=radii, shadow=shadow)

    def arrows(
        self, starts: ArrayLike, ends: ArrayLike, color: Color, width: float, *, dash: float = 0
    ) -> None:
        self.lines(starts, ends, color, width, dash=dash)
        self.arrow_heads(starts, ends, color, width)

    def arrow_heads(self, starts: ArrayLike, ends: ArrayLike, color: Color, width: float) -> None:
        """At the ends of those lines that are long enough to have a direction."""
        first, last = _as_points(starts), _as_points(ends)
        pixels = np.hypot(*(first - last).T) * self.camera.zoom
        first, last, pixels = first[pixels > 2], last[pixels > 2], pixels[pixels > 2]
        back = (first - last) * np.minimum((ARROW_HEAD + width) / pixels, 0.4)[:, None]
        side = back[:, ::-1] * (-0.55, 0.55)
        self.lines([last, last], [last + back + side, last + back - side], color, width)


def _as_points(points: ArrayLike) -> Floats:
    return np.asarray(points, float).reshape(-1, 2)
