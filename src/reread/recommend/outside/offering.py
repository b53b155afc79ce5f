"""Recommend outside reading. A student gets only what the teacher has approved."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import TYPE_CHECKING

from reread.messages import Translator
from reread.recommend.context import Learner, Material
from reread.recommend.occasions import needs
from reread.recommend.outside import choosing
from reread.recommend.outside.values import Decisions, LibraryMatches, Match, Pick
from reread.recommend.reasons import reason
from reread.recommend.values import ABOUT_MISSES, MOST, Need, Occasion, Outside, Suggestion, Term

if TYPE_CHECKING:
    from reread.recommend.outside.published import ConceptIndex, UnitFinder

BASELINES = ("content", "tfidf")
"""With `published`, the methods other than the default. Other names only concern mastery."""

METHODS = ("default", "published", *BASELINES)

_PINNED = Term("teacher", 10.0)
_LOOKED_THROUGH = 500  # of a published method's ranking, for approved items


@dataclass(frozen=True)
class OutsideRecommender:
    """Recommends articles from a course's library, by one of the `METHODS`.

    `index` and `units` open the library, and only the published methods call them.
    """

    material: Material
    matches: LibraryMatches
    decisions: Decisions
    index: Callable[[], "ConceptIndex"]
    units: Callable[[], "UnitFinder"]
    method: str = "default"

    def suggest(
        self,
        learner: Learner | None,
        occasion: Occasion,
        translate: Translator,
        *,
        after: Sequence[Suggestion] = (),
        most: int = MOST,
        teacher: bool = False,
    ) -> list[Suggestion]:
        """Give the articles that follow the list `after`. Only a `teacher` sees unapproved ones."""
        wanted = [n for n in needs(self.material, learner, occasion) if n.section]
        wanted = [need for need in wanted if need.terms[0].kind != "reminder"]
        subjects = {subject for need in wanted for subject in need.subjects}
        removed = (c for c in self.material.choices if c.action == "remove")
        taken = {c.url for c in removed if c.subject in subjects} | {item.url for item in after}
        shown = ("approved", "new") if teacher and learner is None else ("approved",)

        def allowed(pick: Pick) -> bool:
            is_taken = pick.article.url and pick.article.url in taken
            return self.decisions.status(pick.article, pick.section) in shown and not is_taken

        wanted.sort(key=lambda need: -need.score)
        pins = (pick for need in wanted for pick in self.pinned(need.section))
        rest = self._picks(learner, occasion, wanted, allowed)
        room = min(most, MOST) - sum(item.source == "library" for item in after)
        chosen = islice(_distinct(chain(filter(allowed, pins), rest)), max(room, 0))
        who = learner.id if learner else ""
        return [
            self._suggestion(p, who, rank, translate)
            for rank, p in enumerate(chosen, len(after) + 1)
        ]

    def candidates(self, section: str) -> list[Outside]:
        """All that could be offered for a section, for the teacher to decide on."""
        start = Need(section, (Term("starting", 1),))
        [own] = choosing.picks(self.matches, self.material, None, Occasion("section"), [start])
        return list(map(self._outside, _distinct(chain(self.pinned(section), own))))

    def pinned(self, section: str) -> Iterator[Pick]:
        for article in self.decisions.pins.get(section, ()):
            article = self.matches.articles.get(article.id, article)
            fits = (fit for fit in self.matches.fits.get(section, ()) if fit.article == article.id)
            fit = next(fits, Match(article.id, 0.0, (), "", article.minutes))
            about = choosing.describing(self.material, section, fit)
            terms = (_PINNED, *about, *choosing.level(article, self.matches.age))
            yield Pick(article, fit, section, terms)

    def _picks(
        self,
        learner: Learner | None,
        occasion: Occasion,
        wanted: Sequence[Need],
        allowed: Callable[[Pick], bool],
    ) -> Iterator[Pick]:
        method = self.method
        if method not in ("published", *BASELINES):
            lists = choosing.picks(self.matches, self.material, learner, occasion, wanted)
            yield from choosing.interleaved([list(filter(allowed, p)) for p in lists], occasion)
            return
        if occasion.kind != "gaps":
            main = ("starting", "explains", "may-explain")
            wanted = [need for need in wanted if need.terms[0].kind in main][:1]
        for need in wanted:
            found: Iterable[Pick]
            if method == "tfidf" or (method, occasion.kind) == ("published", "gaps"):
                found = self.units().picks(need)
            elif method == "content":
                importance = self.index().presented(occasion, [need.section])
                found = self.index().picks(importance, need.section)
            else:
                importance = self.index().useful(learner, occasion, need.section)
                found = self.index().picks(importance, need.section)
            why = tuple(t._replace(value=0) for t in need.terms if t.kind in ABOUT_MISSES)
            found = filter(allowed, islice(found, _LOOKED_THROUGH))
            for pick in islice(found, 1 if occasion.kind == "gaps" else None):
                yield pick._replace(terms=why + pick.terms)

    def _outside(self, pick: Pick) -> Outside:
        article = pick.article
        about = [term for term in pick.terms if term.kind in ("teaches", "mentions")]
        return Outside(
            id=article.id,
            title=article.title,
            summary=article.summary,
            url=article.url,
            source=article.source,
            licence=article.licence,
            section=pick.section,
            relevance=pick.fit.relevance,
            concepts=tuple(name for term in about for name in term.about),
            part=pick.fit.part,
            hard=any(term.kind == "hard" for term in pick.terms),
            status=self.decisions.status(article, pick.section),
            pinned=_PINNED in pick.terms,
            proofs=tuple(term.quote for term in about if term.quote),
            example=next((term.quote for term in pick.terms if term.kind == "example"), ""),
        )

    def _suggestion(self, pick: Pick, student: str, rank: int, translate: Translator) -> Suggestion:
        article = pick.article
        reasons = tuple(
            filter(None, (reason(t, self.material.sections, translate) for t in pick.terms))
        )
        return Suggestion(
            student=student,
            rank=rank,
            source="library",
            section="",
            title=article.title,
            minutes=pick.fit.minutes,
            reasons=reasons,
            page=article.page,
            url=article.url,
            label=f"{article.number} {article.title}".strip(),
            terms=pick.terms,
            outside=self._outside(pick),
        )


def _distinct(picks: Iterable[Pick]) -> Iterator[Pick]:
    seen = set()
    for pick in picks:
        if pick.article.id not in seen:
            seen.add(pick.article.id)
            yield pick
