"""A house rule in words: its docstring, in one language and with its numbers filled in.

`{bonus}` in the docstring stands for that parameter, and `{chance:%}` shows one as a percentage.
A paragraph that begins with `ru:` or `fr:` starts the wording in that language.
"""

import ast
import re

from sim.model.house_rules import HouseRule

BLANK = re.compile(r"\{([^{}:]+)(:%)?\}")
LANGUAGE = re.compile(r"(?:\A|\n\s*\n)(en|ru|fr) ?:\s*")
AS_WRITTEN = ""  # the language of what comes before any such paragraph


def wordings_of(rule: HouseRule) -> dict[str, str]:
    """The docstring's parts by their language, the first one first."""
    parts = [AS_WRITTEN, *LANGUAGE.split(ast.get_docstring(rule.tree) or "")]
    return {language: text for language, text in zip(parts[::2], parts[1::2], strict=True) if text}


def wording_in(rule: HouseRule, language: str) -> str:
    """The wording in that language if there is one, or else the first. It may have blanks."""
    wordings = wordings_of(rule)
    return wordings.get(language) or next(iter(wordings.values()), "")


def rule_summary(rule: HouseRule) -> str:
    """The docstring's first paragraph, with the rule's numbers."""
    return filled_in(LANGUAGE.sub("", rule.summary), rule)


def filled_in(text: str, rule: HouseRule, language: str = "en") -> str:
    """The text with the rule's numbers. Braces around anything but a parameter stay as they are."""

    def number(blank: re.Match[str]) -> str:
        value = rule.settings.get(f"{rule.name}.{blank[1]}")
        if value is None:
            return blank[0]
        percent = "\u00a0%" if language == "fr" else "%"
        shown = f"{100 * value:.10g}{percent}" if blank[2] else f"{value:.10g}"
        return shown if language == "en" else shown.replace(".", ",")

    return BLANK.sub(number, text)


def unsaid_parameters(text: str, rule: HouseRule) -> list[str]:
    """The names of the rule's parameters for which a text has no blank."""
    said = {name for name, _ in BLANK.findall(text)}
    names = (option.removeprefix(f"{rule.name}.") for option in rule.settings)
    return [name for name in names if name not in said]
