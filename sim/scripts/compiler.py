"""numba's compiler, held to Python's meaning: it refuses or checks whatever could differ."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.typed_passes import NativeLowering, NopythonRewrites

from sim.compiled.jit import ENGINE_OPTIONS
from sim.scripts.lowering import CheckedLowering
from sim.scripts.operations import RefuseOperations

# Unlike the engine, a designer's code may make arrays and lists, and dividing by zero raises.
CHECKED_OPTIONS = ENGINE_OPTIONS | {
    "_nrt": True,
    "error_model": "python",
    "boundscheck": True,
    "no_cpython_wrapper": True,
}


class StrictCompiler(CompilerBase):  # type: ignore[misc]
    """numba's pipeline, with the passes that refuse and check operations."""

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        # The rewrites would fuse the operations on arrays, which must be checked one by one.
        ours = {NopythonRewrites: RefuseOperations, NativeLowering: CheckedLowering}
        pipeline.passes = [(ours.get(each, each), words) for each, words in pipeline.passes]
        pipeline.finalize()
        return [pipeline]


def jit(function: Callable[..., Any], *, is_strict: bool) -> Any:
    """A designer's function, to be compiled when it is first needed."""
    pipeline = {"pipeline_class": StrictCompiler} if is_strict else {}
    return numba.njit(**CHECKED_OPTIONS, **pipeline, forceinline=True)(function)
