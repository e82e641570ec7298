"""Reading the files of a map, and noticing when any of them is saved again."""

from __future__ import annotations

import os
import stat
import time
from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any, TypeVar

from ..errors import LevelError
from .limits import MAX_FILE_BYTES

Parsed = TypeVar("Parsed")

# How long two saves can share a timestamp, in nanoseconds. FAT counts in steps of two seconds.
_FINE_TICK = 30_000_000
_COARSE_TICK = 2_100_000_000
_FILES_PER_LOOK = 8  # besides the map, each time that `Files.changed` is asked


class MissingFileError(LevelError):
    """The system would not give the file: it is not there, or not for now."""


class _Snapshot:
    """A file as it was when read. It goes by path, as Tiled renames a new file over the old."""

    def __init__(self, path: Path) -> None:
        self._path = os.fspath(path)
        self._stamp = self._read_stamp()
        self._recent = self._stamp_is_recent()
        self.data, self.problem = self._read_data()
        self.parsed: dict[Hashable, Any] = {}

    def changed(self) -> bool:
        if self._read_stamp() != self._stamp:
            return True
        if isinstance(self.problem, OSError) and self._stamp is not None:
            # It is there, but locked, as by a virus scanner. Its release will leave no trace.
            return self._read_data()[0] is not None
        if not self._recent:
            return False
        # A second save within one tick of the file system's clock shows only in the bytes.
        self._recent = self._stamp_is_recent()
        return self._read_data()[0] != self.data

    def _read_stamp(self) -> tuple[int, int, int, int] | None:
        try:
            status = os.stat(self._path)
        except (OSError, ValueError):
            return None
        return status.st_mtime_ns, status.st_ctime_ns, status.st_size, status.st_ino

    def _stamp_is_recent(self) -> bool:
        if self._stamp is None:
            return False
        written = max(self._stamp[:2])
        tick = _FINE_TICK if written % 10**9 else _COARSE_TICK
        return abs(time.time_ns() - written) < tick

    def _read_data(self) -> tuple[bytes | None, OSError | str]:
        try:
            status = os.stat(self._path)
            if not stat.S_ISREG(status.st_mode):
                return None, "it is not an ordinary file"
            if status.st_size > MAX_FILE_BYTES:
                return None, f"it is larger than the limit of {MAX_FILE_BYTES >> 20} MiB"
            with open(self._path, "rb") as file:
                return file.read(), ""
        except OSError as error:
            return None, error.with_traceback(None)
        except ValueError:
            return None, "that is not a valid path"


class Files:
    """Every file that one reading of a map asked for, found or not. The map comes first."""

    def __init__(self, previous: Files | None = None) -> None:
        self._earlier = previous._snapshots if previous else {}
        self._snapshots: dict[Path, _Snapshot] = {}
        self._waiting: list[_Snapshot] = []

    @property
    def paths(self) -> list[Path]:
        return list(self._snapshots)

    def load(
        self, path: Path, wanted: str, parse: Callable[..., Parsed], *options: Hashable
    ) -> Parsed:
        """Give `parse(path, data, *options)`, reusing the last reading's if the bytes match.

        `wanted` opens the error message, as in "yard.tmx: cannot read the tileset".
        """
        snapshot = self._snapshots.get(path) or self._take_snapshot(path)
        if isinstance(snapshot.problem, OSError):
            remedy = "Restore the file or correct its path"
            if isinstance(snapshot.problem, PermissionError):
                remedy = "Another program may have it open"
            reason = str(snapshot.problem.strerror).lower()
            raise MissingFileError(f"{wanted} {path}: {reason}. {remedy}.")
        if snapshot.data is None:
            raise LevelError(f"{wanted} {path}: {snapshot.problem}. Correct the file or its path.")
        key = (parse, options)
        if key in snapshot.parsed:
            return snapshot.parsed[key]
        parsed = parse(path, snapshot.data, *options)
        # The map's own document is large, and the next save is most likely of the map.
        if snapshot is not self._the_map:
            snapshot.parsed[key] = parsed
        return parsed

    def finish(self) -> None:
        """Let go of the previous reading."""
        self._earlier = {}

    def changed(self) -> bool:
        """Look at the map and the next few other files, so the cost does not grow with them."""
        if not self._waiting:
            self._waiting = list(self._snapshots.values())[1:]
        turn = self._waiting[:_FILES_PER_LOOK]
        del self._waiting[:_FILES_PER_LOOK]
        return any(snapshot.changed() for snapshot in (self._the_map, *turn))

    @property
    def _the_map(self) -> _Snapshot:
        return next(iter(self._snapshots.values()))

    def _take_snapshot(self, path: Path) -> _Snapshot:
        snapshot = self._snapshots[path] = _Snapshot(path)
        earlier = self._earlier.get(path)
        if earlier and earlier.data == snapshot.data:
            snapshot.parsed = earlier.parsed
        return snapshot


def beside(file: Path, reference: str) -> Path:
    """Resolve a path written in `file`, which may have been saved on Windows."""
    return Path(os.path.normpath(file.parent / reference.replace("\\", "/")))
