"""Casino's options. The defaults are one exact reading of the rule sheet."""

from typing import Annotated, Literal, Self

from pydantic import Field, field_validator, model_validator

from sim.elements import read_symbol
from sim.model.options import MILLION, About, CountOrAny, HouseRules, Options

ENDINGS = ("target", "cards", "turns")
MOST_CARDS = 10_000
HIGHEST_VALUE = 10_000
LARGEST_HAND = 30

Bonus = Annotated[int, Field(ge=0, le=HIGHEST_VALUE)]


class CasinoOptions(Options):
    """The options of Casino, each with its limits, help and wording."""

    seats: Annotated[
        int, Field(ge=2, le=4), About("How many play.", "{} players", readings=(3, 4))
    ] = 2
    cards_per_turn: Annotated[
        CountOrAny,
        About(
            "How many cards of the hand a turn's captures may use.",
            "up to {} cards per turn",
            {1: "one card per turn", "any": "any number of cards"},
            readings=("any",),
        ),
    ] = 1
    target: Annotated[
        int, Field(ge=1, le=MILLION), About("The score that ends the game.", "a target of {}")
    ] = 100
    hand_size: Annotated[
        int, Field(ge=1, le=LARGEST_HAND), About("Cards in a full hand.", "hands of {}")
    ] = 6
    table_cards: Annotated[
        int,
        Field(ge=0, le=MOST_CARDS),
        About("Cards dealt face up.", "{} cards face up", {1: "one card face up"}),
    ] = 1
    trick_bonus: Annotated[Bonus, About("Points for each capture.", "a trick bonus of {}")] = 1
    atom_bonus: Annotated[
        Bonus, About("Points for each atom after the first.", "an atom bonus of {}")
    ] = 1
    upgrade_bonus: Annotated[Bonus, About("Points for each upgrade.", "an upgrade bonus of {}")] = 0
    dealer_opening: Annotated[
        bool,
        About(
            "The dealer may capture a face-up card that is a substance by itself.",
            "",
            {True: "the dealer's opening", False: "no dealer's opening"},
        ),
    ] = True
    upgrades: Annotated[
        bool, About("Open tricks can be upgraded.", "", {True: "upgrades", False: "no upgrades"})
    ] = True
    closed_tricks: Annotated[
        Literal["leave", "return"],
        About(
            "A closed trick's cards leave the game, or return under the deck.",
            "",
            {"leave": "closed tricks leaving", "return": "closed tricks returning"},
            readings=("return",),
        ),
    ] = "leave"
    max_open_tricks: Annotated[
        Annotated[int, Field(ge=0, le=MILLION)] | Literal["any"],
        About(
            "With more open tricks than this, the oldest closes.",
            "at most {} open tricks",
            {"any": "any number of open tricks"},
            readings=(3,),
        ),
    ] = "any"
    refill: Annotated[
        Literal["full", "one"],
        About(
            "After a turn, draw up to a full hand, or one card at most.",
            "",
            {"full": "refilling the hand", "one": "drawing only one card"},
            readings=("one",),
        ),
    ] = "full"
    captures_per_turn: Annotated[
        CountOrAny,
        About(
            "How many captures a turn may have.",
            "up to {} captures per turn",
            {1: "one capture per turn", "any": "any number of captures"},
            readings=("any",),
        ),
    ] = 1
    upgrade_rule: Annotated[
        Literal["oxidation", "containing"],
        About(
            "An upgrade raises the oxidation, or makes anything that contains the trick.",
            "",
            {"oxidation": "upgrades by oxidation", "containing": "upgrades to anything larger"},
            readings=("containing",),
        ),
    ] = "oxidation"
    min_atoms: Annotated[
        int,
        Field(ge=1, le=1000),
        About(
            "The fewest atoms in a capture.",
            "captures of {} atoms or more",
            {1: "lone cards as tricks"},
            readings=(1,),
        ),
    ] = 2
    min_table_cards: Annotated[
        int,
        Field(ge=0, le=1000),
        About(
            "The fewest table cards in a capture.",
            "captures needing {} table cards",
            {0: "captures needing no table card", 1: "captures needing a table card"},
            readings=(1,),
        ),
    ] = 0
    must_capture: Annotated[
        bool,
        About(
            "A player who can capture may not trail.",
            "",
            {True: "compulsory captures", False: "optional captures"},
            readings=(True,),
        ),
    ] = False
    upgrade_steals: Annotated[
        bool,
        About(
            "An upgraded trick's last owner loses what it scored.",
            "",
            {True: "upgrades that steal points", False: "upgrades that steal nothing"},
            readings=(True,),
        ),
    ] = False
    oxidisers: Annotated[
        list[Annotated[str, Field(description="an element's symbol")]],
        About("The elements that oxidise, strongest first.", "oxidisers {}", readings=(["O"],)),
    ] = ["F", "O", "Cl", "S"]
    finish_round: Annotated[
        bool,
        About(
            "When the target is reached, the round is played out.",
            "",
            {True: "finishing the round", False: "stopping at once"},
        ),
    ] = False
    head_start: Annotated[
        list[Annotated[int, Field(ge=0, le=MILLION)]],
        About("Starting points by seat, each below the target.", "head starts of {}"),
    ] = []
    max_turns: Annotated[
        int, Field(ge=1, le=MILLION), About("A safety stop.", "at most {} turns")
    ] = 5000
    deck: Annotated[
        str,
        Field(description="sqrt, crust, flat, or a file"),
        About("The cards' counts and values.", "the {} deck", readings=("crust", "flat")),
    ] = "sqrt"
    substances: Annotated[
        str,
        Field(description="full, school, or a file"),
        About("The formulas that count.", "the {} list", readings=("school",)),
    ] = "full"
    prices: Annotated[
        Literal["computed", "listed"],
        About(
            "A price follows from the cards, or is in the list of substances, under price.",
            "",
            {"computed": "prices from the cards", "listed": "the listed prices"},
        ),
    ] = "computed"
    count: Annotated[
        dict[str, Annotated[int, Field(ge=0, le=MOST_CARDS)]],
        About("Changes a card's count in the deck, as in count.O=60.", "{} {entry} cards"),
    ] = {}
    value: Annotated[
        dict[str, Bonus],
        About("Changes a card's value in the deck, as in value.Ca=7.", "{entry} worth {}"),
    ] = {}
    price: Annotated[
        dict[str, Annotated[int, Field(ge=0, le=MILLION)]],
        About(
            "Gives one substance a price of its own, as in price.FeSi=5.", "{entry} priced at {}"
        ),
    ] = {}
    without: Annotated[
        list[Annotated[str, Field(description="a formula, as the list spells it")]],
        About("Substances that are struck from the list.", "{} struck from the list"),
    ] = []
    house_rules: HouseRules = []

    @field_validator("oxidisers")
    @classmethod
    def _oxidisers_are_elements(cls, symbols: list[str]) -> list[str]:
        try:
            return [read_symbol(symbol) for symbol in symbols]
        except ValueError as error:
            raise ValueError(f"Option oxidisers: {error}.") from None

    @model_validator(mode="after")
    def _head_start_is_below_target(self) -> Self:
        for points in self.head_start[: self.seats]:
            if points >= self.target:
                raise ValueError(
                    f"Option head_start has {points}, which is not below the target of "
                    f"{self.target}. The most it can be is {self.target - 1}."
                )
        return self
