"""The published methods. They search the library itself, so they need its folder.

Rahdari, Brusilovsky, Thaker and Barria-Pineda (2020) give `published` and its baseline `content`.
Bauman and Tuzhilin (2014) give `tfidf`.
"""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import takewhile

import numpy as np

from reread.concepts import Weighted
from reread.content import Resource
from reread.library import Library
from reread.recommend.context import Learner, Material
from reread.recommend.excerpts import minutes_for
from reread.recommend.outside.choosing import describing
from reread.recommend.outside.values import Article, Match, Pick
from reread.recommend.values import Need, Occasion
from reread.sparse import Sparse
from reread.text.tfidf import classic_idf, sublinear_tf, tfidf

ARTICLES_FOR_A_CONCEPT = 100

_WORDS_ASKED, _UNITS_COMPARED = 50, 100


class ConceptIndex:
    """Each concept's best articles by BM25: `scores` has a row for each concept."""

    def __init__(self, library: Library, material: Material) -> None:
        self.library, self.material = library, material
        concepts = material.concepts.concepts
        self.rows = {key: row for row, key in enumerate(concepts)}
        self.columns: dict[str, int] = {}
        rows, columns, scores = [], [], []
        for row, concept in enumerate(concepts.values()):
            for hit in library.search(concept.name, ARTICLES_FOR_A_CONCEPT, title=1.0):
                rows.append(row)
                columns.append(self.columns.setdefault(hit.id, len(self.columns)))
                scores.append(hit.score)
        shape = len(self.rows), len(self.columns)
        self.scores = Sparse.of(np.array(scores, float), rows, columns, shape)
        self._ids = list(self.columns)

    def presented(self, occasion: Occasion, sections: Sequence[str]) -> dict[str, float]:
        """The concepts of these sections and of a missed question, all equally important."""
        known, tags = self.material.concepts.sections, self.material.curriculum.exercises
        keys = [key for section in sections for key, _ in known.get(section, ())]
        if occasion.kind == "missed" and occasion.subject in tags:
            keys += tags[occasion.subject].concepts
        return {key: 1.0 for key in keys if key in self.rows}

    def useful(self, learner: Learner | None, occasion: Occasion, section: str) -> dict[str, float]:
        """All concepts up to this section, each as important as it is still unmastered."""
        earlier = takewhile(lambda name: name != section, self.material.sections)
        required = self.presented(occasion, [*earlier, section])
        if learner is None:
            return required
        tags = self.material.curriculum.exercises
        met = {key for name in learner.seen if name in tags for key in tags[name].concepts}
        met.update(self.presented(Occasion(), list({r.section for r in learner.readings})))
        return {
            key: 1 - learner.state.concept(key).value if key in met else 1.0 for key in required
        }

    def weighed(self, importance: Mapping[str, float]) -> np.ndarray:
        """Give the importance of each concept, in the order of the rows of `scores`."""
        return np.array([importance.get(key, 0.0) for key in self.rows])

    def ranked(self, importance: Mapping[str, float]) -> Iterator[tuple[str, float]]:
        totals = self.scores.T @ self.weighed(importance)
        for column in np.argsort(-totals, kind="stable")[: np.count_nonzero(totals)]:
            yield self._ids[column], float(totals[column] / totals.max())

    def picks(self, importance: Mapping[str, float], section: str) -> Iterator[Pick]:
        keys, weights = list(self.rows), self.weighed(importance)
        for name, value in self.ranked(importance):
            if item := self.library.get(name):
                shares = weights * self.scores.at(np.arange(len(keys)), self.columns[name])
                best = [n for n in np.argsort(-shares, kind="stable")[:3] if shares[n]]
                mentions = tuple(Weighted(keys[n], float(shares[n] / shares.sum())) for n in best)
                yield _pick(self.material, section, item, value, mentions)


class UnitFinder:
    """The library's best unit for a topic, by the cosine of TF-IDF vectors.

    Only the units that the topic's weightiest words find are compared.
    """

    def __init__(self, library: Library, material: Material) -> None:
        self._library, self._material = library, material
        self._size = len(library)
        self._document_frequency = cache(library.frequency)
        self._best = cache(self._search)

    def picks(self, need: Need) -> list[Pick]:
        """Give the best units first. The others serve where the best is not approved."""
        section = self._material.sections[need.section]
        text = " ".join([section.title, *(passage.text for passage in section.passages)])
        if self._material.topic_readings:
            topics = {topic.id: topic for topic in self._material.curriculum.topics}
            for topic in [topics[name] for name in need.subjects[1:] if name in topics][:1]:
                text = f"{topic.title} {topic.description}"
        own = self._material.concepts.sections.get(section.id, ())
        names = {key: self._material.concepts.concepts[key].name.casefold() for key, _ in own}
        found = []
        for value, item in self._best(text):
            lower = item.text.casefold()
            mentions = tuple(weighted for weighted in own if names[weighted.key] in lower)
            found.append(_pick(self._material, section.id, item, value, mentions))
        return found

    def _search(self, text: str) -> list[tuple[float, Resource]]:
        topic = self._vector(text)
        hits = self._library.search(dict(Counter(topic).most_common(_WORDS_ASKED)), _UNITS_COMPARED)
        found = []
        for item in filter(None, (self._library.get(hit.id) for hit in hits)):
            unit = self._vector(f"{item.title} {item.text}")
            found.append((sum(value * unit.get(stem, 0) for stem, value in topic.items()), item))
        return sorted(found, key=lambda pair: -pair[0])[:10]

    def _vector(self, text: str) -> dict[str, float]:
        counts = Counter(self._library.stems(text))
        idf = classic_idf([self._document_frequency(stem) for stem in counts], self._size)
        weights = tfidf(sublinear_tf(list(counts.values())), idf)
        return dict(zip(counts, weights.tolist(), strict=True))


def _pick(
    material: Material, section: str, item: Resource, value: float, mentions: tuple[Weighted, ...]
) -> Pick:
    article = Article.of(item, minutes_for(item.text))
    fit = Match(item.id, round(value, 3), mentions, "", article.minutes)
    return Pick(article, fit, section, describing(material, section, fit))
