"""Compiling a function that is only ever inlined into others.

numba would optimise such a function and make machine code for it, and then do both again in each
of its callers, at every depth. Here that work is done once, in the outermost function.
"""

from functools import cache
from typing import Any

import numba
from numba import _dynfunc
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.typed_passes import NativeLowering
from numba.core.typing.templates import make_overload_template


class _InlinedLibrary(JITCodeLibrary):  # type: ignore[misc]
    """LLVM code that callers link in, and that never becomes machine code by itself."""

    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        for function in module.functions:
            if not function.is_declaration:
                passes, builder = self._codegen._function_pass_manager()
                passes.run(function, builder)

    def _optimize_final_module(self) -> None:
        """Run only the first of numba's two rounds, which inlines the functions that it calls."""
        passes, builder = self._codegen._module_pass_manager(
            opt=0, loop_vectorize=False, slp_vectorize=False, cost="cheap"
        )
        passes.run(self._final_module, builder)

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


@register_pass(mutates_CFG=True, analysis_only=False)
class _InlinedLowering(NativeLowering):  # type: ignore[misc]
    """The compiler pass that lowers a function into an `_InlinedLibrary`."""

    _name = "inlined_lowering"

    def run_pass(self, state: Any) -> bool:
        state.library = _InlinedLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        state.flags.no_compile = True
        super().run_pass(state)
        lowered = state["cr"]
        # numba finds a callee by its Python entry. This one has no address, and is never called.
        module, name = lowered.fndesc.lookup_module(), lowered.fndesc.qualname
        entry = _dynfunc.make_function(module, name, "", 0, lowered.env, (state.library,))
        state.targetctx.insert_user_function(entry, lowered.fndesc, [state.library])
        state["cr"] = lowered._replace(cfunc=entry)
        return True


class InlinedCompiler(CompilerBase):  # type: ignore[misc]
    """numba's pipeline, for a function that only compiled code calls."""

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_InlinedLowering if each is NativeLowering else each, words)
            for each, words in pipeline.passes
        ]
        pipeline.finalize()
        return [pipeline]


def shared_overload(function: Any, choose_version: Any, options: dict[str, Any]) -> Any:
    """numba's type for a function whose versions are each compiled once, whoever calls them.

    numba's own `overload` compiles a version again for each caller that has other options.
    """
    jit = cache(lambda version: numba.njit(no_cpython_wrapper=True, **options)(version))
    template = make_overload_template(function, choose_version, {}, strict=False, inline="never")
    template._get_jit_decorator = lambda _: lambda: jit
    return numba.types.Function(template)
