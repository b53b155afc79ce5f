"""Describe a stem's sentence: how general its words are, and how central it is to its section."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby
from math import log, log1p
from statistics import fmean

import numpy as np

from reread.arrays import Floats
from reread.concepts.stream import in_summary
from reread.content import Passage
from reread.drafting.gaps import Gap
from reread.drafting.vectors import cosines, unit_vectors
from reread.drafting.vocabulary import TOKEN, Sentence, Vocabulary

_PATTERNS = {
    "symbols": re.compile(
        r"(?<![\w’'(-])(?:[b-zB-HJ-Z]|[Α-ω]\w*)(?![\w’'.-])|[A-Za-z]\d|\$[^$]+\$"
    ),
    "numbers": re.compile(r"(?<![\w.,])\d+"),
    "commas": re.compile(","),
    "brackets": re.compile(r" \("),
    "breaks": re.compile("[:;—]"),
    "quotes": re.compile('[“"„]'),
    "two sentences": re.compile(r"[a-z]{2}\. [A-Z]"),
    "past forms": re.compile(r"(?<!\bis)(?<!\bare)(?<!\bbe) [a-z]{3,}ed (?:the|that|an?) "),
}
_MEASURE = re.compile(r"\d\.\d")
_NAME = re.compile(r"(?<=[a-z,] )[A-ZÅÄÖ][a-zåäö]")
_OF_PASSAGE = ("personal", "third person", "past", "pictorial", "calculating", "dated")
_BOXES = 5  # sections that share a heading, at which it is that of a box or an activity
_RARE = 3  # sentences
_LONG_SECTION = 1500  # sentences, beyond which a section is compared in parts


class SentenceFeatures:
    """Describes the sentences of one book."""

    def __init__(self, vocabulary: Vocabulary, gaps: Sequence[Gap]) -> None:
        self._vocabulary = vocabulary
        self._generality = _generality(vocabulary, gaps)
        self._summary_words: list[set[str]] = [set() for _ in vocabulary.book.sections]
        for sentence in vocabulary.sentences:
            if sentence.is_summary:
                self._summary_words[sentence.section] |= sentence.words
        classes = vocabulary.grammar.word_classes
        self._class_of = {word: name for name, words in classes.items() for word in words.split()}
        sections = vocabulary.book.sections
        self.title_words = [set(vocabulary.content_words(section.title)) for section in sections]
        self._headings = Counter(
            label
            for section in sections
            for label in {_label(h) for passage in section.passages for h in passage.headings}
        )
        self._after_examples = {
            later.id
            for section in sections
            for place, passage in enumerate(section.passages)
            if passage.example
            for later in section.passages[place + 1 : place + 3]
            if later.headings == passage.headings
        }
        self._centrality = np.zeros((len(vocabulary.sentences), 4))
        vectors = unit_vectors([sorted(s.words) for s in vocabulary.sentences], by_rarity=True)
        for _, group in groupby(
            vocabulary.sentences, lambda s: (s.section, s.number // _LONG_SECTION)
        ):
            sentences = list(group)
            rows = slice(sentences[0].number, sentences[-1].number + 1)
            self._centrality[rows] = _centrality(sentences, cosines(vectors[rows], vectors[rows]))
        self._of_passage = lru_cache(maxsize=1)(self._passage)
        self._of_text = lru_cache(maxsize=4)(self._text)

    def has_summary(self, section: int) -> bool:
        return bool(self._summary_words[section])

    def of(self, gap: Gap) -> dict[str, float]:
        """Return the features that all gaps in the same words of one sentence share."""
        whole = gap.stem.replace("(n) ", " ").replace("____", gap.answer)
        return self._of_text(whole, gap.sentence)

    def _text(self, text: str, sentence: Sentence) -> dict[str, float]:
        vocabulary = self._vocabulary
        tokens = TOKEN.findall(text.lower())
        classes = Counter(map(self._class_of.get, tokens))
        words = set(vocabulary.content_words(text))
        previous = vocabulary.sentences[sentence.number - 1]
        follows = previous.passage is sentence.passage
        central, repeated, summarised, near = self._centrality[sentence.number].tolist()
        generality = sorted(self._generality.get(word, 0) for word in words) or [0]
        summarised_words = len(words & self._summary_words[sentence.section]) / (len(words) or 1)
        figures = {name: log1p(classes[name]) for name in vocabulary.grammar.word_classes}
        figures |= {name: log1p(len(pattern.findall(text))) for name, pattern in _PATTERNS.items()}
        return (
            figures
            | self._of_passage(sentence.passage)
            | {
                "names": log1p(len(_NAME.findall(text))) if vocabulary.language != "de" else 0,
                "words": log1p(len(words)),
                "few words": max(7 - len(words), 0),
                "many words": max(len(tokens) - 30, 0) / 10,
                "rare words": log1p(sum(vocabulary.counts[word] <= _RARE for word in words)),
                "rarity": sum(sorted(vocabulary.idf.get(word, 0) for word in words))
                / (len(words) or 1),
                "general words": fmean(generality),
                "least general words": fmean(generality[:2]),
                "summary's words": 0 if sentence.is_summary else summarised_words,
                "terms": sum(mention.term.best**0.5 for mention in sentence.mentions)
                / (len(words) + 2),
                "opens with the": self._class_of.get(tokens[0]) == "definite",
                "opens with a condition": self._class_of.get(tokens[0]) == "conditional",
                "has verb": vocabulary.has_verb(text),
                "summary": sentence.is_summary,
                "follows": follows,
                "borrows its subject": sentence.borrows_subject,
                "lost its opener": _lost_opener(sentence),
                "title words": log1p(len(words & self.title_words[sentence.section])),
                "central": central,
                "repeated": repeated,
                "summarised": summarised,
                "tied to its paragraph": near,
            }
            | self._references(tokens, previous.words if follows else frozenset())
        )

    def _references(self, tokens: list[str], earlier: frozenset[str]) -> dict[str, float]:
        """Count phrases such as "the ball", which nothing after them narrows down."""
        vocabulary = self._vocabulary
        bare, repeated, opens = 0, 0, False
        for place, token in enumerate(tokens):
            if self._class_of.get(token) != "definite":
                continue
            end = place + 1
            while (
                end < len(tokens)
                and tokens[end] in vocabulary.content
                and (end == place + 1 or tokens[end] not in vocabulary.verbs)
            ):
                end += 1
            if end == place + 1 or tokens[end : end + 1] in (["of"], ["that"], ["between"], ["by"]):
                continue
            if tokens[end - 1] not in tokens[:place]:
                bare += 1
                repeated += not earlier.isdisjoint(vocabulary.content_words(tokens[end - 1]))
                opens |= not place
        return {
            "bare definites": log1p(bare),
            "definites that point back": log1p(repeated),
            "opens with a bare definite": opens,
        }

    def _passage(self, passage: Passage) -> dict[str, float]:
        """Tell a story, a caption, a calculation or a box from plain exposition."""
        words = passage.text.lower().split()
        classes = Counter(map(self._class_of.get, words))
        size = len(words) + 20
        shares = {f"{name} paragraph": 20 * classes[name] / size for name in _OF_PASSAGE}
        shared = max((self._headings[_label(heading)] for heading in passage.headings), default=0)
        return shares | {
            "paragraph's length": log(size),
            "boxed": shared >= _BOXES and not in_summary(passage),
            "measurements in paragraph": log1p(len(_MEASURE.findall(passage.text))),
            "opens without a verb": not self._vocabulary.has_verb(passage.text.partition(". ")[0]),
            "after an example": passage.id in self._after_examples,
            "captioned": "(a)" in passage.text or "credit" in passage.text,
            "formulas in paragraph": log1p(passage.text.count("=")),
        }


def _generality(vocabulary: Vocabulary, gaps: Sequence[Gap]) -> dict[str, float]:
    """Tell how much commoner each word is in summaries and definitions than in the whole book.

    That is high for the words of the subject, and low for the ropes and ladders of its examples.
    """
    defining = {gap.sentence.number for gap in gaps if gap.defines}
    general = [s for s in vocabulary.sentences if s.is_summary or s.number in defining]
    counts = Counter(word for sentence in general for word in sentence.words)
    share = counts.total() / (vocabulary.counts.total() or 1)
    return {
        word: log((counts[word] + 0.5) / (share * count + 0.5))
        for word, count in vocabulary.counts.items()
    }


def _label(heading: str) -> str:
    return heading.partition(":")[0]


def _lost_opener(sentence: Sentence) -> bool:
    """Whether the sentence began otherwise in the book, as with "For example,"."""
    return sentence.text[:20] not in sentence.passage.text


def _centrality(sentences: list[Sentence], alike: Floats) -> Floats:
    """Return how like each sentence is to its section, another paragraph, the summary, its own."""
    passages = np.array([id(sentence.passage) for sentence in sentences])
    is_summary = np.array([sentence.is_summary for sentence in sentences])
    np.fill_diagonal(alike, 0)
    together = passages[:, None] == passages
    typical = alike.mean(axis=1)
    return np.column_stack(
        [
            np.log1p(typical / (typical.mean() + 1e-9)),
            (alike * ~together).max(axis=1),
            (alike * (is_summary[:, None] != is_summary)).max(axis=1),
            (alike * together).max(axis=1),
        ]
    )
