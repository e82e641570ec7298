"""A Tiled map in a running game: its picture, objects and ground, kept up with every save."""

from __future__ import annotations

import logging
import os
import time
from collections.abc import Container, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from numbers import Real
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...collector import collector_held
from ...errors import LevelError
from ...tiled.files import Files
from ...tiled.limits import MAX_SCALING, MIN_SCALING
from ...tiled.marks.contents import Contents
from ...tiled.marks.ground import Ground
from ...tiled.marks.tags import Rules
from ...tiled.objects import LevelObject
from ...tiled.reading.reader import read_map
from ...tiled.values import Color

if TYPE_CHECKING:
    import arcade

    from .level_scene import LevelScene, SceneChange

__all__ = ["Level", "LevelObject", "load_level"]

logger = logging.getLogger("pathing")

_SECONDS_PER_POLL = 0.015  # given to a reload in progress


def load_level(
    path: str | os.PathLike[str],
    *,
    scaling: float = 1,
    obstacles: Iterable[str] | None = None,
    extra_obstacles: Iterable[str] = (),
    ignore: Iterable[str] = (),
    costs: Mapping[str, float] | None = None,
) -> Level:
    """Read a Tiled map and find its walls. It needs no window.

    The last four arguments take names. A name is that of a layer, a group, a class, an object or a
    true property, or it is one tile, as `"tileset:id"`. A map whose walls are unmarked or unclear
    still loads: the error comes when you make a grid or a board from it.

    Args:
        path: A `.tmx`, `.tmj` or `.json` file. It may start with `:resources:`.
        scaling: Multiplies every position and size, as in `arcade.load_tilemap`. From 0.001 to
            1,000; the default is 1.
        obstacles: What blocks, in place of the map's own marks. `()` means that nothing does. By
            default the marks decide.
        extra_obstacles: What blocks as well as the map's own marks.
        ignore: What never blocks, however it or anything in it is marked. It keeps its cost and
            terrain.
        costs: A dict of names and costs, such as `{"Mud": 3}`. Ordinary ground costs 1.

    Raises:
        `LevelError` if the map cannot be read, or an argument is wrong.
    """
    if not isinstance(path, str | os.PathLike):
        raise LevelError(f"path must be the path of a Tiled map, not {path!r}.")
    if not (isinstance(scaling, Real) and MIN_SCALING <= scaling <= MAX_SCALING):
        raise LevelError(
            f"scaling must be a number from {MIN_SCALING} to {MAX_SCALING}, not {scaling!r}."
        )
    if isinstance(path, str) and path.startswith(":"):
        path = _resolve_resource(path)
    rules = Rules(obstacles, extra_obstacles, ignore, costs)
    return Level(Path(os.path.abspath(path)), rules, scaling)


def _resolve_resource(handle: str) -> Path:
    import arcade

    try:
        return arcade.resources.resolve(handle)
    except (KeyError, OSError, ValueError) as error:
        raise LevelError(f"Cannot read the map {handle}: {error}") from None


