"""Dates and times as spreadsheets and learning platforms spell them."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta
from functools import cached_property, lru_cache
from typing import Literal

from reread.formats.tables.values import number

DateOrder = Literal["", "dmy", "mdy"]

# English, Swedish, German, French, Spanish and Dutch.
_MONTHS = (
    "jan|jän|ene", "feb|fév", "mar|mär|mrz|maa|mrt", "apr|avr|abr", "may|maj|mai|mei", "jun|juin",
    "jul|juil", "aug|aoû|ago", "sep", "oct|okt", "nov", "dec|dez|déc|dic",
)  # fmt: skip
_ZONES = {
    **{"bst": 1, "cet": 1, "mez": 1, "cest": 2, "mesz": 2, "oez": 2, "eet": 2, "eest": 3},
    **{"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8},
}
_CLOCK = re.compile(
    r"(?<![\d.:])(\d\d?)[:.](\d\d)(?:[:.](\d\d)(?:[.,]\d+)?)? ?(?:([ap])\.? ?m\b\.?|([fe])m\b|uhr)?"
    r" ?([a-z]{0,4}) ?(?:([+-])(\d\d?):?(\d\d)?)?$"
)
_YEAR_LAST = re.compile(r"(?<![\d./:-])(\d\d?)([./-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?!\d)")
_EPOCH = datetime(1970, 1, 1)
_SPREADSHEET_EPOCH = datetime(1899, 12, 30)


class DateError(ValueError):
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
        self._spelled = lru_cache(maxsize=4096)(self._read_spelled)

    def read(self, text: str) -> datetime | None:
        try:
            if text[4:5] == "-" and text[13:14] != ".":  # to ISO, 10.15 is a part of an hour
                try:
                    time = datetime.fromisoformat(text)
                    return time.astimezone(UTC).replace(tzinfo=None) if time.tzinfo else time
                except ValueError:
                    pass
            elif text.isdigit():
                return self._counted(int(text))
            return self._spelled(text) if text else None
        except AmbiguousDateError:
            raise
        except (ValueError, OverflowError):
            raise DateError(
                f"{text[:40]!r} is no date. Write it as 2026-03-14 or 2026-03-14 09:30."
            ) from None

    def _counted(self, count: float) -> datetime:
        """Days as a spreadsheet counts them, 20260314, or else (milli)seconds after 1970."""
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

    def _read_spelled(self, text: str) -> datetime | None:
        text = " ".join(text.lower().split())
        if text in ("", "-", "na", "n/a", "nan", "nat", "null", "none"):
            return None
        if len(text) > 80:
            raise ValueError
        if (count := number(text)) is not None:
            return self._counted(count)
        clock = _CLOCK.search(text)
        if clock and clock.start():
            return self._day(text[: clock.start()]) + _time_of_day(clock)
        return self._day(text)

    def _day(self, text: str) -> datetime:
        if found := re.search(r"(\d{4})([./-]) ?(\d\d?)\2 ?(\d\d?)(?!\d)", text):
            return datetime(int(found[1]), int(found[3]), int(found[4]))
        if found := _YEAR_LAST.search(text):
            day, month = int(found[1]), int(found[3])
            if day != month and self._order(found) == "mdy":
                day, month = month, day
            return datetime(_year(found[4]), month, day)
        words = re.findall(r"[^\W\d]+", text)
        months = [i for w in words for i, names in enumerate(_MONTHS, 1) if re.match(names, w)]
        first, second = re.findall(r"\d+", text)
        if not months:
            raise ValueError
        date, year = (second, first) if len(first) == 4 else (first, second)
        return datetime(_year(year), months[-1], int(date))  # a weekday may start like a month

    def _order(self, found: re.Match[str]) -> str:
        order = self._given or self._shown_order or ("dmy" if found[2] == "." else "")
        if not order:
            raise AmbiguousDateError(
                f"in the date {found[0]!r}, either number could be the month. Give --dates dmy "
                "if the day comes first, or --dates mdy if the month does."
            )
        return order

    @cached_property
    def _shown_order(self) -> str:
        shown: dict[str, str] = {}
        for found in map(_YEAR_LAST.search, self._column()):
            if found and max(int(found[1]), int(found[3])) > 12:
                shown.setdefault("dmy" if int(found[1]) > 12 else "mdy", found[0])
        if len(shown) > 1:
            raise AmbiguousDateError(
                f"the day comes first in {shown['dmy']!r}, but the month does in "
                f"{shown['mdy']!r}. Write all dates one way, best as 2026-03-14."
            )
        return next(iter(shown), "")


def _year(text: str) -> int:
    return int(text) if len(text) > 2 else datetime.strptime(text, "%y").year


def _time_of_day(clock: re.Match[str]) -> timedelta:
    hour, minute, second = (int(part or 0) for part in clock.group(1, 2, 3))
    if hour > 24 or minute > 59 or second > 60:
        raise ValueError
    if half := clock[4] or clock[5]:
        hour = hour % 12 + (12 if half in "pe" or hour > 12 else 0)
    offset = timedelta(hours=_ZONES.get(clock[6], 0))
    if clock[7]:
        offset = int(clock[7] + "1") * timedelta(hours=int(clock[8]), minutes=int(clock[9] or 0))
    return timedelta(hours=hour, minutes=minute, seconds=second) - offset
