"""Tell each format of questions from the start of a file, without parsing it."""

import re
from collections.abc import Iterator
from typing import TYPE_CHECKING

from reread.formats.io.source import Source
from reread.formats.tables import values

if TYPE_CHECKING:
    from reread.formats.io.files import Files

_WORD = "(?i:question|exercise|problem|task|fråga|uppgift|övning|frage|aufgabe|q)"
NUMBER = re.compile(
    rf"\s*(?:{_WORD} ?"
    r"(\d{1,5}(?:\.\d{1,3})?)(?:[.:)]\s*|\s+|$)"
    r"|(\d\d?\.\d{1,3})[.):]?\s+(?=[A-ZÅÄÖÜ][a-zåäöü ])"
    r"|\(?(\d{1,5})(?:\)\s*|[.:](?:\s+|(?=[^\W\d])|$)))"
)
OPTION = re.compile(r"\s*(\*\s*)?\(?([a-zA-Z])(?:\)\s*|[.:]\s+|\.(?=\w\w))")
PART = re.compile(
    rf"\s*(?:{_WORD} ?(\d{{1,3}})\.? ?\(?([a-h])(?:[.:)]\s*|\s+(?![a-zåäöü])|$)"
    r"|(\d{1,3})(?:[.)]? ?\(?([a-h])\)\s*|([a-h])(?:[.:]\s+|\s+(?=[A-ZÅÄÖÜ][a-zåäöü]))))"
)
"""A number with a part's letter, such as "2a)", "2. (a)" or "Aufgabe 2a"."""
_POINTS = rf"(?i:(?:(?:max\.?|total):? ?)?(?:_* ?/ ?)?{values.NUMBER} ?{values.POINTS})"
_BRACKETED = rf"[(\[] ?{_POINTS} ?[)\]]"
STATED_POINTS = re.compile(
    rf"^\s*{_BRACKETED}:?\s*"
    rf"|(?:^|\s)(?:{_BRACKETED}|_{{0,20}} ?/ ?{_POINTS})\s*$"
    rf"|(?:^|(?<=[.?!:_])\s|\t)(?:{_POINTS}|\[\d\d?\]|\(\d/\d/\d\))\s*$"
)
"""The points at the start or end of a line: "(2 P.)", "[3 marks]", "__ / 4 p", "[2]", "(2/1/0)"."""
ANSWER = re.compile(
    r"\s*(?i:(?:correct |right )?answers?|ans|correct|(?:rätt )?svar|facit"
    r"|(?:richtige )?antwort|lösung)\s*:\s*"
)

_TOP = 30_000
_LONGEST_TASK, _USUAL_TASK = 700, 300  # characters, on average
_ROOT = re.compile(r"\s*(?:(?:<\?.*?\?>|<!--.*?-->|<!D[^>]*>)\s*)*+<(?:\w+:)?(\w+)", re.DOTALL)
_QTI = ("questestinterop", "assessmentItem")
_GIFT_ANSWERS = re.compile(r"\{\s*(?:[=~#]|(?:T|F|TRUE|FALSE)\s*[#}]|\}\W*$|\d:[A-Z]+:)")
_BOOKISH = re.compile(r"^(?:```|~~~|#{1,6} \w.*\n\s*\n)", re.MULTILINE)


def is_moodle(source: Source) -> bool:
    return _root(source.data) == "quiz"


def is_qti_file(source: Source) -> bool:
    return _root(source.data) in _QTI


def qti_members(files: "Files", roots: tuple[str, ...] = _QTI) -> Iterator[str]:
    """Yield the names of the XML files whose root element is one of `roots`."""
    for name in files.names:
        if name.lower().endswith((".xml", ".qti", ".dat")) and _root(files.read(name)) in roots:
            yield name


def has_qti(source: Source) -> bool:
    return next(qti_members(source.files), None) is not None


def is_qti_package(source: Source) -> bool:
    """Whether a package holds only QTI. One with web pages too is taken for a book."""
    if source.is_folder and "imsmanifest.xml" not in source.files:
        return False
    names = source.files.names
    if "[Content_Types].xml" in names or any(n.endswith((".html", ".xhtml")) for n in names):
        return False
    return has_qti(source)


def is_gift(source: Source) -> bool:
    top = source.text[:_TOP]
    if top.lstrip().startswith(("$CATEGORY:", "// question:")):
        return True
    if "{" not in top:
        return False
    blocks = [block for block in _blocks(top) if block[0] not in "=~{}"]
    asked = [block for block in _blocks(top) if _GIFT_ANSWERS.search(block)]
    is_prose = _BOOKISH.search(top) and not re.search(r"(?m)^::[^:\n].*::", top)
    return bool(asked) and 2 * len(asked) >= len(blocks) and not is_prose and not _is_other(top)


