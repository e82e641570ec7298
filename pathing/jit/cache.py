"""Compiled kernels on disk: one checksummed file each, in a folder named for all they came from.

Numba's own cache misses an edit to a helper in another file, and runs a damaged file as it is.
"""

import hashlib
import os
import pickle
import re
import shutil
import sys
import time
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite
import numba
import platformdirs
from numba.core import caching, compiler, serialize
from numba.core.registry import cpu_target

APP_NAME = "arcade-pathing"
KEY_LENGTH = 16  # Hexadecimal digits in a folder's name.
# Other folders may belong to other projects' versions of this package, so they get some grace.
KEPT_FOLDERS = 8
KEPT_SECONDS = 30 * 24 * 3600
SHIPPED = Path(__file__).parent / "compiled"  # Only in a frozen game: see `pyinstaller`.
_CHECKSUM_BYTES = hashlib.sha256().digest_size


def kernel_sources(package: Path) -> list[Path]:
    """The files of kernels and of the compiler, and all they import. The import test holds that."""
    patterns = "collector.py", "jit/*.py", "**/kernels/*.py"
    return sorted(file for pattern in patterns for file in package.glob(pattern))


def _key() -> str:
    machine = cpu_target.target_context.codegen().magic_tuple()
    versions = sys.version, numba.__version__, llvmlite.__version__
    digest = hashlib.sha256(repr((__name__, versions, machine, numba.config.BOUNDSCHECK)).encode())
    for source in kernel_sources(Path(__file__).parents[1]):
        digest.update(source.read_bytes())
    if getattr(sys, "frozen", False):  # A frozen game ships no sources.
        digest.update(Path(sys.executable).read_bytes())
    return digest.hexdigest()[:KEY_LENGTH]


@cache
def cache_folder() -> Path:
    """The folder for this version. Its time of change is when it was last used."""
    if numba.config.CACHE_DIR:
        root = Path(numba.config.CACHE_DIR, APP_NAME)
    else:
        root = platformdirs.user_cache_path(APP_NAME, appauthor=False)
    folder = root / _key()
    with suppress(OSError):  # With nowhere to write, a game still runs. It compiles at each start.
        folder.mkdir(parents=True, exist_ok=True)
        os.utime(folder)
        prune(root)
    return folder


def prune(root: Path) -> None:
    """Delete those of our folders that have long gone unused, and all but the latest few."""
    ours = [path for path in root.iterdir() if re.fullmatch(f"[0-9a-f]{{{KEY_LENGTH}}}", path.name)]
    latest_first = sorted(((path.stat().st_mtime, path) for path in ours), reverse=True)
    for rank, (last_used, folder) in enumerate(latest_first):
        if rank >= KEPT_FOLDERS or time.time() - last_used > KEPT_SECONDS:
            shutil.rmtree(folder, ignore_errors=True)


class KernelCache(caching.NullCache):
    """One kernel's file, with the methods that a Numba dispatcher calls on its cache."""

    def __init__(self, name: str) -> None:
        self._name = name

    def is_saved(self) -> bool:
        return self._read() is not None

    def load_overload(self, signature: Any, context: Any) -> Any:
        """The compiled kernel, or `None` if its file is missing or damaged.

        Numba's own cache first imports all of its compiler, which takes longer than our loading.
        """
        if (payload := self._read()) is None:
            return None
        return compiler.CompileResult._rebuild(context, *pickle.loads(payload))

    def _read(self) -> bytes | None:
        shipped = getattr(sys, "frozen", False) and self._read_from(SHIPPED)
        return shipped or self._read_from(cache_folder())

    def _read_from(self, folder: Path) -> bytes | None:
        try:
            saved = (folder / self._name).read_bytes()
        except OSError:
            return None
        checksum, payload = saved[:_CHECKSUM_BYTES], saved[_CHECKSUM_BYTES:]
        return payload if checksum == self._checksum(payload) else None

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:
            raise TypeError(f"{self._name} holds a memory address, so it cannot be saved")
        payload = serialize.dumps(compiled._reduce())
        draft = cache_folder() / uuid.uuid4().hex  # Another game may be starting at the same time.
        with suppress(OSError):
            draft.write_bytes(self._checksum(payload) + payload)
            draft.replace(cache_folder() / self._name)
        with suppress(OSError):
            draft.unlink(missing_ok=True)

    def _checksum(self, payload: bytes) -> bytes:
        return hashlib.sha256(self._name.encode() + payload).digest()
