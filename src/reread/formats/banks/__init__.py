"""Question banks. Each format's module has `read_bank(source) -> Bank`."""

from reread.formats.columns import QUESTION_COLUMNS
from reread.formats.format import Format
from reread.formats.source import Source
from reread.formats.table import is_table


def _is_csv(source: Source) -> bool:
    return is_table(source.text, QUESTION_COLUMNS)


FORMATS = (Format("CSV", "questions", "banks.question_table", ("text",), _is_csv),)
