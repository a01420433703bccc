"""From a designer's file to a game as the rest of Assay meets it. This runs its top level."""

import os
import re
from collections.abc import Iterator, Mapping
from functools import cache, partial
from itertools import chain
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal

from pydantic import AfterValidator, Field, create_model

from sim.errors import InputError
from sim.files.sources import check_self_contained
from sim.games.kit import declarations as kit
from sim.games.kit.declarations import CELL, RESERVED, class_in, declared, hooks_of
from sim.games.kit.sheets import layout_of, settle
from sim.model.components import Component
from sim.model.game import GameFile, GameSpec, Variant
from sim.model.metrics import COMMON_METRICS, WIN_RATE, Metric
from sim.model.options import ALL_FACTIONS, MILLION, About, Options, factions_named
from sim.words import capital, listing

ENDINGS = ("end", "turns")
MOST_MOVE_KINDS = 60


class OwnGame(GameSpec):
    """The `GameSpec` of a designer's one-file game."""

    def __reduce__(self) -> tuple[Any, ...]:
        """A Dask worker makes the game, and its classes, again from the source."""
        return load_game, (self.file,)


class OwnOptions(Options):
    _file: ClassVar[GameFile]

    def __reduce__(self) -> tuple[Any, ...]:
        return _options_again, (self._file, self.model_dump())


def _options_again(file: GameFile, settings: Mapping[str, Any]) -> Options:
    return load_game(file).options.from_settings(settings)


@cache
def load_game(file: GameFile) -> GameSpec:
    rules = class_in(file)
    if file.is_strict:
        check_self_contained(file.source, file.path)
    for fault in chain(_faults(rules), _clashes(rules) if file.is_strict else ()):
        raise InputError(f"{file.path}: {fault}")
    sheets, folder = declared(rules, kit.Cards), Path(file.path).parent
    has_target = any(o.name == "target" and o.kind is int for o in declared(rules, kit.option))
    title = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", rules.__name__).replace("_", " ")
    factions = next(iter(declared(rules, kit.Factions)), None)
    return OwnGame(
        name=Path(file.path).stem,
        title=title,
        credit=f"{title} is played as {Path(file.path).name} states it.",
        version=1,
        options=_options(rules, file),
        components={
            each.name: Component(
                layout_of(each), {each.file: os.path.normpath(folder / each.file)}, is_own=True
            )
            for each in sheets
        },
        endings=ENDINGS,
        metrics=tuple(map(_metric, declared(rules, kit.counter))),
        length_option="target" if has_target else None,
        settle=partial(settle, rules),
        doubts=lambda variant: (),
        engine=partial(_engine, rules),
        say_move=lambda move: str(move["words"]),
        host=partial(_host, rules),
        file=file,
        has_named_endings=False,
        has_own_remarks=True,
        has_binding_points=False,
        has_text_fields=True,
        can_run_in_plain_python=True,
        keeps_scores=".scores" in file.source,
        lowest_wins=rules._lowest_wins,
        teams=rules._teams,
        has_fixed_teams="team" not in hooks_of(rules),
        factions=factions.names if factions else (),
        faction_option=factions.name if factions else None,
        can_be_lost_by_all=True,
        turns_per_round=_turns_per_round(rules),
    )


def _turns_per_round(rules: type[kit.Game]) -> Literal["seats", "one", "varies"]:
    at_once = {move.simultaneous for move in declared(rules, kit.Move)}
    if at_once == {True}:
        return "one"
    return "varies" if True in at_once or declared(rules, kit.Eliminated) else "seats"


def _engine(rules: type[kit.Game], variant: Variant) -> Any:
    # Imported here so that `assay rules` does not wait for numba.
    from sim.games.kit.engine import KitEngine

    return KitEngine(rules, variant)


def _host(rules: type[kit.Game], variant: Variant) -> Any:
    from sim.games.kit.host import KitHost

    return KitHost(rules, variant)


