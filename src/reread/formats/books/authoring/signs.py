"""Recognise a file in LaTeX, PreTeXt or reStructuredText, without loading its reader."""

import re

from reread.formats.io.source import Source

LATEX_SUFFIXES = (".tex", ".ltx", ".latex")

_LATEX_START = re.compile(
    r"(?:\s*+%.*+)*+\s*+\\(?:(?:document(?:class|style)|RequirePackage|usepackage|DocumentMetadata|"
    r"PassOptionsToPackage|chapter|(?:sub)?section)\*? ?[\[{]|begin\{(?:document|frame)\})"
)
_CLASS = re.compile(
    r"^[^%\n]*?\\document(?:class|style)\s*(?:\[[^\]]*\](?:\s|%.*)*)?\{(.*?)\}", re.M
)
_BEGINS = re.compile(r"^[^%\n]*?\\begin\s*\{document\}", re.M)
_XML_ROOT = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*(?:\[.*?\]\s*)?>)*+<([\w:-]+)([^>]*)>", re.S
)
_DIVISIONS = ("book", "article", "part", "chapter", "section", "subsection", "appendix")
_QUESTION_SETS = ("exercises", "exercise", "worksheet", "reading-questions")


def is_latex(source: Source) -> bool:
    head, suffix = source.text[:20_000], source.path.suffix.lower()
    if suffix in (*LATEX_SUFFIXES, ".rnw"):
        return bool(re.search(r"\\[a-zA-Z]{2}|^%", head, re.M))
    # Markdown may open with a LaTeX command, for Pandoc to pass on.
    is_markdown = re.search(r"^#{1,6} ", head, re.M) and "\\begin{document}" not in head
    return bool(_LATEX_START.match(head)) and not is_markdown


def latex_class(text: str) -> str:
    found = _CLASS.search(text[:100_000]) if "\\document" in text else None
    return found[1] if found else ""


def is_whole_latex(text: str) -> bool:
    """Whether LaTeX has a preamble and a body, and so is no mere piece of a book."""
    return "{document}" in text and bool(_BEGINS.search(text))


def is_latex_exam(source: Source) -> bool:
    """Whether LaTeX has the exam class's questions, and no chapters to teach them."""
    return (
        is_latex(source) and "\\begin{questions}" in source.text and "\\chapter" not in source.text
    )


def xml_root(head: str) -> str:
    root = _XML_ROOT.match(head)
    return root[1] if root else ""


def is_pretext(source: Source) -> bool:
    head = source.text[:20_000]
    root = _XML_ROOT.match(head)
    if not root:
        return False
    if source.path.suffix.lower() == ".ptx" or root[1] in ("pretext", "mathbook"):
        return True
    is_titled = head[root.end() :].lstrip().startswith("<title>")
    is_division = root[1] in (*_DIVISIONS, *_QUESTION_SETS) and "xmlns=" not in root[2]
    return is_division and is_titled and ("<p>" in head or "<xi:include" in head)


def is_pretext_quiz(source: Source) -> bool:
    return is_pretext(source) and xml_root(source.text[:20_000]) in _QUESTION_SETS


def has_toctree(text: str) -> bool:
    return "toctree::" in text and bool(re.search(r"^ *\.\. +toctree::", text, re.M))
