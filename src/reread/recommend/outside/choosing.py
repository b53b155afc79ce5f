"""The default method: rank the matched articles of the sections that a student needs."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from reread.content import Exercise
from reread.recommend.context import Learner, Material
from reread.recommend.outside.values import Article, LibraryMatches, Match, Pick
from reread.recommend.values import Need, Occasion, Term
from reread.students import is_miss

FAR_ABOVE = 3
"""The years above the course's age from which an article is flagged."""

_NEAR = 1  # years that make no difference
_YEAR_ABOVE, _YEAR_BELOW, _MOST_FOR_LEVEL = 0.03, 0.01, 0.15
_ASKED = 1.0  # the most that teaching the missed questions' concepts adds
_LESSON, _EXAMPLE = 0.3, 0.5  # what it adds to be a textbook's section, and to have an example
_THOROUGH = 0.5  # the weight from which a mention can stand for a concept
_CLAIMS_SHOWN, _QUOTED = 2, 360  # so that a reading with its proofs fits on a sheet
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
        missed = _missed(material, learner, occasion, need.section)
        asked = _asked(material, missed)
        questions = [material.exercises[name] for name in missed if name in material.exercises]
        own = []
        for fit in matches.fits.get(need.section, ()):
            article = matches.articles[fit.article]
            fit, worked = _at_example(fit, questions)
            if (why := _why(material, need, fit, asked)) is not None:
                terms = (
                    *why,
                    *([Term("textbook", _LESSON)] if fit.is_lesson else []),
                    *worked,
                    *describing(material, need.section, fit, (*why, *worked)),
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


def describing(
    material: Material, section: str, fit: Match, why: Sequence[Term] = ()
) -> tuple[Term, ...]:
    """Give the terms for what a reading teaches, starting with the concepts that `why` names.

    The first carries the relevance, and names the section if `why` is empty.
    """
    named = {name for term in why for name in term.about}
    claims = sorted(fit.claims, key=lambda claim: claim.name not in named)[:_CLAIMS_SHOWN]
    quotes = {claim.sentence for claim in claims}
    if sum(map(len, quotes)) > _QUOTED or len(quotes) < len(claims):
        claims = claims[:1]
    if not claims:
        known = material.concepts.concepts
        ideas = tuple(known[key].name for key, _ in fit.mentions if key in known)[:3]
        return (Term("mentions", fit.relevance, ideas, section="" if why and ideas else section),)
    first, *others = (Term("teaches", 0, (c.name,), quote=c.sentence) for c in claims)
    return first._replace(value=fit.relevance, section="" if why else section), *others


def _at_example(fit: Match, missed: Sequence[Exercise]) -> tuple[Match, tuple[Term, ...]]:
    """Send the student to a worked example like a missed question, if the reading has one."""
    if not (fit.examples and missed):
        return fit, ()
    from reread.recommend.outside.examples import closest

    if (example := closest(fit.examples, missed)) is None:
        return fit, ()
    claims = tuple(claim for claim in fit.claims if claim.is_subject)
    fit = fit._replace(part=example.part, minutes=example.minutes, claims=claims)
    return fit, (Term("example", _EXAMPLE, quote=example.problem),)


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
    covered = dict(fit.mentions) | {claim.key: 1.0 for claim in fit.claims}
    covered = {key: share for key, share in covered.items() if key in known and share >= _THOROUGH}
    if first.kind in ("lacking", "defines"):
        names = {known[k].name: v for k, v in covered.items() if known[k].name in first.about}
        if not names:
            return None
        if first.kind == "lacking":
            return (first._replace(value=_LEAD * max(names.values()), about=tuple(names)),)
        return (Term("asked", _ASKED * max(names.values()), tuple(names), misses=1),)
    shared = Counter({key: asked[key] * share**2 for key, share in covered.items() if key in asked})
    about = tuple(known[key].name for key, _ in shared.most_common(2))
    misses = max(first.misses, 1)
    terms = (
        (Term("asked", _ASKED * max(shared.values(), default=0), about, misses),) if shared else ()
    )
    if first.kind in ("missed", "lost-marks"):
        return first._replace(value=first.value / 2), *terms
    if first.kind in ("explains", "may-explain"):
        # Saying what the question was about already says that the reading is for it.
        reason = terms[0] if terms else Term("linked", 0)
        return (reason._replace(value=reason.value + first.value),)
    return () if first.kind == "starting" else None


def _missed(
    material: Material, learner: Learner | None, occasion: Occasion, section: str
) -> list[str]:
    """Give the ids of the missed questions that this advice is for."""
    if learner and occasion.kind == "gaps":
        tried = (learner.latest.get(link.exercise) for link in material.questions.get(section, ()))
        return [answer.exercise for answer in tried if answer and is_miss(answer)]
    return [occasion.subject] if occasion.kind == "missed" else []


def _asked(material: Material, missed: Sequence[str]) -> dict[str, float]:
    """Give the concepts of these questions, with a weight of 1 for the heaviest."""
    weights: dict[str, float] = {}
    for tags in filter(None, map(material.curriculum.exercises.get, missed)):
        for key, weight in tags.concepts.items():
            weights[key] = weights.get(key, 0) + weight
    heaviest = max(weights.values(), default=0) or 1
    return {key: (weight / heaviest) ** 2 for key, weight in weights.items()}
