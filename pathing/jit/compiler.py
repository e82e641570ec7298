"""The decorators that compile kernels.

A function's annotations are its one signature, so it compiles once and never again during play.
Kernels cannot allocate: without Numba's reference counting, calling a helper costs nothing.
"""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import cache, cached_property, partial
from typing import Any, TypeVar, cast, get_type_hints

import numba
from numba.core import compiler, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin

from .cache import KernelCache
from .spans import Span
from .structs import numba_type

Function = TypeVar("Function", bound=Callable[..., Any])

KERNELS: list["Kernel"] = []


def _signature(function: Callable[..., Any]) -> Any:
    hints = get_type_hints(function, include_extras=True)
    result = numba_type(hints.pop("return"))
    return result(*map(numba_type, hints.values()))


@contextmanager
def _compiler_on() -> Iterator[None]:
    """A game may turn the compiler off for its own code, but kernels cannot run uncompiled."""
    with global_compiler_lock:
        disabled = numba.config.DISABLE_JIT
        if disabled:
            numba.config.DISABLE_JIT = False
        try:
            yield
        finally:
            if disabled:
                numba.config.DISABLE_JIT = disabled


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
        self._cache = KernelCache(f"{function.__module__}.{function.__name__}")
        self.folder = ".".join(function.__module__.split(".")[-3:-1])  # Such as "grid.kernels".
        KERNELS.append(self)

    @cached_property
    def entry_point(self) -> Callable[..., Any]:
        """Compiles. Calls skip Numba's dispatch, for speed, unless they pass arrays to check."""
        declared = _signature(self.py_func)
        arguments = tuple(
            types.Array(item.element, item.dimensions, "C") if isinstance(item, Span) else item
            for item in declared.args
        )
        with _compiler_on():
            entry_point = self.compile(declared.return_type(*arguments))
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


def compile_kernels(
    subjects: Iterable[str], progress: Callable[[int, int], object] | None = None
) -> None:
    """Compile or load the imported kernels of some folders. See `warm_up` for `progress`."""
    folders = {f"{subject}.kernels" for subject in subjects}
    chosen = [each for each in KERNELS if each.folder in folders]
    for done, each in enumerate(chosen):
        if progress:
            progress(done, len(chosen))
        _ = each.entry_point
    if progress:
        progress(len(chosen), len(chosen))
