"""A note in a question's feedback, marked so that a later run knows it for its own."""

import re
from typing import NamedTuple

from reread.formats.markup.tex import MATHS, escape

_LONGEST_PASSAGE = 3_000
_UNPRINTABLE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]")

# The marks are part of what students are shown, so they outlive an LMS's import and export.
# Each is matched as it is, escaped for XML, and escaped for GIFT.
_HTML = (
    r"(?P<lt><|&lt;)(?:\w+:)?p (?:(?!&[lg]t;)[^<>]){0,200}?reread-note"
    r"(?:(?!reread-note|</(?:mat)?text>).)*?(?P=lt)/(?:\w+:)?p(?:>|&gt;)"
)
_PLAIN = r" ?\[(?:»|&#187;) (?:(?!\[»|\[&#187;|</(?:mat)?text>).)*? (?:«|&#171;)\]"
NOTE = rf"(?:{_HTML}|{_PLAIN})"
_NOTES = re.compile(NOTE)


class Note(NamedTuple):
    """What to reread, and perhaps the passage itself. Both are text, with TeX between dollars."""

    text: str
    passage: str = ""

    def html(self) -> str:
        """Return the note as one line of HTML that is also valid XHTML."""
        return "".join(
            '<p class="reread-note">' + escape(part).replace("\n", "<br/>") + "</p>"
            for part in self._parts()
        )

    def plain(self) -> str:
        text = " ".join(": ".join(self._parts()).split())
        return " [» " + text.replace("«]", "« ]").replace("[»", "[ »").replace("->", "→") + " «]"

    def _parts(self) -> list[str]:
        passage = self.passage
        if len(passage) > _LONGEST_PASSAGE:
            passage = passage[:_LONGEST_PASSAGE].rsplit(" ", 1)[0] + " …"
        return [_for_lms(part) for part in (self.text, passage) if part]


def without_notes(text: str) -> str:
    return _NOTES.sub("", text) if "reread-note" in text or "[»" in text or "[&#" in text else text


def _for_lms(text: str) -> str:
    """Drop unprintable characters, and put TeX in the brackets that Moodle and Canvas draw."""
    text = _UNPRINTABLE.sub("", text).replace("reread-note", "reread note")
    return MATHS.sub(lambda m: rf"\({m['inline'] or m['display']}\)", text)
