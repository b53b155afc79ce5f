"""An attempt's marks and its start, from a review that shows both as a person would read them."""

import re
import unicodedata
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta

from reread.sources.moodle.replies import Slot

_TIME_CELL = re.compile(r'<td class="cell c1"[^<>]*>([^<>]*)</td>')
_CLOCK = re.compile(r"(?<![\d.:])(\d{1,2})[:.h](\d\d)(?:[:.]\d\d)?(?![\d.:])(?: ?([ap])m)?")
_OFFSETS = [timedelta(minutes=15 * n) for n in sorted(range(-48, 57), key=abs)]


def marks_of(slots: Sequence[Slot], total: float | None) -> list[float | None]:
    """Give each slot's mark, or None where it has none.

    A quiz may show as few as no decimals. A right answer's mark is therefore its maximum, and one
    partly right answer has what the attempt's exact `total` leaves for it.
    """
    marks: list[float | None] = []
    rounded: list[tuple[int, float]] = []
    for place, slot in enumerate(slots):
        mark, error = _shown(slot.mark)
        state, most = slot.state or "", slot.maxmark or 0.0
        if mark is not None and state.endswith("right") and abs(mark - most) <= error:
            mark = most
        elif mark is not None and not (mark == 0 and state.endswith("wrong")):
            rounded.append((place, error))
        marks.append(mark)
    if total is not None and len(rounded) == 1:
        [(place, error)] = rounded
        missing = total - sum(mark or 0.0 for mark in marks)
        if abs(missing) <= error + 1e-9:
            marks[place] = round((marks[place] or 0.0) + missing, 5)
    return marks


def _shown(written: str | float | None) -> tuple[float | None, float]:
    """A mark with any decimal sign, and the most that rounding can have changed it."""
    text = unicodedata.normalize("NFKC", "" if written is None else str(written)).strip()
    found = re.fullmatch(r"([-−]?)(\d{1,9})(?:\D(\d{1,9}))?", text)
    if not found:
        return None, 0.0
    sign, whole, decimals = found.groups("")
    value = float(f"{whole}.{decimals}")
    return -value if sign else value, 0.5 / 10 ** len(decimals)


def utc(seconds: int) -> datetime:
    return datetime.fromtimestamp(seconds, UTC).replace(tzinfo=None)


def local_start(slots: Sequence[Slot], started: int) -> datetime:
    """Give the attempt's start on the teacher's clock, as Moodle's reports print it.

    No call names the site's time zone, but a question's history prints times that are known.
    """
    slot = next((slot for slot in slots if _TIME_CELL.search(slot.html)), None)
    if slot is None:
        return utc(started)
    printed = _TIME_CELL.findall(slot.html.rpartition('<div class="history')[2]) or [""]
    for text, seconds in ((printed[0], started), (printed[-1], slot.lastactiontime)):
        if (offset := _offset(text, utc(seconds))) is not None:
            return utc(started) + offset
    return utc(started)


def _offset(printed: str, time: datetime) -> timedelta | None:
    """How far a printed date and time is ahead of `time`, if it is that moment in some zone."""
    clocks = list(_CLOCK.finditer(printed.casefold()))
    if not clocks:
        return None
    hour, minute, half = clocks[-1].groups("")
    hours = int(hour) % 12 + 12 * (half == "p") if half else int(hour)
    fitting = []
    for offset in _OFFSETS:
        local = time + offset
        if (60 * (hours - local.hour) + int(minute) - local.minute) % 1440 in (0, 1):
            fitting.append(offset)
    numbers = set(map(int, re.findall(r"\d{1,4}", _CLOCK.sub("", printed.casefold()))))
    fitting.sort(
        key=lambda offset: (time + offset).day not in numbers
    )  # 13 hours ahead, or 11 back
    return fitting[0] if fitting else None
