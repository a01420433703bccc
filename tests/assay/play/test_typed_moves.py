"""Reading typed moves, and explaining the illegal ones."""

import random
import re

import pytest

from sim.games import find_game
from sim.play.host import RefusedError
from sim.play.stepper import Stepper
from tests.helpers.games import plain_twin
from tests.plain.casino import atoms


class Seat:
    """Types moves for whoever's turn it is."""

    def __init__(self, game, settings, deal=0):
        self.variant = find_game(game).variant(settings)
        self.host = self.variant.game.host(self.variant)
        self.stepper = Stepper(self.variant.game.engine(self.variant), [{}] * self.variant.seats)
        self.stepper.deal(0, deal)

    def ways(self, typed):
        return self.host.read_move(self.stepper, typed).ways

    def make(self, typed):
        (way,) = self.ways(typed)
        return self.stepper.decide(way.choices).told

    def refusal(self, typed):
        with pytest.raises(RefusedError) as refused:
            self.ways(typed)
        return str(refused.value)


def casino(folder, hand, table, **settings):
    """Seat 0's first turn with just these cards, found among the deals of a tiny deck."""
    cards = [*hand.split(), *table.split(), *["Si"] * len(hand.split())]
    rows = [f"{symbol},{cards.count(symbol)},1" for symbol in sorted(set(cards))]
    (folder / "deck.csv").write_text("\n".join(["element,count,value", *rows]))
    sizes = {"hand_size": len(hand.split()), "table_cards": len(table.split())}
    seat = Seat("casino", {"deck": "deck.csv", "dealer_opening": False, **sizes, **settings})
    for deal in range(100_000):
        seat.stepper.deal(0, deal)
        if seat.stepper.view.hand.tolist() == copies(seat, hand) and (
            seat.stepper.view.table.tolist() == copies(seat, table)
        ):
            return seat
    raise AssertionError("no such deal")


def copies(seat, cards):
    return [cards.split().count(card["element"]) for card in seat.variant.components["deck"]]


@pytest.mark.parametrize("typed", ["CaO", "cao", "CAO", "OCa", "СаО", "capture cao with ca"])
def test_a_substance_is_typed_as_one_thinks_of_it(folder, typed):
    told = casino(folder, "Ca H", "O").make(typed)
    assert (told["move"], told["substance"], told["hand"]) == ("capture", "CaO", ["Ca"])


def test_several_ways_are_all_offered(folder):
    seat = casino(folder, "Ca O", "Ca O")
    words = {way.words for way in seat.ways("CaO")}
    assert words == {"capture CaO with Ca  +4", "capture CaO with O  +4"}
    assert seat.make("CaO with O")["hand"] == ["O"]


def own_list(folder, formulas):
    (folder / "list.csv").write_text("\n".join(["formula", *formulas.split()]))
    return "list.csv"


def test_small_letters_are_settled_by_what_is_legal(folder):
    assert "type trail Co" in casino(folder, "C Co", "O").refusal("Co")
    substances = own_list(folder, "Co CO")
    assert casino(folder, "C Co", "O", substances=substances).make("co")["substance"] == "CO"
    both = casino(folder, "C Co", "O", substances=substances, min_atoms=1)
    assert len(both.ways("co")) == 2
    assert both.make("Co")["substance"] == "Co"


@pytest.mark.parametrize(
    ("hand", "table", "settings", "typed", "reason"),
    [
        ("Ca H", "O", {}, "CaO2", "together lack O."),
        ("H H", "O", {}, "h2o", r"2 cards from your hand \(H H\).*only 1 \(option cards_per_turn"),
        ("H H", "O", {}, "H20", "did you mean H2O"),
        ("H H", "Ca O", {}, "CaO", "you hold none that is in CaO"),
        ("Ca O", "H", {"cards_per_turn": 2, "min_table_cards": 1}, "CaO", "min_table_cards"),
        ("Ca H", "O", {}, "Ca", "min_atoms.*type trail Ca"),
        ("Ca H", "O", {}, "NaCl", "this deck does not have"),
        ("Ca H", "O", {}, "Ca7O", "Ca₇O is not on the list"),
        ("Ca H", "O", {}, "CaO with H", "You can capture CaO with Ca"),
        ("Ca H", "O", {}, "trail O", "Your hand lacks O"),
        ("Ca H", "O", {}, "trail Ca H", "one card"),
        ("Ca H", "O", {"must_capture": True}, "trail H", "option must_capture"),
        ("Ca H", "O", {}, "pass", "only after an upgrade or a capture"),
        ("Ca H", "O", {}, "upgrade 0", "No trick is open"),
        ("Ca H", "O", {"upgrades": False}, "upgrade CaO2", "option upgrades"),
        ("Ca H", "O", {}, "fold", "try help"),
    ],
)
def test_a_casino_refusal_names_the_rule(folder, hand, table, settings, typed, reason):
    assert re.search(reason, casino(folder, hand, table, **settings).refusal(typed))


def test_upgrades_are_read_and_refused(folder):
    seat = casino(folder, "S O O", "O", substances=own_list(folder, "SO SO2 SO3 H2O"))
    seat.make("SO")
    assert "your hand lacks O for SO₂" in seat.refusal("upgrade 0 to SO2")
    seat.make("trail Si")
    assert "no open trick #4. Open now: #0 SO" in seat.refusal("upgrade 4")
    assert "H₂O is not a higher oxidation of #0 SO" in seat.refusal("upgrade 0 H2O")
    assert seat.make("so2")["move"] == "upgrade"
    assert "once a turn" in seat.refusal("upgrade SO3")
    assert seat.make("pass")["move"] == "pass"


