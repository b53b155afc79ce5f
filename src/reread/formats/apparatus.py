"""Recognise what a book holds besides its teaching: exercises, keys, glossaries and lists.

A heading alone decides only when it can mean nothing else. "Solutions", "Exercise", "Problems"
and "References" are also topics, so what stands under them must bear the heading out.
"""

import re
from collections.abc import Callable
from typing import Literal

from reread.content import Passage, Skipped, Term
from reread.formats.exercise_text import NUMBERED, PROMPT, ExerciseCollector
from reread.formats.stream import MINOR, Content, Node

Role = Literal["exercises", "answers", "glossary", "contents", "index", "references"]

_ENTRY = re.compile(r"(?:[-•]\s+|\d+[.)]\s+)?([^:]{1,80}?)(?::\s+|\s+[-–—=|]\s+|—)(.+)")
_CITATION = re.compile(r"\b(1[5-9]|20)\d\d\b|https?:|www\.|ISBN|^\[\d+\]|^(-|\d+\.) .{,100}$")


def _asks(line: str) -> bool:
    return bool(PROMPT.search(line))


def _numbered(line: str) -> bool:
    return bool(NUMBERED.match(line))


def _short(line: str) -> bool:
    return len(line) < 120 and not line.endswith(".")


# Each row: a role, its headings, and a test that half of the text must pass (None: no test).
_ROLES: tuple[tuple[Role, str, Callable[[str], bool] | None], ...] = (
    (
        "exercises",
        "((review|practice|study|discussion|conceptual|critical thinking|multiple choice|"
        "comprehension|self (check|test|assessment)|homework|end of (chapter|section)|chapter|"
        "section|additional|challenge|quiz) )+(questions|exercises|problems|quiz)|quiz|"
        "(problems|questions|exercises) (and|&) (problems|questions|exercises)|problem set|"
        "questions for (review|discussion)|(check|test) your(self| understanding| knowledge)|"
        "(övnings|instuderings|repetitions|kontroll|diskussions)(uppgifter|frågor)|"
        "testa dig själv|(übungs|wiederholungs|kontroll|verständnis|test)(aufgaben|fragen)|"
        "teste dich( selbst)?",
        None,
    ),
    ("exercises", "exercises|övningar|übungen", lambda line: _asks(line) or _numbered(line)),
    (
        "exercises",
        "exercise|problems?|questions?|practice|review|homework|self (check|test)|short answer|"
        "multiple choice|true( or)? false|fill in the blanks?|critical thinking|"
        "övning|uppgift(er)?|fråg(a|or)|übung|aufgaben?|fragen?",
        _asks,
    ),
    (
        "answers",
        "answer keys?|(selected )?(answers|solutions|hints)( and (answers|solutions))? (to|for) "
        "(.* )?(exercises|questions|quiz|quizzes|(selected|practice|odd numbered|the) problems)|"
        "(exercise|quiz) (answers|solutions)|facit( till .*)?|lösningsförslag|musterlösungen|"
        "(svar|lösningar) (på|till) .*(uppgifter|frågor|övningar)(na)?|"
        "lösungen (zu|der) .*(aufgaben|fragen|übungen)",
        None,
    ),
    ("answers", "answers|solutions|svar|lösningar|antworten|lösungen", _numbered),
    (
        "glossary",
        "glossary|key (terms|words)|vocabulary|ordlista|begreppslista|(viktiga )?begrepp|"
        "nyckelord|glossar|(fach|schlüssel)begriffe",
        lambda line: bool(_ENTRY.fullmatch(line)) or _short(line),
    ),
    ("contents", "table of contents|innehållsförteckning|inhaltsverzeichnis", None),
    ("contents", "contents|innehåll|inhalt", _short),
    ("index", "(subject )?index|(sak|sach)?register|stichwortverzeichnis", _short),
    (
        "references",
        "bibliography|works cited|(käll|litteratur)förteckning|(literatur|quellen)verzeichnis",
        None,
    ),
    (
        "references",
        "references|sources|further reading|källor|referenser|litteratur|quellen|literatur",
        lambda line: bool(_CITATION.search(line)),
    ),
)
_ANY_ROLE = re.compile("|".join(f"(?:{headings})" for _, headings, _ in _ROLES))

_WHY = {
    "answers": "an answer key is not searched as book text",
    "contents": "a table of contents teaches nothing itself",
    "index": "an index teaches nothing itself",
    "references": "a list of references teaches nothing itself",
}


def set_apart(root: Node) -> None:
    """Replace each such heading, and all under it, with exercises, terms or a note of the skip."""
    collector = ExerciseCollector()

    def visit(path: tuple[Node, ...]) -> None:
        parent, kept = path[-1], []
        for node in parent.children:
            role = _role(node, after_exercises=collector.has_any)
            if role is None:
                kept.append(node)
                visit((*path, node))
                continue
            found: list[Content] = []
            if role == "exercises":
                collector.add_exercises(node, path, found)
            elif role == "glossary":
                found += _terms(node)
            else:
                if role == "answers":
                    collector.add_key(node, parent)
                found.append(Skipped(node.label, _WHY[role], node.place))
            # A minor node keeps the content in its place, and belongs to the parent's section.
            kept.append(Node(MINOR, "", node.place, content=found))
        parent.children = kept

    visit((root,))


def _role(node: Node, after_exercises: bool) -> Role | None:
    title = re.sub(r"[-–—/:.()\s]+", " ", node.title.casefold()).strip()
    title = re.sub(r"( (for|to|till|zu))?( (chapter|section|kapitel|avsnitt))?( \d+)+$", "", title)
    if len(title) > 80 or not _ANY_ROLE.fullmatch(title):
        return None
    lines = [line for passage in node.passages() for line in _statements(passage.text)]
    for role, headings, test in _ROLES:
        if not re.fullmatch(headings, title):
            continue
        if test is None:
            return role
        if role == "answers" and not after_exercises:
            continue
        if lines and 2 * sum(len(line) for line in lines if test(line)) >= sum(map(len, lines)):
            return role
    return None


def _statements(text: str) -> list[str]:
    """The lines of a passage, with choices and answers joined to the item that they belong to."""
    return [" ".join(s.split()) for s in re.split(r"\n(?!\s|\(?[a-hA-H][.)] |Answer:)", text)]


def _terms(glossary: Node) -> list[Content]:
    found: list[Content] = []
    for node in glossary.walk():
        found += [item for item in node.content if not isinstance(item, Passage)]
        passages = [item for item in node.content if isinstance(item, Passage)]
        if node is not glossary and len(passages) == 1 and not _ENTRY.match(passages[0].text):
            found.append(Term(node.title, passages[0].text))
            continue
        for passage in passages:
            for line in _statements(passage.text)[passage.kind == "table" :]:
                line = line.removeprefix("- ")
                bold = max((t for t in passage.terms if line.startswith(t)), key=len, default="")
                if bold:
                    found.append(Term(bold, line[len(bold) :].lstrip(" :.-–—|")))
                elif entry := _ENTRY.fullmatch(line):
                    found.append(Term(entry[1], entry[2]))
                elif _short(line) and not line.endswith(":"):
                    found += [Term(name.strip()) for name in line.split(",") if name.strip()]
                else:
                    found.append(Skipped(line[:60], "it is no glossary entry", passage.place))
    return found
