"""A question's words as text and as safe HTML, and the pictures that they show."""

import re
from binascii import a2b_base64
from collections.abc import Callable
from hashlib import blake2b
from pathlib import PurePosixPath
from typing import NamedTuple
from urllib.parse import unquote

from reread.content import Skipped
from reread.formats.io.images import IMAGE_SUFFIXES
from reread.formats.io.wording import (
    pictures_named,
)
from reread.formats.markup.tex import ENVIRONMENT, MATHS, escape, tidy
from reread.messages import Message

Finder = Callable[[str], bytes | None]
"""From a picture's address to its content, if the bank has it."""

_TAGS = "p|div|table|pre|ul|ol|sub|sup|font|center|math|code|span|strong|em"
_MARKUP = re.compile(rf"</(?:{_TAGS})>|<br ?/?>|<img [^<>]*?src=", re.IGNORECASE)
_STRAY = re.compile(r"<(?![a-zA-Z][\w:-]*(?:\s*/?>|\s[^<>=]*+=[^<>]*+>)|/[a-zA-Z]|[!?])")
_NO_MARKUP = re.compile(
    r"\s*+(?:<div>)?(?:<p(?: [^<>]*)?>)?([^<&\\$\x00-\x08\xad]*+)(?:<br>)?(?:</p>)?(?:</div>)?\s*"
)
_INLINE = re.compile(r"\\\(((?:[^\\]|\\[^()])++)\\\)")
_DISPLAY = re.compile(r"\\\[((?:[^\\]|\\[^][])++)\\\]")
_BARE_TAG = re.compile(r"<(/?)([a-zA-Z]\w*)>")
_NEEDS_NO_END = ("br", "hr", "p", "li", "dd", "dt", "tr", "td", "th")
_BARE_ENVIRONMENT = re.compile(f"{MATHS.pattern}|{ENVIRONMENT}", re.DOTALL)
_CODE = re.compile(r"(`++)[^`]++\1")
_EMBEDDED = re.compile(r"data:image/(\w+)[^,]*;base64,")
_A_QUESTION = Message("A question")


class Rich(NamedTuple):
    text: str
    html: str = ""


def nowhere(_: str) -> None:
    return None


def plain(text: str) -> Rich:
    """Text in which nothing is markup but the brackets around TeX."""
    if "\\" in text:
        text = _INLINE.sub(lambda m: f"${m[1].strip()}$", text)
        text = _DISPLAY.sub(lambda m: f"$${m[1].strip()}$$", text)
        text = _BARE_ENVIRONMENT.sub(lambda m: f"$${m[0]}$$" if m["name"] else m[0], text)
    return Rich(tidy(text))


class Pictures:
    """Reads a bank's HTML, and keeps the pictures in it under names made from their content."""

    def __init__(self) -> None:
        self.files: dict[str, bytes] = {}
        self._missing: dict[str, None] = {}

    def html(self, markup: str, find: Finder = nowhere) -> Rich:
        if prose := _NO_MARKUP.fullmatch(markup):  # as most are, and many times as fast
            return Rich(tidy(" ".join(prose[1].split())))
        from reread.formats.markup.html import read_fragment

        markup = _STRAY.sub("&lt;", markup)
        text, html = read_fragment(markup, lambda address: self._add(address, find), _A_QUESTION)
        return Rich(text or "[picture]", html) if text or "<img" in html else Rich("")

    def typed(self, text: str, find: Finder = nowhere) -> Rich:
        """Read text that may be HTML. A line end breaks the line, unless tags do that."""
        text = _with_mentions_escaped(text)
        if not re.search(r"<(p|br|div|table|pre|[ou]l|math)\b", text):
            text = text.strip().replace("\n", "<br>")
        return self.html(text, find)

    def guessed(self, text: str, find: Finder = nowhere) -> Rich:
        """Read text from a format without markup, as HTML only if it plainly is."""
        if "<" not in text or not _MARKUP.search(_CODE.sub("", text)):
            return plain(text)
        markup = re.sub(r"(?s)(?<=<pre>)(?:(?!</?pre>).)++(?=</pre>)", _listing, text)
        rich = self.typed(markup, find)
        return plain(text) if _is_about_html(text, rich) else rich

    def lacks(self, address: str) -> None:
        """Note a picture that the bank names but doesn't hold."""
        self._missing[address] = None

    def skipped(self) -> list[Skipped]:
        if not self._missing:
            return []
        why = Message("not in the file, and other sites are never asked; the questions are kept")
        return [Skipped(pictures_named(self._missing), why)]

    def _add(self, address: str, find: Finder) -> str:
        path = unquote(address.partition("?")[0])
        try:
            if embedded := _EMBEDDED.match(address):
                data: bytes | None = a2b_base64(path[embedded.end() :] + "==")
                path = f"picture.{embedded[1]}"
            else:
                data = find(path) if path.lower().endswith(IMAGE_SUFFIXES) else None
        except ValueError:
            data = None
        if not data or not path.lower().endswith(IMAGE_SUFFIXES):
            self._missing[path] = None
            return ""
        name = blake2b(data, digest_size=8).hexdigest() + PurePosixPath("x" + path).suffix.lower()
        self.files[name] = data
        return name


def _with_mentions_escaped(text: str) -> str:
    """Escape each tag that is talked about, as in "List<String>": it has no end, or no start."""
    if "<" not in text:
        return text
    lower = text.lower()
    opened, closed = set(re.findall(r"<(\w+)", lower)), set(re.findall(r"</(\w+)", lower))
    is_alone = bool(_BARE_TAG.fullmatch(text.strip()))

    def escaped(tag: re.Match[str]) -> str:
        name = tag[2].lower()
        is_word = re.fullmatch(r" <p>(?: [a-z]|[?,].?)", text[tag.start() - 1 : tag.end() + 2])
        is_paired = name in opened and name in closed
        is_markup = is_paired or (name in _NEEDS_NO_END and not is_word)
        return tag[0] if is_markup and not is_alone else escape(tag[0])

    return _BARE_TAG.sub(escaped, text)


def _listing(code: re.Match[str]) -> str:
    return code[0] if "&lt;" in code[0] or code[0].startswith("<code") else escape(code[0])


def _is_about_html(text: str, rich: Rich) -> bool:
    """Whether tags are the question's subject, as in "What does </b> do?"."""
    if not rich.text or (rich.text == "[picture]" and "src=" not in rich.html):
        return True
    opened = set(re.findall(r"<(\w+)", text.lower()))
    if set(re.findall(r"</(\w+)>", text.lower())) - opened:
        return len(opened) < 2
    return bool(re.search(r"(?i)\b(tag|element)s?\b", rich.text)) and not re.match(
        r"<(p|div)", text
    )
