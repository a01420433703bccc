"""Talking with whoever is at the keyboard."""

import sys
from contextlib import suppress

from assay.play.narration import say_house_rules
from assay.shell import show, show_wrapped
from sim.model.game import Variant
from sim.play.host import Host, ParsedInput, RefusedError
from sim.play.stepper import Stepper

LONGEST_LINE = 200
CLEAR_SCREEN_AND_SCROLLBACK = "\033[H\033[2J\033[3J"
COMMON_PHRASES = {
    "look": "show the table again",
    "help": "show this list",
    "quit": "leave; finished games are kept",
}


class QuitError(Exception):
    """The person has typed quit, or the input has ended."""


def say(*lines: str) -> None:
    for line in lines:
        show_wrapped(line, hanging=True)


def ask(prompt: str) -> str:
    if sys.stdin.isatty():
        with suppress(ImportError):
            import readline  # noqa: F401  (gives `input` arrow keys and a history)
    try:
        typed = input(prompt).strip()[:LONGEST_LINE]
    except EOFError:
        print()
        raise QuitError from None
    except UnicodeDecodeError:
        return ""
    if not sys.stdin.isatty():
        show(typed)  # as a terminal would have, so that the transcript can be read
    if typed.lower() in ("quit", "exit"):
        raise QuitError
    return typed


def hand_over(name: str) -> None:
    """Hide what the last person saw and typed, and wait for the next."""
    if sys.stdout.isatty():
        print(CLEAR_SCREEN_AND_SCROLLBACK, end="")
    if readline := sys.modules.get("readline"):
        readline.clear_history()
    ask(f"Pass the keyboard to {name}, then press Enter. ")


def ask_for_move(
    variant: Variant, host: Host, stepper: Stepper, name: str, table: list[str]
) -> tuple[int, ...]:
    """Show the table, and go on asking until the answer is one legal move."""
    say(*table)
    offered: ParsedInput | None = None
    while True:
        typed = ask("Which? " if offered else f"{name}> ")
        word, _, rest = typed.partition(" ")
        if offered and typed.isdecimal():
            if 1 <= int(typed) <= len(offered.ways):
                return offered.ways[int(typed) - 1].choices
            say(f"Type a number from 1 to {len(offered.ways)}, or another move.")
            continue
        offered = None
        try:
            match word.lower():
                case "":
                    say("Type a move, or hint, help or quit.")
                case "help" | "?":
                    _show_help(variant, host)
                case "look":
                    say(*table)
                case "hint":
                    say(*host.hint(stepper, rest.strip()))
                    if stepper.state.house.banning and not rest:
                        say("A house rule forbids some moves now. Type one to see why.")
                case _:
                    offered = _read_move(variant, host, stepper, typed)
                    if len(offered.ways) == 1:
                        return offered.ways[0].choices
                    _show_ways(offered)
        except RefusedError as refusal:
            say(str(refusal))


def _read_move(variant: Variant, host: Host, stepper: Stepper, typed: str) -> ParsedInput:
    """A host knows only the game's own reasons, so a house rule's ban is found by lifting it."""
    try:
        return host.read_move(stepper, typed)
    except RefusedError:
        numbers = range(len(variant.house_rules))
        for lifted in [*([number] for number in numbers), numbers]:
            with suppress(RefusedError), stepper.allowing(lifted):
                host.read_move(stepper, typed)
                break
        else:
            raise
    reasons = [say_house_rules(variant)[number] for number in lifted]
    raise RefusedError(" ".join(["That is forbidden.", *reasons]))


def _show_ways(reading: ParsedInput) -> None:
    say(*(f"  {number}. {way.words}" for number, way in enumerate(reading.ways, start=1)))
    if reading.others:
        say(f"  {reading.others}")


def _show_help(variant: Variant, host: Host) -> None:
    phrases = {**host.phrases, **COMMON_PHRASES}
    width = max(map(len, phrases))
    say(host.aim, *say_house_rules(variant))
    say(*(f"  {typed:{width}}  {meaning}" for typed, meaning in phrases.items()))
