"""Quiz results. `reader.read_results` reads every format; each layout has a module of its own."""

import re
from functools import partial
from weakref import WeakKeyDictionary

from reread.errors import InputError
from reread.formats.format import Format
from reread.formats.io.source import Source
from reread.formats.tables.sheets import CONTAINERS, is_workbook, read_sheets

# In the order in which they are tried.
LAYOUTS = {
    "datashop": "DataShop export",
    "canvas": "Canvas student analysis",
    "forms": "Google Forms quiz",
    "moodle": "Moodle quiz report",
    "long": "results, a row for each answer",
    "wide": "results, a row for each student",
}

# Markup, or Markdown that quotes a table.
_NO_TABLE = re.compile(r"\A\s*[<{\[]|^(```|~~~|#{2,6} |[ |:]*---[-|: ]*$)", re.MULTILINE)
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"(?!cells"|nbformat|metadata")')
_found: WeakKeyDictionary[Source, set[tuple[str, bool]]] = WeakKeyDictionary()


def _matches(layout: str, sure: bool, source: Source) -> bool:
    if source not in _found:
        _found[source] = _layouts(source)
    return (layout, sure) in _found[source]


def _layouts(source: Source) -> set[tuple[str, bool]]:
    if source.container != "text":
        if not is_workbook(source):
            return set()
    elif _NO_TABLE.search(source.text[:2000]):
        return set()
    from reread.formats.results.reader import layout_of

    try:
        found = [layout_of(sheet) for sheet in read_sheets(source)]
    except InputError:
        if source.container == "text":  # prose is seldom valid CSV
            return set()
        raise
    return {(name, tab.sure) for name, tab in filter(None, found)}


def is_xapi(source: Source) -> bool:
    if source.container != "text" or not _JSON.match(source.text):
        return False
    return all(f'"{name}"' in source.text for name in ("actor", "verb", "object"))


_TABLES = tuple(
    Format(name, "results", "results.reader", CONTAINERS, partial(_matches, layout, sure), not sure)
    for sure in (True, False)
    for layout, name in LAYOUTS.items()
)
FORMATS = (Format("xAPI statements", "results", "results.xapi", ("text",), is_xapi), *_TABLES)
