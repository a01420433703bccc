"""Uranium's options. The defaults are one exact reading of the rule sheet."""

from typing import Annotated, Literal

from pydantic import Field, ValidationInfo, field_validator

from sim.elements import SYMBOLS, read_symbol
from sim.model.options import MILLION, About, CountOrAny, HouseRules, Options

ENDINGS = ("goal", "turns")
SIDES = ("protons", "neutrons")
MOST_CARDS = 10_000  # in one pile
HIGHEST_VALUE = 100
HIGHEST_STAR = 1000

CountByValue = dict[str, Annotated[int, Field(ge=0, le=MOST_CARDS)]]


class UraniumOptions(Options):
    """The options of Uranium, each with its limits, help and wording."""

    seats: Annotated[
        int, Field(ge=2, le=7), About("How many play.", "{} players", readings=(3, 4, 5, 6, 7))
    ] = 2
    hand_size: Annotated[
        int, Field(ge=1, le=10), About("Cards of each kind in a hand.", "hands of {0} + {0}")
    ] = 4
    pawns: Annotated[
        int,
        Field(ge=1, le=MILLION),
        About(
            "Pawns for each player. With none left, only the goal can be built.",
            "{} pawns",
            {1: "one pawn", len(SYMBOLS): "pawns that never run out"},
            readings=(len(SYMBOLS),),
        ),
    ] = 8
    goal: Annotated[
        str,
        Field(description="the symbol of an element on the board"),
        About("The atom that wins the game.", "a race to {}"),
    ] = "U"
    stars_by_period: Annotated[
        list[Annotated[int, Field(ge=2, le=HIGHEST_STAR)]],
        About("The star that an atom gives, for each row of the board.", "stars of {}"),
    ] = [5, 5, 10, 10, 20, 20, 20]
    subtraction: Annotated[
        bool,
        About(
            "Cards may be subtracted as well as added.",
            "",
            {True: "subtraction", False: "no subtraction"},
        ),
    ] = True
    swap: Annotated[
        Literal["when_stuck", "always"],
        About(
            "Cards may be swapped only when no atom can be built, or on any turn.",
            "",
            {"when_stuck": "swapping only when stuck", "always": "swapping at will"},
            readings=("always",),
        ),
    ] = "when_stuck"
    stars_per_side: Annotated[
        CountOrAny,
        About(
            "How many stars one sum may use.",
            "up to {} stars in a sum",
            {1: "one star in a sum", "any": "any number of stars in a sum"},
            readings=(1,),
        ),
    ] = "any"
    finish_round: Annotated[
        bool,
        About(
            "When the goal is built, the round is played out.",
            "",
            {True: "finishing the round", False: "stopping at once"},
        ),
    ] = False
    tie_break: Annotated[
        Literal["draw", "fewest_protons"],
        About(
            "Several builders of the goal draw, or the one whose atoms are lightest in all wins.",
            "",
            {"draw": "no tie-break", "fewest_protons": "ties going to the fewest protons"},
        ),
    ] = "draw"
    max_turns: Annotated[
        int, Field(ge=1, le=MILLION), About("A safety stop.", "at most {} turns")
    ] = 500
    deck: Annotated[
        str,
        Field(description="standard, or a file"),
        About("How many cards of each value the two piles hold.", "the {} deck"),
    ] = "standard"
    board: Annotated[
        str,
        Field(description="isotope, weight, or a file"),
        About("Each atom's row, protons and neutrons.", "the {} board", readings=("weight",)),
    ] = "isotope"
    protons: Annotated[
        CountByValue,
        About(
            "Changes how many proton cards have a value, as in protons.5=14.",
            "{} proton cards of {entry}",
        ),
    ] = {}
    neutrons: Annotated[
        CountByValue,
        About(
            "Changes how many neutron cards have a value, as in neutrons.5=14.",
            "{} neutron cards of {entry}",
        ),
    ] = {}
    house_rules: HouseRules = []

    @field_validator("goal")
    @classmethod
    def _goal_is_an_element(cls, symbol: str) -> str:
        try:
            return read_symbol(symbol)
        except ValueError as error:
            raise ValueError(f"Option goal: {error}.") from None

    @field_validator(*SIDES)
    @classmethod
    def _entries_are_card_values(
        cls, counts: dict[str, int], option: ValidationInfo
    ) -> dict[str, int]:
        values = {str(value) for value in range(1, HIGHEST_VALUE + 1)}
        for entry in counts:
            if entry not in values:
                raise ValueError(
                    f"Option {option.field_name}.{entry}: after the dot comes a card's value, "
                    f"a whole number from 1 to {HIGHEST_VALUE}."
                )
        return counts
