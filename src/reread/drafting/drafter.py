"""Choose each section's best gaps, and write them as choice and fill-the-blank questions."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

from reread.content import Bank, Book, Exercise
from reread.drafting.contrasts import find_contrasts
from reread.drafting.distractors import Distractors
from reread.drafting.forms import head
from reread.drafting.gaps import DEFINITION, Gap, find_gaps
from reread.drafting.statements import BLANK, capitalised
from reread.drafting.vocabulary import Vocabulary
from reread.drafting.writing import new_draft

ENOUGH, MOST = 3, 12
"""A section gets questions on key sentences only until it has `ENOUGH`, and `MOST` in all."""

_FEWEST_DISTRACTORS = 2
_FAIR = 0.5
_SURE = 0.85  # the strength at which a student can be asked to type the term
_SURE_TERM = 0.2
_LONGEST_TYPED = 3  # words
_REPEAT = 0.5  # the share of its clues at which a stem asks the same as an earlier one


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
    by_section = defaultdict(list)
    for gap in gaps:
        by_section[gap.section].append(gap)
    drafts: dict[str, Exercise] = {}
    for position, section in enumerate(book.sections):
        if sections is None or section.id in sections:
            order = {passage.id: place for place, passage in enumerate(section.passages)}
            chosen = _best(by_section[position], distractors)
            for gap, wrong in sorted(chosen.items(), key=lambda pair: order[pair[0].passage.id]):
                question = _question(gap, wrong, section.id)
                drafts.setdefault(question.id, question)
    return Bank("drafts", tuple(drafts.values()))


def _best(gaps: Sequence[Gap], distractors: Distractors) -> dict[Gap, list[str]]:
    """Choose a section's gaps with their wrong choices. A term comes twice only to make `ENOUGH`.

    The weakest are offered only where they complete the `ENOUGH` that a diagnosis needs.
    """
    taken: dict[Gap, list[str]] = {}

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
        wrong = _wrong_choices(gap, distractors)
        if wrong is not None:
            taken[gap] = wrong
        if len(taken) >= ENOUGH:
            waiting = [other for other in waiting if _adds_a_definition(other, taken)]
    if len(taken) < ENOUGH:
        return {gap: wrong for gap, wrong in taken.items() if gap.strength >= _FAIR}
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


def _wrong_choices(gap: Gap, distractors: Distractors) -> list[str] | None:
    """Return the wrong choices, none for a term that is to be typed, or None for a poor gap."""
    if gap.opposites:
        return list(gap.opposites)
    words = gap.term.key.split()
    echoed = distractors.echoed(gap.term, gap)
    if echoed >= set(words) - {"of"}:
        return None
    wrong = distractors.for_gap(gap)
    if len(wrong) >= _FEWEST_DISTRACTORS:
        return wrong
    can_be_typed = (
        (gap.strength >= _SURE or (gap.strength > DEFINITION and gap.term.best >= 0.7))
        and (gap.term.best >= _SURE_TERM or gap.strength == 1)
        and len(words) <= _LONGEST_TYPED
        and echoed <= {head(gap.term.key)}
        and not distractors.relations.has_other_name(gap.term)
    )
    return [] if can_be_typed else None


def _question(gap: Gap, wrong: list[str], section: str) -> Exercise:
    choices = [gap.answer, *wrong]
    if gap.stem.startswith(BLANK):
        choices = [capitalised(choice) for choice in choices]
    return new_draft(gap.stem, choices[0], choices[1:], section, gap.passage.id)
