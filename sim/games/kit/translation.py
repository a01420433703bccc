"""Compiling a game's functions. Each use of `game` becomes a field of the state, or a verb."""

import ast
import inspect
from copy import deepcopy
from functools import cache
from typing import Any

import numba

from sim.compiled.struct_views import read_only
from sim.errors import unknown
from sim.files.sources import parse_source, root_of, run_source
from sim.games.kit import declarations as kit
from sim.games.kit import verbs
from sim.games.kit.declarations import FIELDS, HOOKS, VERBS, declared, hooks_of, parts_of
from sim.games.kit.fields import field_of, singles_of
from sim.games.kit.inspection import acts, is_optional, optional_names
from sim.games.kit.piles import METHODS, CardPile
from sim.games.kit.state import Chosen, chosen, chosen_by_all
from sim.model.game import GameFile
from sim.play.house import House
from sim.scripts.programs import Program
from sim.scripts.texts import text_of
from sim.scripts.translation import Translator, call_of, constant

METHOD = "_method_"  # keeps the class's functions apart from the file's
SAID = ("card", "seat", "number")
PILE_INSIDES = CardPile._fields.keys() - {"size"}
# The engine calls this in the place of `team`, which the designer's functions may call too.
NAME_TEAMS = "_name_teams"
NAME_TEAMS_SOURCE = f"""
def {NAME_TEAMS}(game):
    for seat in range(game.seats):
        _join_team(_trace, game, seat, game.team(seat))
"""
IS_FIXED = "cannot be changed. Numbers and scores can; cards move by deal and give, and the turn by"
NEEDED_BY = {
    "reveal": "Nothing calls it, since no Move has simultaneous=True.",
    "team": "Nothing calls it, since the class's line names no teams.",
}
PRINTS = "print is left out of a run, so it may only look. Do the rest on a line of its own."


def compile_game(rules: Any, file: GameFile, state_class: Any) -> Program:
    types = (House._numba_type_, state_class._own_type_)
    translator = _translator(rules, file)
    signatures = {
        name: (*types, numba.int64) if name == METHOD + "play" else types
        for name in translator.hooks
    }
    return translator.compile(signatures, layout=list(state_class._fields.values()))


@cache
def _translator(rules: Any, file: GameFile) -> "GameTranslator":
    return GameTranslator(rules, file)


def _compiled_name(hook: str, rules: type[kit.Game]) -> str:
    """The function that is compiled for a hook. A name that none has stands for a missing hook."""
    if hook not in hooks_of(rules):
        return f"no {hook}"
    return NAME_TEAMS if hook == "team" else METHOD + hook


def _teams_hook(line: int) -> Any:
    (function,) = ast.parse(NAME_TEAMS_SOURCE).body
    for node in ast.walk(function):
        if isinstance(node, ast.stmt | ast.expr):
            node.lineno = node.end_lineno = line
    return function