def _faults(rules: type[kit.Game]) -> Iterator[str]:
    together = [move.simultaneous for move in declared(rules, kit.Move)]
    needs = {"moves": True, "play": not (together and all(together)), "reveal": any(together)}
    for name, is_needed in needs.items():
        if is_needed and not callable(vars(rules).get(name)):
            yield f"the class needs: def {name}({', '.join(['game', *kit.HOOKS[name]])})."
    if "team" in hooks_of(rules) and not callable(vars(rules)["team"]):
        yield "in a game with teams, `team` is a function: def team(game, seat)."
    if "team" not in hooks_of(rules) and len(rules._teams) > rules._seats[0]:
        yield "there are more teams than seats. Say who is in which with: def team(game, seat)."
    for kind in (kit.Factions, kit.Eliminated):
        if len(declared(rules, kind)) > 1:
            yield f"declare {kind.__name__} only once."
    for name, each in vars(rules).items():
        if name in RESERVED:
            yield f"{name} is Assay's own name for something. Choose another."
        if isinstance(each, kit.Declared) and each.name != name:
            yield f"{name} and {each.name} are one and the same. Declare each by itself."
        is_option = isinstance(each, kit.option | kit.Cards | kit.Factions)
        if is_option and (name[0] == "_" or hasattr(Options, name)):
            yield f"{name} cannot be the name of an option or a spreadsheet. Choose another."
        if isinstance(each, kit.counter) and name in _common_metrics(rules):
            yield f"every game has a metric called {name}. Give the counter another name."
        if isinstance(each, type) and issubclass(each, kit.Declared):
            yield f"{name} needs round brackets, as in {each.__name__}()."
    if not 1 <= len(declared(rules, kit.Move)) <= MOST_MOVE_KINDS:
        yield f'declare from 1 to {MOST_MOVE_KINDS} kinds of move, as in PASS = Move("passes").'
    piles, sheets = declared(rules, kit.Pile), declared(rules, kit.Cards)
    for pile in piles:
        if pile.cards not in sheets:
            yield f"give the Cards of {pile.name} a name, on a line of their own in the class."
        elif not any(each.cards is pile.cards and not each.is_per_seat for each in piles):
            yield f"{pile.cards.name} needs a Pile to start in: deck = Pile({pile.cards.name})."


def _common_metrics(rules: type[kit.Game]) -> set[str]:
    can_play_together = rules._seats[0] == 1 or len(rules._teams) == 1
    return {metric.name for metric in COMMON_METRICS} | (
        {WIN_RATE.name} if can_play_together else set()
    )


def _clashes(rules: type[kit.Game]) -> Iterator[str]:
    """A strategy's view has names that are made from those of piles and spreadsheets."""
    owners = {each.name: each.name for each in declared(rules, kit.Declared)}
    made = [(p.name, "sizes" if p.is_per_seat else "size") for p in declared(rules, kit.Pile)]
    made += [(each.name, column) for each in declared(rules, kit.Cards) for column in each.columns]
    for owner, part in made:
        if (name := f"{owner}_{part}") in owners and not _is_hidden(vars(rules).get(name)):
            yield (
                f"view.{name} would mean both {owners[name]} and the {part} of {owner}. Give "
                f"{owners[name]} another name."
            )
        owners[name] = owner


def _is_hidden(field: Any) -> bool:
    return isinstance(field, kit.Number) and not field.is_seen


def _options(rules: type[kit.Game], file: GameFile) -> type[Options]:
    fewest, most = rules._seats
    usual = min(max(fewest, 2), most)
    others = [count for count in range(fewest, most + 1) if count != usual]
    alone = {1: "1 player"} if fewest == 1 else {}
    seats = About("How many play.", "{} players", alone, readings=others)
    fields: dict[str, Any] = {"seats": (Annotated[int, Field(ge=fewest, le=most), seats], usual)}
    for each in declared(rules, kit.option):
        words = each.name.replace("_", " ")
        phrases = {True: words, False: f"no {words}"} if each.kind is bool else {}
        about = About(each.help, f"{words} {{}}", phrases)
        fields[each.name] = Annotated[_values_of(each), about], each.default
    for factions in declared(rules, kit.Factions):
        fields[factions.name] = _faction_option(factions), ALL_FACTIONS
    for sheet in declared(rules, kit.Cards):
        about = About(f"Has the columns {listing(sheet.columns)}.", f"{sheet.name} from {{}}")
        fields[sheet.name] = Annotated[str, Field(description="a file"), about], sheet.file
    if declared(rules, kit.Cards):
        about = About("Changes a number in a spreadsheet, as in cell.Ace.count=2.", "{entry} at {}")
        number = Annotated[int | float, Field(description="a number")]
        fields[CELL] = Annotated[dict[str, number], about], {}
    about = About("A game that lasts longer is a mistake.", "at most {} turns")
    fields["max_turns"] = Annotated[int, Field(ge=1, le=MILLION), about], 10_000
    model: type[OwnOptions] = create_model("Declared", __base__=OwnOptions, **fields)
    model._file = file
    return model


def _faction_option(factions: kit.Factions) -> Any:
    def checked(given: str) -> str:
        named = factions_named(given, factions.names)
        return given if given == ALL_FACTIONS else "+".join(named)

    takes = f"{ALL_FACTIONS}, or some of {listing(factions.names)} with + between them"
    about = About("The factions that are dealt to the seats.", "{}", {ALL_FACTIONS: "all factions"})
    return Annotated[str, Field(description=takes), AfterValidator(checked), about]


def _values_of(option: kit.option) -> Any:
    if option.among:
        return Literal[*option.among]
    words: Any = Literal[*option.words] if option.words else None
    if option.low is None:
        return words or bool
    numbers: Any = Annotated[option.kind, Field(ge=option.low, le=option.high)]
    return numbers | words if words else numbers


def _metric(counter: kit.counter) -> Metric:
    label = capital(counter.name.replace("_", " ").strip()) + " per game"
    return Metric(counter.name, label, counter.help, "counters", "games", top_keys=(counter.name,))
