"""The lines of a text, Markdown, Word or PDF file, with their headings and bold type."""

import re
from itertools import groupby
from string import ascii_lowercase
from typing import TYPE_CHECKING

from reread.content import Doubt, Skipped
from reread.formats.banks.numbered.syntax import (
    ANSWER,
    FEEDBACK,
    OPTION,
    Line,
    is_fence,
    is_labelled,
)
from reread.formats.banks.rich import Pictures, Rich
from reread.formats.io.source import Source
from reread.formats.tables.columns import QUESTION_COLUMNS

if TYPE_CHECKING:
    from reread.formats.banks.collector import Collector
    from reread.formats.pdf.layout import Line as Printed

_HEADING = re.compile(r"#{1,6}[ \xa0]+(?=\S)")
_STRONG = re.compile(r"`[^`]*`|(?<![\w*])\*\*(?=[^\s*])([^*]{1,500}?)(?<=\S)\*\*(?![\w*])")
_RULE = re.compile(r"\s*(?:-{3,}|\*{3,}|___|(?:</?(?:p|ol|ul|li)>\s*)+|<[bh]r ?/?>)?\s*")
_FOLD = re.compile(r"^\s*(?:<details\b[^<>]*>|<summary\b.{0,200}?</summary>)+|</details>\s*$")
_FOLDED_ANSWER = re.compile(
    r"(?i)<summary\b.{0,80}?(?:answer|solution|svar|antwort|lösung|réponse|resp\w+ta)"
    r".{0,80}?</summary>"
)
_ITALIC_LINE = re.compile(r"\s*([*_])(\w[^*_:]*:[^*_]*)\1(.*)")
_ESCAPED_LABEL = re.compile(r"^([\s*]*\w{1,3})\\(?=[.)])")
_LINE_BREAK = re.compile(r"(?:<br ?/?>|(?<!\\)\\)\s*$")
_LONG_GAP = re.compile(r"[ \t]{81,}")
_HTML_LIST = re.compile(r"""(?s)<ol type=["']?[aA]["']?>((?:(?!</?ol).){1,5000})</ol>""")
_BOLD = re.compile("<b>(.*?)</b>")
_LABEL_CELL = re.compile(r"(?m)^(\(?\w{1,3}[.)]) \| |(?<=\| )(\(?[a-hA-H][.)]) \| ")


def lines_of(source: Source, found: "Collector") -> list[Line]:
    """Read a file's lines. Its pictures, and what can't be read, go to `found`."""
    if source.container == "text":
        return text_lines(source.text)
    if source.container == "pdf" or source.is_photos:
        lines, notes = printed_lines(source)
        found.skipped += notes
        return lines
    return word_lines(source, found.pictures)


def text_lines(text: str) -> list[Line]:
    lines, is_code = [], False
    folds, fold = list[range](), None
    text = _LONG_GAP.sub(" " * 80, text)
    text = _HTML_LIST.sub(_lettered, text) if "<ol" in text else text
    for number, typed in enumerate(text.split("\n"), 1):
        is_code ^= is_fence(typed)
        lines.append(Line(number, typed) if is_code else _without_markdown(number, typed))
        if not is_code and "<" in typed:
            fold = number - 1 if _FOLDED_ANSWER.search(typed) else fold
            if fold is not None and "</details>" in typed:
                folds.append(range(fold, number))
                fold = None
    for folded in reversed(folds):
        lines[folded.start : folded.stop] = _explained(lines[folded.start : folded.stop])
    return _with_tables_as_lists(lines)


def _lettered(found: re.Match[str]) -> str:
    """Write the items of `<ol type="a">` with their letters, on the lines where they stood."""
    letters = iter(ascii_lowercase)
    items = re.sub(r"<li>\s*", lambda _: f"{next(letters, 'z')}) ", found[1])
    return items.replace("</li>", "")


def _with_tables_as_lists(lines: list[Line]) -> list[Line]:
    """Write out each Markdown table that has a column of questions."""
    written: list[Line] = []
    for is_table, run in groupby(lines, lambda line: line.text.startswith("|")):
        rows = list(run)
        texts = [row.text.strip()[1:-1] for row in rows if is_table and row.text.strip("|-: \r")]
        table = "\n".join(re.sub(r" ?(?<!\\)\| ?", " | ", text) for text in texts)
        asked = _rows_as_questions(table) if table else []
        written += [Line(rows[0].number, text) for text in asked] or rows
    return written


