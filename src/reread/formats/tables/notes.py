"""What a table's reader leaves out, gathered so that a thousand like cells make one note."""

from collections import Counter

from reread.content import Place, Skipped
from reread.formats.tables.sheets import Sheet

_NAMED = 4


class Notes:
    def __init__(self) -> None:
        self._first: dict[str, tuple[Place, list[str]]] = {}
        self._counts: Counter[str] = Counter()

    def add(self, sheet: Sheet, line: int, what: str, why: str) -> None:
        if why not in self._first:
            self._first[why] = Place(sheet.file, line, sheet.name), []
        self._counts[why] += 1
        if self._counts[why] <= _NAMED:
            self._first[why][1].append(f"{what} in {sheet.name!r}" if sheet.name else what)

    def row(self, sheet: Sheet, line: int, why: str) -> None:
        self.add(sheet, line, f"line {line}", why)

    def tab(self, sheet: Sheet, why: str) -> None:
        self.add(sheet, 0, "everything", why)

    def skipped(self) -> tuple[Skipped, ...]:
        notes = []
        for why, (place, named) in self._first.items():
            more = self._counts[why] - len(named)
            notes.append(Skipped(", ".join(named) + f" and {more:,} more" * (more > 0), why, place))
        return tuple(notes)
