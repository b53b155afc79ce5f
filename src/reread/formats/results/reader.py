"""Quiz results from any table: tell each tab's layout, and let that layout read it."""

from importlib import import_module
from os import PathLike
from pathlib import Path
from typing import Protocol, cast

from reread.content import Results
from reread.errors import InputError
from reread.formats.io.memory import collection_paused
from reread.formats.io.source import Source
from reread.formats.results import LAYOUTS, is_xapi, xapi
from reread.formats.results.collector import Collector, Tab
from reread.formats.results.options import DEFAULTS, ResultOptions
from reread.formats.tables.columns import bare
from reread.formats.tables.sheets import Sheet, read_sheets


class Layout(Protocol):
    """What each module in LAYOUTS has."""

    def find(self, sheet: Sheet, options: ResultOptions) -> Tab | None: ...

    def read(self, tabs: list[Tab], into: Collector) -> None: ...


def read_results(
    path: str | PathLike[str] | Source,
    options: ResultOptions = DEFAULTS,
    *,
    companion: str | PathLike[str] | Source | None = None,
) -> Results:
    """Read quiz results from a CSV file or a workbook, whatever its layout, or xAPI statements.

    `companion` is Moodle's other report on the same attempts: the grades report has the marks,
    and the responses report says which question each student had in each slot.
    """
    source = path if isinstance(path, Source) else Source(Path(path))
    if companion is None and is_xapi(source):
        return xapi.read_results(source)
    into = Collector(options)
    tabs = _tabs(source, into)
    if companion is not None:
        other = companion if isinstance(companion, Source) else Source(Path(companion))
        more = _tabs(other, into)
        if {*tabs, *more} != {"moodle"}:
            raise InputError(
                f"{source.path} and {other.path} can't be read as one. Only Moodle's grades and "
                "responses reports go together: add other files one at a time."
            )
        tabs["moodle"] += more["moodle"]
    with collection_paused():
        for name, found in tabs.items():
            _layout(name).read(found, into)
        results = into.results(source.path.stem)
    if not results.students:
        left = "".join(f" Left out {note.what}: {note.why}." for note in results.skipped[-2:])
        raise InputError(
            f"{source.path} has a header but no students' results.{left} "
            "Add rows that name their students."
        )
    return results


def layout_of(sheet: Sheet, options: ResultOptions = DEFAULTS) -> tuple[str, Tab] | None:
    """The first layout in LAYOUTS that finds its header in a sheet."""
    return next(((n, tab) for n in LAYOUTS if (tab := _layout(n).find(sheet, options))), None)


def _layout(name: str) -> Layout:
    return cast(Layout, import_module(f"reread.formats.results.{name}"))


def _tabs(source: Source, into: Collector) -> dict[str, list[Tab]]:
    """A file's tabs by layout. Beside a tab that surely holds results, doubtful ones are left."""
    sheets = read_sheets(source)
    headers = {bare(cell) for sheet in sheets for row in sheet.top for cell in row.cells}
    for header in into.options.named.values():
        if bare(header) not in headers:
            raise InputError(
                f"{source.path} has no column named {header!r}: {sheets[0].first_row}. "
                "Check the option."
            )
    found = {sheet: layout_of(sheet, into.options) for sheet in sheets}
    sure = any(each[1].sure for each in found.values() if each)
    tabs: dict[str, list[Tab]] = {}
    for sheet, each in found.items():
        if each and (each[1].sure or not sure):
            tabs.setdefault(each[0], []).append(each[1])
        else:
            into.notes.tab(sheet, "no table of results")
    if not tabs:
        raise InputError(
            f"{source.path} holds no results that Reread can find: {sheets[0].first_row}. It needs "
            "the columns student, exercise and correct, or student and one for each question. "
            "Add a header row, or name the columns with --student-column, --exercise-column and "
            "--score-column."
        )
    return tabs
