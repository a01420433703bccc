"""A player as a score sheet has them, and finding the players or teams that a cell names."""

import re
import unicodedata
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass

YES = (
    "1", "1.0", "x", "y", "yes", "true", "w", "win", "won", "✓", "да", "истина", "oui", "vrai",
    "victory", "success", "победа", "gagné", "victoire",
)  # fmt: skip
NO = (
    "0", "0.0", "n", "no", "false", "l", "loss", "lost", "нет", "ложь", "non", "faux",
    "lose", "defeat", "failure", "поражение", "perdu", "défaite",
)  # fmt: skip

Note = Callable[[str], None]


@dataclass(frozen=True)
class Entry:
    """One player of one game, as the sheet has them."""

    label: int | str  # how the sheet's headings call them
    name: str = ""
    score: int | None = None
    order: int | None = None
    has_won: bool | None = None
    team: str = ""
    team_score: int | None = None
    faction: str = ""
    has_own_row: bool = False

    @property
    def is_blank(self) -> bool:
        """Whether nothing is noted of them, or only that they did not win."""
        return self in (Entry(self.label), Entry(self.label, has_won=False))

    @property
    def called(self) -> str:
        """What a message calls them."""
        return self.name or f"player {self.label}"


def yes_or_no(cell: str) -> bool:
    if folded(cell) not in (*YES, *NO):
        raise ValueError(f"'{cell}' is neither yes nor no")
    return folded(cell) in YES


def split_names(cell: str) -> list[str]:
    return [name.strip() for name in re.split(r"[,;/&+]| (?:vs?\.?|and|et|и) ", cell)]


def find_players(cell: str, entries: Sequence[Entry]) -> list[int]:
    """The places of the players that a cell names or numbers. Empty if any of them is unclear."""

    def one(name: str) -> list[int]:
        named = [n for n, each in enumerate(entries) if folded(each.name) == folded(name)]
        number = re.fullmatch(r"(?i)(?:p|player|seat|игрок|joueur)? ?(\d)(?:[.,]0+)?", name)
        numbered = [n for n, each in enumerate(entries) if number and each.label == int(number[1])]
        return named if name and len(named) == 1 else numbered

    parts = [one(name) for name in split_names(cell)]
    return one(cell) or (sorted({n for part in parts for n in part}) if all(parts) else [])


def find_name(cell: str, names: Collection[str]) -> str | None:
    """The team or faction that a cell names, as in "Spies", "the spy team" or, for team 2, "2"."""

    def stem(text: str) -> str:
        words = re.findall(r"\d+|[^\W\d_]+", re.sub(r"(?<=\d)[.,]0+$", "", folded(text)))
        kept = [word for word in words if word not in ("the", "team", "команда", "équipe")]
        return re.sub(r"(?<=..)(ies|y|ves|fe?|e?s|e)$", "", " ".join(kept)) or text

    for form in (str, folded, stem):
        if len(found := [name for name in names if form(name) == form(cell)]) == 1:
            return found[0]
    return None


def folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().rstrip(".!")
