"""What a table's reader leaves out, gathered so that a thousand like cells make one note."""

from collections import Counter
from collections.abc import Callable, Sequence

from reread.content import Place, Skipped
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.table import Row
from reread.messages import Message

NO_STUDENT = Message("names no student")
UNUSED = Message("not a column that Reread uses")

_NAMED = 4


class Notes:
    """Keeps one note for each reason, which names the first few things that it holds for."""

    def __init__(self) -> None:
        self._first: dict[str, tuple[Place, list[str]]] = {}
        self._counts: Counter[str] = Counter()

    def add(self, sheet: Sheet, line: int, what: Callable[[], Message], why: Message) -> None:
        """Note one thing. `what` words it, and is called only if the note will name it."""
        if why not in self._first:
            self._first[why] = Place(sheet.file, line, sheet.name), []
        self._counts[why] += 1
        if self._counts[why] <= _NAMED:
            in_tab = Message("{what} in {tab!r}", what=what(), tab=sheet.name)
            self._first[why][1].append(in_tab if sheet.name else what())

    def row(self, sheet: Sheet, line: int, why: Message) -> None:
        self.add(sheet, line, lambda: Message("line {line}", line=line), why)

    def cell(self, sheet: Sheet, line: int, label: str, why: Message) -> None:
        def what() -> Message:
            return Message("{label!r} on line {line}", label=label[:30], line=line)

        self.add(sheet, line, what, why)

    def column(self, sheet: Sheet, header: Row, column: int, why: Message) -> None:
        name = header.at(column)[:40] or column + 1
        self.add(sheet, header.line, lambda: Message("column {name!r}", name=name), why)

    def tab(self, sheet: Sheet, why: Message) -> None:
        self.add(sheet, 0, lambda: Message("everything"), why)

    def skipped(self) -> tuple[Skipped, ...]:
        return tuple(
            Skipped(some(named, self._counts[why]), why, place)
            for why, (place, named) in self._first.items()
        )


def some(named: Sequence[str], count: int) -> Message:
    """List the first few of `count` things, and say how many more there are."""
    listed = Message.joined(named, ", ")
    if count > len(named):
        return Message("{some} and {more:,} more", some=listed, more=count - len(named))
    return listed
