"""Quiz results. `reader.read_results` reads every format; each layout has a module of its own."""

from functools import partial
from weakref import WeakKeyDictionary

from reread.errors import InputError
from reread.formats.format import Format
from reread.formats.io.source import Source
from reread.formats.results.signs import LAYOUTS, is_xapi, may_be_table
from reread.formats.tables.sheets import CONTAINERS, read_sheets

_found: WeakKeyDictionary[Source, set[tuple[str, bool]]] = WeakKeyDictionary()


def _matches(layout: str, sure: bool, source: Source) -> bool:
    if source not in _found:
        _found[source] = _layouts(source)
    return (layout, sure) in _found[source]


def _layouts(source: Source) -> set[tuple[str, bool]]:
    if not may_be_table(source):
        return set()
    from reread.formats.results.reader import layout_of

    try:
        found = [layout_of(sheet) for sheet in read_sheets(source)]
    except InputError:
        if source.container == "text":  # prose is seldom valid CSV
            return set()
        raise
    return {(name, tab.sure) for name, tab in filter(None, found)}


_TABLES = tuple(
    Format(name, "results", "results.reader", CONTAINERS, partial(_matches, layout, sure), not sure)
    for sure in (True, False)
    for layout, name in LAYOUTS.items()
)
FORMATS = (Format("xAPI statements", "results", "results.xapi", ("text",), is_xapi), *_TABLES)
