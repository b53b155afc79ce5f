"""What Canvas and Google Forms share: a row for each submission, with its student and time."""

from reread.errors import InputError
from reread.formats.results.collector import (
    NO_STUDENT,
    SUMMARY,
    Collector,
    Sitting,
    Tab,
    attempt_of,
)
from reread.formats.tables import people
from reread.formats.tables.table import Row


def submissions(
    tab: Tab, places: dict[str, int], into: Collector, quiz: str
) -> list[tuple[Row, Sitting]]:
    """In the order of their attempts, where the file numbers those."""
    if not people.names_someone(places):
        raise InputError(
            f"{tab.sheet.where} doesn't say who answered. Export a quiz that isn't anonymous, or "
            "name the column that holds the students with --student-column."
        )
    rows = []
    for row in tab.rows():
        student = people.person(row, places)
        if (
            student.id.lower() not in ("", "anonymous", "anonym")
            and not people.is_summary(student)
            and not people.is_remark(row, student)
        ):
            rows.append(row)
        else:
            why = SUMMARY if people.is_summary(student) else NO_STUDENT
            into.notes.row(tab.sheet, row.line, why)
    rows.sort(key=lambda row: attempt_of(row, places))
    times = into.times(tab, rows, places.get("time"))
    return [
        (row, into.sitting(tab.sheet, row.line, people.person(row, places), time, quiz))
        for row, time in zip(rows, times, strict=True)
    ]
