"""Why a move is not legal. The engine has already decided that; this only finds the words."""

from dataclasses import replace

from sim.games.casino.formulas import atoms_of, with_subscripts
from sim.games.casino.host.position import CasinoPosition, TypedMove, name_trick, spell
from sim.words import counted, listing


def why_not(wish: TypedMove, position: CasinoPosition) -> str:
    """Say in the rules' terms why a typed move is not legal."""
    if position.is_opening:
        choices = listing((move.get("substance", "pass") for move in position.moves), "or")
        return (
            "This is the dealer's opening: you may only capture a face-up card that is a "
            f"substance by itself, or pass. Type {choices}."
        )
    if position.captures_made and wish.kind in ("trail", "upgrade"):
        return "You have captured in this turn, so you may only capture again or pass."
    if wish.kind == "pass":
        return "You may pass only after an upgrade or a capture in this turn."
    if wish.cards and (lacking := wish.cards - position.hand):
        return f"Your hand lacks {spell(lacking)}."
    if wish.kind == "trail":
        if wish.cards and wish.cards.total() > 1:
            return "A trail is one card."
        return "You can capture, so you may not trail (option must_capture)."
    if wish.cards:
        return _why_not_with_those_cards(wish, position)
    if wish.kind == "upgrade":
        return _why_no_upgrade(wish, position)
    if wish.substance is None:
        return "You can capture nothing now."
    reason = _why_no_capture(wish.substance, position)
    if wish.kind is None and _tricks_below(wish.substance, position):
        return f"{reason} {why_not(replace(wish, kind='upgrade'), position)}"
    return reason


def _why_not_with_those_cards(wish: TypedMove, position: CasinoPosition) -> str:
    any_cards = replace(wish, cards=None)
    legal = [position.describe(move) for move in position.moves if any_cards.is_met_by(move)]
    if not legal:
        return why_not(any_cards, position)
    return f"Not with those cards. You can {listing(legal, 'or', most=4)}."


def _why_no_capture(formula: str, position: CasinoPosition) -> str:
    """Say why the mover cannot capture a substance."""
    atoms, name, options = atoms_of(formula), with_subscripts(formula), position.options
    if atoms.total() < options.min_atoms:
        can_trail = atoms.total() == 1 and atoms <= position.hand
        return (
            f"{name} has {counted(atoms.total(), 'atom')}, and a capture needs at least "
            f"{options.min_atoms} (option min_atoms)."
        ) + (f" To lay the card on the table, type trail {spell(atoms)}." if can_trail else "")
    if absent := [symbol for symbol in atoms if symbol not in position.chemistry.elements]:
        return f"{name} needs {listing(absent)}, which this deck does not have."
    if lacking := atoms - position.hand - position.table:
        return f"To capture {name}, your hand and the table together lack {spell(lacking)}."
    from_hand = atoms - position.table
    if from_hand.total() > position.cards_allowed:
        more = " more in this turn" if position.cards_spent else ""
        return (
            f"Capturing {name} takes {from_hand.total()} cards from your hand "
            f"({spell(from_hand)}), and you may play only {position.cards_allowed}{more} "
            "(option cards_per_turn)."
        )
    if not atoms & position.hand:
        return f"A capture needs a card from your hand, and you hold none that is in {name}."
    return (
        f"A capture needs a card from your hand and at least {options.min_table_cards} from the "
        f"table (option min_table_cards). {name} cannot be made so."
    )


def _why_no_upgrade(wish: TypedMove, position: CasinoPosition) -> str:
    """Say why the mover cannot make a typed upgrade."""
    if not position.options.upgrades:
        return "These rules have no upgrades (option upgrades)."
    if not position.open_tricks:
        return "No trick is open, so there is nothing to upgrade."
    if wish.trick is not None and wish.trick not in position.open_tricks:
        still_open = listing((name_trick(*each) for each in position.open_tricks.items()), most=8)
        return f"There is no open trick #{wish.trick}. Open now: {still_open}."
    if wish.substance is None:
        if wish.trick is None:
            return "Your hand upgrades no open trick now."
        return _why_not_that_trick(wish.trick, None, position)
    below = [n for n in _tricks_below(wish.substance, position) if wish.trick in (None, n)]
    if below:
        return " ".join(_why_not_that_trick(n, wish.substance, position) for n in below[:3])
    trick = "any open trick"
    if wish.trick is not None:
        trick = name_trick(wish.trick, position.open_tricks[wish.trick])
    by_oxidation = position.options.upgrade_rule == "oxidation"
    relation = "is not a higher oxidation of" if by_oxidation else "does not add to the atoms of"
    return f"{with_subscripts(wish.substance)} {relation} {trick} (option upgrade_rule)."


def _why_not_that_trick(number: int, wanted: str | None, position: CasinoPosition) -> str:
    formula = position.open_tricks[number]
    trick = name_trick(number, formula)
    if any(move.get("trick") == number for move in position.this_turn):
        return f"Trick {trick} was upgraded in this turn, and once a turn is the limit."
    needs = [
        f"{spell(atoms_of(higher) - atoms_of(formula) - position.hand)} "
        f"for {with_subscripts(higher)}"
        for higher in ([wanted] if wanted else position.chemistry.higher_oxidations[formula])
    ]
    return f"To upgrade {trick}, your hand lacks {listing(needs, 'or', most=4)}."


def _tricks_below(formula: str, position: CasinoPosition) -> list[int]:
    """The open tricks that a substance is a higher oxidation of."""
    higher = position.chemistry.higher_oxidations
    return [number for number, low in position.open_tricks.items() if formula in higher[low]]
