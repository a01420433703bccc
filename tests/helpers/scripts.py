"""Running one function, `f(a, b)`, both compiled as a designer's is and as plain Python."""

import ast
from textwrap import dedent, indent

import numba
import numpy as np

from sim.compiled.intrinsics import call
from sim.files.sources import run_source
from sim.scripts.guards import Trace
from sim.scripts.translation import Translator

HEAD = "import math\nimport numpy as np\n"
HOOK = "\ndef hook(a, b, out):\n    out[0] = f(a, b)\n"


class OneHook(Translator):
    hooks = ("hook",)
    advice = dict.fromkeys(("keep", "change", "compare", "inside", "store", "index"), "")


@numba.njit
def _call(address, trace, a, b, out):
    return call(address, (trace, a, b, out))


class Script:
    """`body` is that of `f`, and `top` what stands before it in the file."""

    def __init__(self, body, top=""):
        function = "def f(a, b):\n" + indent(dedent(body).strip(), "    ")
        self.source = f"{HEAD}{dedent(top)}\n{function}{HOOK}"
        self.module = run_source(self.source, "script.py")

    def compile(self):
        functions = [n for n in ast.parse(self.source).body if isinstance(n, ast.FunctionDef)]
        translator = OneHook(self.module, self.source, functions, is_strict=True)
        types = (Trace._numba_type_, numba.int64, numba.int64, numba.float64[::1])
        (self._address,) = translator.compile({"hook": types}, layout=None).addresses
        return self

    def compiled(self, a, b):
        out, self.trace = np.zeros(1), Trace()
        _call(self._address, self.trace, a, b, out)
        return out.item()

    def plain(self, a, b):
        with np.errstate(divide="ignore", invalid="ignore", over="raise"):
            return self.module.f(a, b)

    def marked_line(self):
        """The one that ends with #!"""
        return [line.endswith("#!") for line in self.source.splitlines()].index(True) + 1
