"""Insert into text or XML without rewriting the rest, in a way that can be undone."""

import codecs
import re
from collections.abc import Iterable
from typing import NamedTuple

from reread.errors import InputError
from reread.formats.banks.notes import Note, without_notes
from reread.formats.io.source import Source
from reread.formats.io.xml import Element, parse_xml
from reread.formats.markup.tex import escape
from reread.messages import Message

# White space before a tag's ">" means nothing to any parser. This run of it marks the elements
# that were made for a note, and the empty ones that were opened for it.
_MARKER = " \t >"
_MADE = re.compile(rf"<([\w:]+)[^<>]*?{_MARKER}.*?</\1>")
_OPENED = re.compile(rf"></[\w:]+{_MARKER}")
_FEEDBACK_TEXT = re.compile(r"(?:text|modalFeedback)\b[^<>]*>\s*(?:[^<\s]|<[^/])")
_TOKEN = re.compile(
    r"<(?:!--.*?-->|!\[CDATA\[.*?\]\]>|\?.*?\?>|!(?:\"[^\"]*\"|'[^']*'|[^>\[])*+[>\[]"
    r"|(/?)[^\s/>]++(?:[^>\"']++|\"[^\"]*\"|'[^']*')*+>)",
    re.DOTALL,
)
_MARKS = {codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}


class Edit(NamedTuple):
    """Put `text` at a position, in place of `cut` characters."""

    at: int
    text: str
    cut: int = 0


def edited(text: str, edits: Iterable[Edit]) -> str:
    parts, done = [], 0
    for edit in sorted(edits, key=lambda edit: edit.at):
        parts += [text[done : edit.at], edit.text]
        done = edit.at + edit.cut
    return "".join([*parts, text[done:]])


def made(name: str, attributes: str = "", content: str = "") -> str:
    """Write a new element, marked so that `XmlFile` takes it out again once it holds no text."""
    return f"<{name}{' ' * bool(attributes)}{attributes}{_MARKER}{content}</{name}>"


def as_text(note: Note, is_html: bool = True) -> str:
    """A note as the content of an element that holds HTML or plain text."""
    return escape(note.html() if is_html else note.plain()).replace("&quot;", '"')


class XmlFile:
    """An XML file without earlier notes. `root` is parsed from `source`, which is that file."""

    def __init__(self, source: Source) -> None:
        self.root = self.root_with_notes = parse_xml(source)
        declared = self.root.getroottree().docinfo.encoding or "utf-8"
        self._encoding = _MARKS.get(source.data[:2], declared)
        try:
            text = source.data.decode(self._encoding)
        except (LookupError, UnicodeError):
            raise InputError(
                Message(
                    "{file} is in {encoding}. Save it as UTF-8.",
                    file=source.path,
                    encoding=declared,
                )
            ) from None
        self._text = without_notes(text)
        if _MARKER in self._text:
            self._text = _MADE.sub(lambda m: m[0] * bool(_FEEDBACK_TEXT.search(m[0])), self._text)
            self._text = _OPENED.sub("/>", self._text)
        self.source = source
        if self._text != text:
            self.source = Source(source.path, self._text.encode(self._encoding))
            self.root = parse_xml(self.source)
        self._inside: dict[Element, str] = {}
        self._after: dict[Element, str] = {}
        self._first: dict[Element, str] = {}
        self._instead: dict[Element, str] = {}

    def append(self, parent: Element, xml: str) -> None:
        self._inside[parent] = self._inside.get(parent, "") + xml

    def prepend(self, parent: Element, xml: str) -> None:
        self._first[parent] = self._first.get(parent, "") + xml

    def add_after(self, sibling: Element, xml: str) -> None:
        self._after[sibling] = self._after.get(sibling, "") + xml

    def replace(self, element: Element, xml: str) -> None:
        """Put `xml` in place of an element that has content, and no other edit inside it."""
        self._instead[element] = xml

    def content(self) -> bytes:
        text = edited(self._text, self._edits())
        return text.encode(self._encoding, errors="xmlcharrefreplace")

    def _edits(self) -> Iterable[Edit]:
        """Place the insertions, by walking the tags in step with the elements, which lack
        positions.
        """
        elements, open_ = self.root.iter(), list[Element]()
        touched = {*self._first, *self._inside, *self._after, *self._instead}
        starts: dict[Element, int] = {}
        for tag in _TOKEN.finditer(self._text) if touched else ():
            if tag[1] is None:
                continue
            if tag[1]:
                if (element := open_.pop()) in self._instead:
                    start = starts[element]
                    yield Edit(start, self._instead[element], tag.end() - start)
                elif element in touched:
                    yield Edit(tag.start(), self._inside.get(element, ""))
                    yield Edit(tag.end(), self._after.get(element, ""))
            elif tag[0][-2] != "/":
                open_.append(element := next(elements))
                if element in self._instead:
                    starts[element] = tag.start()
                elif element in touched:
                    yield Edit(tag.end(), self._first.get(element, ""))
            elif (element := next(elements)) in touched:
                if inside := self._first.get(element, "") + self._inside.get(element, ""):
                    name = re.split(r"[\s/]", tag[0][1:], maxsplit=1)[0]
                    yield Edit(tag.end() - 2, f">{inside}</{name}{_MARKER}", 2)
                yield Edit(tag.end(), self._after.get(element, ""))


def in_namespace_of(parent: Element, xml: str) -> str:
    """New elements, with the prefix that the file gives to its own."""
    return re.sub("<(/?)", rf"<\1{parent.prefix}:", xml) if parent.prefix else xml