def _expression(text: str, **parts: ast.expr) -> ast.expr:
    """With a tree in the place of each name given."""

    class Filler(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            if isinstance(node, ast.Name) and node.id in parts:
                return deepcopy(parts[node.id])
            for place in node._attributes:
                delattr(node, place)
            return self.generic_visit(node)

    return Filler().visit(ast.parse(text, mode="eval").body)  # type: ignore[no-any-return]


class GameTranslator(Translator):
    """The `Translator` for the functions of a one-file game."""

    guards = {f"_{name}": getattr(verbs, name) for name in VERBS} | {
        "_seat": verbs.seat_numbered,
        "_row": verbs.row_within,
        "_present": verbs.present,
        "_named": verbs.row_named,
        "_text": text_of,
        "_chosen": chosen,
        "_chosen_by_all": chosen_by_all,
        "_join_team": verbs.join_team,
        "_pass_on": verbs.pass_on,
        "_read_only": read_only,
    }
    advice = {  # noqa: RUF012
        "keep": "Declare a Number in the class.",
        "change": "A table, a move and a constant cannot be changed; declare Numbers for that.",
        "compare": "A card is a number: for its name or other text, write game.cards.name[card].",
        "inside": "Give the spreadsheet a column for what you want to know.",
        "store": "To keep one, keep a card that has it, in a Number(of=cards).",
        "index": 'game.cards["Ace"], which gives that card',
    }

    def __init__(self, rules: type[kit.Game], file: GameFile) -> None:
        body = parse_source(file.source, file.path).body
        functions = [line for line in body if isinstance(line, ast.FunctionDef)]
        classes = [n for n in body if isinstance(n, ast.ClassDef) and n.name == rules.__name__]
        for line in classes[-1].body if classes else ():
            if isinstance(line, ast.FunctionDef) and inspect.isfunction(vars(rules)[line.name]):
                functions.append(method := deepcopy(line))
                method.name = METHOD + line.name
        self.hooks = [_compiled_name(hook, rules) for hook in HOOKS]
        if "team" in hooks_of(rules):
            functions.append(_teams_hook(vars(rules)["team"].__code__.co_firstlineno))
        module = run_source(file.source, file.path)
        super().__init__(module, file.source, functions, is_strict=file.is_strict)
        self._rules, self._members = rules, vars(rules)
        self._cells = {each.name: cell for cell, each in enumerate(singles_of(rules))}
        self._changes: dict[str, int] = {}  # by function: a line that changes the game
        self._optional = optional_names(functions, rules)
        if not classes:
            self._refuse(1, "The game's class must begin at the left margin of the file.")

    def _defined(self, name: str) -> Any:
        if name.startswith(METHOD):
            return self._members.get(self._shown(name))
        return super()._defined(name)

    def _shown(self, name: str) -> str:
        return name.removeprefix(METHOD)

    def check_calls(self) -> None:
        super().check_calls()
        for name in self._reached(METHOD + "moves") & self._changes.keys():
            self._refuse(self._changes[name], "moves may only look and offer. Do this in play.")
        for name in self._reached(NAME_TEAMS) & self._changes.keys():
            self._refuse(self._changes[name], "team may only look, and return a team.")
        if not any({"_end", "_win", "_lose"} & called for called in self._calls.values()):
            line = self._functions.get(METHOD + "play", self._functions[METHOD + "moves"]).lineno
            self._refuse(line, "The game never ends. Call game.end() or game.win(seat) in play.")
        for name, function in self._functions.items():
            if name.startswith(METHOD) and name not in self._calls:
                self._check_unused(self._shown(name), function.lineno)

    def _check_unused(self, name: str, line: int) -> None:
        """Refuse a function that nothing calls, which is likely a misspelt hook."""
        if not any(f".{name}(" in text for text in self._lines):
            hint = NEEDED_BY.get(name, "Nothing calls it.")
            known = [hook for hook in HOOKS if hook != name]
            self._refuse(line, str(unknown("function", name, known, hint)))

    def _check_function(self, node: ast.FunctionDef) -> None:
        if node.name != NAME_TEAMS:
            super()._check_function(node)

    def _reached(self, name: str) -> set[str]:
        return {name}.union(*map(self._reached, self._calls.get(name, ())))

    def function(self, node: ast.FunctionDef) -> ast.FunctionDef:
        names = [argument.arg for argument in node.args.args]
        self._game = names[0] if names and node.name.startswith(METHOD) else "game"
        is_hook = node.name.startswith(METHOD) and self._shown(node.name) in hooks_of(self._rules)
        hook = self._shown(node.name) if is_hook else None
        if hook and len(names) != 1 + len(HOOKS[hook]):
            self._refuse(node.lineno, f"Write: def {hook}({', '.join(['game', *HOOKS[hook]])}).")
        translated = super().function(node)
        if hook == "play":  # which the engine calls with the move's place in the list
            move = _expression(f"_chosen({self._game}, _place)")
            translated.args.args[-1].arg = "_place"
            translated.body.insert(0, ast.Assign([ast.Name(names[1], ast.Store())], move))
        if hook == "reveal":
            moves = _expression(f"_chosen_by_all({self._game})")
            del translated.args.args[-1]
            translated.body.insert(0, ast.Assign([ast.Name(names[1], ast.Store())], moves))
        return translated

    def _member(self, node: ast.AST) -> str | None:
        """The name after `game.`"""
        match node:
            case ast.Attribute(ast.Name(owner), name) if owner == self._game:
                return name
        return None

    def _declared(self, node: ast.AST) -> Any:
        """What the class has under the name after `game.`, if anything."""
        return self._members.get(self._member(node) or "")

    def _own(self, text: str, **parts: ast.expr) -> ast.expr:
        return _expression(text, game=ast.Name(self._game, ast.Load()), **parts)

    def visit_Expr(self, node: ast.Expr) -> ast.AST:
        match node.value:
            case ast.Call(ast.Name("print" | "breakpoint")):
                if self._is_strict and acts(node.value, self._functions, METHOD):
                    self._refuse(node.lineno, PRINTS)
                return ast.Pass()  # they are for `assay step`
            case ast.Attribute(attr=name):
                self._refuse(node.lineno, f"{name} does nothing without round brackets.")
        return self.generic_visit(node)

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = self._member(node.func)
        game = ast.Name(self._game, ast.Load())
        match node.func:
            case ast.Attribute(hands, "pass_on") if isinstance(self._declared(hands), kit.Hands):
                piles = self._own(f"game.{field_of(self._declared(hands).name)}")
                verb = call_of("_pass_on", game, piles, *map(self.visit, node.args))
                verb.keywords = list(map(self.visit, node.keywords))
                return verb
        if name in VERBS and name not in self._members:
            self._check_verb(name, node)
            self._calls[self._name].add(f"_{name}")
            verb = call_of(f"_{name}", game, *map(self.visit, node.args))
            verb.keywords = list(map(self.visit, node.keywords))
            return verb
        if name and METHOD + name in self._functions:
            node.func, node.args = ast.Name(METHOD + name, ast.Load()), [game, *node.args]
        return super().visit_Call(node)

    def _check_verb(self, name: str, node: ast.Call) -> None:
        signature = inspect.signature(getattr(verbs, name))
        try:
            signature.bind(0, 0, *node.args, **{str(each.arg): 0 for each in node.keywords})
        except TypeError:
            takes = list(signature.parameters.values())[2:]
            odd = (each.arg for each in node.keywords if each.arg not in signature.parameters)
            lacks = "".join(f"game.{name} has no {each}=. " for each in odd)
            shown = (
                each.name if each.default is each.empty else f"{each.name}=…" for each in takes
            )
            self._refuse(node.lineno, f"{lacks}Write game.{name}({', '.join(shown)}).")
        match name, node.args:
            case "say", [ast.Constant(str(words)), *_]:
                try:
                    parts_of(words, SAID)
                except ValueError as error:
                    self._refuse(node.lineno, str(error))
            case "say", _:
                self._refuse(node.lineno, 'Write game.say("a {number}", number=die), with no f.')

    def visit_Subscript(self, node: ast.Subscript) -> ast.AST:
        inner = node.value
        name = self._member(inner.value if isinstance(inner, ast.Attribute) else inner)
        member = self._declared(inner)
        if isinstance(node.ctx, ast.Store) and root_of(node) == self._game:
            self._changes[self._name] = node.lineno
        if isinstance(member, kit.Hands | kit.Cards):
            self._check_read(node)
            field = f"game.{field_of(member.name)}"
            form = f"{field}[_seat(_trace, game, at)]"
            if isinstance(member, kit.Cards):
                form = f"_named(_trace, game, at, {field}[0], {field}[1])"
            return self._own(form, at=self.visit(node.slice))
        if isinstance(member, kit.Factions):
            self._check_read(node)
            form = "_text(game.faction_names[game.faction[_seat(_trace, game, at)]])"
            return self._own(form, at=self.visit(node.slice))
        sheet = self._members.get(name or "")
        if isinstance(sheet, kit.Cards) and isinstance(inner, ast.Attribute):
            self._check_read(node)
            return self._cell(sheet, inner, self.visit(node.slice))
        node.value, node.slice = self.visit(node.value), self._index(node.slice)
        return node

    def _index(self, index: ast.expr) -> ast.expr:
        """Python would take the −1 that stands for no card or seat to mean the last entry."""
        if isinstance(index, ast.Tuple):
            return ast.Tuple(list(map(self._index, index.elts)), ast.Load())
        is_checked = self._is_strict and is_optional(index, self._optional)
        return call_of("_present", self.visit(index)) if is_checked else self.visit(index)

    def _cell(self, sheet: kit.Cards, column: ast.Attribute, card: ast.expr) -> ast.expr:
        if column.attr not in sheet.columns:
            hint = f"Declare it: {sheet.name} = Cards(…, {column.attr}=int)."
            self._refuse(column.lineno, str(unknown("column", column.attr, sheet.columns, hint)))
        rows = f"game.{field_of(sheet.name)}"
        row = f"[_row(_trace, card, {rows}[0], {rows}[1])]"
        if sheet.columns[column.attr] is str:
            return self._own(f"_text({rows}__{column.attr}__texts{row})", card=card)
        return self._own(f"{rows}__{column.attr}{row}", card=card)

    def _check_read(self, node: ast.Subscript | ast.Attribute) -> None:
        if not isinstance(node.ctx, ast.Load):
            self._refuse(node.lineno, f"{ast.unparse(node)} {IS_FIXED} game.next_turn().")

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        name = self._member(node)
        if name in self._cells:
            if not isinstance(node.ctx, ast.Load):
                self._changes[self._name] = node.lineno
            cells = self._own("game.cells")
            return ast.Subscript(cells, ast.Constant(self._cells[name]), node.ctx)
        if name and name not in (*self._members, *FIELDS, *VERBS):
            known = [each for each in (*self._members, *FIELDS, *VERBS) if each[:2] != "__"]
            hint = f"To keep a number, declare it in the class: {name} = Number()."
            self._refuse(node.lineno, str(unknown("name after game.", name, known, hint)))
        self._check_read(node)
        if name:
            return self._field(name, node.lineno)
        self._check_part(node)
        return self.generic_visit(node)

    def _check_part(self, node: ast.Attribute) -> None:
        """Of a pile or a move, as far as it shows what the thing before the dot is."""
        owner = node.value.value if isinstance(node.value, ast.Subscript) else node.value
        member = self._declared(owner)
        if isinstance(member, kit.Cards):
            self._refuse(node.lineno, f"Read one cell, as in {ast.unparse(node)}[card].")
        if node.attr in PILE_INSIDES or (isinstance(member, kit.Pile) and node.attr not in METHODS):
            hint = "Its size is len(pile), and its top card pile[-1]."
            self._refuse(node.lineno, str(unknown("method of a pile", node.attr, METHODS, hint)))
        if isinstance(owner, ast.Name) and owner.id == "move" and node.attr not in Chosen._fields:
            self._refuse(node.lineno, str(unknown("part of a move", node.attr, Chosen._fields)))

    def _field(self, name: str, line: int) -> ast.expr:
        field = f"game.{field_of(name)}"
        if name in FIELDS:
            return self._own("game.own_scores" if name == "scores" else f"game.{name}")
        match member := self._members.get(name):
            case kit.Move():
                return ast.Constant(declared(self._rules, kit.Move).index(member))
            case kit.option(among=[_, *_]):
                return self._own(f"_text({field}__text)")
            case kit.Hands() | kit.Factions():
                self._refuse(line, f"Name a seat, as in game.{name}[game.seat].")
            case kit.Cards():
                return self._own(f"range({field}[0], {field}[1])")
            case kit.table():
                return self._own(f"_read_only({field})")
            case kit.Declared():
                return self._own(field)
        if name in VERBS or inspect.isfunction(member):
            self._refuse(line, f"game.{name} needs round brackets.")
        self._constants[f"_constant_{name}"] = constant(member)
        return ast.Name(f"_constant_{name}", ast.Load())