def _explained(folded: list[Line]) -> list[Line]:
    """Call all that a fold holds an explanation, but for the lines that give the answer."""
    kept, is_code, has_answer = [folded[0]], False, folded[0].text.strip() != "Answer:"
    for line in folded[1:]:
        is_code ^= is_fence(line.text)
        if is_code or is_fence(line.text):
            kept.append(line)
        elif line.text.strip():
            is_own = not has_answer or ANSWER.match(line.text) or FEEDBACK.match(line.text)
            kept.append(line if is_own else Line(line.number, f"Explanation: {line.text.strip()}"))
            has_answer = True
    return [*kept, Line(folded[-1].number, "")]


def _without_markdown(number: int, text: str) -> Line:
    if "<" in text:
        is_answer = _FOLDED_ANSWER.search(text)
        text = _FOLD.sub("", text)
        if is_answer and not ANSWER.match(text.replace("*", "")):
            text = f"Answer: {text.strip()}"
    if _RULE.fullmatch(text):
        return Line(number, "")
    heading = _HEADING.match(text)
    text = text[heading.end() :] if heading else text
    text = _ESCAPED_LABEL.sub(r"\1", text)
    if (italic := _ITALIC_LINE.fullmatch(text)) and not OPTION.match(text):
        text = italic[2] + italic[3]
    unbroken = _LINE_BREAK.sub("", text)
    if unbroken != text and len(unbroken.split()) > 1:
        text = unbroken if is_labelled(Line(number, text.lstrip("-* "))) else text
    bold: tuple[str, ...] = ()
    if "**" in text:
        bold = tuple(filter(None, _STRONG.findall(text)))
        text = _STRONG.sub(lambda found: found[1] or found[0], text)
    return Line(number, text, "", bool(heading), bold)


def word_lines(source: Source, pictures: Pictures, most: int | None = None) -> list[Line]:
    """Read a Word file's first `most` paragraphs as lines. Nested numbers become letters."""
    from reread.formats.office.word import read_word

    file, lines, outermost = read_word(source, most), list[Line](), 99
    for number, block in enumerate(file.blocks, 1):
        rich = pictures.html(block.html, lambda name: file.images.get(file.picture(name)))
        label = block.label if block.label[:1].isalnum() or "(" in block.label else ""
        if digits := re.fullmatch(r"\(?(\d\d?)[.)]", label):
            outermost = min(outermost, block.depth)
            if block.depth > outermost and 0 < int(digits[1]) <= 26:
                label = chr(ord("a") + int(digits[1]) - 1) + ")"
        if "<table" in rich.html and (asked := _rows_as_questions(rich.text)):
            lines += [Line(number, text) for text in asked]
            continue
        rich = _without_layout(rich)
        if block.label and not label and not is_labelled(Line(number, rich.text)):
            label = "•"
        text = f"{label} {rich.text}".strip()
        if _RULE.fullmatch(text) and not rich.html.count("<img"):
            text = ""
        lines.append(Line(number, ""))
        is_heading = bool(block.outline) or block.style.lower() == "title"
        runs = [block.html] if block.bold else _BOLD.findall(block.html.replace("</b><b>", ""))
        bold = tuple(part for run in runs for part in Pictures().html(run).text.split("\n"))
        if "<img" in rich.html or "<table" in rich.html or "<math" in rich.html:
            lines.append(Line(number, text, rich.html, is_heading, bold))
        else:
            for part in text.split("\n"):
                lines.append(Line(number, part, "", is_heading, bold, ink=_ink(part, block.inks)))
    return lines


def _ink(text: str, inks: tuple[tuple[str, str], ...]) -> str:
    """Find the colour in which most of a line is written, apart from its label."""
    bare = OPTION.sub("", text.removeprefix("• "), 1)
    for ink, stretch in inks:
        if stretch in text and 2 * len(stretch) > len(bare):
            return ink
    return ""


