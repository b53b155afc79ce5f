"""Recognise the sources of books that Reread has no reader for, and say what to give instead."""

import re

from reread.formats.io.source import Source
from reread.messages import Message

_LATEX_SUFFIXES = (".tex", ".ltx", ".latex", ".rnw")
UNREAD_SUFFIXES = (*_LATEX_SUFFIXES, ".ptx")

_LATEX_START = re.compile(
    r"(?:\s*+%.*+)*+\s*+\\(?:(?:document(?:class|style)|RequirePackage|usepackage|DocumentMetadata|"
    r"PassOptionsToPackage|chapter|(?:sub)?section)\*? ?[\[{]|begin\{(?:document|frame)\})"
)
_XML_ROOT = re.compile(r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*+<([\w:]+)([^>]*)>", re.S)
_PRETEXT_DIVISIONS = ("book", "article", "part", "chapter", "section", "subsection", "appendix")


def refusal(source: Source) -> Message | None:
    """Why a file in LaTeX or PreTeXt is not read, or None if it is in neither."""
    if source.container != "text":
        return None
    head, suffix = source.text[:20_000], source.path.suffix.lower()
    if _is_pretext(head, suffix):
        return _pretext(source.path)
    if suffix in _LATEX_SUFFIXES and re.search(r"\\[a-zA-Z]{2}", head):
        return _latex(source.path)
    # Markdown may open with a LaTeX command, for Pandoc to pass on.
    is_markdown = re.search(r"^#{1,6} ", head, re.M) and "\\begin{document}" not in head
    return _latex(source.path) if _LATEX_START.match(head) and not is_markdown else None


def refusal_by_name(file: str) -> Message:
    """Why a file with one of `UNREAD_SUFFIXES` is not read."""
    return _latex(file) if file.lower().endswith(_LATEX_SUFFIXES) else _pretext(file)


def _is_pretext(head: str, suffix: str) -> bool:
    root = _XML_ROOT.match(head)
    if not root:
        return False
    if suffix == ".ptx" or root[1] in ("pretext", "mathbook"):
        return True
    is_titled = head[root.end() :].lstrip().startswith("<title>")
    return root[1] in _PRETEXT_DIVISIONS and "xmlns=" not in root[2] and is_titled and "<p>" in head


def _latex(file: object) -> Message:
    return Message(
        "{file} is LaTeX source, which Reread can't read. Compile it, and give the PDF.", file=file
    )


def _pretext(file: object) -> Message:
    return Message(
        "{file} is PreTeXt source, which Reread can't read. Build it for print, and give the PDF.",
        file=file,
    )
