"""Match questions by their words. This needs no model."""

import re
from collections.abc import Sequence

import numpy as np

from reread.linking.evidence import Evidence, Layout, Query, standardise
from reread.linking.language_model import DirichletLanguageModel
from reread.linking.postings import Counts, Floats, Ints, Postings
from reread.linking.vocabulary import Vocabulary, Words
from reread.progress import Progress
from reread.text.tfidf import bm25_idf
from reread.text.words import Analyser

_QUANTITY = re.compile(r"\d+(?:[.,]\d+)?")
_SENTENCE_GAP = re.compile(r"(?<=[.?!])\s+")
_TELLING = ("concepts", "title", "topic", "content_pairs", "chapter")
_COMMON = 0.3  # a run of letters in a larger share of passages tells too little to pay for


class LexicalScorer:
    """Signals from words, phrases and parts of words, in sentences, passages and sections."""

    def __init__(self, layout: Layout, analyser: Analyser) -> None:
        self._layout = layout
        self._english = analyser.language == "en"
        self._vocabulary = vocabulary = Vocabulary(analyser)
        sections, size = layout.sections, len(layout.sections)
        body = vocabulary.read([passage.text for passage in layout.passages], learn=True)
        titles = vocabulary.read([section.title for section in sections], learn=True)
        headings = vocabulary.read(
            [". ".join(dict.fromkeys(h for p in s.passages for h in p.headings)) for s in sections],
            learn=True,
        )
        stems = np.concatenate([body.content, titles.content, headings.content])
        section = np.concatenate([layout.section_of[body.text], titles.text, headings.text])
        in_sections = Counts.of(stems, section, size)
        in_chapters = Counts.of(stems, layout.chapter_of[section], int(layout.chapter_of.max()) + 1)
        in_passages = body.count(body.content)
        document_frequency = np.bincount(in_passages.term, minlength=len(vocabulary))
        self._idf = idf = bm25_idf(document_frequency, body.size)
        self._model = DirichletLanguageModel(
            in_sections, in_chapters, layout.chapter_of, len(vocabulary)
        )
        # The share of a new paragraph's words that the book can be expected to lack.
        unique = in_passages.count[document_frequency[in_passages.term] == 1]
        self._novelty = float((unique.sum() + 1) / (in_passages.count.sum() + 1))

        named = stems[len(body.stem) :]  # what the book names in a heading is what it teaches
        self._concepts, self._chapter_concepts = (
            counts.where(np.isin(counts.term, named)).bm25(k1=5, idf=idf)
            for counts in (in_sections, in_chapters)
        )
        self._titles = _share_matched(titles.count(titles.content), idf)
        self._sections = in_sections.bm25(k1=3)
        self._length = np.log1p(in_sections.lengths)
        self._pairs, self._content_pairs = (
            Counts.of(keys, layout.section_of[passages], size).bm25()
            for keys, passages in (body.pairs(), body.pairs(content_only=True))
        )

        self._passages = in_passages.bm25(idf=idf)
        self._passage_pairs = body.count(*body.pairs()).bm25()
        self._windows = _with_neighbours(body, layout).bm25(idf=idf)
        grams = body.count(*body.grams())
        self._grams = grams.where(grams.document_frequency() <= max(_COMMON * body.size, 100)).bm25(
            b=0.6
        )
        self._sentences, first_sentence = _sentences(body, idf)
        self._first_sentence = first_sentence[layout.starts[:-1]]

    def prepare(self, queries: Sequence[Query], progress: Progress) -> Floats:
        return np.empty((len(queries), 0), np.float32)

    def evidence(self, queries: Sequence[Query], prepared: Floats) -> Evidence:
        layout = self._layout
        words = self._vocabulary.read([query.text for query in queries])
        asked = words.count(words.content)
        ending = self._vocabulary.read([_SENTENCE_GAP.split(q.stem.strip())[-1] for q in queries])
        passages = self._passages.score(asked)
        grams = self._grams.score(words.count(*words.grams()))
        sentences = self._sentences.score(asked)
        pairs = words.count(*words.pairs())
        content_pairs = words.count(*words.pairs(content_only=True))
        sections = {
            "topic": self._model.score(asked),
            "concepts": self._concepts.score(asked),
            "title": self._titles.score(asked),
            "ending": self._sections.score(ending.count(ending.content)),
            "repeated": self._sections.score(asked.where(asked.count > 1)),
            "chapter": self._chapter_concepts.score(asked)[:, layout.chapter_of],
            "section_length": np.tile(self._length, (len(queries), 1)),
            "pairs": self._pairs.score(pairs),
            "content_pairs": self._content_pairs.score(content_pairs),
            "window": layout.best(self._windows.score(asked)),
            "word_parts": layout.best(grams),
            "sentence": np.maximum.reduceat(sentences, self._first_sentence, axis=1),
        }
        phrases = standardise(self._passage_pairs.score(pairs))
        by_passage = (standardise(passages) + standardise(grams) + phrases / 2) / 2
        return Evidence(
            by_passage, sections, self._match(words, asked, sections), _traits(queries, words)
        )

    def _match(self, words: Words, asked: Counts, sections: dict[str, Floats]) -> dict[str, Floats]:
        def per_question(owners: Ints, values: Floats | None = None) -> Floats:
            return np.bincount(owners, values, words.size).astype(np.float32)

        is_word = np.array([spelling.isalpha() for spelling in words.spellings])[words.spelling]
        unknown = per_question(words.text[words.is_content & is_word & (words.stem < 0)])
        size = per_question(asked.text) + unknown + 1
        rarest = np.log(2 * len(self._layout.passages) + 2, dtype=np.float32)
        at_stake = per_question(asked.text, self._idf[asked.term]) + rarest * (unknown + 0.5)
        best = {name: sections[name].max(axis=1).clip(0) for name in _TELLING}
        return {f"best_{name}": np.log1p(score) for name, score in best.items()} | {
            "unknown": unknown / size,
            "surprise": np.log((unknown + 0.3) / (size * self._novelty + 0.3)),
            "novelty": np.full(words.size, np.log(self._novelty), np.float32),
            "named": best["concepts"] / at_stake,
            "covered": sections["window"].max(axis=1) / at_stake,
            "topical": best["topic"] / size,
            "phrased": np.log1p(best["content_pairs"]) / np.sqrt(size),
            "inflected": np.full(words.size, not self._english, np.float32),
            "size": np.log(size),
        }


