"""The decorators that compile kernels, and their cache on disk.

A function's annotations are its one signature, so it compiles once and never again during play.
Kernels cannot allocate: without Numba's reference counting, calling a helper costs nothing.
"""

import contextlib
import hashlib
import os
import sys
from collections.abc import Callable
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any, TypeVar, cast, get_type_hints

import numba
from numba.core import caching, compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin
from numba.misc.appdirs import AppDirs

from .spans import Span
from .structs import numba_type

Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS: list["Kernel"] = []


@cache
def _cache_folder() -> str:
    """A folder named for all kernel sources: Numba alone misses an edit to another file."""
    digest = hashlib.sha256(f"{__name__} {numba.config.BOUNDSCHECK} {sys.version}".encode())
    digest.update(numba.__version__.encode())
    for source in sorted(
        [*Path(__file__).parent.glob("*.py"), *Path(__file__).parents[1].glob("*/kernels/*.py")]
    ):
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


def _signature(function: Callable[..., Any]) -> Any:
    hints = get_type_hints(function, include_extras=True)
    result = numba_type(hints.pop("return"))
    return result(*map(numba_type, hints.values()))


class Kernel(CPUDispatcher):
    """A compiled function that Python calls, with positional arguments."""

    def __init__(self, function: Callable[..., Any]) -> None:
        options = {
            "nopython": True,
            "_nrt": False,
            "no_cfunc_wrapper": True,
            "error_model": "numpy",
        }
        super().__init__(function, targetoptions=options)
        self._cache = _Cache(function)
        KERNELS.append(self)

    @cached_property
    def entry_point(self) -> Callable[..., Any]:
        """Compiles. Calls skip Numba's dispatch, for speed, unless they pass arrays to check."""
        declared = _signature(self.py_func)
        arguments = tuple(
            types.Array(item.element, item.dimensions, "C") if isinstance(item, Span) else item
            for item in declared.args
        )
        # A game may turn the compiler off for its own code, but kernels cannot run uncompiled.
        disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
        try:
            entry_point = self.compile(declared.return_type(*arguments))
        finally:
            numba.config.DISABLE_JIT = disabled
        self.disable_compile()
        return entry_point if arguments == declared.args else super().__call__

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Another kernel calls this one."""
        _ = self.entry_point
        return super().get_call_template(args, kws)

    def __call__(self, *arguments: Any) -> Any:
        return self.entry_point(*arguments)


class _HelperLibrary(JITCodeLibrary):
    """A helper is optimised and turned into machine code only as a part of each kernel."""

    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


def _compile_helper(function: Callable[..., Any], inlined: bool) -> Any:
    flags, target, declared = compiler.Flags(), cpu_target.target_context, _signature(function)
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.forceinline, flags.error_model = False, inlined, "numpy"
    library = _HelperLibrary(target.codegen(), function.__name__)
    result, arguments = declared.return_type, declared.args
    typing = cpu_target.typing_context
    return compiler.compile_extra(typing, target, function, arguments, result, flags, {}, library)


def _register_helper(function: Function, inlined: bool) -> Function:
    compiled = cache(partial(_compile_helper, function, inlined))

    class Typing(ConcreteTemplate):
        key = staticmethod(function)
        cases = property(lambda _: [compiled().signature])

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        context.add_linking_libs([compiled().library])
        return context.call_internal(builder, compiled().fndesc, signature, arguments)

    return function


def kernel(function: Function) -> Function:
    """Compile a function for Python to call, on first use, and cache it on disk."""
    return cast(Function, Kernel(function))


def helper(function: Function) -> Function:
    """Let kernels call a function."""
    return _register_helper(function, inlined=False)


def inline(function: Function) -> Function:
    """Let kernels call a small or hot function, which is always copied into its callers."""
    return _register_helper(function, inlined=True)


def compile_kernels(progress: Callable[[int, int], object] | None = None) -> None:
    """Compile or load every kernel that has been imported. See `warm_up` for `progress`."""
    for done, each in enumerate(KERNELS):
        if progress:
            progress(done, len(KERNELS))
        _ = each.entry_point
    if progress:
        progress(len(KERNELS), len(KERNELS))
