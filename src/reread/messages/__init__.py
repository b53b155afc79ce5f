"""What teachers and students read, in English, Swedish and German.

The English text is the key. Each file in `catalogues/` holds one area's translations:

    ["Hello, {name}"]
    sv = "Hej, {name}"
    de = "Hallo, {name}"

    ["{n} minute"]
    sv = ["{n} minut", "{n} minuter"]
    de = ["{n} Minute", "{n} Minuten"]

Name the translator `_` and give it literal text: that is how the tests find every message.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from functools import cache
from pathlib import Path
from typing import Any

from reread.errors import InputError

LANGUAGES = ("en", "sv", "de")
CATALOGUES = Path(__file__).with_name("catalogues")


@dataclass(frozen=True, slots=True)
class Translator:
    """Gives plain text, never HTML."""

    language: str = "en"

    def __call__(self, text: str, /, **values: object) -> str:
        return str(self._translated(text, text)).format(**values)

    def plural(self, one: str, many: str, n: int, /, **values: object) -> str:
        """`{n}` stands for the count. All three languages keep the singular for exactly one."""
        return str(self._translated(one, (one, many))[n != 1]).format(n=n, **values)

    def percent(self, share: float) -> str:
        return f"{share * 100:.0f}{'' if self.language == 'en' else chr(0xA0)}%"

    def decimal(self, number: float, places: int = 2) -> str:
        text = f"{number:z.{places}f}".replace("-", "−")
        return text if self.language == "en" else text.replace(".", ",")

    def date(self, day: date) -> str:
        return day.strftime("%d.%m.%Y" if self.language == "de" else "%Y-%m-%d")

    def listed(self, items: Sequence[str]) -> str:
        """As in "a, b and c"."""
        _ = self
        if len(items) < 2:
            return "".join(items)
        return _("{first} and {last}", first=", ".join(items[:-1]), last=items[-1])

    def _translated(self, key: str, english: object) -> Any:
        if self.language == "en":
            return english
        return _catalogue().get(key, {}).get(self.language, english)


def translator(language: str | None, *, strict: bool = False) -> Translator:
    """For a code such as `sv` or `de-AT`. Other languages get English, or if `strict` an error."""
    code = (language or "en").replace("_", "-").partition("-")[0].strip().lower()
    if strict and code not in LANGUAGES:
        raise InputError(
            f"Reread can't write in {language!r}. Choose one of: {', '.join(LANGUAGES)}."
        )
    return Translator(code if code in LANGUAGES else "en")


def later(text: str) -> str:
    """Mark text that is kept in a constant, and translated where it is shown."""
    return text


@cache
def _catalogue() -> dict[str, dict[str, Any]]:
    import tomllib

    files = sorted(CATALOGUES.glob("*.toml"))
    return {k: v for file in files for k, v in tomllib.loads(file.read_text("utf-8")).items()}
