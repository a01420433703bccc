"""A workbook's numbers and dates as their cells show them, by the common number formats."""

import re
from datetime import date, datetime, time, timedelta
from decimal import ROUND_HALF_UP, Decimal
from fractions import Fraction

# A quoted text, an escaped letter, padding, a tag in brackets, a word or run of one code, or else
# one character.
TOKEN = re.compile(
    r'(?is)"[^"]*"|[\\_*].|\[[^]]*]|general|am/pm|[#0?][#0?,.]*|\.[#0?]+|y+|m+|d+|h+|s+|.'
)
DIGITS = re.compile(r"\.?[#0?].*")
FRACTION = re.compile(r"(#+ +)?[#?]+/(\?+|\d+)")
# Conditions and exponents, for which the plain number is shown.
UNSUPPORTED = re.compile(r"(?i)\[[<>=]|[#0]e[-+]")
NAMES = {"mmm": "%b", "mmmm": "%B", "ddd": "%a", "dddd": "%A", "yyyy": "%Y", "yy": "%y"}
EPOCH = datetime(1899, 12, 30)  # a spreadsheet's day 0


def formatted(value: object, code: str) -> str:
    """A cell's value in a number format such as 0% or m/d. An empty code is the general format."""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float):
        return _number(value, code if code and not UNSUPPORTED.search(code) else "General")
    if isinstance(value, date | time | timedelta) and code:
        return _moment(value, TOKEN.findall(code.partition(";")[0]))
    return str(value)


def _number(number: float, code: str) -> str:
    # A code has up to three sections: for positive numbers, for negative ones, and for zero.
    sections: list[list[str]] = [[]]
    for token in TOKEN.findall(code):
        if token == ";":
            sections.append([])
        else:
            sections[-1].append(token)
    wanted = 1 if number < 0 else 2 if number == 0 else 0
    place = wanted if wanted < len(sections) else 0
    tokens, sign = sections[place], "-" if number < 0 and place == 0 else ""
    if fraction := FRACTION.fullmatch("".join(tokens).replace("\\", "")):
        return sign + _fraction(abs(number), fraction[2], is_mixed=bool(fraction[1]))
    size = Decimal(f"{abs(number):.15g}") * 100 ** tokens.count("%")
    if sum(bool(DIGITS.fullmatch(token)) for token in tokens) > 1 or size > 10**15:
        return f"{number:.15g}"
    return sign + "".join(_number_part(size, token) for token in tokens).strip()


def _number_part(size: Decimal, token: str) -> str:
    if token.lower() in ("general", "@"):
        return f"{float(size):.15g}"
    if not DIGITS.fullmatch(token):
        return _literal(token)
    whole, _, decimals = token.rstrip(",").partition(".")
    size /= 1000 ** (len(token) - len(token.rstrip(",")))
    size = size.quantize(Decimal(10) ** -min(len(decimals), 10), ROUND_HALF_UP)
    before, _, after = f"{size:{',' if ',' in whole else ''}f}".partition(".")
    before = before.lstrip("0").zfill(whole.count("0"))
    after = after.rstrip("0").ljust(decimals.count("0"), "0")
    return f"{before}.{after}" if after else before


def _fraction(size: float, below: str, *, is_mixed: bool) -> str:
    """`below` is the denominator, or a question mark for each digit that it may have."""
    if below.isdecimal():
        top, bottom = round(size * int(below)), int(below) or 1
    else:
        top, bottom = Fraction(size).limit_denominator(10 ** len(below) - 1).as_integer_ratio()
    if not is_mixed:
        return f"{top}/{bottom}"
    whole, top = divmod(top, bottom)
    return f"{whole or ''} {top}/{bottom}".strip() if top else str(whole)


def _moment(value: date | time | timedelta, tokens: list[str]) -> str:
    if isinstance(value, timedelta):
        moment = EPOCH + value
    elif isinstance(value, time):
        moment = datetime.combine(EPOCH, value)
    else:
        moment = value if isinstance(value, datetime) else datetime.combine(value, time())
    codes = [token.lower() for token in tokens]
    hour = (moment.hour % 12 or 12) if "am/pm" in codes else moment.hour
    numbers = {"d": moment.day, "m": moment.month, "h": hour, "s": moment.second}
    parts = []
    for place, (token, code) in enumerate(zip(tokens, codes, strict=True)):
        if code in NAMES or code == "am/pm":
            parts.append(moment.strftime(NAMES.get(code, "%p")))
        elif elapsed := re.fullmatch(r"\[(h+|m+|s+)]", code):
            unit = timedelta(seconds={"h": 3600, "m": 60, "s": 1}[code[1]])
            parts.append(f"{(moment - EPOCH) // unit:0{len(elapsed[1])}}")
        elif code[0] in numbers:
            # An m stands for minutes beside a colon, and else for the month.
            is_minute = code[0] == "m" and ":" in codes[max(place - 1, 0) : place + 2]
            parts.append(f"{moment.minute if is_minute else numbers[code[0]]:0{len(code)}}")
        else:
            parts.append(_literal(token))
    return "".join(parts).strip()


def _literal(token: str) -> str:
    """The text that a token adds. Padding and colours add none, and [$€-40C] adds its sign."""
    if currency := re.fullmatch(r"\[\$([^-]*).*]", token):
        return currency[1]
    if len(token) > 1 and token[0] in "_*[":
        return ""
    return token.strip('"').removeprefix("\\")
