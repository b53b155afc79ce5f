"""What a teacher prints and downloads."""

from functools import cache
from ipaddress import ip_address
from pathlib import PurePath
from urllib.parse import urlsplit

from fastapi import APIRouter, Response

from reread import accounts
from reread.course import tasks
from reread.course.exports import export
from reread.course.exports.report import overview
from reread.limits import Limit
from reread.messages import Message
from reread.reports.folder import TABLES, Heading, tables
from reread.reports.overview import Overview
from reread.reports.pages import render
from reread.reports.sheets import Sheet
from reread.store.people import Person
from reread.web.teacher import waiting
from reread.web.teacher.shared import MOST_AT_ONCE, Text, download, found, person_by_id, roll, show
from reread.web.teacher.students import without_a_code
from reread.web.visits import Teaching, Visit

router = APIRouter(prefix="/teach/{course}")

_AT_ONCE = Limit(MOST_AT_ONCE, Message("students"), Message("Download the whole report instead."))
_SHEET_POLICY = (
    "default-src 'none'; img-src data:; style-src 'unsafe-inline'; frame-ancestors 'none'"
)


@router.get("/handouts")
def handouts(visit: Teaching, group: str = "") -> Response:
    now, listed = visit.store.snapshot(), roll(visit, group)
    files = {name: now.origins[part.key].file for name, part in now.live("bank").items()}
    return show(
        visit, "handouts", roll=listed, tables=TABLES, is_local=_is_local(visit.origin),
        few=len(listed.persons) <= MOST_AT_ONCE,
        uncoded=without_a_code(visit, listed.persons),
        banks=[name for name, file in files.items() if _takes_notes(file)],
    )  # fmt: skip


@router.get("/sheets")
def sheets(visit: Teaching, group: str = "", student: str = "") -> Response:
    """The report's own page, in the book's language."""
    persons = [person_by_id(visit, student)] if student else _few(visit, group)
    return printed(visit, *overview(visit.store, persons, group), together=not student)


def printed(visit: Visit, heading: Heading, view: Overview, together: bool) -> Response:
    pictures = cache(visit.store.image)
    own = [Sheet(rows, view.material, pictures) for rows in view.students]
    page = render(
        "sheets.html", heading.language, heading=heading, sheets=own, together=together,
        served=True,
    )  # fmt: skip
    return Response(
        page, headers={"content-security-policy": _SHEET_POLICY}, media_type="text/html"
    )


@router.post("/cards")
def cards(visit: Teaching, student: Text = "", group: Text = "", everyone: Text = "") -> Response:
    """Codes are stored as hashes, so each printing makes new ones."""
    import segno

    persons = [person_by_id(visit, student)] if student else roll(visit, group).persons
    persons = persons if student or everyone else without_a_code(visit, persons)
    codes = accounts.new_codes(visit.store, persons)
    made = [
        (person, code, segno.make_qr(f"{visit.origin}/sign-in#{code}").svg_data_uri(light="#fff"))
        for person, code in codes.items()
    ]
    return show(visit, "cards", cards=made, is_local=_is_local(visit.origin))


@router.get("/table")
def table(visit: Teaching, name: str, group: str = "") -> Response:
    found(name if name in TABLES else None)
    persons = _few(visit, group)
    _, view = overview(visit.store, persons, group, advised=name == "class-reading.csv")
    return download(dict(zip(TABLES, tables(view), strict=True))[name], name)


@router.get("/bank")
def bank(visit: Teaching, name: str, passage: bool = False) -> Response:
    now = visit.store.snapshot()
    file = PurePath(now.origins[found(now.live("bank").get(name)).key].file)
    annotated = export.annotated_bank(visit.store, name, with_passage=passage)
    return download(annotated.data, f"{file.stem}-reread{file.suffix}")


@router.post("/export")
def export_everything(visit: Teaching) -> Response:
    return waiting.run(visit, "export", tasks.export_everything)


@router.post("/report")
def whole_report(visit: Teaching, group: Text = "") -> Response:
    return waiting.run(visit, "export", tasks.whole_report, group=group or None)


def _few(visit: Visit, group: str) -> list[Person]:
    persons = roll(visit, group).persons
    _AT_ONCE.check(len(persons), group or "The course")
    return persons


def _takes_notes(file: str) -> bool:
    """Tables and documents have no place for feedback."""
    return bool(file) and not file.lower().endswith(
        (".csv", ".tsv", ".xlsx", ".xls", ".ods", ".docx")
    )


def _is_local(origin: str) -> bool:
    """Whether the address leads each device to itself."""
    host = urlsplit(origin).hostname or ""
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