class Level:
    """A Tiled map that `load_level` has read. Positions are in world pixels, with y up.

    Attributes:
        path: The map's file.
        revision: How many times it has been reloaded.
    """

    def __init__(self, path: Path, rules: Rules, scaling: float) -> None:
        self.path = path
        self._scaling = scaling if isinstance(scaling, int) else float(scaling)
        self.revision = 0
        self._rules = rules
        self._files = Files()
        self.contents = Contents(read_map(path, self._files, self._scaling), rules)
        """The current reading of the map, for tools such as `pathing check`."""
        self._scene: LevelScene | None = None
        self._reloading: Iterator[None] | None = None
        self._log_missing_images(known=())

    def __repr__(self) -> str:
        return f"<Level {self.path.name!r}, revision {self.revision}>"

    @property
    def scene(self) -> arcade.Scene:
        """An `arcade.Scene` with a sprite list for each layer.

        It is made when you first ask for it, and stays the same object after a reload.
        """
        if self._scene is None:
            from .level_scene import LevelScene  # only now, as it imports Arcade

            self._scene = LevelScene(self.contents.map)
        return self._scene.scene

    @property
    def objects(self) -> list[LevelObject]:
        """A list with a `LevelObject` for each object in the map, bottom layer first."""
        return self.contents.objects

    @property
    def properties(self) -> dict[str, Any]:
        """A dict of the map's custom properties."""
        return self.contents.map.properties

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The map's left, bottom, right and top, in pixels."""
        return self.contents.map.bounds

    @property
    def tile_size(self) -> tuple[float, float]:
        """The width and height of a tile in pixels, after `scaling`."""
        return self.contents.map.projection.tile_size

    @property
    def background_color(self) -> Color | None:
        """The map's background as red, green, blue and alpha, or `None`."""
        return self.contents.map.background_color

    @property
    def files(self) -> list[Path]:
        """The paths of the map and of its tilesets, templates and images."""
        return self._files.paths

    def ground(self, cell_size: float | None = None) -> Ground:
        """The arrays and links that a grid is made from. Copy them before you change them.

        Args:
            cell_size: As for `GridManager.from_level`.

        Raises:
            `LevelError` if the map's walls are unmarked or unclear, or a link ends in a wall.
        """
        return self.contents.ground(cell_size)

    def update_animation(self, delta_time: float = 1 / 60) -> None:
        """Play the animated tiles for `delta_time` seconds.

        `scene.update_animation` does the same, so call only one of them.
        """
        if self._scene:
            self._scene.update_animation(delta_time)

    def reload(self) -> None:
        """Read the map again now. If that raises `LevelError`, the last good level stays."""
        if self._reloading:
            with suppress(LevelError):  # it would be about an earlier save
                self._advance(float("inf"))
        self._reloading = self._reload_steps(in_background=False)
        self._advance(float("inf"))

    def poll(self) -> bool:
        """Follow saves, for a game with no `Navigation` that watches. Call it in every frame.

        A reload takes a few milliseconds of each frame until it is done, and on that frame this
        returns `True`. A broken save raises `LevelError` once, and the last good level stays.
        """
        if self._reloading is None:
            if not self._files.changed():
                return False
            self._reloading = self._reload_steps(in_background=True)
        return self._advance(time.perf_counter() + _SECONDS_PER_POLL)

    def _advance(self, deadline: float) -> bool:
        steps, self._reloading = self._reloading, None
        for _ in steps or ():
            if time.perf_counter() > deadline:
                self._reloading = steps
                return False
        return True

    def _reload_steps(self, in_background: bool) -> Iterator[None]:
        files = Files(self._files)
        try:
            if in_background:
                executor = ThreadPoolExecutor(1, "pathing-reload")
                reading = executor.submit(self._read, files)
                executor.shutdown(wait=False)
                while not wait([reading], _SECONDS_PER_POLL / 4).done:
                    yield
                executor.shutdown()
                contents, change = reading.result()
            else:
                contents, change = self._read(files)
        finally:
            # Even after a failure: a missing tileset that appears must be noticed.
            files.finish()
            self._files = files
        # The game may have asked for a ground or the scene while the map was being read.
        contents.paint_like(self.contents)
        if self._scene:
            yield from self._scene.apply(change or self._scene.prepare(contents.map))
        before, self.contents = self.contents, contents
        self.revision += 1
        self._log_missing_images(known=before.map.images.missing)

    def _log_missing_images(self, known: Container[Path]) -> None:
        for path, message in self.contents.map.images.missing.items():
            if path not in known:
                logger.warning("%s", message)

    @collector_held()
    def _read(self, files: Files) -> tuple[Contents, SceneChange | None]:
        """All of a reload that can fail. It changes nothing that the game can see."""
        tiled_map = read_map(self.path, files, self._scaling, self.contents.map)
        contents = Contents(tiled_map, self._rules)
        contents.paint_like(self.contents)
        return contents, self._scene.prepare(contents.map) if self._scene else None
