"""Fixed wording in each language, from TOML files that give every sentence in all of them."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from sim.errors import unknown

LANGUAGES = ("en", "ru", "fr")
COMMON = Path(__file__).with_name("wording.toml")


@dataclass(frozen=True)
class PluralNumber:
    """A number that formats with the right plural, as in `{n:card|cards}`. Russian has three."""

    number: int
    language: str

    def __format__(self, forms: str) -> str:
        n = self.number
        if self.language == "ru":
            form = 2 if 11 <= n % 100 <= 14 or not 1 <= n % 10 <= 4 else int(n % 10 > 1)
        else:
            form = int(n > 1 if self.language == "fr" else n != 1)
        return f"{n} {forms.split('|')[form]}" if forms else str(n)


class Wording:
    """The printed sentences of one language. Call it with a key and the values to fill in."""

    def __init__(self, language: str, *files: Path) -> None:
        if language not in LANGUAGES:
            raise unknown("language", language, LANGUAGES)
        self.language = language
        tables = (tomllib.loads(file.read_text(encoding="utf-8")) for file in (COMMON, *files))
        self._texts = {key: texts[language] for table in tables for key, texts in table.items()}

    def __call__(self, key: str, **values: Any) -> str:
        amounts = {k: PluralNumber(v, self.language) for k, v in values.items() if type(v) is int}
        return str(self._texts[key].format(**values | amounts))
