"""Books in Markdown.

Most of a textbook is plain paragraphs and headings, which need no parser. Each run of those is
read here and replaced by a one-line stand-in; markdown-it sees only what is left, if anything is.
"""

import re
from typing import NamedTuple

from reread import limits
from reread.content import Passage, Place, Skipped
from reread.formats.books.dialects import standard
from reread.formats.books.includes import with_includes
from reread.formats.books.stream import Document, Heading, Item
from reread.formats.io.files import Images
from reread.formats.io.source import Source
from reread.formats.markup.tex import MATHS, tidy

STAND_IN = "\ufdd0"  # a code point that Unicode keeps out of all text

_FRONT_MATTER = re.compile(r"---[ \t]*\n(?=[\w\"'-]+ ?:)(.*?\n)(?:---|\.\.\.)[ \t]*$", re.S | re.M)
_HEADING = re.compile(r"(#{1,6}) +([^#{\n]+)")
_BLOCK_START = re.compile(r"[-\s#>+*_=~`|<:!$\\]|\d{1,9}[.)](?:\s|$)|\[[^\]]*\]:")
_INLINE = {
    "*": re.compile(r"\*[^*]*\*"),
    "_": re.compile(r"_(?<![^\W_]_)[^\s_.,;?][^_]*_"),
    "`": re.compile("`[^`]*`"),
    "~": re.compile("~~"),
    "<": re.compile(r"<[^\s<>][^<>]*>"),
    "&": re.compile(r"&#?\w+;"),
    "\\": re.compile(r"\\"),
    "]": re.compile(r"\][(\[]|\[\^"),
}
OWN_LINE = re.compile(r"\(?[a-hA-H][.)] |\d{1,3}[.)] |(?:Answer|Solution|Svar|Antwort|Lösung):")
"""How a line starts that stays a line of its own in a paragraph: a choice, an item or an answer."""


class Run(NamedTuple):
    """Plain blocks that follow one another: their source, and what they were read as."""

    blocks: list[str]
    items: list[Item]


def read_document(source: Source, book: str | None) -> Document:
    return read_markdown(source.text, source)


def read_markdown(text: str, source: Source) -> Document:
    """`source` is the file that the text comes from."""
    files, name = source.home
    images, fields = Images(files), {}
    notes: list[Skipped] = []
    if front := _FRONT_MATTER.match(text):
        pairs = re.findall(r"^(\w+): *([\"']?)(.*?)\2 *$", front[1], re.MULTILINE)
        fields = {key.lower(): tidy(value) for key, _, value in pairs}
        text = "\n" * front[0].count("\n") + text[front.end() :]
    if "{" in text:
        text, notes = with_includes(text, files, name)
        text = standard(text)
    items = _items(text.replace(STAND_IN, ""), source, images) + notes + images.skipped()
    language = fields.get("lang") or fields.get("language", "")
    return Document(items, source.path.stem, images, fields.get("title", ""), language)


def _items(text: str, source: Source, images: Images) -> list[Item]:
    name = source.home[1]
    limits.PASSAGES.check(text.count("\n\n"), source.path)
    rest, lines, runs = _take_plain_runs(text, name)
    if len(rest) == len(runs):
        return [item for run in runs for item in run.items]
    from reread.formats.books.markdown_blocks import parse

    return parse("\n\n".join(rest) + "\n", lines, runs, source.path, name, images)


def _take_plain_runs(text: str, name: str) -> tuple[list[str], list[int], list[Run]]:
    """The blocks left for the parser, the source line of each of their lines, and the runs."""
    rest: list[str] = []
    lines: list[int] = []
    runs: list[Run] = []
    has_references = "]:" in text
    line, in_run = 1, False
    for block in text.split("\n\n"):
        body = block.strip("\n")
        height = block.count("\n") + 2
        place = Place(name, line + len(block) - len(block.lstrip("\n")))
        found = None if has_references and "[" in body else _read_plain(body, place)
        if found is None:
            if len(block) > limits.PASSAGE_LENGTH.most:
                limits.PASSAGE_LENGTH.check(max(map(len, block.split("\n"))), name)
            rest.append(block)
            lines += range(line, line + height)
        else:
            if not in_run:
                rest.append(f"x{STAND_IN}{len(runs)}{STAND_IN}")
                lines += (line, line)
                runs.append(Run([], []))
            runs[-1].blocks.append(block)
            runs[-1].items.extend(found)
        line, in_run = line + height, found is not None
    return rest, lines, runs


def _read_plain(block: str, place: Place) -> list[Item] | None:
    """A block's content, or None if it may hold markup other than maths."""
    if not block:
        return []
    prose = MATHS.sub("x", block) if "$" in block else block
    for sign, markup in _INLINE.items():
        if sign in prose and markup.search(prose):
            return None
    if heading := _HEADING.fullmatch(block):
        return [Heading(len(heading[1]), tidy(heading[2]), place)]
    if "\n" not in block:
        if not _BLOCK_START.match(block):
            return [Passage("", tidy(block), place=place)] if not block.isspace() else []
        return None
    lines = block.split("\n")
    if "|" in block or any(_BLOCK_START.match(line) or line[-1] == " " for line in lines):
        return None
    return [
        Passage(
            "",
            tidy("".join(("\n" if OWN_LINE.match(line) else " ") + line for line in part)),
            place=Place(place.file, place.line + offset),
        )
        for offset, part in paragraphs(lines)
    ]


def paragraphs(lines: list[str]) -> list[tuple[int, list[str]]]:
    """The offset and lines of each paragraph, for text that has no empty lines between them.

    A sentence's end closes a paragraph on a line too long to be wrapped, or after a page of text.
    """
    found: list[tuple[int, list[str]]] = []
    start = length = 0
    for end, line in enumerate(lines, 1):
        length += len(line)
        if end == len(lines) or (
            (len(line) > 200 or length > 2000)
            and line.rstrip().endswith((".", "!", "?", "。"))
            and not OWN_LINE.match(lines[end])
        ):
            found.append((start, lines[start:end]))
            start, length = end, 0
    return found
