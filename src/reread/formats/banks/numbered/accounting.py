"""Check that each line of a list became what it looks like: a stem, a choice or an answer.

These checks know no layout. They compare a question with the others in its file, and look for
the traces that any misread layout leaves.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from reread.content import Doubt, Exercise, Place
from reread.formats.banks.choices import ASKS
from reread.formats.banks.numbered.items import Item
from reread.formats.banks.numbered.syntax import NUMBER, OPTION, Line, letter_of, outside_code
from reread.messages import Message

_ANSWER_WORD = re.compile(
    r"(?i)(?:\b(?:ans|answer|svar|antwort|réponse|respuesta|resposta|risposta)\b\W{0,4}"
    r"(?:is |will be )?\(?[a-e]\W{0,2}$|\b(?:answer|ans|explanation) ?[:=]|correct ?: ?(?:true|\"))"
)
_LABELS_IN_A_ROW = re.compile(r"(?:^|[\s\"|])\(?[aA] ?[.)].{1,200}?[\s\"|,]\(?[bB] ?[.)]\s")
_LOOSE_LETTER = re.compile(r"\W{0,8}([a-eA-E]) ?[^\w\s'’=(.,;]")
_SIGN = re.compile(r"^[^\w\s]+|[^\w\s]+$|[(\[][^\W\d]+[)\]]$")
_PUNCTUATION = ".,;:!?()[]{}\"'`$%“”’"
_SHORT_LINE = 80  # characters
_FEWEST_ALIKE = 3  # questions


class Reading(NamedTuple):
    """A question as it was read, with the lines that it was read from."""

    item: Item
    exercise: Exercise
    place: Place


def odd_questions(readings: Sequence[Reading]) -> Iterator[Doubt]:
    """Report each question that holds lines of another kind, or is unlike its neighbours."""
    with_choices = [each.exercise for each in readings if each.exercise.choices]
    is_mostly_choice = 4 * len(with_choices) >= 3 * len(readings)
    are_single = 2 * sum(map(_has_long_choice, with_choices)) <= len(with_choices)
    for at, (item, exercise, place) in enumerate(readings):
        if item.type or not exercise.text.strip():
            continue
        neighbours = [*readings[at - 1 : at], *readings[at + 1 : at + 2]]
        is_amid_choices = sum(bool(each.exercise.choices) for each in neighbours) == 2
        why = _fault_in_choices(item, exercise, are_single) or _fault_in_stem(item, exercise)
        if not (why or exercise.choices or item.is_closed) and is_mostly_choice and is_amid_choices:
            why = Message("it has no choices, though the questions around it have")
        if why:
            start = " ".join(exercise.text.split())[:40]
            yield Doubt(Message("the question “{question}”", question=start), why, place)


def _has_long_choice(exercise: Exercise) -> bool:
    return any("\n" in choice for choice in exercise.choices)


def _fault_in_choices(item: Item, exercise: Exercise, are_single: bool) -> Message | None:
    if not exercise.choices:
        return None
    *others, last = exercise.choices
    below = last.split("\n")[1:]
    is_wrapped = len(below) == 1 and (below[0][:1].islower() or len(last) > _SHORT_LINE + 20)
    runs_on = below and are_single and not is_wrapped and not any("\n" in each for each in others)
    letters = "".join(letter_of(line) for line in _prose(item.lines[1:])).rpartition("a")[2]
    is_repeated = len(set(letters)) < len(letters)
    if runs_on or is_repeated or any(map(_ANSWER_WORD.search, exercise.choices)):
        return Message("its choices seem to hold an answer or other text. Put that on its own line")
    return None


def _fault_in_stem(item: Item, exercise: Exercise) -> Message | None:
    texts = [line.text.strip() for line in _prose(_lines_of(exercise.text))]
    if not (exercise.choices or exercise.html or re.search(r"\w\w|[=+\d]", exercise.text)):
        return Message("it has no words, and may be an answer")
    if any(NUMBER.match(text) and text.endswith("?") for text in texts[1:]) and item.has_letters:
        return Message("it seems to hold another question. Give each a number of its own")
    if exercise.choices or exercise.instruction:
        return None
    if not item.is_closed and any(map(_ANSWER_WORD.search, texts)):
        return Message("its text seems to hold its answer. Put that on a line after “Answer:”")
    if _holds_choices(texts) or (item.answer and item.answer.strip() in texts[1:]):
        return Message("its text seems to hold choices. Write them as a), b), c), one to a line")
    return None


def _lines_of(text: str) -> list[Line]:
    return [Line(0, each) for each in text.split("\n")]


def _prose(lines: Sequence[Line]) -> list[Line]:
    return [lines[position] for position in outside_code(lines)]


def _holds_choices(texts: Sequence[str]) -> bool:
    """Whether lines that set no task have letters, or are short and end a question."""
    if any(ASKS.search(text) for text in texts[1:]):
        return False
    letters = [found[1].lower() for text in texts[1:] if (found := _LOOSE_LETTER.match(text))]
    if texts and texts[0].endswith("?"):
        is_run = 3 < len(texts) < 8 and all(len(text) < _SHORT_LINE for text in texts[1:])
        return is_run or bool(letters) or any(map(_LABELS_IN_A_ROW.search, texts))
    rows = [text for text in texts if _LABELS_IN_A_ROW.search(text.partition("?")[2])]
    return any(not ASKS.search(row.partition("?")[2]) for row in rows)


def unread_marks(readings: Sequence[Reading]) -> Iterator[Doubt]:
    """Report a sign or type that sets one choice apart in most questions that have no answer."""
    unanswered = [
        each for each in readings if len(each.exercise.choices) > 2 and not each.exercise.answers
    ]
    uses = Counter[str]()
    for item, _, _ in unanswered:
        looks = Counter(look for line in item.lines[1:] if letter_of(line) for look in _looks(line))
        uses.update(look for look, count in looks.items() if count == 1)
    most = max(uses.values(), default=0)
    if most >= _FEWEST_ALIKE and 2 * most > len(unanswered):
        why = Message(
            "one choice stands out in most questions, but its mark was not understood. Put * "
            "before the right choice's letter"
        )
        yield Doubt(Message("the right answers"), why, unanswered[0].place)


def _looks(choice: Line) -> set[str]:
    """Name what may set a choice apart: its signs, type, colour and indent."""
    text = OPTION.sub("", choice.text, 1).strip()
    looks = {sign for sign in _SIGN.findall(text) if sign.strip(_PUNCTUATION)}
    looks |= {"bold"} if any(run and run in text for run in choice.bold) else set()
    looks |= {"indent"} if choice.text[:1].isspace() else set()
    return looks | set(re.findall(r"</(\w+)>", text)) | ({choice.ink} - {""})


def lost_text(
    left_out: Sequence[tuple[str, Place]], readings: Sequence[Reading]
) -> Iterator[Doubt]:
    """Report skipped text that looks like a question, or is frequent where answers are missing."""
    asked = [(text, place) for text, place in left_out if _is_question(text)]
    for text, place in asked:
        start = " ".join(text.split())[:40]
        why = Message("it was left out. Give it a number, and write its choices as a), b), c)")
        yield Doubt(Message("the question “{question}”", question=start), why, place)
    unanswered = sum(not (each.item.is_closed or each.exercise.answers) for each in readings)
    is_frequent = 4 * len(left_out) >= 3 * unanswered and 2 * unanswered > len(readings)
    if not asked and is_frequent and len(left_out) > _FEWEST_ALIKE:
        why = Message("it was left out, and may hold answers. Start an answer with “Answer:”")
        yield Doubt(Message("the text between the questions"), why, left_out[1][1])


def _is_question(text: str) -> bool:
    lines = _prose(_lines_of(text))
    asks = any(line.text.rstrip(" {").endswith("?") for line in lines[:2])
    return asks or sum(bool(_LOOSE_LETTER.match(line.text)) for line in lines) > 1
