"""`any` and `all` over a generator, which numba lacks, rewritten as loops that stop early."""

import ast
from collections.abc import Collection

from sim.files.sources import globals_used

ITEMS = "_items"


def as_function(
    name: str, test: str, generator: ast.GeneratorExp, variables: Collection[str]
) -> tuple[ast.FunctionDef, ast.Call]:
    """A function that computes `test` ("any" or "all") of a generator, and the call to it.

    `variables` are the locals of the function that the generator is written in.
    """
    first = generator.generators[0]
    items, first.iter = first.iter, ast.Name(ITEMS, ast.Load())
    code = compile(ast.fix_missing_locations(ast.Expression(generator)), name, "eval")
    needed = sorted({each for each in globals_used(code) if each in variables})

    is_any = test == "any"
    decides = generator.elt if is_any else ast.UnaryOp(ast.Not(), generator.elt)
    body: ast.stmt = ast.If(decides, [ast.Return(ast.Constant(is_any))], [])
    for loop in reversed(generator.generators):
        for condition in reversed(loop.ifs):
            body = ast.If(condition, [body], [])
        body = ast.For(loop.target, loop.iter, [body], [])

    (function,) = ast.parse(f"def {name}({', '.join([ITEMS, *needed])}): pass").body
    assert isinstance(function, ast.FunctionDef)
    function.body = [body, ast.Return(ast.Constant(not is_any))]
    arguments = [items, *(ast.Name(each, ast.Load()) for each in needed)]
    call = ast.Call(ast.Name(name, ast.Load()), arguments, [])
    return ast.copy_location(function, generator), call
