"""Name the kinds of text file that Reread has no reader for, so that none passes for prose."""

import csv
import re
from collections import Counter
from typing import NamedTuple

from reread.formats.io.source import Source
from reread.messages import Message

_HEAD = 20_000
_PROSE_SUFFIXES = ("", ".txt", ".text")
_AS_BOOK = Message("Save or export it as PDF, DOCX or HTML.")


class _Kind(NamedTuple):
    """A language, known by its ending and one line with a `sign`, or else by several such lines."""

    name: str
    suffixes: tuple[str, ...]
    sign: str


_MARKUP = (
    _Kind("Typst", (".typ",), r"#(?:set|show|let|import|include|figure)\b"),
    _Kind("Org", (".org",), r"#\+\w+|:PROPERTIES:|\*{2,4} \w[^*\n]*$"),
    _Kind("MediaWiki", (".wiki", ".mediawiki"), r"(={2,5}) ?\w.*[^=]\1$"),
    _Kind("AsciiDoc", (".adoc", ".asciidoc"), r"={1,5} \w|:[\w-]+:(?: |$)|\[source|image::"),
    _Kind("Texinfo", (".texi", ".texinfo"), r"@(?:node|chapter|section|end|settitle) "),
    _Kind("Textile", (".textile",), r"(?:h[1-6]|bq)\. \w"),
    _Kind("roff", (".man", ".ms", ".1"), r"\.(?:TH|SH|PP|TP|NH|LP)\b"),
    _Kind("LyX", (".lyx",), r"\\(?:begin_layout|end_layout|lyxformat)"),
    _Kind("BibTeX", (".bib",), r"@\w+\{[^,\s]+,"),
)
_SUBTITLES = re.compile(r"(?m)^[\d:]{5,8}[,.]\d{3} --> ")
_FENCED = re.compile(r"(?ms)^(```|~~~).*?(?:^\1|\Z)")
_CODE = re.compile(
    r"(?:import|from [\w.]+ import|def|class|return|#include|package|using|func|fn|let|const|var|"
    r"public|private|function|SELECT|CREATE|INSERT)\b(?!.*[a-z]\.$)|"
    r"(?:if|for|while|else|elif|try)\b.*:$|"
    r"[\w.$\[\]\"'-]+ ?(?:[-+*:]?=|<-) ?\S|"  # an assignment
    r"[\w.]+\(.*[(),]$|"  # a call
    r".*(?:[{}]|[)\]\w];)$|[)\]}]+,?$|#!/"
)
_JSON = re.compile(r'(?:(?://|#).*\n)*(?:\[\s*)*(?:\{\s*["}]|\[\s*(?:"[^"\n]*"|[\d.]+),\s*["\d])')
_SETTING = re.compile(r"(?:- )?[a-z_][\w.-]*:(?: |$)")
_XML_ROOT = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*+<([\w:.-]+)[\s>/]", re.S)


def foreign_kind(source: Source, *, is_markdown: bool = False) -> Message | None:
    """Say what a text is and what to do, if it is no prose. It may pass for Markdown by chance."""
    head, suffix = source.text[:_HEAD].lstrip(), source.path.suffix.lower()
    if is_markdown and (suffix in _PROSE_SUFFIXES or "md" in suffix or "mark" in suffix):
        return None
    kind, advice = _document(head, suffix), _AS_BOOK
    if not kind:
        kind = _data(head, is_markdown) or _program(head, source.path.name, suffix)
        advice = Message("Check that it is the file that you meant.")
    if not kind:
        return None
    problem = Message("{file} is {kind}, which Reread can't read.", file=source.path, kind=kind)
    return Message.joined([problem, advice])


def _document(head: str, suffix: str) -> Message | None:
    if head.startswith("{\\rtf"):
        return Message("a document in {format}", format="RTF")
    if head.startswith("%!PS"):
        return Message("a document in {format}", format="PostScript")
    if re.match(r"(?:[\w-]+:.*\n(?:[ \t].*\n)*)*?MIME-Version:", head):
        return Message("an e-mail or a web archive (MHTML)")
    if len(_SUBTITLES.findall(head)) > 1:
        return Message("a video's subtitles")
    unfenced = _FENCED.sub("", head)
    signs = {kind: len(re.findall(f"(?m)^(?:{kind.sign})", unfenced)) for kind in _MARKUP}
    named = next((kind for kind in _MARKUP if suffix in kind.suffixes), None)
    found = named or next((kind for kind in _MARKUP if _is_marked(signs[kind], unfenced)), None)
    return Message("a document in {format}", format=found.name) if found else None


def _is_marked(signs: int, text: str) -> bool:
    return signs >= max(3, len(text) / 2500)


def _data(head: str, is_markdown: bool) -> Message | None:
    if _JSON.match(head) and not re.match(r"\[[\d, ]+\] \w", head):  # a citation opens no data
        return Message("data in {format}", format="JSON")
    root = None if is_markdown else _XML_ROOT.match(head)
    if root and (head[1] in "?!" or f"</{root[1]}>" in head or head.count("</") > 20):
        return Message("XML with the root element <{root}>", root=root[1][:40])
    lines = [line.strip() for line in head.split("\n")[:200] if line.strip(" \t-")[:1] not in "#"]
    if len(lines) > 2 and sum(bool(_SETTING.match(line)) for line in lines) > 0.6 * len(lines):
        return Message("data in {format}", format="YAML")
    return Message("a table (CSV) with no columns that are known") if _is_table(lines) else None


def _is_table(lines: list[str]) -> bool:
    """Whether nearly all rows have as many cells, unlike prose with a space after each comma."""
    for delimiter in ",;\t":
        rows = list(csv.reader(lines, delimiter=delimiter))
        full = Counter(len(row) for row in rows if len(row) > 1 and row[1][:1] != " ")
        if len(rows) > 2 and max(full.values(), default=0) > 0.8 * len(rows):
            return True
    return False


def _program(head: str, name: str, suffix: str) -> Message | None:
    """Know source code by its lines. With a language's own ending, fewer of them will do."""
    lines = [line.strip() for line in head.split("\n")]
    lines = [line for line in lines if line and not re.match(r"#[ #]|#$|//|/?\*|--|%", line)]
    share = sum(bool(_CODE.match(line[:300])) for line in lines) / max(len(lines), 1)
    if share > 0.1 and suffix not in _PROSE_SUFFIXES:
        from pygments.lexers import find_lexer_class_for_filename

        if lexer := find_lexer_class_for_filename(name):
            return Message("source code in {language}", language=lexer.name)
    return Message("source code") if share > 0.6 and len(lines) > 3 else None
