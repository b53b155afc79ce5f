"""Recommend rereading: rank what a student needs into a short list with no repeats."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from math import ceil

from reread.content import Exercise, Passage
from reread.linking import Link
from reread.messages import Translator
from reread.recommend.choices import overruled
from reread.recommend.context import Learner, Material
from reread.recommend.excerpts import excerpt, seconds
from reread.recommend.occasions import needs
from reread.recommend.reasons import reason
from reread.recommend.values import MOST, Need, Occasion, Suggestion, Term

_SKIM = 0.25  # of the expected time: less is only a glance
_LEFT_ONCE_READ = 0.001


@dataclass(frozen=True)
class BookRecommender:
    """Recommends passages of the course's own book to reread."""

    material: Material

    def suggest(
        self,
        learner: Learner | None,
        occasion: Occasion,
        translate: Translator,
        *,
        most: int = MOST,
    ) -> list[Suggestion]:
        """Rank the learner's needs, after the teacher's choices and less what has been read."""
        material = self.material
        wanted = _merged(overruled(needs(material, learner, occasion), material.choices))
        if learner and learner.readings:
            wanted = [_less_what_is_read(material, learner, need) for need in wanted]
        best = sorted(wanted, key=lambda need: -need.score)[:most]
        return [
            self._suggestion(learner, occasion, need, rank, translate)
            for rank, need in enumerate(best, 1)
        ]

    def _suggestion(
        self,
        learner: Learner | None,
        occasion: Occasion,
        need: Need,
        rank: int,
        translate: Translator,
    ) -> Suggestion:
        material = self.material
        student = learner.id if learner else ""
        worded = (reason(term, material.sections, translate) for term in need.terms)
        reasons = tuple(dict.fromkeys(worded))
        if need.url:
            return Suggestion(
                student=student,
                rank=rank,
                source="library",
                section="",
                title=need.title or need.url,
                minutes=None,
                reasons=reasons,
                url=need.url,
                label=need.title or need.url,
                terms=need.terms,
            )
        section = material.sections[need.section]
        passages = excerpt(section, need.anchors)
        return Suggestion(
            student=student,
            rank=rank,
            source="book",
            section=section.id,
            title=section.title,
            minutes=max(1, ceil(seconds(passages) / 60)),
            reasons=reasons,
            page=passages[0].place.page,
            label=section.label,
            book=material.books.get(section.id, ""),
            passages=passages,
            question=_question(material, learner, need, passages, occasion),
            terms=need.terms,
        )


def _merged(wanted: Iterable[Need]) -> list[Need]:
    """One need for each section or address. Terms that say the same count once."""
    found: dict[str, Need] = {}
    for need in wanted:
        place = need.url or need.section
        if (old := found.get(place)) is None:
            found[place] = need
            continue
        whole = "starting" in (term.kind for term in (*old.terms, *need.terms))
        anchors = {n: old.anchors.get(n, 0) + weight for n, weight in need.anchors.items()}
        terms: dict[Term, Term] = {}
        for term in (*old.terms, *need.terms):
            said = term._replace(value=0)
            terms[said] = max(term, terms.get(said, term))
        found[place] = replace(
            old,
            terms=tuple(terms.values()),
            anchors={} if whole else {**old.anchors, **anchors},
            since=max(old.since, need.since) if old.since and need.since else None,
        )
    return list(found.values())


def _less_what_is_read(material: Material, learner: Learner, need: Need) -> Need:
    """Drop the passages read since the miss. A need with none left goes to the end of the list."""
    if need.since is None or need.url:
        return need
    spent: dict[str, float] = {}
    for reading in learner.readings:
        if reading.section == need.section and (reading.time or datetime.max) >= need.since:
            spent[reading.passage] = spent.get(reading.passage, 0) + reading.seconds
    if not spent:
        return need
    passages = excerpt(material.sections[need.section], need.anchors)
    to_read = [p for p in passages if p.id in need.anchors] or passages
    left = [p for p in to_read if spent.get(p.id, 0) < _SKIM * seconds([p])]
    if spent.get("", 0) >= _SKIM * seconds(left):
        done = Term("reread", (_LEFT_ONCE_READ - 1) * need.score)
        return replace(need, terms=(*need.terms, done))
    return replace(need, anchors={p.id: need.anchors[p.id] for p in left if p.id in need.anchors})


def _question(
    material: Material,
    learner: Learner | None,
    need: Need,
    passages: Sequence[Passage],
    occasion: Occasion,
) -> Exercise | None:
    """A new question on these passages, else one that was missed, else a new one on the section.

    A question that isn't released may be next week's exam, so it must have been answered before.
    """
    seen = learner.seen if learner else frozenset()
    latest = learner.latest if learner else {}
    read = {passage.id for passage in passages}

    def preference(link: Link) -> tuple[bool, bool, float]:
        again = link.exercise in seen or occasion == ("missed", link.exercise)
        return link.passage_id not in read, again, -link.confidence

    options = [
        link
        for link in material.questions.get(need.section, ())
        if link.exercise in seen or link.exercise in material.released
        if link.exercise not in latest or latest[link.exercise].score < 1
    ]
    return material.exercises[min(options, key=preference).exercise] if options else None
