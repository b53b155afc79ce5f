"""Choose each section's best gaps, and write them as choice and fill-the-blank questions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from reread.content import Bank, Book, Exercise
from reread.drafting.contrasts import find_contrasts
from reread.drafting.distractors import MOST as MOST_DISTRACTORS
from reread.drafting.distractors import Distractors
from reread.drafting.forms import head
from reread.drafting.gaps import DEFINITION, Gap, find_gaps
from reread.drafting.statements import BLANK, capitalised
from reread.drafting.typed import TypedAnswers
from reread.drafting.vocabulary import Vocabulary
from reread.drafting.writing import new_draft

ENOUGH, MOST = 3, 12
"""A section gets questions on key sentences only until it has `ENOUGH`, and `MOST` in all."""

_FEWEST_DISTRACTORS = 2
_KEY_TERM = 0.4
_FAIR = 0.6
_REPEAT = 0.5  # the share of its clues at which a stem asks the same as an earlier one


class _Options(NamedTuple):
    """A gap's right answers, the key first, and its wrong choices unless it is typed."""

    right: Sequence[str]
    wrong: Sequence[str] = ()


def draft_questions(
    book: Book, *, sections: Collection[str] | None = None, language: str | None = None
) -> Bank:
    """Draft choice and fill-the-blank questions from a book's definitions and key sentences.

    `sections` holds the ids of those to draft for, and `language` overrules detection. The same
    book always gives the same questions, with the same ids, in the book's order.
    """
    vocabulary = Vocabulary(book, language)
    gaps = [*find_gaps(vocabulary), *find_contrasts(vocabulary)]
    distractors = Distractors(vocabulary, gaps)
    typed = TypedAnswers(vocabulary, distractors.relations, gaps)
    by_section = defaultdict(list)
    for gap in gaps:
        by_section[gap.section].append(gap)
    drafts: dict[str, Exercise] = {}
    for position, section in enumerate(book.sections):
        if sections is None or section.id in sections:
            order = {passage.id: place for place, passage in enumerate(section.passages)}
            chosen = _best(by_section[position], distractors, typed)
            for gap in sorted(chosen, key=lambda gap: order[gap.passage.id]):
                question = _question(gap, chosen[gap], section.id)
                drafts.setdefault(question.id, question)
    return Bank("drafts", tuple(drafts.values()))


def _best(
    gaps: Sequence[Gap], distractors: Distractors, typed: TypedAnswers
) -> dict[Gap, _Options]:
    """Choose a section's gaps with their wrong choices. A term comes twice only to make `ENOUGH`.

    The weakest are offered only where they complete the `ENOUGH` that a diagnosis needs.
    """
    taken: dict[Gap, _Options] = {}

    def priority(gap: Gap) -> float:
        same_key = sum(_same_key(gap, other) for other in taken)
        return gap.worth - 0.3 * same_key - 0.25 * any(_answers(gap, other) for other in taken)

    waiting = list(gaps)
    while waiting and len(taken) < MOST:
        gap = max(waiting, key=priority)
        waiting.remove(gap)
        earlier = [other for other in taken if _same_key(gap, other)]
        if len(earlier) > 1 or any(_are_alike(gap, other) for other in earlier):
            continue
        if sum(_answers(gap, other) for other in taken) > 1:
            continue
        if options := _options(gap, distractors, typed):
            taken[gap] = options
        if len(taken) >= ENOUGH:
            waiting = [other for other in waiting if _adds_a_definition(other, taken)]
    if len(taken) < ENOUGH:
        return {gap: options for gap, options in taken.items() if gap.strength >= _FAIR}
    return taken


def _adds_a_definition(gap: Gap, taken: Iterable[Gap]) -> bool:
    is_new = not any(_same_key(gap, other) or _answers(gap, other) for other in taken)
    return gap.strength >= DEFINITION and is_new


def _same_key(gap: Gap, other: Gap) -> bool:
    if gap.opposites or other.opposites:
        return gap.answer == other.answer
    return gap.term is other.term


def _are_alike(gap: Gap, other: Gap) -> bool:
    return len(gap.clues & other.clues) >= _REPEAT * min(len(gap.clues), len(other.clues))


def _answers(gap: Gap, other: Gap) -> bool:
    """Whether two gaps state one fact, so that each shows the other's key."""
    mutual = gap.answer.lower() in other.stem.lower() and other.answer.lower() in gap.stem.lower()
    return mutual and _are_alike(gap, other)


def _options(gap: Gap, distractors: Distractors, typed: TypedAnswers) -> _Options | None:
    """Ask with choices, else for a typed answer, or not at all.

    Two wrong choices are enough only where both have the key's head word.
    """
    if gap.opposites:
        return _Options([gap.answer], gap.opposites)
    echoed = distractors.echoes.of(gap.term, gap.clues)
    if echoed >= set(gap.term.key.split()) - {"of"}:
        return None
    if gap.strength <= DEFINITION and gap.term.best < _KEY_TERM:
        return None
    wrong = distractors.for_gap(gap)
    noun = head(gap.answer).lower()
    is_close = gap.is_exact and " " in gap.answer and all(head(w).lower() == noun for w in wrong)
    fewest = _FEWEST_DISTRACTORS if is_close and gap.term.best >= _KEY_TERM else MOST_DISTRACTORS
    if len(wrong) < fewest and (accepted := typed.accepted(gap, echoed)):
        return _Options(accepted)
    return _Options([gap.answer], wrong) if len(wrong) >= fewest else None


def _question(gap: Gap, options: _Options, section: str) -> Exercise:
    right, wrong = options
    if gap.stem.startswith(BLANK):
        right, wrong = list(map(capitalised, right)), list(map(capitalised, wrong))
    return new_draft(gap.stem, right, wrong, section, gap.passage.id)
