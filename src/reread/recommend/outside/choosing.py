"""The default method: rank the matched articles of the sections that a student needs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from reread.recommend.context import Learner, Material
from reread.recommend.outside.values import Article, LibraryMatches, Match, Pick
from reread.recommend.values import Need, Occasion, Term
from reread.students import is_miss

FAR_ABOVE = 3
"""The years above the course's age from which an article is flagged."""

_NEAR = 1  # years that make no difference
_YEAR_ABOVE, _YEAR_BELOW, _MOST_FOR_LEVEL = 0.03, 0.01, 0.15
_ASKED = 0.5  # the most that covering the missed questions' concepts adds
_TEACHES = 0.5  # the coverage from which an article can stand for a concept
_PREREQUISITES, _LEAD = 2, 2.0
_REPEAT = 0.3  # what each further article for the same gap loses


def picks(
    matches: LibraryMatches,
    material: Material,
    learner: Learner | None,
    occasion: Occasion,
    wanted: Sequence[Need],
) -> list[list[Pick]]:
    """For each need, its articles, best first."""
    found = []
    for need in wanted:
        asked = _asked(material, learner, occasion, need.section)
        own = []
        for fit in matches.fits.get(need.section, ()):
            article = matches.articles[fit.article]
            if (why := _why(material, need, fit, asked)) is not None:
                terms = (
                    *why,
                    *describing(material, need.section, fit, why),
                    *level(article, matches.age),
                )
                own.append(Pick(article, fit, need.section, terms))
        found.append(sorted(own, key=lambda pick: -pick.score))
    return found


def interleaved(lists: Sequence[Sequence[Pick]], occasion: Occasion) -> Iterator[Pick]:
    """Best first, with one article for each lacking prerequisite, and no gap taking every place."""
    leading = [own[0] for own in lists if own and own[0].terms[0].kind == "lacking"]
    yield from sorted(leading, key=lambda pick: -pick.score)[:_PREREQUISITES]
    cost = _REPEAT if occasion.kind == "gaps" else 0
    rest = [
        (pick.score - cost * place, pick)
        for own in lists
        for place, pick in enumerate(own)
        if pick.terms[0].kind != "lacking"
    ]
    yield from (pick for _, pick in sorted(rest, key=lambda pair: -pair[0]))


def taught(material: Material, fit: Match) -> tuple[str, ...]:
    """Name up to three of the book's concepts that a matched article teaches."""
    known = material.concepts.concepts
    return tuple(known[key].name for key, _ in fit.teaches if key in known)[:3]


def describing(
    material: Material, section: str, fit: Match, why: Sequence[Term] = ()
) -> tuple[Term]:
    """Give the term for what an article teaches. It names the section if `why` is empty."""
    ideas = taught(material, fit)
    return (Term("teaches", fit.relevance, ideas, section="" if why and ideas else section),)


def level(article: Article, age: float | None) -> tuple[Term, ...]:
    """Give the penalty for an article that is written for another age than the course's."""
    if article.age is None or age is None:
        return ()
    years = article.age - age
    cost = max(abs(years) - _NEAR, 0) * (_YEAR_ABOVE if years > 0 else _YEAR_BELOW)
    return (Term("hard" if years >= FAR_ABOVE else "level", -min(cost, _MOST_FOR_LEVEL)),)


def _why(
    material: Material, need: Need, fit: Match, asked: Mapping[str, float]
) -> tuple[Term, ...] | None:
    """The terms that are about this student and occasion, or None if the article won't serve."""
    known, first = material.concepts.concepts, need.terms[0]
    covered = {key: share for key, share in fit.teaches if key in known and share >= _TEACHES}
    if first.kind in ("lacking", "defines"):
        names = {known[k].name: v for k, v in covered.items() if known[k].name in first.about}
        if not names:
            return None
        if first.kind == "lacking":
            return (first._replace(value=_LEAD * max(names.values()), about=tuple(names)),)
        return (Term("asked", 2 * _ASKED * max(names.values()), tuple(names), misses=1),)
    shared = Counter({key: asked[key] * share**2 for key, share in covered.items() if key in asked})
    about = tuple(known[key].name for key, _ in shared.most_common(2))
    misses = max(first.misses, 1)
    terms = (Term("asked", _ASKED * sum(shared.values()), about, misses),) if shared else ()
    if first.kind in ("missed", "lost-marks"):
        return first._replace(value=first.value / 2), *terms
    if first.kind in ("explains", "may-explain"):
        return Term("linked", first.value), *terms
    return () if first.kind == "starting" else None


def _asked(
    material: Material, learner: Learner | None, occasion: Occasion, section: str
) -> dict[str, float]:
    """The concepts of the questions that were missed, with weights that sum to 1."""
    names = [occasion.subject] if occasion.kind == "missed" else []
    if learner and occasion.kind == "gaps":
        tried = (learner.latest.get(link.exercise) for link in material.questions.get(section, ()))
        names = [answer.exercise for answer in tried if answer and is_miss(answer)]
    weights: dict[str, float] = {}
    for tags in filter(None, map(material.curriculum.exercises.get, names)):
        for key, weight in tags.concepts.items():
            weights[key] = weights.get(key, 0) + weight / len(names)
    return weights
