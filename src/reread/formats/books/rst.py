"""Books in reStructuredText: plain text, less its comments and Runestone's questions and keys."""

import re
from textwrap import dedent

from reread.content import Exercise, Place, Skipped
from reread.formats.banks.choices import kind_of
from reread.formats.books.plain_text import read_text
from reread.formats.books.stream import NOT_TEXT, Document, Item
from reread.formats.io.source import Source
from reread.formats.markup.tex import tidy
from reread.messages import Message

_MARKUP = re.compile(r"( *)\.\.(?: +([\w:-]+?) ?::(?= |$)(.*)| +[^\[ ].*| *)")
_OPTION = re.compile(r"^:([\w-]+):(?!`)(.*(?:\n +\S.*)*)", re.M)
_CHOICE = re.compile(r"^(?:[-*+]|#\.) +((?:.*\n)+?) +([-+]) +(.*(?:\n+ +\S.*)*)", re.M)
_MULTIPLE_CHOICE = ("mchoice", "mchoicemf", "mchoicema")
_OTHER_QUESTIONS = (
    *("fillintheblank", "parsonsprob", "hparsons", "dragndrop", "matching", "clickablearea"),
    *("shortanswer", "poll", "selectquestion", "webwork"),
)
_KEY = re.compile(r"(?i)answer|solution|instructoronly")
_GRADED = re.compile(r"^ *(:autograde:|~~~~ *$)", re.M)
_NOT_READ = Message("Reread can't read this question, and it is not searched as book text")


def read_document(source: Source, book: str | None) -> Document:
    lines = source.text.replace("\f", "").expandtabs().split("\n")
    taken: list[Item] = []
    for start, line in enumerate(lines):
        markup = _MARKUP.fullmatch(line)
        if not markup:
            continue
        end = _block_end(lines, start, len(markup[1]))
        if markup[2]:
            body = dedent("\n".join(lines[start + 1 : end]))
            place = Place(source.home[1], start + 1)
            item = _directive(markup[2].lower(), markup[3].strip(), body, place)
            if item is None:
                continue
            taken.append(item)
        elif line.strip() == ".." and not "".join(lines[start + 1 : start + 2]).strip():
            end = start + 1  # an empty comment takes nothing with it
        lines[start:end] = [""] * (end - start)
    document = read_text("\n".join(lines), source)
    return document._replace(items=sorted([*document.items, *taken], key=_line_number))


def _line_number(item: Item) -> int:
    place = getattr(item, "place", None)
    return place.line if place else 0


def _block_end(lines: list[str], start: int, indent: int) -> int:
    """The index of the first line after `start` that is not indented below it."""
    following = range(start + 1, len(lines))
    return next((i for i in following if lines[i][: indent + 1].strip()), len(lines))


def _directive(name: str, argument: str, body: str, place: Place) -> Item | None:
    """What a question or an answer becomes, or None for a directive that holds book text."""
    what = f"{name} {argument}".strip()[:80]
    options = body.partition("\n\n")[0] if body.startswith(":") else ""
    if name in _MULTIPLE_CHOICE:
        question = _multiple_choice(options, body[len(options) :], place)
        return question or Skipped(what, _NOT_READ, place)
    if name in _OTHER_QUESTIONS or (name in ("activecode", "actex") and _GRADED.search(body)):
        return Skipped(what, _NOT_READ, place)
    if name in ("reveal", "tab") and _KEY.search(argument + options):
        return Skipped(what, NOT_TEXT["answers"], place)
    return None


def _multiple_choice(options: str, stem: str, place: Place) -> Exercise | None:
    """Read a question whose choices are its options, or a list with + before the right feedback."""
    fields = {name.lower(): _plain(value) for name, value in _OPTION.findall(options)}
    letters = sorted(name.removeprefix("answer_") for name in fields if name.startswith("answer_"))
    correct = re.findall(r"\w", fields.get("correct", "").lower())
    rows = [
        (fields[f"answer_{letter}"], letter in correct, fields.get(f"feedback_{letter}", ""))
        for letter in letters
    ]
    if not rows:
        stem, *items = re.split(r"\n(?=(?:[-*+]|#\.) )", stem)
        listed = [_CHOICE.match(item) for item in items]
        if not all(listed):
            return None
        rows = [(_plain(m[1]), m[2] == "+", _plain(m[3])) for m in listed if m]
    choices = tuple(choice for choice, _, _ in rows)
    answers = tuple(choice for choice, is_right, _ in rows if is_right)
    text = _stem(stem)
    needs_picture = re.search(r"\.\. (image|figure)::", stem + options)
    if needs_picture or not (text and answers and all(choices)):
        return None
    right_first = sorted(rows, key=lambda row: not row[1])
    feedback = tuple(said for _, _, said in right_first if said)
    return Exercise(
        "", text, choices, answers, kind_of(choices, answers), place=place, feedback=feedback
    )


def _stem(text: str) -> str:
    """A question's paragraphs, and its listings with their lines and indentation."""
    text = re.sub(r"^\.\. .*(\n +:[\w-]+:.*)*|^::$|(?<=:):$", "", text, flags=re.M)
    blocks = (block.strip("\n") for block in text.split("\n\n") if block.strip())
    return "\n".join(block if block[0] == " " else _plain(block) for block in blocks)


def _plain(text: str) -> str:
    """Text on one line, without the marks of literals, maths and bold type."""
    text = re.sub(r":math:`([^`]+)`", r"$\1$", " ".join(text.split()))
    return tidy(re.sub(r"``(.+?)``|(?<!\w)\*\*(\w[^*]*)\*\*", r"\1\2", text))
