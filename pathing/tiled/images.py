"""The images of a map: checked when it loads, decoded only when something is drawn."""

from __future__ import annotations

import base64
import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image

from ..errors import LevelError
from .fields import Fields
from .files import Files, beside
from .limits import MAX_IMAGE_PIXELS
from .values import Color

# Named, so that a map cannot reach Pillow's readers that start other programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TGA", "TIFF", "PPM", "ICO", "PCX", "DDS", "QOI")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, IndexError, struct.error)


class ImageFile:
    """An image as it was when read, so a later save cannot change a loaded level."""

    def __init__(self, path: Path, data: bytes, color_key: Color | None) -> None:
        self.path = path
        self._data = data
        self._color_key = color_key
        with self._open() as image:
            self.size: tuple[int, int] = image.size
            if image.width * image.height > MAX_IMAGE_PIXELS:
                raise ValueError(f"it has more than the limit of {MAX_IMAGE_PIXELS:,} pixels")
            image.verify()

    @cached_property
    def pixels(self) -> Image.Image:
        with self._open() as image:
            if image.mode == "I;16":  # Pillow would clip 16-bit grey, not scale it
                image = Image.fromarray((np.asarray(image) >> 8).astype(np.uint8))
            pixels = image.convert("RGBA")
        if self._color_key is None:
            return pixels
        values = np.array(pixels)
        values[(values[..., :3] == self._color_key[:3]).all(axis=2)] = 0
        return Image.fromarray(values)

    @contextmanager
    def _open(self) -> Iterator[Image.Image]:
        try:
            with Image.open(io.BytesIO(self._data), formats=_FORMATS) as image:
                yield image
        except (*_DAMAGE, Image.DecompressionBombError) as error:
            unknown = isinstance(error, Image.UnidentifiedImageError)
            reason = "it is cut off or in an unknown format" if unknown else error
            raise LevelError(
                f"{self.path}: cannot be read as an image: {reason}. Save it again as a PNG."
            ) from None


def read_image(fields: Fields, home: Path, files: Files) -> ImageFile | None:
    """The image of a tileset, tile or image layer that is written in the file `home`."""
    color_key = fields.color("transparentcolor")
    if source := fields.text("image"):
        wanted = f"{fields.place}: cannot read the image"
        return files.load(beside(home, source), wanted, ImageFile, color_key)
    if embedded := fields.text("imagedata"):
        try:
            data = base64.b64decode(embedded)
        except ValueError:
            raise fields.wrong("imagedata", "base64") from None
        return ImageFile(home, data, color_key)
    return None
