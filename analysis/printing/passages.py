"""A docstring as paragraphs and lists, so that it is printed as it was laid out."""

import inspect
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

ITEM = re.compile(r"([-*•–—]|\d{1,2}[.)]|[a-zа-я]\))\s+(.+)")
HEADING = re.compile(r"#+\s+(.+)")
UNDERLINE = re.compile(r"-{3,}|={3,}")
COLUMN_GAP = re.compile(r"[^\s.!?]\s{2,}\S|\|")
BULLET = "•"
NARROWEST_WRAP = 60  # letters; prose is not wrapped at fewer


@dataclass(frozen=True)
class Passage:
    """A paragraph, a heading, an item of a list, or a table that is drawn with spaces."""

    text: str
    kind: Literal["paragraph", "heading", "item", "table"] = "paragraph"
    marker: str = BULLET  # of an item
    depth: int = 0  # the lists that an item's own list is within


def passages_of(docstring: str) -> list[Passage]:
    """Wrapped lines are joined again. Lists, headings and other line breaks are kept."""
    text = inspect.cleandoc(docstring)
    width = max([NARROWEST_WRAP, *map(len, text.splitlines())])
    blocks = [block.splitlines() for block in re.split(r"\n\s*\n", text) if block.strip()]
    indents = sorted({_indent(line) for line in text.splitlines() if ITEM.match(line.strip())})
    return [passage for lines in blocks for passage in _block(lines, width, indents)]


def _block(lines: Sequence[str], width: int, indents: Sequence[int]) -> Iterator[Passage]:
    """The passages of some lines with no empty one among them."""
    if len(lines) > 1 and all(COLUMN_GAP.search(line) and not _item(line) for line in lines):
        yield Passage("\n".join(lines), "table")
        return
    passages: list[Passage] = []
    has_list = sum(bool(_item(line)) for line in lines) > 1
    for before, line in zip(["", *lines], lines, strict=False):
        text, last = " ".join(line.split()), passages[-1] if passages else None
        is_wrapped = last is not None and _is_wrapped(before, text, width)
        # A wrapped sentence may go on with a dash or a number, which then begins no list.
        is_in_sentence = is_wrapped and before[-1].isalnum() and not has_list
        if (item := _item(text)) and not is_in_sentence:
            marker = item[1] if len(item[1]) > 1 else BULLET
            passages.append(Passage(item[2], "item", marker, indents.index(_indent(line))))
        elif heading := HEADING.fullmatch(text):
            passages.append(Passage(heading[1], "heading"))
        elif last and UNDERLINE.fullmatch(text):
            passages[-1] = replace(last, kind="heading")
        elif last and last.kind != "heading" and (is_wrapped or _indent(line) > _indent(before)):
            joint = " " if is_wrapped or last.kind == "item" else "\n"
            passages[-1] = replace(last, text=last.text + joint + text)
        else:
            passages.append(Passage(text))
    yield from passages


def _is_wrapped(line: str, following: str, width: int) -> bool:
    """Whether a line seems to end only because it is full."""
    is_full = len(line) + 1 + len(following.partition(" ")[0]) > width
    ends_in_mid_sentence = not line.rstrip().endswith((".", ":", "!", "?"))
    return is_full or (ends_in_mid_sentence and (2 * len(line) > width or following[0].islower()))


def _item(line: str) -> re.Match[str] | None:
    return ITEM.match(line.strip())


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())
