"""Write a draft as a question, and as a row of a table."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from hashlib import sha256
from random import Random

from reread.content import Exercise
from reread.content.questions import DRAFT_PREFIX
from reread.errors import InputError
from reread.formats.banks.choices import kind_of
from reread.messages import Message

COLUMNS = ("id", "question", "choices", "answer", "section", "passage_id")


def new_draft(
    stem: str, answers: Sequence[str], wrong: Iterable[str], section: str, passage: str
) -> Exercise:
    """Make a drafted question. Its id follows from its stem and key, so a decision on it lasts.

    The first of `answers` is the key, and the rest are other names that a student may type.
    """
    key, *others = answers
    digest = sha256(f"{stem}\n{key.lower()}".encode(errors="replace")).hexdigest()
    blank = Exercise(DRAFT_PREFIX + digest[:10], "", section=section, passage=passage, drafted=True)
    draft = reworded(blank, stem, key, wrong)
    return replace(draft, answers=(*draft.answers, *others))


def reworded(draft: Exercise, question: str, answer: str, wrong: Iterable[str]) -> Exercise:
    """Give a draft other words. Its id seeds the order of its choices."""
    question, answer = " ".join(question.split()), " ".join(answer.split())
    if not question or not answer:
        raise InputError(Message("Write both the question and its right answer."))
    given = (" ".join(choice.split()) for choice in ([wrong] if isinstance(wrong, str) else wrong))
    others = {choice.casefold(): choice for choice in given if choice}
    if answer.casefold() in others:
        raise InputError(Message("The right answer is among the wrong choices too. Take it out."))
    choices = sorted([answer, *others.values()]) if others else []
    Random(draft.id).shuffle(choices)
    return replace(
        draft,
        text=question,
        choices=tuple(choices),
        answers=(answer,),
        kind=kind_of(choices, [answer]),
        html="",
        choices_html=(),
    )


def as_row(draft: Exercise) -> dict[str, str]:
    """Return a draft under `COLUMNS`, as a table of questions holds it."""
    choices, answer = " | ".join(draft.choices), " | ".join(draft.answers)
    cells = (draft.id, draft.text, choices, answer, draft.section, draft.passage)
    return dict(zip(COLUMNS, cells, strict=True))
