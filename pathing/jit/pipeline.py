"""Numba's compiler, less the work that kernels do not need. That saves a third of its time.

Only our own functions go through it. A game's own compile as they always do.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import llvmlite.binding as llvm
from numba.core import cgutils, compiler, config, types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler_lock import global_compiler_lock
from numba.core.typing import Context

from ..collector import collector_held

# The rest are for closures, exceptions, whole arrays, literal arguments and reference counts.
PASSES = {
    "translate_bytecode",
    "fixup_args",
    "ir_processing",
    "generic_rewrites",
    "reconstruct_ssa",
    "nopython_type_inference",
    "strip_phis",
    "annotate_types",
    "native_lowering",
    "nopython_backend",
}
OPTIMISATION_LEVEL = 2  # Numba's own level, 3, takes longer and makes kernels no quicker.


class KernelLibrary(JITCodeLibrary):
    """LLVM optimises a kernel once, with all its helpers linked in. Numba would do it thrice."""

    def __init__(self, codegen: Any, name: str) -> None:
        super().__init__(codegen, name)
        # All that it calls, however indirectly. A callee comes before any of its callers.
        self.callees: dict[Any, None] = {}

    def add_linking_library(self, library: Any) -> None:
        if isinstance(library, HelperLibrary):
            self.callees |= library.callees
        self.callees[library] = None

    def finalize(self) -> None:
        """Callers go in first, since the linker drops what nothing calls yet."""
        for library in reversed(self.callees):
            super().add_linking_library(library)
        super().finalize()

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = str(self.codegen.target_data)

    def _optimize_final_module(self) -> None:
        options = llvm.create_pipeline_tuning_options(speed_level=OPTIMISATION_LEVEL)
        options.slp_vectorization = False
        builder = llvm.create_pass_builder(self.codegen._tm, options)
        builder.getModulePassManager().run(self._final_module, builder)


class HelperLibrary(KernelLibrary):
    """A helper is linked, optimised and turned into machine code only as a part of each kernel."""

    def finalize(self) -> None:
        self._finalized = True


class Compiler(compiler.CompilerBase):
    def define_pipelines(self) -> list[Any]:
        state = self.state
        if state.library is None:
            state.library = KernelLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
            state.library.enable_object_caching()
        pipeline = compiler.DefaultPassBuilder.define_nopython_pipeline(state)
        pipeline.passes = [step for step in pipeline.passes if step[0].name() in PASSES]
        pipeline.finalize()
        return [pipeline]


def call_unchecked(context: Any, builder: Any, callee: Any, signature: Any, arguments: Any) -> Any:
    """Emit a call to a function that cannot raise, without Numba's code to pass errors on."""
    function = context.declare_function(builder.module, callee)
    result, error = (cgutils.alloca_once(builder, out.type.pointee) for out in function.args[:2])
    packed = context.get_arg_packer(signature.args).as_arguments(builder, arguments)
    builder.call(function, [result, error, *packed])
    return context.get_returned_value(builder, signature.return_type, builder.load(result))


def _remembering(resolve: Callable[..., Any]) -> Callable[..., Any]:
    """Numba works out the type of each `a + b` afresh, among dozens of candidates."""
    known: dict[Any, Any] = {}

    def recall(owner: Any, other: Any, arguments: Any, keywords: Any) -> Any:
        key = owner, other, tuple(arguments), tuple(dict(keywords).items())
        if (signature := known.get(key)) is None:
            signature = known[key] = resolve(owner, other, arguments, keywords)
        return signature

    return recall


# What differs while we compile. A game may turn Numba off for its own code, but kernels cannot
# run uncompiled.
_SETTINGS = [
    (config, "DISABLE_JIT", False),
    (types.Function, "get_call_type", _remembering(types.Function.get_call_type)),
    (Context, "resolve_function_type", _remembering(Context.resolve_function_type)),
]


@contextmanager
def compiling() -> Iterator[None]:
    """The lock keeps our settings from what other threads compile."""
    with global_compiler_lock, collector_held():
        before = [(owner, name, getattr(owner, name)) for owner, name, _ in _SETTINGS]
        for setting in _SETTINGS:
            setattr(*setting)
        try:
            yield
        finally:
            for setting in before:
                setattr(*setting)
