"""From picks to suggestions. Nothing reaches a student here that the teacher hasn't approved."""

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
from reread.recommend.values import MOST, Need, Occasion, Outside, Suggestion, Term

if TYPE_CHECKING:
    from reread.recommend.outside.published import ConceptIndex, UnitFinder

BASELINES = ("content", "tfidf")
"""With `published`, the methods other than the default. Other names only concern mastery."""

METHODS = ("default", "published", *BASELINES)

_PINNED = Term("teacher", 10.0)
_LOOKED_THROUGH = 500  # of a published method's ranking, for approved items
_ABOUT_GAPS = ("missed", "lost-marks")


@dataclass(frozen=True)
class OutsideRecommender:
    """A course's outside reading. `index` and `units` are asked for only by published methods."""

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
        """What follows the book's own list, `after`. Only a `teacher` sees unapproved items."""
        wanted = [n for n in needs(self.material, learner, occasion) if n.section]
        wanted = [need for need in wanted if need.terms[0].kind != "reminder"]
        subjects = {subject for need in wanted for subject in need.subjects}
        removed = (c for c in self.material.choices if c.action == "remove")
        taken = {c.url for c in removed if c.subject in subjects} | {item.url for item in after}
        shown = ("approved", "new") if teacher and learner is None else ("approved",)

        def allowed(pick: Pick) -> bool:
            is_taken = pick.article.url and pick.article.url in taken
            return self.decisions.status(pick.article) in shown and not is_taken

        wanted.sort(key=lambda need: -need.score)
        pins = (pick for need in wanted for pick in self.pinned(need.section))
        rest = self._picks(learner, occasion, wanted, allowed)
        room = min(most, MOST) - sum(item.source == "library" for item in after)
        chosen = islice(_once(chain(filter(allowed, pins), rest)), max(room, 0))
        who = learner.id if learner else ""
        return [
            self._worded(p, who, rank, translate) for rank, p in enumerate(chosen, len(after) + 1)
        ]

    def candidates(self, section: str) -> list[Outside]:
        """All that could be offered for a section, for the teacher to decide on."""
        start = Need(section, (Term("starting", 1),))
        [own] = choosing.picks(self.matches, self.material, None, Occasion("section"), [start])
        return list(map(self._outside, _once(chain(self.pinned(section), own))))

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
            why = tuple(t._replace(value=0) for t in need.terms if t.kind in _ABOUT_GAPS)
            found = filter(allowed, islice(found, _LOOKED_THROUGH))
            for pick in islice(found, 1 if occasion.kind == "gaps" else None):
                yield pick._replace(terms=why + pick.terms)

    def _outside(self, pick: Pick) -> Outside:
        article = pick.article
        return Outside(
            article.id, article.title, article.summary, article.url, article.source,
            article.licence, pick.section, pick.fit.relevance,
            choosing.taught(self.material, pick.fit), pick.fit.part,
            any(term.kind == "hard" for term in pick.terms), self.decisions.status(article),
            _PINNED in pick.terms,
        )  # fmt: skip

    def _worded(self, pick: Pick, student: str, rank: int, translate: Translator) -> Suggestion:
        article = pick.article
        reasons = tuple(
            filter(None, (reason(t, self.material.sections, translate) for t in pick.terms))
        )
        return Suggestion(
            student, rank, "library", "", article.title, pick.fit.minutes, reasons, article.page,
            article.url, f"{article.number} {article.title}".strip(), terms=pick.terms,
            outside=self._outside(pick),
        )  # fmt: skip


def _once(picks: Iterable[Pick]) -> Iterator[Pick]:
    seen = set()
    for pick in picks:
        if pick.article.id not in seen:
            seen.add(pick.article.id)
            yield pick
