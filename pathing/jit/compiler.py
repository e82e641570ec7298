"""The decorators that compile kernels.

A function's annotations are its one signature, so it compiles once and never again during play.
Kernels cannot allocate: without Numba's reference counting, calling a helper costs nothing.
"""

from collections.abc import Callable, Container, Sequence
from functools import cache, cached_property, partial
from typing import Any, TypeVar, cast, get_type_hints

import numpy.ma  # noqa: F401  Or Numba imports it in mid-play, at the first call with an array.
from numba.core import compiler, types
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typing.templates import ConcreteTemplate, infer_global
from numba.extending import lower_builtin

from .cache import KernelCache
from .pipeline import Compiler, HelperLibrary, call_unchecked, compiling
from .spans import Span
from .structs import numba_type
from .workers import start_workers, take_on, wait_for

Function = TypeVar("Function", bound=Callable[..., Any])

PACKAGE = __name__.removesuffix("jit.compiler")  # A game may keep its copy inside its own package.
KERNELS: list["Kernel"] = []
# Each process must compile the helpers that its kernels call. So the game starts from one end of
# the list, and workers from the other with these files, which share fewest. The slowest come first,
# so that nobody waits long for the last.
_FOR_WORKERS = ("stepping", "astar", "building", "regions", "field", "landmarks", "transitions")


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
        super().__init__(function, targetoptions=options, pipeline_class=Compiler)
        self.name = f"{function.__module__}.{function.__name__}"
        self._cache = KernelCache(self.name)
        self.file = function.__module__.rpartition(".")[2]
        self.subject = function.__module__.removeprefix(PACKAGE).split(".")[0]  # Its top folder.
        KERNELS.append(self)

    @property
    def is_compiled(self) -> bool:
        """In this process, or on disk."""
        return bool(self.overloads) or self._cache.is_saved()

    @cached_property
    def entry_point(self) -> Callable[..., Any]:
        """Compiles. Calls skip Numba's dispatch, for speed, unless they pass arrays to check."""
        declared = _signature(self.py_func)
        arguments = tuple(
            types.Array(item.element, item.dimensions, "C") if isinstance(item, Span) else item
            for item in declared.args
        )
        with compiling():
            entry_point = self.compile(declared.return_type(*arguments))
        self.disable_compile()
        return entry_point if arguments == declared.args else super().__call__

    def get_call_template(self, args: Any, kws: Any) -> Any:
        """Another kernel calls this one."""
        _ = self.entry_point
        return super().get_call_template(args, kws)

    def __call__(self, *arguments: Any) -> Any:
        return self.entry_point(*arguments)


def _compile_helper(function: Callable[..., Any], inlined: bool) -> Any:
    flags, target, declared = compiler.Flags(), cpu_target.target_context, _signature(function)
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = True
    flags.nrt, flags.forceinline, flags.error_model = False, inlined, "numpy"
    library = HelperLibrary(target.codegen(), function.__name__)
    result, arguments = declared.return_type, declared.args
    typing = cpu_target.typing_context
    compiled = compiler.compile_extra(
        typing, target, function, arguments, result, flags, {}, library, Compiler
    )
    # The rest would keep some 100,000 objects alive for the collector to walk.
    compiled.fndesc.typemap = compiled.fndesc.calltypes = None
    return compiled._replace(type_annotation=None, metadata=None)


def _register_helper(function: Function, inlined: bool) -> Function:
    compiled = cache(partial(_compile_helper, function, inlined))

    class Typing(ConcreteTemplate):
        key = staticmethod(function)
        cases = property(lambda _: [compiled().signature])

    infer_global(function, types.Function(Typing))

    @lower_builtin(function, types.VarArg(types.Any))
    def call(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        context.add_linking_libs([compiled().library])
        invocation = builder, compiled().fndesc, signature, arguments
        if context.enable_boundscheck:  # Nothing else in a helper can raise.
            return context.call_internal(*invocation)
        return call_unchecked(context, *invocation)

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
    subjects: Sequence[str],
    progress: Callable[[int, int], object] | None = None,
    later: Container[str] = (),
) -> None:
    """Compile or load the imported kernels of some folders. See `warm_up` for `progress`.

    It does not wait for those of the files named in `later` to compile. Workers go on with them,
    or else they compile when they are first called.
    """
    chosen = [each for subject in subjects for each in KERNELS if each.subject == subject]
    chosen.sort(key=lambda each: (*_FOR_WORKERS, each.file).index(each.file), reverse=True)
    missing = [each for each in chosen if not each.is_compiled]
    put_off = [each for each in missing if each.file in later]
    start_workers(
        [each.name for each in missing[::-1] if each not in put_off]
        + [each.name for each in put_off]
    )
    waiting = [each for each in chosen if each not in put_off]
    total = len(waiting)
    for done in range(total):
        if progress:
            progress(done, total)
        each = next((each for each in waiting if take_on(each.name)), waiting[0])
        waiting.remove(each)
        wait_for(each.name)
        _ = each.entry_point
    if progress:
        progress(total, total)
