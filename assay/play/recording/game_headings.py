"""The headings that mean something only in a game with teams, factions or solo play."""

import re
from collections.abc import Callable, Sequence

from assay.play.recording.entries import find_name
from assay.play.recording.headings import Heading, people_in, read_headings, terms_of
from sim.files.headers import MOST_COLUMNS
from sim.files.sheets import clean
from sim.model.game import GameSpec

# The roles that are given here, beyond those that any game's headings can have.
OF_THIS_GAME = ("team", "faction", "team score", "score of", "players of", "winner")
TEAM_WORDS = "teams?|roles?|sides?|pair|partnership|команд[аы]|рол[ьи]|équipe|rôle"
FACTION_WORDS = "factions?|decks?|characters?|hero|фракци[яи]|колода|персонаж|personnage"
RESULT = re.compile(
    r"(?i)(game |final )?(result|outcome|résultat|результат|исход)|w/l|wo?i?n/los[st]"
)
WINNING = re.compile(r"(?i)winning|победившая|gagnante")
NUMBERS = re.compile(r"[-−+]?\d[-−–\d .,:;/]*")
# The words beside a team's name, in the heading of its score or of its players.
ABOUT_A_TEAM = re.compile(r"(?i)\b(total|final|scores?|points|pts|vp|players|names|members|очки)\b")

Cells = Callable[[int], Sequence[str]]  # gives some filled cells of the column in a place


def headings_for(game: GameSpec, cells: Sequence[str], below: Cells) -> dict[int, Heading]:
    """By their place in the row, the headings that have a meaning in this game."""
    texts = dict(enumerate(_in_words(cell) for cell in cells[:MOST_COLUMNS]))
    own = {at: Heading("winner") for at in texts if _holds_results(game, texts[at], at, below)}
    if game.factions:
        words = f"{FACTION_WORDS}|{re.escape(_in_words(game.faction_option or ''))}"
        own |= {at: each for at in texts if (each := _of_a_seat("faction", words, texts[at]))}
        own |= _of_people("faction", game.factions, cells, below)
    if game.teams:
        teams = {at: each for at in texts if (each := _of_a_seat("team", TEAM_WORDS, texts[at]))}
        # "Team 1" is a seat's team where there is a "Team 3" too, but no such team.
        seats = [each.seat for each in teams.values() if isinstance(each.seat, int)]
        if not find_name("1", game.teams) or max(seats, default=0) <= len(game.teams):
            teams |= _of_whole_teams(game, texts, below)
        own = _of_people("team", game.teams, cells, below) | teams | own
    common = read_headings([("" if at in own else cell) for at, cell in enumerate(cells)])
    if Heading("player", "loser") in common.values():
        return common | {at: each for at, each in own.items() if each != Heading("winner")}
    # With no loser beside it, "Winner's faction" says who won.
    return common | {at: Heading("winner") if e.seat == "winner" else e for at, e in own.items()}


def _in_words(cell: str) -> str:
    return re.sub(r"(?<=[a-z])(?=[A-Z\d])|_", " ", clean(cell[:100]))


def _holds_results(game: GameSpec, heading: str, place: int, below: Cells) -> bool:
    """Whether a column says in words who won, or whether the table did."""
    if not ((game.teams or 1 in game.allowed_seats) and RESULT.fullmatch(heading)):
        return False
    cells = below(place)
    return not cells or not _are_numbers(cells) or {*cells} <= {"0", "1"}


def _of_a_seat(role: str, words: str, heading: str) -> Heading | None:
    """What a heading such as "Team", "Player 1 faction" or "Winning team" means."""
    rest, found = re.subn(rf"(?i)\b({words})\b", " ", heading)
    if not found:
        return None
    terms = terms_of(WINNING.sub("winner", rest)) - {"player", "seat", "name"}
    if role == "team" and terms - {"total"} == {"score"}:
        return Heading("team score")
    match list(terms):
        case []:
            return Heading(role)
        case [term] if term.isdecimal():
            return Heading(role, int(term))
        case ["winner" | "loser" as side]:
            return Heading(role, side)
    return None


def _of_whole_teams(game: GameSpec, headings: dict[int, str], below: Cells) -> dict[int, Heading]:
    """The columns that a team's name heads. They hold its score, or the names of its players."""
    found = {}
    for at, heading in headings.items():
        name = ABOUT_A_TEAM.sub(" ", heading).strip()
        if name.isdecimal() or not (team := find_name(name, game.teams)):
            continue
        if "score" in terms_of(heading):
            found[at] = Heading("score of", team=team)
        elif not _are_numbers(below(at)):
            found[at] = Heading("players of", team=team)
        elif game.has_fixed_teams and name == heading:  # under "Spies", 2 may be how many
            found[at] = Heading("score of", team=team)
    return found


def _of_people(
    role: str, names: Sequence[str], cells: Sequence[str], below: Cells
) -> dict[int, Heading]:
    """The columns that people's names head, if several hold the names of teams or of factions."""
    found = {}
    for at, each in people_in(cells).items():
        named = [
            cell for cell in below(at) if not NUMBERS.fullmatch(cell) and find_name(cell, names)
        ]
        if 2 * len(named) > len(below(at)) and not _names_a_role(cells[at]):
            found[at] = each._replace(role=role)
    return found if len(found) > 1 else {}


def _names_a_role(heading: str) -> bool:
    return bool(re.search(rf"(?i)\b({TEAM_WORDS}|{FACTION_WORDS}|outcome)\b", _in_words(heading)))


def _are_numbers(cells: Sequence[str]) -> bool:
    """Whether at least half of the cells hold only numbers, so that a slip changes nothing."""
    return 2 * sum(bool(NUMBERS.fullmatch(cell)) for cell in cells) >= len(cells) > 0
