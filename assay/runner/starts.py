"""Where a training starts: from a shipped player, or from that of a similar variant."""

from collections.abc import Sequence

from sim.model.components import data_folder
from sim.model.game import Variant
from sim.model.knowledge import players_in, read_knowledge


def shipped_players(variant: Variant) -> tuple[str, ...]:
    """The checkpoints of the shipped players whose rules differ least, if the game has any."""

    def distance(players: Sequence[str]) -> int:
        changes = read_knowledge(players[0]).changes
        return len({*changes, *variant.changed_options}) - 2 * sum(
            variant.rules.get(option) == value for option, value in changes.items()
        )

    if variant.game.file:
        return ()
    files = sorted((data_folder() / variant.game.family).glob("trained*.json"))
    shipped = [players_in(file.read_text(encoding="utf-8")) for file in files]
    return min(shipped, key=distance, default=())


def shipped_player(variant: Variant, number: int) -> str:
    """The checkpoint of one of `shipped_players`, counted round and round; or "" with none."""
    players = shipped_players(variant)
    return players[number % len(players)] if players else ""


def common_variant(variant: Variant, sweep: Sequence[Variant]) -> Variant:
    """The variant of a sweep whose players this one's go on from, or itself if none will do.

    It has the same game file and seats, and all of this one's cards and factions. Otherwise the
    players would have more to learn for this variant than for the others. Of several, it is the
    first with the most cards, so that as many as possible share it.
    """
    needed = _cards_and_factions(variant)
    suitable = [
        other
        for other in sweep
        if _table(other) == _table(variant) and needed <= _cards_and_factions(other)
    ]
    return max(suitable, key=lambda other: len(_cards_and_factions(other)), default=variant)


def _table(variant: Variant) -> tuple[str, str | None, int]:
    game = variant.game
    return game.name, game.file.source if game.file else None, variant.seats


def _cards_and_factions(variant: Variant) -> set[tuple[str, object]]:
    """The name of each card, beside that of its spreadsheet, and of each faction that is dealt."""
    names: set[tuple[str, object]] = {("", faction) for faction in variant.factions}
    for sheet, rows in variant.components.items():
        column = variant.game.components[sheet].layout.columns[0].name
        names |= {(sheet, row[column]) for row in rows if row.get("count", 1)}
    return names