def _rows_as_questions(table: str) -> list[str]:
    """Write a table out as a list, if its header names columns of questions and their answers."""
    header, *rows = ([c.strip() for c in f" {row} ".split(" | ")] for row in table.split("\n"))
    columns = QUESTION_COLUMNS.locate(header)
    if "question" not in columns or not rows or any(len(row) != len(header) for row in rows):
        return []
    stems = [row[columns["question"][0]] for row in rows]
    if not columns.keys() & {"choice", "answer"} or not all(" " in stem for stem in stems):
        return []  # a key has such a header too, above the questions' numbers
    lines = []
    for number, (stem, row) in enumerate(zip(stems, rows, strict=True), 1):
        choices = zip(ascii_lowercase, columns.get("choice", []), strict=False)
        lines += ["", f"Question {number}. {stem}"]
        lines += [f"{letter}) {row[at]}" for letter, at in choices if row[at]]
        for column, label in (("answer", "Answer"), ("solution", "Explanation")):
            lines += [f"{label}: {row[at]}" for at in columns.get(column, []) if row[at]]
    return lines


def _without_layout(rich: Rich) -> Rich:
    """Turn a table that only lines up questions or choices into its rows."""
    if "<table" not in rich.html or "<img" in rich.html:
        return rich
    text = re.sub(r"(?m)^(\d{1,3}) \| ", r"\1. | ", re.sub(r"(?m)^(?: ?\|)+ ", "", rich.text))
    text = _LABEL_CELL.sub(lambda cell: f"{cell[1] or cell[2]} ", text)
    text = re.sub(r"(?m)(?: ?\|)+ ?$", "", text)
    labels = [OPTION.match(cell) for cell in re.split(r" \| |\n", text)]
    letters = {label[2].lower() for label in labels if label}
    return Rich(text.replace(" | ", "\t")) if {"a", "b"} <= letters else rich


def printed_lines(source: Source, most: int | None = None) -> tuple[list[Line], list[Skipped]]:
    """Read a PDF or photographs column by column, without running heads, and join wrapped lines.

    Only the first `most` pages are read. The notes name the pages that could not be.
    """
    from reread.formats.pdf.columns import columns_of
    from reread.formats.pdf.furniture import remove_furniture
    from reread.formats.pdf.layout import body_of
    from reread.formats.pdf.notes import unread_pages
    from reread.formats.pdf.pages import read_pages

    file = read_pages(source, most)
    pages = file.read
    if not any(page.lines for page in pages):
        return [], []
    notes = [note for note in unread_pages(file, pages) if note.kind is Doubt]
    labelled = [[x for x in page.lines if _has_label(x.text)] for page in pages]
    remove_furniture(pages, body_of(pages))
    lines: list[Line] = []
    for page, kept in zip(pages, labelled, strict=True):
        for column in columns_of(list(dict.fromkeys([*page.lines, *kept]))):
            lines += _unwrapped(column, page.sheet + 1, page.width)
    return lines, [note.placed(source.path.name) for note in notes]


def _has_label(printed: str) -> bool:
    return is_labelled(Line(0, printed.lstrip("•◦○▪ ")))


def _unwrapped(column: list["Printed"], page: int, width: float) -> list[Line]:
    from reread.formats.pdf.layout import BREAK

    lines: list[Line] = []
    margin = max(width / 3, *(printed.right for printed in column))
    for above, printed in zip([None, *column], column, strict=False):
        line = Line(0, printed.text, bold=printed.bold, page=page)
        word = len(printed.text.partition(" ")[0]) * printed.size * 0.6
        is_own = _has_label(line.text) or FEEDBACK.match(line.text) or ":" in line.text[:20]
        is_cut = above is not None and above.right > 0.85 * margin and not is_own
        if above is None:
            lines.append(line)
        elif printed.y - above.y > 1.7 * printed.size and not (is_cut and line.text[0].islower()):
            lines += [Line(0, "", page=page), line]
        elif above.right + word + printed.size > margin and not is_own:
            text = f"{lines[-1].text} {line.text}".replace(f"{BREAK} ", "")
            bold = " ".join([*lines[-1].bold, *line.bold]).replace(f"{BREAK} ", "")
            lines[-1] = line._replace(text=text, bold=(bold,))
        else:
            lines.append(line)
    return [line._replace(text=line.text.replace(BREAK, "-")) for line in lines]
