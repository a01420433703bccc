"""Casino for `assay tune`: the deck's numbers, and the page for table testers."""

from analysis.games import CardNumbers, Tuning
from analysis.games.casino.abundance import crust_shares
from analysis.report.exhibits import Handout, Table
from sim.games.casino.chemistry import Chemistry
from sim.games.casino.formulas import with_subscripts
from sim.games.casino.options import CasinoOptions
from sim.model.game import Variant
from sim.words import counted, listing, seat_name


def _cards(variant: Variant) -> dict[str, tuple[int, int]]:
    """Each element's count and value, commonest in nature first."""
    deck = sorted(variant.components["deck"], key=lambda c: -crust_shares().get(c["element"], 0))
    return {card["element"]: (card["count"], card["value"]) for card in deck}


def card_numbers(variant: Variant) -> list[CardNumbers]:
    cards = _cards(variant)
    ranked = [element for element in cards if element in crust_shares()]
    counts, values = ({element: card[i] for element, card in cards.items()} for i in (0, 1))
    return [
        CardNumbers("count", "Cards in the deck", counts, True, ranked),
        CardNumbers("value", "Card values", values, False, ranked[::-1]),
    ]


def handout(variant: Variant) -> Handout:
    options = variant.options
    rules = {
        "Set-up": _set_up(options),
        "A turn": _turn(options),
        "Scoring": _scoring(options),
        "Upgrades": _upgrades(options),
        "The end": _end(options),
    }
    return Handout(rules, [_deck_list(variant), _hints(variant)])


def _set_up(options: CasinoOptions) -> list[str]:
    lines = [
        f"Shuffle. Deal {counted(options.hand_size, 'card')} to each player, and "
        f"{options.table_cards} face up on the table.",
        "The 1st seat is left of the dealer and moves first. The dealer has the last seat.",
    ]
    starts = [f"the {seat_name(s)} with {n}" for s, n in enumerate(options.head_start) if n]
    if starts:
        lines.append(f"Some seats start with points: {listing(starts)}.")
    if options.dealer_opening:
        lines.append("First, the dealer may capture one face-up card that is a substance alone.")
    return lines


def _turn(options: CasinoOptions) -> list[str]:
    cards, captures = options.cards_per_turn, options.captures_per_turn
    from_hand = "one card" if cards == 1 else f"1 to {cards} cards"
    from_hand = "one or more cards" if cards == "any" else from_hand
    from_table = f"at least {options.min_table_cards}" if options.min_table_cards else "any"
    lines = [
        f"Capture: make a substance of the hint table, of {counted(options.min_atoms, 'atom')} or "
        f"more, from {from_hand} of your hand and {from_table} of the table's loose cards. "
        "It becomes your trick.",
        "Or trail: lay one card on the table."
        + " You may not trail if you can capture." * options.must_capture,
    ]
    if captures != 1:
        most = "any number of" if captures == "any" else f"up to {captures}"
        lines.append(f"A turn may have {most} captures, which share its limit on cards.")
    refill = f"back up to {options.hand_size} cards" if options.refill == "full" else "one card"
    return [*lines, f"Then draw {refill}, while the deck lasts."]


def _scoring(options: CasinoOptions) -> list[str]:
    computed = (
        f"A substance's price is its cards' values, plus {options.atom_bonus} for each atom after "
        "the first. The hint table gives it."
    )
    return [
        "The hint table gives each substance's price." if options.prices == "listed" else computed,
        f"A capture scores the price plus {options.trick_bonus}.",
    ]


def _upgrades(options: CasinoOptions) -> list[str]:
    returns = options.closed_tricks == "return"
    closed = "go under the deck, lightest element first" if returns else "leave the game"
    if not options.upgrades:
        return [f"There are none. A trick's cards {closed}."]
    bonus = f" plus {options.upgrade_bonus}" if options.upgrade_bonus else ""
    lines = [
        "Before you capture or trail, you may add cards from your hand to anyone's open trick, to "
        "make a substance that the hint table lists as its upgrade. Each trick can be upgraded "
        "once a turn. After an upgrade you may pass.",
        f"You take the trick and score its new price{bonus}. "
        f"Its last owner {'loses' if options.upgrade_steals else 'keeps'} what it scored.",
        f"A trick with no upgrade listed closes, and its cards {closed}.",
    ]
    if options.max_open_tricks != "any":
        lines.append(f"With more than {options.max_open_tricks} tricks open, the oldest closes.")
    return lines


def _end(options: CasinoOptions) -> list[str]:
    when = "after the dealer's turn, once" if options.finish_round else "as soon as"
    return [
        f"The game ends {when} someone has {options.target:,} points, or when all cards are gone.",
        "The highest score wins. A shared highest score is a draw.",
    ]


def _deck_list(variant: Variant) -> Table:
    cards = {element: card for element, card in _cards(variant).items() if card[0]}
    return Table(
        id="deck",
        title=f"The deck: {counted(sum(count for count, _ in cards.values()), 'card')}",
        columns=["Element", "Cards", "Value"],
        rows=[[element, *card] for element, card in cards.items()],
    )


def _hints(variant: Variant) -> Table:
    chemistry = Chemistry(variant)
    prices = sorted(zip(chemistry.formulas, chemistry.prices.tolist(), strict=True))
    higher = chemistry.higher_oxidations
    return Table(
        id="hints",
        title="Hint table: every substance that the deck can make",
        columns=["Substance", "Price", "Upgrades to"],
        rows=[
            [with_subscripts(formula), price, with_subscripts(", ".join(higher.get(formula, [])))]
            for formula, price in prices
        ],
    )


TUNING = Tuning(handout, card_numbers=card_numbers, by_seat={"head_start": 0})
