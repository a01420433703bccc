"""The periodic table."""

PERIODS = (
    "H He",
    "Li Be B C N O F Ne",
    "Na Mg Al Si P S Cl Ar",
    "K Ca Sc Ti V Cr Mn Fe Co Ni Cu Zn Ga Ge As Se Br Kr",
    "Rb Sr Y Zr Nb Mo Tc Ru Rh Pd Ag Cd In Sn Sb Te I Xe",
    "Cs Ba La Ce Pr Nd Pm Sm Eu Gd Tb Dy Ho Er Tm Yb Lu "
    "Hf Ta W Re Os Ir Pt Au Hg Tl Pb Bi Po At Rn",
    "Fr Ra Ac Th Pa U Np Pu Am Cm Bk Cf Es Fm Md No Lr "
    "Rf Db Sg Bh Hs Mt Ds Rg Cn Nh Fl Mc Lv Ts Og",
)
SYMBOLS = tuple(" ".join(PERIODS).split())
ATOMIC_NUMBER = {symbol: z for z, symbol in enumerate(SYMBOLS, start=1)}
# Tables from before these elements were named are still passed around.
FORMER_SYMBOLS = dict(
    zip(("Uub", "Uut", "Uuq", "Uup", "Uuh", "Uus", "Uuo"), SYMBOLS[111:], strict=True)
)

# Cyrillic and Greek letters that look like Latin ones.
LOOK_ALIKES = str.maketrans(
    "АВЕКМНОРСТУХІаеорсухіΑΒΕΗΙΚΜΝΟΡΤο", "ABEKMHOPCTYXIaeopcyxiABEHIKMNOPTo"
)


def read_symbol(text: str) -> str:
    """The symbol as the table writes it, whatever its letter case or alphabet."""
    symbol = text.strip().upper().translate(LOOK_ALIKES).capitalize()
    symbol = FORMER_SYMBOLS.get(symbol, symbol)
    if symbol in ATOMIC_NUMBER:
        return symbol
    # Any two letters are close to some symbol, so only a slip of shape gets a guess.
    guess = symbol.translate(str.maketrans("01i", "oll")).capitalize()
    hint = f" (did you mean {guess}?)" if guess in ATOMIC_NUMBER else ""
    if len(symbol) > 2:
        hint = ", which has one or two letters"
    raise ValueError(f"'{text}' is not an element's symbol{hint}")


def place_on_table(symbol: str) -> tuple[int, int]:
    """Row and column from 1 on the usual 18-column table; the f-block is in rows 9 and 10."""
    period, members = next((n, p.split()) for n, p in enumerate(PERIODS, 1) if symbol in p.split())
    position = members.index(symbol)
    if position < min(2, period):
        return period, position + 1
    if len(members) == 32 and position < 17:
        return period + 3, position + 1
    return period, 19 - len(members) + position
