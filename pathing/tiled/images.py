"""The images of a map: checked if it uses them, decoded only when something is drawn."""

from __future__ import annotations

import base64
import io
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw

from ..errors import LevelError
from .fields import Fields
from .files import Files, MissingFileError, beside
from .limits import MAX_IMAGE_PIXELS
from .values import Color

# Named, so that a map cannot reach Pillow's readers that start other programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "WEBP", "TGA", "TIFF", "PPM", "ICO", "PCX", "DDS", "QOI")
_DAMAGE = (OSError, ValueError, SyntaxError, EOFError, IndexError, struct.error)
_LARGEST_MARKER = 512  # Pixels a side. It is stretched over a larger tile.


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


@dataclass(frozen=True)
class Marker:
    """A crossed box that stands for an image whose file is missing, as in Tiled."""

    size: tuple[int, int] = (32, 32)

    @classmethod
    def for_size(cls, size: tuple[int, int]) -> Marker:
        return cls((min(size[0], _LARGEST_MARKER), min(size[1], _LARGEST_MARKER)))

    @property
    def pixels(self) -> Image.Image:
        image = Image.new("RGBA", self.size, (0, 0, 0, 128))
        draw, right, bottom = ImageDraw.Draw(image), self.size[0] - 1, self.size[1] - 1
        draw.rectangle((0, 0, right, bottom), outline="red")
        draw.line((0, 0, right, bottom), "red")
        draw.line((0, bottom, right, 0), "red")
        return image


class Images:
    """The images of one reading. A missing one is as in the `previous` reading, or a marker."""

    def __init__(self, files: Files, previous: Images | None = None) -> None:
        self.missing: dict[Path, str] = {}
        """What to tell of each file that the map uses and that could not be read."""
        self.mentioned: list[Path] = []
        """Every image file that the map or a tileset names, used or not."""
        self._files = files
        self._earlier = previous._good if previous else {}
        self._good: dict[Path | str, ImageFile] = {}  # by file, and by the place that shows it

    def mention(self, fields: Fields, home: Path) -> bool:
        """Note the image of a tileset, tile or image layer, without reading it. False if none."""
        if source := fields.text("image"):
            self.mentioned.append(beside(home, source))
        return bool(source or fields.text("imagedata"))

    def read(self, fields: Fields, home: Path) -> ImageFile | Marker | None:
        """The image of a tileset, tile or image layer that is written in the file `home`."""
        color_key = fields.color("transparentcolor")
        if source := fields.text("image"):
            return self._read_file(beside(home, source), fields.place, color_key)
        if embedded := fields.text("imagedata"):
            try:
                data = base64.b64decode(embedded)
            except ValueError:
                raise fields.wrong("imagedata", "base64") from None
            return ImageFile(home, data, color_key)
        return None

    def _read_file(self, path: Path, place: str, color_key: Color | None) -> ImageFile | Marker:
        try:
            image = self._files.load(path, f"{place}: cannot read the image", ImageFile, color_key)
        except MissingFileError as error:
            self.missing.setdefault(path, str(error))
            last_good = self._earlier.get(path) or self._earlier.get(place)
            if last_good is None:
                return Marker()
            image = last_good
        self._good[path] = self._good[place] = image
        return image