def typed_form(move):
    trick, cards = move.get("trick", ""), " ".join(move["hand"])
    if "substance" not in move:
        return f"{move['move']} {cards}"
    return f"{move['move']} {trick} {move['substance']}" + f" with {cards}" * bool(cards)


@pytest.mark.parametrize(
    "settings",
    [
        {"cards_per_turn": "any", "captures_per_turn": 2, "min_table_cards": 1, "table_cards": 4},
        {"upgrade_rule": "containing", "must_capture": True, "table_cards": 4},
    ],
)
def test_casino_accepts_and_hints_just_what_the_plain_rules_allow(settings):
    seat, rng = Seat("casino", {"substances": "school", **settings}), random.Random(1)
    twin = plain_twin(seat.variant, seat.stepper.piles)
    while not seat.stepper.over:
        legal = twin.legal_moves()
        makeable = {move["substance"] for move in legal if "substance" in move}
        hint = seat.host.hint(seat.stepper, "")
        hinted = re.findall(r"^(?:capture|upgrade .* to) (\S+)", "\n".join(hint), re.MULTILINE)
        assert {name.translate(str.maketrans("₂₃₄₅₆₇", "234567")) for name in hinted} == makeable
        near = [f for f in twin.substances if (atoms(f) - twin.hand - twin.table).total() < 2]
        for formula in rng.sample(sorted(set(near) - makeable), 5):
            assert not re.search("lacks? (for|\\.)", seat.refusal(f"capture {formula}"))
        move = rng.choice(legal)
        assert seat.make(typed_form(move)) == move
        twin.play(move)


@pytest.mark.parametrize("settings", [{}, {"subtraction": False, "stars_per_side": 1}])
def test_uranium_accepts_and_hints_just_what_the_plain_rules_allow(settings):
    seat, rng = Seat("uranium", {"hand_size": 3, "max_turns": 10, **settings}), random.Random(1)
    twin = plain_twin(seat.variant, seat.stepper.piles)
    while not seat.stepper.over:
        buildable = twin.buildable()
        hint = "\n".join(seat.host.hint(seat.stepper, ""))
        assert set(re.findall(r"(\w+)\u00a0", hint)) == buildable
        for symbol in twin.board.keys() - buildable:
            is_taken = any(symbol in built for built in twin.built)
            assert ("has been built" if is_taken else "needs") in seat.refusal(symbol)
        way = rng.choice(
            seat.ways(rng.choice(sorted(buildable)).lower() if buildable else "swap all")
        )
        twin.play(seat.stepper.decide(way.choices).told)


def test_uranium_cards_can_be_named_and_looking_changes_nothing():
    seat = Seat("uranium", {"swap": "always"})
    hand = plain_twin(seat.variant, seat.stepper.piles).hand
    before = seat.host.scene(seat.stepper)
    assert seat.ways("helium") == seat.ways("build 2") == seat.ways("He")
    assert "Your proton cards are" in seat.refusal("swap p 9")
    assert "Which cards?" in seat.refusal("swap")
    assert "not from just those cards" in seat.refusal("He p")
    assert seat.host.scene(seat.stepper) == before
    told = seat.make(f"swap p{hand['protons'][0]}, neutrons {hand['neutrons'][1]}")
    assert (told["protons"], told["neutrons"]) == (hand["protons"][:1], hand["neutrons"][1:2])


def uranium(value, **settings):
    """Hands of two cards a side, all of one value. Helium has been built for its star."""
    piles = {
        f"{side}.{v}": 20 * (v == value) for side in ("protons", "neutrons") for v in range(1, 6)
    }
    seat = Seat("uranium", {"hand_size": 2, "swap": "always", **piles, **settings})
    seat.stepper.decide(seat.ways("He")[0].choices)
    seat.make("swap all")
    return seat


@pytest.mark.parametrize(
    ("settings", "typed", "reason"),
    [
        ({}, "He", "a pawn holds its cell"),
        ({}, "Ne", "one star cannot serve both sides"),
        ({}, "Li", "proton cards 2 2, with ×5, cannot make 3; the nearest is 2"),
        ({"subtraction": False}, "O", r"cannot make 8 without subtracting \(option subtraction"),
        ({"pawns": 1}, "Li", "option pawns"),
        ({}, "Og", "not on this board"),
        ({}, "pass", "no passing"),
        ({}, "4", "Name an atom"),
    ],
)
def test_a_uranium_refusal_names_the_rule(settings, typed, reason):
    assert re.search(reason, uranium(2, **settings).refusal(typed))


def test_a_swap_is_refused_while_an_atom_can_be_built():
    assert "(option swap), and you can build" in Seat("uranium", {}).refusal("swap all")


@pytest.mark.parametrize("game", ["casino", "uranium"])
def test_every_move_that_a_hint_names_can_be_pasted(game):
    pasted = set()
    for deal in range(6):
        seat = Seat(game, {"cards_per_turn": "any"} if game == "casino" else {}, deal)
        while not seat.stepper.over:
            lines = "\n".join(seat.host.hint(seat.stepper, ""))
            hints = re.findall(r"^(?:capture|upgrade) .*|\w+\xa0\d+/\d+", lines, re.MULTILINE)
            for hint in hints[:8]:
                ways = seat.ways(hint)
                assert [way.words for way in ways] == [hint] or game == "uranium"
                pasted.add(hint.split()[0])
            if hints:
                seat.stepper.decide(seat.ways(hints[0])[0].choices)
            else:
                seat.stepper.play(0)
    assert pasted == {"capture", "upgrade"} if game == "casino" else len(pasted) > 20