def _share_matched(titles: Counts, idf: Floats) -> Postings:
    weight = idf[titles.term]
    whole = np.bincount(titles.text, weight, titles.size).astype(np.float32)
    return titles.weighted(weight / (whole[titles.text] + 1))


def _with_neighbours(body: Words, layout: Layout) -> Counts:
    """Each passage together with the one before and after it, within its section."""
    stems, passage = body.stem[body.is_content], body.text[body.is_content]
    section = layout.section_of[passage]
    before, after = passage > layout.starts[section], passage + 1 < layout.starts[section + 1]
    return body.count(
        np.concatenate([stems, stems[before], stems[after]]),
        np.concatenate([passage, passage[before] - 1, passage[after] + 1]),
    )


def _sentences(body: Words, idf: Floats) -> tuple[Postings, Ints]:
    """BM25 over sentences, and each passage's first. A passage with no words gets an empty one."""
    sentence = body.sentence + body.text + 1
    ends = np.zeros(body.size, np.int64)
    ends[body.text] = body.sentence + 1
    before = np.maximum.accumulate(np.append(0, ends))
    counts = Counts.of(body.content, sentence, int(before[-1]) + body.size)
    return counts.bm25(b=0.4, idf=idf), before[:-1] + np.arange(body.size)


def _traits(queries: Sequence[Query], words: Words) -> dict[str, Floats]:
    quantities = np.array([len(_QUANTITY.findall(query.stem)) for query in queries], np.float32)
    lengths = np.bincount(words.text, minlength=words.size).clip(3, 150).astype(np.float32)
    return {
        "calculation": quantities.clip(max=3) / 3 - 0.3,
        "length": (np.log(lengths) - 3) * 0.6,
        "choices": np.array([query.has_choices for query in queries], np.float32) - 0.3,
    }