def has_gift(source: Source) -> bool:
    top = source.text[:_TOP]
    return bool(re.search(r"(?m)^(::[^:\n].*::|\$CATEGORY:)", top)) and not _is_other(top)


def is_aiken(source: Source) -> bool:
    top = source.text[:_TOP]
    lines = [line for line in top.split("\n") if line.strip()]
    keyed = any(map(ANSWER.match, lines)) and not _BOOKISH.search(top)
    return keyed and _share(lines, OPTION, ANSWER, NUMBER) >= 0.35 and not _is_other(top)


def is_question_sheet(source: Source) -> bool:
    """Whether most lines are choices, nearly all are numbered questions, or it is a paper test."""
    lines = _top_lines(source)
    if _is_paper_test(lines):
        return True
    numbered = [line for line in lines if NUMBER.match(line)]
    if len(lines) < 3 or not numbered:
        return False
    asks = 7 * sum("?" in line for line in numbered) >= len(numbered)
    return _share(lines, OPTION) >= 0.6 or (asks and _share(lines, NUMBER, OPTION, ANSWER) >= 0.75)


def _is_paper_test(lines: list[str]) -> bool:
    """Whether short tasks follow each other, which state their points or are called tasks."""
    numbers = [NUMBER.match(line) or PART.match(line) for line in lines]
    rests = [line[n.end() :] if n else line for n, line in zip(numbers, lines, strict=True)]
    with_points = sum(bool(STATED_POINTS.search(rest)) for rest in rests)
    named = sum(bool(number and number[1]) for number in numbers)
    tasks = max(with_points, named)
    is_short = sum(map(len, lines)) <= tasks * (_LONGEST_TASK if with_points > 1 else _USUAL_TASK)
    return tasks > 1 and is_short and any(numbers[:20])


def is_numbered_list(source: Source) -> bool:
    """Whether a file may be a list of questions: numbered from its start, with little else."""
    if source.container == "zip":
        return "word/document.xml" in source.archive
    return starts_as_list(_top_lines(source))


def starts_as_list(lines: list[str]) -> bool:
    marked = [any(mark.match(line) for mark in (NUMBER, PART, OPTION, ANSWER)) for line in lines]
    is_dense = sum(marked) * 500 >= sum(map(len, lines)) and sum(marked) * 8 >= len(lines)
    return (any(marked[:20]) and is_dense) or _is_paper_test(lines)


def _top_lines(source: Source) -> list[str]:
    if source.container == "text":
        top = source.text[:_TOP]
        return [] if _is_other(top) else [line for line in top.split("\n") if line.strip()]
    if "word/document.xml" not in source.archive:
        return []
    xml = source.archive.read("word/document.xml")[: 5 * _TOP].decode(errors="ignore")
    lines = [
        (p, re.sub("<[^<>]*>", "", p.replace("<w:tab/>", "\t")).strip())
        for p in xml.split("</w:p>")
    ]
    listed = re.compile('<w:numPr|<w:pStyle w:val="List ?Num')  # Word adds the labels itself
    return [
        f"1. {text}" if listed.search(p) and not OPTION.match(text) else text
        for p, text in lines
        if text
    ]


def _share(lines: list[str], *patterns: re.Pattern[str]) -> float:
    return sum(any(p.match(line) for p in patterns) for line in lines) / max(len(lines), 1)


def _blocks(text: str) -> list[str]:
    blocks = re.split(r"\n[ \t]*\n", re.sub(r"(?m)^[ \t]*(//|\$CATEGORY:).*\n?", "", text))
    return [block.strip() for block in blocks if block.strip()]


def _is_other(top: str) -> bool:
    """XML, HTML, JSON and tables may all hold what looks like questions in text."""
    first = top.lstrip()[:200].partition("\n")[0]
    is_header = re.fullmatch(r"\"?[\w #]{1,30}\"?([,;\t]\"?\w[\w ]{0,30}\"?)+", first)
    return bool(is_header or re.match(r"(?i)<\?xml|<!doctype|<html|\{\\rtf|\[?\s*\{\s*\"", first))


def _root(data: bytes) -> str:
    """The name of an XML file's root element."""
    head = data[:_TOP].replace(b"\0", b"").decode("ascii", errors="ignore")
    found = _ROOT.match(head)
    return found[1] if found else ""
