"""The sizes past which input is refused. Each sits well above real books; see docs/limits.md."""

from dataclasses import dataclass

from reread.errors import LimitError
from reread.messages import Message


@dataclass(frozen=True, slots=True)
class Limit:
    """The most of something that Reread takes, and what to do about an input that has more."""

    most: int
    unit: Message
    remedy: Message

    def check(self, amount: int, where: object) -> None:
        if amount > self.most:
            raise LimitError(
                Message(
                    "{where} has more than {most:,} {unit}. {remedy}",
                    where=where,
                    most=self.most,
                    unit=self.unit,
                    remedy=self.remedy,
                )
            )


_SPLIT = Message("Split it into smaller parts.")

BYTES = Limit(250_000_000, Message("bytes"), _SPLIT)
UNPACKED = Limit(
    1_000_000_000, Message("bytes when unpacked"), Message("Export it without its videos.")
)
PAGES = Limit(20_000, Message("pages"), _SPLIT)
SCANS = Limit(2_000, Message("scanned pages"), _SPLIT)
PIXELS = Limit(80_000_000, Message("pixels"), Message("Save it at a lower resolution."))
FILES = Limit(50_000, Message("files"), Message("Name the folder that holds the book alone."))
UPLOADS = Limit(
    50, Message("files"), Message("Add fewer at a time, or a book's folder as one zip file.")
)
PASSAGES = Limit(500_000, Message("passages"), _SPLIT)
SECTIONS = Limit(50_000, Message("sections"), _SPLIT.with_hint("Or choose a higher --level."))
PASSAGE_LENGTH = Limit(
    200_000, Message("characters in one passage"), Message("Put empty lines between paragraphs.")
)
ROWS = Limit(5_000_000, Message("rows"), _SPLIT)
QUESTIONS = Limit(500_000, Message("questions"), _SPLIT)
TAGS = Limit(5_000_000, Message("XML or HTML elements"), _SPLIT)
SETTINGS = Limit(
    1_000_000, Message("bytes of settings"), Message("Check that it is the book's own.")
)
INCLUDED = Limit(20_000_000, Message("bytes of included files"), _SPLIT)
NESTING = Limit(
    100, Message("levels of nesting"), Message("Flatten its lists, quotations or sections.")
)
