"""The layouts of results, and the quick checks that come before any reader is imported."""

import re

from reread.formats.io.source import Source
from reread.formats.tables.sheets import is_workbook

LAYOUTS = {
    "datashop": "DataShop export",
    "kahoot": "Kahoot report",
    "canvas": "Canvas student analysis",
    "gradebook": "gradebook",
    "forms": "Google or Microsoft Forms quiz",
    "moodle": "Moodle quiz report",
    "grouped": "results, several columns for each question",
    "long": "results, a row for each answer",
    "wide": "results, a row for each student",
}
"""Each layout's module and name, in the order in which they are tried."""

# Markup, or Markdown that quotes a table.
_NO_TABLE = re.compile(r"\A\s*[<{\[]|^(```|~~~|#{2,6} |[ |:]*---[-|: ]*$)", re.MULTILINE)
_JSON = re.compile(r'\s*(\[\s*)?\{\s*"(?!cells"|nbformat|metadata")')


def may_be_table(source: Source) -> bool:
    if source.container == "text":
        return not _NO_TABLE.search(source.head_without_cells[:2000])
    return is_workbook(source)


def is_xapi(source: Source) -> bool:
    if source.container != "text" or not _JSON.match(source.text):
        return False
    return all(f'"{name}"' in source.text for name in ("actor", "verb", "object"))
