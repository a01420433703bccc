"""numba's compiler, told that loops are short and indexes count from the start.

A game's loops run over a few seats, cards or moves. LLVM unrolls and vectorises them for
thousands of rounds, which makes them slower to run and to compile. `optsize` stops the
unrolling and `noimplicitfloat` the vectorising; the vector code in `lanes` is not affected.

Compiled code in `sim` never uses a negative index held in a variable, which spares every access
the test for one. With NUMBA_BOUNDSCHECK=1 and a fresh ASSAY_CACHE, that is checked.
"""

from typing import Any

import numba
from numba.core import cgutils, ir, types
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering
from numba.core.untyped_passes import LiteralUnroll

from sim.compiled.aliasing import mark_the_rest
from sim.compiled.flow import PeelLoops


class _Lower(Lower):  # type: ignore[misc]
    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.attributes.add("optsize")
        self.function.attributes.add("noimplicitfloat")

    def post_lower(self) -> None:
        super().post_lower()
        mark_the_rest(self.function)

    def lower_inst(self, instruction: Any) -> None:
        array = index = None
        match instruction:
            case ir.SetItem():
                array, index = instruction.target, instruction.index
            case ir.Assign(value=ir.Expr(op="getitem") as read):
                array, index = read.value, read.index
        is_rule = self.fndesc.modname.startswith("sim.")
        if is_rule and array and isinstance(self.typeof(array.name), types.Array):
            self._assume_not_negative(index)
        super().lower_inst(instruction)

    def _assume_not_negative(self, index: Any) -> None:
        kind, value = self.typeof(index.name), self.loadvar(index.name)
        parts = [(kind, value)]
        if isinstance(kind, types.BaseTuple):
            parts = list(zip(kind, cgutils.unpack_tuple(self.builder, value), strict=True))
        for part_kind, part in parts:
            if isinstance(part_kind, types.Integer) and part_kind.signed:
                is_forward = self.builder.icmp_signed(">=", part, part.type(0))
                if numba.config.BOUNDSCHECK:
                    with cgutils.if_unlikely(self.builder, self.builder.not_(is_forward)):
                        self.call_conv.return_user_exc(
                            self.builder, IndexError, ("negative index",)
                        )
                self.builder.assume(is_forward)


@register_pass(mutates_CFG=True, analysis_only=False)
class _Lowering(NativeLowering):  # type: ignore[misc]
    _name = "short_loop_lowering"
    lowering_class = _Lower


class EngineCompiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (_Lowering if step is NativeLowering else step, about)
            for step, about in pipeline.passes
        ]
        pipeline.add_pass_after(PeelLoops, LiteralUnroll)
        pipeline.finalize()
        return [pipeline]
