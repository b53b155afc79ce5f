"""The concepts that a question asks about."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain

from reread.concepts.normalisation import SENTENCE_ENDS, TermNormaliser, tokens
from reread.concepts.values import ConceptMap, Weights, heaviest, shares
from reread.content import Exercise
from reread.linking import Link

MOST = 4
_NAMED, _IN_PASSING, _IN_THE_PASSAGE, _IN_THE_SECTION = 1.0, 0.25, 0.35, 0.05
_ELSEWHERE = 0.15  # what is left to a named concept that none of the linked sections teaches
_FAINT = 0.3  # of the heaviest
_GIVEN = re.compile(r"\b\w+ (?:\w{1,3} |= )?(?=\d)")  # as in "a mass of 5 kg"


class Spotter:
    """Finds mentions of a book's concepts in any text, by longest match in a dictionary of keys.

    "Kinetic energy" is not also a mention of "energy".
    """

    def __init__(self, concepts: ConceptMap) -> None:
        self._normaliser = TermNormaliser(concepts.language)
        self._keys = concepts.concepts.keys()
        self._longest: dict[str, int] = {}
        for words in map(str.split, self._keys):
            self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))
        self._words: dict[str, list[str]] = {}
        self._named: dict[str, frozenset[str]] = {}

    def spot(self, text: str) -> Iterator[str]:
        """The key of each mention, in order."""
        return chain.from_iterable(self.by_sentence(text))

    def named(self, passage: str) -> frozenset[str]:
        """The keys in a passage. They are kept, since many questions link to one."""
        if passage not in self._named:
            self._named[passage] = frozenset(self.spot(passage))
        return self._named[passage]

    def by_sentence(self, text: str) -> list[list[str]]:
        found = tokens(text)
        new = list(set(found).difference(self._words))
        self._words.update(zip(new, map(str.split, self._normaliser.keys(new)), strict=True))
        words = [word for token in found for word in self._words[token]]
        sentences: list[list[str]] = [[]]
        free = 0
        for start, word in enumerate(words):
            if word in SENTENCE_ENDS:
                sentences.append([])
            if start < free or word not in self._longest:
                continue
            for size in range(self._longest[word], 0, -1):
                if (key := " ".join(words[start : start + size])) in self._keys:
                    sentences[-1].append(key)
                    free = start + size
                    break
        return sentences


def question_concepts(
    concepts: ConceptMap, exercises: Iterable[Exercise], links: Iterable[Link]
) -> dict[str, Weights]:
    """For each question's id, up to four concepts with weights that sum to 1.

    A concept counts where the question, its answer or its passage names it, and most where a
    linked section teaches it. A question that is `not-in-book`, or has no links, has none.
    """
    spotter = Spotter(concepts)
    # What much else builds on, such as "cell", says little about any one question.
    dependants = Counter(key for c in concepts.concepts.values() for key, _ in c.builds_on)
    linked = defaultdict(list)
    for link in links:
        if link.status != "not-in-book" and link.section in concepts.sections:
            linked[link.exercise].append(link)
    return {
        exercise.id: _chosen(_weigh(concepts, spotter, exercise, linked[exercise.id]), dependants)
        for exercise in exercises
    }


def _weigh(
    concepts: ConceptMap, spotter: Spotter, exercise: Exercise, links: list[Link]
) -> dict[str, float]:
    total = sum(link.confidence for link in links)
    if not total:
        return {}
    everything = " | ".join([exercise.text, *exercise.choices])
    asked = " | ".join([_GIVEN.sub("| ", exercise.text), *exercise.answers])
    named = dict.fromkeys(spotter.spot(everything), _IN_PASSING)
    named |= dict.fromkeys(spotter.spot(asked), _NAMED)
    # A short word is often named in passing, or in its everyday sense.
    scores = {key: _ELSEWHERE * how * (1 if " " in key else 0.5) for key, how in named.items()}
    for link in links:
        in_passage = spotter.named(link.passage)
        for key, weight in concepts.sections[link.section]:
            how = named.get(key, 0) + _IN_THE_PASSAGE * (key in in_passage) + _IN_THE_SECTION
            scores[key] = scores.get(key, 0) + how * (0.5 + weight) * link.confidence / total
    return scores


def _chosen(scores: dict[str, float], dependants: Counter[str]) -> Weights:
    best = heaviest({k: score / (1 + dependants[k]) ** 0.2 for k, score in scores.items()}, MOST)
    return shares(tuple(item for item in best if item.weight >= _FAINT * best[0].weight))
