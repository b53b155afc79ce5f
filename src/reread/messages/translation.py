"""Messages, numbers, dates and lists in a reader's language, through Babel and gettext."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from functools import cache, lru_cache
from gettext import GNUTranslations, NullTranslations
from io import BytesIO
from pathlib import Path
from string import Formatter
from typing import Any

from reread.messages.message import Message

LANGUAGES = ("en", "sv", "de")
LOCALES = Path(__file__).with_name("locales")


@dataclass(frozen=True, slots=True)
class Translator:
    """Words things in one of `LANGUAGES`. It gives plain text, never HTML."""

    language: str = "en"

    def __call__(self, text: str, /, **values: object) -> str:
        """Translate a template and fill it in, or translate a `Message`, without its hint."""
        if not isinstance(text, Message):
            return self._filled(_catalogue(self.language).gettext(text) if text else "", values)
        if text.many:
            return self._counted(text.template, text.many, text.values)
        return self(text.template, **text.values)

    def say(self, text: object) -> str:
        """Translate a `Message`, and leave anything else, such as a user's own text, as it is."""
        return self(text) if isinstance(text, Message) else str(text)

    def plural(self, one: str, many: str, n: int, /, **values: object) -> str:
        """Translate the form that suits the count `n`, for which `{n}` stands."""
        return self._counted(one, many, {**values, "n": n})

    def percent(self, share: float) -> str:
        """A share from 0 to 1, as a whole percentage."""
        return _percent(round(share * 100), self.language)

    def decimal(self, number: float, places: int = 2) -> str:
        """A number with a fixed count of decimals, and a true minus sign."""
        from babel.numbers import format_decimal

        pattern = f"0.{'0' * places}" if places else "0"
        rounded = round(float(number), places) or 0.0  # never "−0.00"
        return format_decimal(rounded, pattern, self.language).replace("-", "−")

    def date(self, day: date) -> str:
        from babel.dates import format_date

        return format_date(day, "medium", self._locale)

    def relative(self, offset: timedelta) -> str:
        """A time as its distance from now, such as "2 hours ago", which needs no time zone."""
        from babel.dates import format_timedelta

        return format_timedelta(offset, add_direction=True, locale=self._locale)

    def listed(self, items: Sequence[str]) -> str:
        """The items as a list in a sentence: "a, b and c"."""
        from babel.lists import format_list

        return format_list([*map(self.say, items)], locale=self._locale)

    @property
    def _locale(self) -> str:
        return "en_GB" if self.language == "en" else self.language

    def _counted(self, one: str, many: str, values: Mapping[str, Any]) -> str:
        return self._filled(_catalogue(self.language).ngettext(one, many, values["n"]), values)

    def _filled(self, template: str, values: Mapping[str, object]) -> str:
        return _Fields(self).vformat(template, (), values) if "{" in template else template


class _Fields(Formatter):
    """Translates a template's nested messages, and groups `{n:,}` as the language does."""

    def __init__(self, translate: Translator) -> None:
        self._translate = translate

    def format_field(self, value: object, format_spec: str) -> str:
        if isinstance(value, Message):
            value = self._translate(value)
        elif format_spec == "," and isinstance(value, int) and self._translate.language != "en":
            from babel.numbers import format_decimal

            return format_decimal(value, locale=self._translate.language)
        return format(value, format_spec)


def translator(language: str | None) -> Translator:
    """The translator for a code such as `sv` or `de-AT`. Other languages get English."""
    code = language_of(language)
    return Translator(code if code in LANGUAGES else "en")


def language_of(tag: str | None) -> str:
    """The language in a tag such as `de-AT` or `sv_SE`."""
    return (tag or "en").replace("_", "-").partition("-")[0].strip().lower()


def later(template: str) -> str:
    """Mark a template that is kept in a constant, and filled in where it is shown."""
    return template


@lru_cache(maxsize=512)
def _percent(whole: int, language: str) -> str:
    from babel.numbers import format_percent

    return format_percent(whole / 100, locale=language)


@cache
def _catalogue(language: str) -> NullTranslations:
    """The language's `.po` files, compiled in memory, so that they are never out of date."""
    if language == "en":
        return NullTranslations()
    from babel.messages import Catalog
    from babel.messages.mofile import write_mo
    from babel.messages.pofile import read_po

    whole = Catalog(language, fuzzy=False)
    for path in sorted((LOCALES / language / "LC_MESSAGES").glob("*.po")):
        with path.open("rb") as file:
            for entry in read_po(file):
                if entry.id:
                    whole[entry.id] = entry
    write_mo(compiled := BytesIO(), whole)
    return GNUTranslations(BytesIO(compiled.getvalue()))
