import random
from datetime import datetime, timedelta

import pytest

from reread.formats.tables.dates import DateError, Dates
from reread.formats.tables.values import missing_reason, number

MOMENT = datetime(2026, 3, 14, 13, 5)


def read(*cells):
    return Dates(cells.__iter__).read(cells[0])


@pytest.mark.parametrize(
    "text",
    [
        "2026-03-14T13:05:00Z",
        "2026-03-14 14:05:00 +0100",
        "2026-03-14 13:05:00 UTC",
        "2026/03/14 8:05:00 AM EST",
        "2026/03/14 1:05:00 em",
        "3/14/26 1:05 PM",
        "14/03/2026 13:05",
        "14.3.2026, 13.05 Uhr",
        "2026-03-14 13.05",
        "14-Mar-26 13:05",
        "Saturday, March 14th, 2026 at 1:05 p.m.",
        "14 mars 2026 kl. 13:05",
        "14. März 2026 13:05",
        "2026/03/14 11:05:00 PM AEST",
        "2026/03/14 6:35:00 PM IST",
        "2026/03/14 3:05:00 PM OEZ",
        "14 March 2026  13:05",
        "1773493500",
        "1773493500000",
        "46095,545138889",
    ],
)
def test_spellings_of_one_moment(text):
    assert read(text) == MOMENT


def test_the_column_settles_day_and_month():
    assert read("2/3/2026", "14/3/2026") == read("3/2/2026", "3/14/2026") == datetime(2026, 3, 2)
    assert read("02.03.26") == read("20260302") == datetime(2026, 3, 2)
    with pytest.raises(DateError, match="one way"):
        read("2/3/2026", "14/3/2026", "3/14/2026")


@pytest.mark.parametrize(
    "text",
    ["soon", "2026-02-30", "14 March", "12:30", "14 March 2026 13:05 XYZ", "2026/14/03", "9" * 40],
)
def test_what_is_no_date(text):
    with pytest.raises(DateError):
        read(text)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        *[("0,5", 0.5), (".5", 0.5), ("1½", 1.5), ("−1", -1), ("1.234,5", 1234.5)],
        *[("1 234", 1234), ("nan", None), ("inf", None), ("1.2.3", None), ("", None)],
    ],
)
def test_numbers(text, value):
    assert number(text) == value


@pytest.mark.parametrize(
    "layout", ["%d %B %Y %I:%M:%S %p", "%m/%d/%Y %H:%M:%S", "%d.%m.%y %H.%M.%S"]
)
def test_every_hour_of_the_day_is_kept(layout):
    chance = random.Random(0)
    times = [
        datetime(2026, 3, 1) + timedelta(seconds=chance.randrange(2_000_000)) for _ in range(300)
    ]
    cells = [time.strftime(layout) for time in times]
    assert [*map(Dates(cells.__iter__).read, cells)] == times


def test_a_date_that_contradicts_the_given_order_is_not_swapped():
    with pytest.raises(DateError, match="no date"):
        Dates(["14/3/2026"].__iter__, "mdy").read("14/3/2026")


@pytest.mark.parametrize(
    ("reason", "cells"),
    [
        ("blank", ["", "-", "no answer", "ej besvarad"]),
        ("absent", ["absent", "Excused", "sjuk", "fehlt"]),
        ("not-shown", ["N/A", "not shown"]),
        ("pending", ["Requires grading", "Not yet graded", "?", "noch nicht bewertet"]),
        (None, ["0", "osmosis"]),
    ],
)
def test_why_a_cell_has_no_mark(reason, cells):
    assert {missing_reason(cell) for cell in cells} == {reason}
