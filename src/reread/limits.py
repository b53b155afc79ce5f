"""The sizes past which input is refused. Each sits well above real books; see docs/limits.md."""

from dataclasses import dataclass

from reread.errors import LimitError


@dataclass(frozen=True, slots=True)
class Limit:
    """The most of something that Reread takes, and what to do about an input that has more."""

    most: int
    unit: str
    remedy: str

    def check(self, amount: int, where: object) -> None:
        if amount > self.most:
            raise LimitError(f"{where} has more than {self.most:,} {self.unit}. {self.remedy}")


_SPLIT = "Split it into smaller parts."

BYTES = Limit(250_000_000, "bytes", _SPLIT)
UNPACKED = Limit(1_000_000_000, "bytes when unpacked", "Export it without its videos.")
PAGES = Limit(20_000, "pages", _SPLIT)
FILES = Limit(50_000, "files", "Name the folder that holds the book alone.")
UPLOADS = Limit(50, "files", "Add fewer at a time, or a book's folder as one zip file.")
PASSAGES = Limit(500_000, "passages", _SPLIT)
SECTIONS = Limit(50_000, "sections", "Split it, or choose a higher --level.")
PASSAGE_LENGTH = Limit(200_000, "characters in one passage", "Put empty lines between paragraphs.")
ROWS = Limit(5_000_000, "rows", _SPLIT)
QUESTIONS = Limit(500_000, "questions", _SPLIT)
TAGS = Limit(5_000_000, "XML or HTML elements", _SPLIT)
SETTINGS = Limit(1_000_000, "bytes of settings", "Check that it is the book's own.")
INCLUDED = Limit(20_000_000, "bytes of included files", _SPLIT)
NESTING = Limit(100, "levels of nesting", "Flatten its lists, quotations or sections.")
