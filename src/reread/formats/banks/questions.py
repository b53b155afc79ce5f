"""Turn the named fields of rows or records into a bank."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from reread import limits
from reread.content import Bank, Exercise, Place, Skipped
from reread.content.questions import DRAFT_PREFIX
from reread.errors import InputError
from reread.formats.banks.choices import by_label, by_text, kind_of, without_labels
from reread.formats.banks.collector import NO_QUESTION_TEXT, unmatched_answer
from reread.formats.banks.quantities import with_decimal_points
from reread.formats.banks.rich import Pictures
from reread.formats.io.ids import Ids
from reread.formats.markup.tex import MATHS, tidy
from reread.messages import Message


class QuestionRow(NamedTuple):
    """One question's cells under each column of `QUESTION_COLUMNS`."""

    values: dict[str, list[str]]
    place: Place

    def cells(self, column: str) -> list[str]:
        return [tidy(cell) for cell in self.values.get(column, ())]

    def get(self, column: str) -> str:
        return " | ".join(filter(None, self.cells(column))) if column in self.values else ""


def build_bank(entries: Sequence[QuestionRow], name: str, where: object, unit: str) -> Bank:
    """Make a bank of rows. `where` and `unit` ("line" or "record") name places in messages."""
    limits.QUESTIONS.check(len(entries), where)
    asked = [entry for entry in entries if entry.get("question")]
    skipped = [
        Skipped(_position(unit, entry.place.line), NO_QUESTION_TEXT, entry.place)
        for entry in entries
        if not entry.get("question")
    ]
    ids = Ids(_given_ids(asked, where, unit))
    offered = [_choices(entry) for entry in asked]
    keys = [entry.get("answer") for entry in asked]
    exercises, pictures = [], Pictures()
    for entry, slots, key, answers in zip(
        asked, offered, keys, _answers(keys, offered), strict=True
    ):
        if len(listed := entry.cells("answer")) > 1 and {*listed} <= {*slots} - {""}:
            answers = tuple(listed)  # joined, a bar in a choice would part it in two
        if key and not answers:
            skipped.append(unmatched_answer(key, entry.place))
        text, html = pictures.guessed(entry.get("question"))
        shown = {slot: pictures.guessed(slot) for slot in slots if slot}
        choices = tuple(shown[slot].text for slot in slots if slot)
        answers = tuple(shown[answer].text for answer in answers) if shown else answers
        has_html = any(rich.html for rich in shown.values())
        exercises.append(
            Exercise(
                id=entry.get("id") or ids.for_content("q", text, *choices),
                text=text,
                choices=choices,
                answers=answers,
                kind=kind_of(choices, answers),
                solution=entry.get("solution"),
                category=entry.get("category"),
                section=re.sub(r"^(\d+),(\d+)$", r"\1.\2", entry.get("section")),
                passage=entry.get("passage_id"),
                drafted=entry.get("id").startswith(DRAFT_PREFIX) and bool(entry.get("passage_id")),
                html=html,
                place=entry.place,
                choices_html=tuple(shown[slot].html for slot in slots if slot) if has_html else (),
            )
        )
    skipped += pictures.skipped()
    return Bank(name, with_decimal_points(exercises), tuple(skipped), pictures.files)


def _position(unit: str, number: int) -> Message:
    if unit == "line":
        return Message("line {number}", number=number)
    return Message("record {number}", number=number)


def _given_ids(entries: Sequence[QuestionRow], where: object, unit: str) -> list[str]:
    lines: dict[str, list[int]] = {}
    for entry in entries:
        if given := entry.get("id"):
            lines.setdefault(given, []).append(entry.place.line)
    if repeated := [(given, found) for given, found in lines.items() if len(found) > 1]:
        given, found = repeated[0]
        sentences = [
            Message(
                "{file}: duplicate id {id!r}, in {first} and {second}.",
                file=where,
                id=given,
                first=_position(unit, found[0]),
                second=_position(unit, found[1]),
            )
        ]
        if others := len(repeated) - 1:
            sentences.append(
                Message.plural("{n} more is repeated too.", "{n} more are repeated too.", others)
            )
        sentences.append(Message("Give each question its own id, or leave the ids out."))
        raise InputError(Message.joined(sentences))
    return list(lines)


def _choices(entry: QuestionRow) -> list[str]:
    """The choices in order. An empty column keeps its place, since the key counts it."""
    if any(slots := entry.cells("choice")):
        return without_labels(slots[: max(i for i, slot in enumerate(slots) if slot) + 1])
    if any(wrong := entry.cells("distractor")):
        return sorted(filter(None, [entry.get("answer"), *wrong]))  # order gives nothing away
    return without_labels(_split(entry.get("choices")))


def _split(joined: str) -> list[str]:
    """Split at bars outside maths, else at line ends."""
    masked = MATHS.sub(lambda m: "x" * len(m[0]), joined) if "$" in joined else joined
    bar = r"\s\|(?=\s|$)" if " | " in masked else r"\|" if "|" in masked else "\n"
    cuts = [-1, *(match.end() - 1 for match in re.finditer(bar, masked))]
    parts = (joined[a + 1 : b].strip() for a, b in zip(cuts, [*cuts[1:], None], strict=True))
    return [part for part in parts if part]


def _answers(keys: list[str], offered: list[list[str]]) -> list[tuple[str, ...]]:
    """Find each key's choices. If "2" or "A" could be text or a label, the other keys decide."""
    pairs = list(zip(keys, offered, strict=True))
    texts = [by_text(key, choices) if key else () for key, choices in pairs]
    unmatched = [pair for pair, text in zip(pairs, texts, strict=True) if pair[1] and not text]
    from_zero = any(key == "0" for key, _ in unmatched) and not any(
        key == str(len(choices)) for key, choices in unmatched
    )
    labels = [
        by_label(key, choices, 0 if from_zero else 1) if key else () for key, choices in pairs
    ]
    lead = {True: 0, False: 0}  # of labels over texts, for keys that are numbers and other keys
    for key, text, label in zip(keys, texts, labels, strict=True):
        if label and not text:
            lead[key[0].isdigit()] += 1
        elif text and not label:
            lead = {numeric: count - 1 for numeric, count in lead.items()}
    return [
        (label if label and lead[key[0].isdigit()] > 0 else text or label)
        if choices
        else tuple(filter(None, key.split(" | ")))
        for (key, choices), text, label in zip(pairs, texts, labels, strict=True)
    ]


def pooled(banks: Sequence[Bank]) -> tuple[Exercise, ...]:
    """The questions of several banks. An id that two banks use gets its bank's name in front."""
    uses = Counter(exercise.id for bank in banks for exercise in bank)
    names = Ids()
    return tuple(
        replace(exercise, id=f"{name}:{exercise.id}") if uses[exercise.id] > 1 else exercise
        for bank in banks
        for name in [names.claim(bank.name)]
        for exercise in bank
    )
