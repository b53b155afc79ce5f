"""A glossary from a table with a row for each term."""

from pathlib import Path

from reread.content import Term
from reread.formats.io.source import Source
from reread.formats.tables.columns import Columns
from reread.formats.tables.sheets import read_tables

_COLUMNS = Columns(
    {
        "term": ("terms?|concepts?|begrepp|begriffe?",),
        "definition": ("meaning|definition|förklaring|bedeutung",),
        "section": ("section|avsnitt|abschnitt",),
    },
    required="term",
)
_FIELDS = ("term", "definition", "section")


def read_glossary(path: Path) -> tuple[Term, ...]:
    terms = (
        Term(*(row.at(table.columns[c][0]) if c in table.columns else "" for c in _FIELDS))
        for _, table in read_tables(Source(path), _COLUMNS)
        if table
        for row in table.rows
    )
    return tuple(term for term in terms if term.name)
