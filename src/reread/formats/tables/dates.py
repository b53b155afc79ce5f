"""Dates and times as spreadsheets and learning platforms spell them, read with dateparser."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import cache, cached_property
from typing import Any, Literal

from reread.errors import InputError
from reread.formats.tables.values import number
from reread.messages import Message

DateOrder = Literal["", "dmy", "mdy"]

_LANGUAGES = ["en", "sv", "de", "fr", "es", "nl"]
# Words that dateparser lacks. It also takes IST for Israel's time, though far more mean India's.
_REWORDED = {"kl": "", "oez": "eet", "oesz": "eest", "ist": "+05:30"}
_REWORD = re.compile(rf"\b({'|'.join(_REWORDED)})\b\.?")
_NO_TIME = ("", "-", "na", "n/a", "nan", "nat", "null", "none")
_CLOCK = re.compile(
    r"(?<=[ t])(\d\d?)[:.]([0-5]\d)(?::([0-5]\d)(?:[.,]\d+)?|\.([0-5]\d))?(?![\d.])"
)
_YEAR_FIRST = re.compile(r"(\d{4})([./-]) ?(\d\d?)\2 ?(\d\d?)(?!\d)")
_YEAR_LAST = re.compile(r"(?<![\d./:-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_EPOCH = datetime(1970, 1, 1)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


class DateError(InputError):
    """A cell that is no date. The message gives the value and the remedy, but not the place."""


class AmbiguousDateError(DateError):
    """A date whose day and month could be swapped."""


class Dates:
    """Reads one column. What a cell leaves open, such as which number is the day, the rest settle.

    A time that names its zone becomes UTC.
    """

    def __init__(self, column: Callable[[], Iterable[str]], order: DateOrder = "") -> None:
        self._column = column
        self._given = order
        self._parsed: dict[str, datetime | None] = {}

    def read(self, text: str) -> datetime | None:
        """The cell's time, or None if it is empty."""
        try:
            if text[4:5] == "-" and text[13:14] != ".":  # to ISO, 10.15 is a part of an hour
                try:
                    time = datetime.fromisoformat(text.removesuffix(" UTC"))
                    return _in_utc(time) if time.tzinfo else time
                except ValueError:
                    pass
            elif text.isdigit():
                return self._counted(int(text))
            return self._spelled(" ".join(text.lower().split()))
        except (ValueError, OverflowError):
            problem = Message(
                "{text!r} is no date. Write it as 2026-03-14 or 2026-03-14 09:30.", text=text[:40]
            )
            raise DateError(problem) from None

    def _counted(self, count: float) -> datetime:
        """Read days as a spreadsheet counts them, 20260314, or else (milli)seconds after 1970."""
        low, high = self._range
        if low > 30_000 and high < 60_000:
            return _SPREADSHEET_EPOCH + timedelta(seconds=round(count * 86_400))
        if low > 1990_00_00 and high < 2100_00_00:
            return datetime.strptime(str(int(count)), "%Y%m%d")
        return _EPOCH + timedelta(0, count / 1000 if high > 1e11 else count)

    @cached_property
    def _range(self) -> tuple[float, float]:
        cells = self._column()
        counts = (float(text) if text.isdecimal() else number(text) for text in cells if text)
        known = [count for count in counts if count is not None]
        return min(known, default=0), max(known, default=0)

    def _spelled(self, text: str) -> datetime | None:
        """Parse each half day once, and add the clock, since dateparser takes a millisecond."""
        later = 0
        if clock := _CLOCK.search(text):
            hour = int(clock[1])
            start = hour if hour in (0, 12) or hour > 23 else 1 if hour < 12 else 13
            later = (hour - start) * 3600 + int(clock[2]) * 60 + int(clock[3] or clock[4] or 0)
            text = f"{text[: clock.start()]}{start:02}:00{text[clock.end() :]}"
        elif text in _NO_TIME:
            return None
        elif (count := number(text)) is not None:
            return self._counted(count)
        if text not in self._parsed:
            self._parsed[text] = self._parse(text)
        if (time := self._parsed[text]) is None:
            raise ValueError
        return time + timedelta(0, later)

    def _parse(self, text: str) -> datetime | None:
        if len(text) > 80 or len(re.findall(r"\d+", text)) < 2:
            return None
        order, month = "DMY", None
        if found := _YEAR_FIRST.search(text):
            order, month = "YMD", int(found[3])
        elif (found := _YEAR_LAST.search(text)) and int(found[1]) != int(found[3]):
            order = self._order(found).upper()
            month = int(found[1] if order == "MDY" else found[3])
        reworded = _REWORD.sub(lambda word: _REWORDED[word[1]], text)
        time: datetime | None = _parser(order).get_date_data(reworded).date_obj
        if time is None or month not in (None, time.month):  # dateparser swaps what doesn't fit
            return None
        return _in_utc(time) if time.tzinfo else time

    def _order(self, found: re.Match[str]) -> str:
        order = self._given or self._shown_order or ("dmy" if found[2] == "." else "")
        if not order:
            problem = Message(
                "in the date {date!r}, either number could be the month.", date=found[0]
            )
            advice = "Give --dates dmy if the day comes first, or --dates mdy if the month does."
            raise AmbiguousDateError(problem.with_hint(advice, "dates", choices=["dmy", "mdy"]))
        return order

    @cached_property
    def _shown_order(self) -> str:
        """The order that the column's dates with a number above 12 show."""
        shown: dict[str, str] = {}
        for found in map(_YEAR_LAST.search, self._column()):
            if found and max(int(found[1]), int(found[3])) > 12:
                shown.setdefault("dmy" if int(found[1]) > 12 else "mdy", found[0])
        if len(shown) > 1:
            raise AmbiguousDateError(
                Message(
                    "the day comes first in {one!r}, but the month does in {other!r}. "
                    "Write all dates one way, best as 2026-03-14.",
                    one=shown["dmy"],
                    other=shown["mdy"],
                )
            )
        return next(iter(shown), "")


def _in_utc(time: datetime) -> datetime:
    return time.astimezone(UTC).replace(tzinfo=None)


@cache
def _parser(order: str) -> Any:
    from dateparser.date import DateDataParser

    settings = {"DATE_ORDER": order, "STRICT_PARSING": True, "PARSERS": ["absolute-time"]}
    return DateDataParser(languages=_LANGUAGES, settings=settings)
