"""The number formats of an .ods file, as the codes that an .xlsx file would have."""

from collections.abc import Iterable, Mapping
from xml.etree.ElementTree import Element

NUMBER = "{urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0}"
STYLE = "{urn:oasis:names:tc:opendocument:xmlns:style:1.0}"

# The short and the long code for each part of a date or a time.
MOMENT_CODES = {
    "year": ("yy", "yyyy"),
    "month": ("m", "mm"),
    "day": ("d", "dd"),
    "day-of-week": ("ddd", "dddd"),
    "hours": ("h", "hh"),
    "minutes": ("m", "mm"),
    "seconds": ("s", "ss"),
    "am-pm": ("AM/PM", "AM/PM"),
}
# The conditions that a code's sections stand for without saying so.
USUAL_CONDITIONS: tuple[list[str], ...] = (
    [],
    ["value()>=0"],
    ["value()>0", "value()<0"],
    ["value()>0", "value()<0", "value()=0"],
    ["value()<=1.7976931348623157E+308"],  # any number, in a format that has a section for text
)


def formats_by_style(documents: Iterable[Element]) -> dict[str | None, str]:
    """The code of each cell style that has a number format of a common kind."""
    named = [each for document in documents for each in document.iterfind(f"*/*[@{STYLE}name]")]
    styles = {e.get(f"{STYLE}name"): e for e in named if e.get(f"{STYLE}family") == "table-cell"}
    formats = {e.get(f"{STYLE}name"): e for e in named if e.tag.startswith(NUMBER)}

    def code_of(style: Element | None) -> str:
        for _ in styles:  # a style's parents may form a ring
            if style is None:
                break
            if (own := formats.get(style.get(f"{STYLE}data-style-name"))) is not None:
                return _code(own, formats)
            style = styles.get(style.get(f"{STYLE}parent-style-name"))
        return ""

    return {name: code for name, style in styles.items() if (code := code_of(style))}


def _code(number_format: Element, formats: Mapping[str | None, Element]) -> str:
    """A format's code, or "" if it has conditions or parts that are not common."""
    cases = number_format.findall(f"{STYLE}map")
    if [case.get(f"{STYLE}condition") for case in cases] not in USUAL_CONDITIONS:
        return ""
    others = (formats.get(case.get(f"{STYLE}apply-style-name"), number_format) for case in cases)
    sections = [
        [_part_code(part, section) for part in section if part.tag.startswith(NUMBER)]
        for section in (*others, number_format)
        if section.tag != f"{NUMBER}text-style"
    ]
    is_common = all(code is not None for section in sections for code in section)
    return ";".join("".join(filter(None, section)) for section in sections) if is_common else ""


def _part_code(part: Element, section: Element) -> str | None:
    """The code for one part of a format, or None if it has none."""
    kind = part.tag.removeprefix(NUMBER)
    traits = {name.removeprefix(NUMBER): value for name, value in part.attrib.items()}
    if kind in ("text", "currency-symbol"):
        bare = "%/:" if section.tag == f"{NUMBER}percentage-style" else "/:"
        return "".join(letter if letter in bare else f"\\{letter}" for letter in part.text or "")
    if kind in MOMENT_CODES:
        short, long = MOMENT_CODES[kind]
        code = long if traits.get("style") == "long" else short
        return f"{code}mm" if traits.get("textual") == "true" else code  # a month by its name
    if kind == "fraction":
        below = traits.get("denominator-value") or "?" * _digits(traits, "min-denominator-digits")
        whole = "# " if "min-integer-digits" in traits else ""
        return f"{whole}?/{below or '?'}"
    return _number_code(traits) if kind == "number" and not len(part) else None


def _number_code(traits: Mapping[str, str]) -> str | None:
    if "display-factor" in traits:
        return None
    if "decimal-places" not in traits:
        return "General"
    groups = "#,##" if traits.get("grouping") == "true" else ""
    whole = groups + "0" * _digits(traits, "min-integer-digits") or "#"
    most = _digits(traits, "decimal-places")
    least = _digits(traits, "min-decimal-places") if "min-decimal-places" in traits else most
    return f"{whole}.{'0' * least:#<{most}}" if most else whole


def _digits(traits: Mapping[str, str], name: str) -> int:
    return min(int(traits.get(name, 0)), 15)  # a spreadsheet shows no more
