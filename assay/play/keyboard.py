"""Playing a game at the keyboard: showing the table, and asking for moves."""

import sys
from contextlib import suppress

from assay.play.finished import FinishedGame
from assay.play.narration import say_house_rules, say_outcome, scene_lines
from assay.play.session import Choices, GameSession, PlayerView
from assay.shell import show, show_wrapped
from sim.model.game import Variant
from sim.play.host import Host, ParsedInput, RefusedError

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
    """Read a line. Raises QuitError if the person wants to leave."""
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


def play_game(session: GameSession) -> FinishedGame:
    """Play the game that has just been dealt to its end. QuitError or Ctrl-C abandons it."""
    names, people = session.names, session.people
    say("", f"Deal {session.deal + 1}. In order of play: {', '.join(names)}.")

    # Until the keyboard is handed to someone, several people may be looking at the screen.
    at_keyboard = people[0] if len(people) == 1 else None
    lines_read = dict.fromkeys(people, 0)  # of each one's log
    lines_at_last_move = dict(lines_read)
    while True:
        if at_keyboard is not None:
            log = session.log(at_keyboard)
            say(*log[lines_read[at_keyboard] :])
            lines_read[at_keyboard] = len(log)
        if (seat := session.to_move) is None:
            break
        if seat not in people:
            session.play_bot()
        elif seat != at_keyboard:
            hand_over(names[seat])
            # Clearing the screen may have wiped what followed their last move.
            at_keyboard, lines_read[seat] = seat, lines_at_last_move[seat]
        else:
            lines_at_last_move[seat] = lines_read[seat]
            session.apply(seat, ask_for_move(session, seat))

    game = session.result()
    say("", say_outcome(session.variant, game.outcome, names), *_secret_teams(session, game))
    return game


def _secret_teams(session: GameSession, game: FinishedGame) -> list[str]:
    if not session.variant.has_secret_teams:
        return []
    pairs = zip(session.names, game.outcome["teams"], strict=True)
    return [f"The teams were: {', '.join(f'{name} ({team})' for name, team in pairs)}."]


def ask_for_move(session: GameSession, seat: int) -> Choices:
    """Show the table, and go on asking until the answer is one legal move."""
    name, view = session.names[seat], session.view(seat)
    table = _table_lines(session, view)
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
                    _show_help(session.variant, session.host)
                case "look":
                    say(*table)
                case "hint":
                    say(*session.hint(seat, rest.strip()))
                    if view.has_forbidden_moves and not rest:
                        say("A house rule forbids some moves now. Type one to see why.")
                case _:
                    offered = session.read_move(seat, typed)
                    if len(offered.ways) == 1:
                        return offered.ways[0].choices
                    _show_ways(offered)
        except RefusedError as refusal:
            say(str(refusal))


def _table_lines(session: GameSession, view: PlayerView) -> list[str]:
    host, names = session.host, session.names
    moment = f"Turn {view.turn}" if view.turn else "Before the first turn"
    lines = scene_lines(view.scene, host.board, names, view.scores)
    menu = session.hint(view.seat) if host.has_menu else []
    return ["", f"── {moment}: {names[view.seat]} to move ──", *lines, *menu]


def _show_ways(reading: ParsedInput) -> None:
    say(*(f"  {number}. {way.words}" for number, way in enumerate(reading.ways, start=1)))
    if reading.others:
        say(f"  {reading.others}")


def _show_help(variant: Variant, host: Host) -> None:
    phrases = {**host.phrases, **COMMON_PHRASES}
    width = max(map(len, phrases))
    say(host.aim, *host.rules, *say_house_rules(variant))
    say(*(f"  {typed:{width}}  {meaning}" for typed, meaning in phrases.items()))
