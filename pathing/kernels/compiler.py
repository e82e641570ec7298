"""The decorators that compile kernels, and their cache on disk.

A function's annotations are its one signature, so it compiles once and never again during play.
Kernels cannot allocate: without Numba's reference counting, calling a helper costs nothing.
"""

import contextlib
import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache, cached_property
from pathlib import Path
from typing import Any, TypeVar, cast, get_type_hints

import numba
from numba.core import caching, types
from numba.core.registry import CPUDispatcher
from numba.misc.appdirs import AppDirs

from .structs import numba_type

Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS: list["Kernel"] = []


@cache
def _cache_folder() -> str:
    """A folder named for all kernel sources: Numba alone misses an edit to another file."""
    digest = hashlib.sha256(f"{__name__} {numba.config.BOUNDSCHECK} {sys.version}".encode())
    digest.update(numba.__version__.encode())
    for source in sorted(Path(__file__).parent.glob("*.py")):
        digest.update(source.read_bytes())
    if getattr(sys, "frozen", False):  # A frozen game ships no sources.
        digest.update(Path(sys.executable).read_bytes())
    root = numba.config.CACHE_DIR or AppDirs("arcade-pathing", appauthor=False).user_cache_dir
    return os.path.join(root, digest.hexdigest()[:16])


class _Locator(caching._CacheLocator):
    def get_cache_path(self) -> str:
        return _cache_folder()

    def get_source_stamp(self) -> int:
        return 0

    def get_disambiguator(self) -> str:
        return "0"


class _CacheFiles(caching.CompileResultCacheImpl):
    def __init__(self, function: Any) -> None:
        self._locator = _Locator()
        self._filename_base = f"{function.__module__}.{function.__name__}"


class _Cache(caching.FunctionCache):
    _impl_class = _CacheFiles

    @staticmethod
    def _guard_against_spurious_io_errors() -> Any:
        """With nowhere to write, a game still runs; it compiles at every start."""
        return contextlib.suppress(OSError)


class Helper(CPUDispatcher):
    """A compiled function that only other compiled functions call."""

    def __init__(self, function: Callable[..., Any], **options: bool) -> None:
        shared = {"nopython": True, "_nrt": False, "no_cfunc_wrapper": True, "error_model": "numpy"}
        super().__init__(function, targetoptions=shared | options)

    @cached_property
    def entry_point(self) -> Callable[..., Any]:
        hints = get_type_hints(self.py_func, include_extras=True)
        result = numba_type(hints.pop("return"))
        arguments = [numba_type(hint) for hint in hints.values()]
        entry_point = self.compile(result(*arguments))
        self.disable_compile()
        # Dispatch is skipped, for speed, unless an array's type has to be checked.
        checked = any(isinstance(argument, types.Array) for argument in arguments)
        return super().__call__ if checked else entry_point

    def get_call_template(self, args: Any, kws: Any) -> Any:
        _ = self.entry_point
        return super().get_call_template(args, kws)


class Kernel(Helper):
    """A compiled function that Python calls, with positional arguments."""

    def __init__(self, function: Callable[..., Any]) -> None:
        super().__init__(function)
        self._cache = _Cache(function)
        KERNELS.append(self)

    def __call__(self, *arguments: Any) -> Any:
        return self.entry_point(*arguments)


def kernel(function: Function) -> Function:
    """Compile a function for Python to call, on first use, and cache it on disk."""
    return function if numba.config.DISABLE_JIT else cast(Function, Kernel(function))


def helper(function: Function) -> Function:
    """Compile a function for kernels to call."""
    if numba.config.DISABLE_JIT:
        return function
    return cast(Function, Helper(function, no_cpython_wrapper=True, forceinline=False))


def inline(function: Function) -> Function:
    """Compile a small or hot helper into each of its callers."""
    if numba.config.DISABLE_JIT:
        return function
    return cast(Function, Helper(function, no_cpython_wrapper=True, forceinline=True))
