"""Draft many questions, rank them, and keep each section's best (Heilman and Smith, 2010)."""

from collections.abc import Collection, Iterable, Sequence
from statistics import fmean

from reread.content import Bank, Book, Exercise
from reread.drafting import models
from reread.drafting.candidates import Candidate, Candidates
from reread.drafting.gaps import Gap
from reread.drafting.writing import new_draft

ENOUGH, MOST = 3, 12
"""The drafts that a section needs to be diagnosed, and the most that it gets."""
LIKELY, GOOD, FAIR = 0.8, 0.62, 0.1
"""The least chance of being usable: for a draft beyond `ENOUGH`, for one in a section that falls
short, and for one that completes `ENOUGH`."""

_FAIR_TOGETHER = 0.3  # the least mean chance of a section's drafts
_AGAIN, _OTHER_WAY = 0.97, 0.96
"""What a second question on a term is worth, and one that asks about a fact in another way."""
_REPEAT = 0.7  # the share of its clues at which a stem states the same fact as another


def draft_questions(
    book: Book, *, sections: Collection[str] | None = None, language: str | None = None
) -> Bank:
    """Draft choice and fill-the-blank questions from a book's definitions and key sentences.

    `sections` holds the ids of those to draft for, and `language` overrules detection. The same
    book always gives the same questions, with the same ids, in the book's order.
    """
    candidates = Candidates(book, language, models.shipped())
    drafts: dict[str, Exercise] = {}
    for position, section in enumerate(book.sections):
        if sections is not None and section.id not in sections:
            continue
        chosen = best(candidates.of(position))
        for one in sorted(chosen, key=lambda candidate: candidate.gap.sentence.number):
            passage = one.gap.sentence.passage.id
            draft = new_draft(one.question, one.right, one.wrong, section.id, passage)
            drafts.setdefault(draft.id, draft)
    return Bank("drafts", tuple(drafts.values()))


def best(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Choose a section's likely questions, each on a fact of its own, and fill up to `ENOUGH`.

    Only to fill up is a fair question taken, or a term or fact asked about twice. Where that
    doesn't make `ENOUGH` either, or all are weak, the section keeps just the good ones.
    """
    ranked = sorted(candidates, key=lambda candidate: -candidate.chance)
    taken = _distinct(ranked, LIKELY)
    while len(taken) < ENOUGH:
        worth = [_worth(candidate, taken) for candidate in ranked]
        if max(worth, default=0) < FAIR:
            return _distinct(ranked, GOOD)
        taken.append(ranked[worth.index(max(worth))])
    is_worth_offering = fmean(candidate.chance for candidate in taken) >= _FAIR_TOGETHER
    return taken if is_worth_offering else _distinct(ranked, GOOD)


def _distinct(ranked: Sequence[Candidate], least: float) -> list[Candidate]:
    taken: list[Candidate] = []
    for candidate in ranked:
        if candidate.chance < least or len(taken) == MOST:
            break
        if all(_worth_after(candidate, other) == 1 for other in taken):
            taken.append(candidate)
    return taken


def _worth(candidate: Candidate, taken: Sequence[Candidate]) -> float:
    """Discount a question for what it repeats. No term is asked about three times."""
    repeats = [share for other in taken if (share := _worth_after(candidate, other)) < 1]
    return 0 if len(repeats) > 1 else candidate.chance * min(repeats, default=1)


def _worth_after(candidate: Candidate, other: Candidate) -> float:
    """Return the share of its worth that a question keeps beside another."""
    gap, earlier = candidate.gap, other.gap
    if _state_one_fact(gap, earlier):
        is_other_way = gap.answer != earlier.answer and gap.term is not earlier.term
        is_other_way |= bool(gap.opposites) != bool(earlier.opposites)
        return _OTHER_WAY if is_other_way or candidate.asks_meaning != other.asks_meaning else 0
    if gap.opposites or earlier.opposites:
        return _AGAIN if gap.answer == earlier.answer else 1
    if gap.term is earlier.term:
        return 0 if candidate.asks_meaning and other.asks_meaning else _AGAIN
    return 1


def _state_one_fact(gap: Gap, other: Gap) -> bool:
    """Whether two gaps are in one sentence, or in two so alike that one shows the other's key."""
    if gap.sentence.number == other.sentence.number:
        return gap.term is other.term or not (gap.is_restated and other.is_restated)
    shared = len(gap.clues & other.clues) / min(len(gap.clues), len(other.clues))
    is_shown = gap.answer.lower() in other.stem.lower() or other.answer.lower() in gap.stem.lower()
    return shared >= _REPEAT and (is_shown or gap.answer == other.answer or gap.term is other.term)
