"""Notes in GIFT, in the feedback of the wrong answers where those cover every wrong response."""

import re
from collections.abc import Iterator, Mapping

from reread.formats.banks import copies, kinds
from reread.formats.banks.gift import format_of, scan, weighed
from reread.formats.banks.gift_syntax import Braces, Gift, Item, Span
from reread.formats.banks.moodle_text import EMBEDDED
from reread.formats.banks.notes import NOTE, Note
from reread.formats.banks.writing.edits import Edit, edited
from reread.formats.io.source import Source

# A mark with a space in front was added with the note, unless a right answer's feedback needs it.
_EARLIER = re.compile(rf"(?P<mark> #(?:###)?)?(?:{NOTE})+(?=(?P<needed>\s*#(?!###))?)")
_FIRST_CATEGORY = re.compile(rf"\A(\ufeff?)\$CATEGORY: {copies.CATEGORY}\r?\n\r?\n")


def write(source: Source, notes: Mapping[str, Note]) -> tuple[bytes, list[str]]:
    try:
        text = source.data.decode()
    except UnicodeDecodeError:
        text = source.text  # Moodle imports only UTF-8
    if "\n" not in text or "\0" in text:
        text = source.text
    if copies.is_annotated(text):
        spans = [item.span for item in scan(source, Gift(text))[2]]
        text = edited(text, [Edit(start, "", end - start) for start, end in spans])
        text = _FIRST_CATEGORY.sub(r"\1", text)
    gift = Gift(_EARLIER.sub(lambda m: (m["needed"] and m["mark"]) or "", text))
    edits, noted = [], []
    bank, items, _ = scan(source, gift)
    for exercise, item in zip(bank, items, strict=True):
        if exercise.id in notes and (found := list(_edits(gift, item, notes[exercise.id]))):
            edits += found
            noted.append(exercise.id)
    edits += _category_edits(gift, for_copies=bool(noted))
    return edited(gift.text, edits).encode(), noted


def _category_edits(gift: Gift, for_copies: bool) -> Iterator[Edit]:
    """Move every category into that of the copies, or back out of it."""
    move = copies.path_of_copies if for_copies else copies.path_of_originals
    for position, item in enumerate(gift.items()):
        if item.category:
            line = gift.text[slice(*item.category)]
            path = line.strip()
            yield Edit(item.category.start + line.index(path), move(path), len(path))
        elif for_copies and position == 0:
            line_end = "\r\n" if "\r\n" in gift.text else "\n"
            start = int(gift.text.startswith("\ufeff"))
            yield Edit(start, f"$CATEGORY: {copies.CATEGORY}{line_end}{line_end}")


def _edits(gift: Gift, item: Item, note: Note) -> Iterator[Edit]:
    if not item.braces or EMBEDDED.match(gift.text, item.braces[-1].span.start):
        return
    form = format_of(gift[item.text])[1]
    for feedback, before, mark in _places(gift, item.braces[-1], len(item.braces) == 1):
        is_plain = (format_of(gift[feedback], form)[1] if feedback else form) == "plain"
        text = re.sub(r"[\\:#={}~]", r"\\\g<0>", note.plain() if is_plain else note.html())
        start, end = feedback or before
        at = start + len(gift.mask[start:end].rstrip())
        yield Edit(at, text if feedback else mark + text)


def _places(gift: Gift, braces: Braces, is_alone: bool) -> list[tuple[Span | None, Span, str]]:
    """Each feedback to add to, and for want of it, what to follow and with which mark."""
    weights = [(answer, *weighed(gift, answer)) for answer in braces.answers]
    wrong = [(answer, text) for answer, text, credit in weights if credit < kinds.FULL]
    covers_all = braces.kind == "choice" or (
        braces.kind in ("short", "numerical") and any(text in ("*", "") for _, text in wrong)
    )
    answers = [answer for answer, _ in wrong] if covers_all else []
    if braces.kind == "truefalse":
        answers = braces.answers[:1]
    if answers and is_alone:
        return [(answer.feedback, answer.text, " #") for answer in answers]
    return [(braces.general, Span(braces.span.start + 1, braces.span.end - 1), " ####")]
