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

from ...errors import LevelError
from ...tiled.files import Files
from ...tiled.limits import MAX_SCALING, MIN_SCALING
from ...tiled.marks.contents import Contents
from ...tiled.marks.ground import Ground
from ...tiled.marks.tags import Rules
from ...tiled.objects import LevelObject
from ...tiled.reading.reader import read_map
from ...tiled.values import Color
from ..collector import collector_held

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
    """Read a Tiled map (.tmx, .tmj or .json) and tag its obstacles. It needs no window.

    A name is that of a layer, a group, a class, an object or a true property, or one tile as
    `"tileset:id"`. A map whose walls are unmarked or unclear loads, and is refused only when a
    grid or board is made from it.

    Args:
        scaling: Multiplies every position and size, as in `arcade.load_tilemap`.
        obstacles: Names that block, in place of the map's marks. `()` declares open ground.
        extra_obstacles: Names that block, as well as the map's marks.
        ignore: Names that never block, whatever marks them.
        costs: By name, how many times more the ground costs than ordinary ground.

    Raises:
        LevelError: The map cannot be read, or an argument is wrong.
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
    """A loaded map. Make one with `load_level`. Coordinates are world pixels, y up."""

    def __init__(self, path: Path, rules: Rules, scaling: float) -> None:
        self.path = path
        self._scaling = scaling if isinstance(scaling, int) else float(scaling)
        self.revision = 0
        """Goes up by one with each successful reload."""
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
        """A sprite list for each layer, by name. It is made on first use and survives reloads."""
        if self._scene is None:
            from .level_scene import LevelScene  # only now, as it imports Arcade

            self._scene = LevelScene(self.contents.map)
        return self._scene.scene

    @property
    def objects(self) -> list[LevelObject]:
        """The objects of every object layer, bottom layer first."""
        return self.contents.objects

    @property
    def properties(self) -> dict[str, Any]:
        """The map's custom properties."""
        return self.contents.map.properties

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """Left, bottom, right and top."""
        return self.contents.map.bounds

    @property
    def tile_size(self) -> tuple[float, float]:
        """The width and height of a tile in the world, so with the level's `scaling`."""
        return self.contents.map.projection.tile_size

    @property
    def background_color(self) -> Color | None:
        """Red, green, blue and alpha, if the map sets one."""
        return self.contents.map.background_color

    @property
    def files(self) -> list[Path]:
        """The map, tilesets, templates and images that `poll` watches."""
        return self._files.paths

    def ground(self, cell_size: float | None = None) -> Ground:
        """Obstacles, costs, terrain and links on square cells. Callers share it: copy to edit.

        The cell size defaults to the tile size, or a fraction of it where obstacles do not fill
        whole tiles. Raises `LevelError` if the marks are missing or unclear, or a link has no
        ground to end on.
        """
        return self.contents.ground(cell_size)

    def update_animation(self, delta_time: float = 1 / 60) -> None:
        """Animate the map's layers. `scene.update_animation` does so too: call only one."""
        if self._scene:
            self._scene.update_animation(delta_time)

    def reload(self) -> None:
        """Read the map again now. On a `LevelError` the last good level stays whole."""
        if self._reloading:
            with suppress(LevelError):  # it would be about an earlier save
                self._advance(float("inf"))
        self._reloading = self._reload_steps(in_background=False)
        self._advance(float("inf"))

    def poll(self) -> bool:
        """Call every frame to follow saves. True on the frame that a new revision is in place.

        A reload takes a few milliseconds from each frame until it is done. A broken save raises
        `LevelError` once and leaves the last good level whole.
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
        contents = Contents(
            read_map(self.path, files, self._scaling, self.contents.map), self._rules
        )
        contents.paint_like(self.contents)
        return contents, self._scene.prepare(contents.map) if self._scene else None
