"""Find a term's mentions in a book, and the signs that one of them explains it."""

import re
from collections.abc import Sequence

import numpy as np

from reread.arrays import Flags, Floats, Ints
from reread.linking.evidence import Layout
from reread.linking.vocabulary import Vocabulary, Words
from reread.text.cue_words import cue_words
from reread.text.words import Analyser

_OTHER_FORM = 0.3  # what "accelerator" counts for as a mention of "acceleration"
_BRACKETED = re.compile(r"(?<=\S)\s*\([^()]*\)")


class _Phrases:
    """Finds runs of content words in texts, whatever function words stand between them."""

    def __init__(self, words: Words) -> None:
        self.words = words
        self._at = np.flatnonzero(words.is_content)
        self._stems = words.stem[self._at]
        self.lengths = np.bincount(words.text[self._at], minlength=words.size)

    def find(self, stems: Ints) -> tuple[Ints, Ints]:
        """Return the positions of each mention's first word and of its last."""
        starts = np.flatnonzero(self._stems[: max(len(self._at) - len(stems) + 1, 0)] == stems[0])
        for offset, stem in enumerate(stems[1:], 1):
            starts = starts[self._stems[starts + offset] == stem]
        first, last = self._at[starts], self._at[starts + len(stems) - 1]
        is_whole = self.words.sentence[first] == self.words.sentence[last]
        return first[is_whole], last[is_whole]

    def share(self, stems: Ints) -> Floats:
        """Return how much of each text is the phrase: 1 where it is the whole, 0 without it."""
        shares = np.zeros(self.words.size, np.float32)
        texts = self.words.text[self.find(stems)[0]]
        shares[texts] = len(stems) / self.lengths[texts]
        return shares

    def coverage(self, stems: Ints) -> Floats:
        """Return the share of the stems that each text holds, in any order."""
        held = np.zeros(self.words.size, np.float32)
        for stem in set(stems.tolist()):
            held[self.words.text[self._at[self._stems == stem]]] += 1 / len(set(stems.tolist()))
        return held


class Mentions:
    """A book's words in reading order, with the cues of a definition marked."""

    def __init__(self, layout: Layout, analyser: Analyser) -> None:
        self._layout = layout
        self._vocabulary = vocabulary = Vocabulary(analyser)
        passages = layout.passages

        def phrases(texts: Sequence[str]) -> _Phrases:
            return _Phrases(vocabulary.read(texts, learn=True))

        self._body = phrases([passage.text for passage in passages])
        self._titles = phrases([section.title for section in layout.sections])
        self._headings = phrases([" ".join(passage.headings[-1:]) for passage in passages])
        self._terms = phrases([term for passage in passages for term in passage.terms])
        self._term_owner = np.repeat(np.arange(len(passages)), [len(p.terms) for p in passages])
        self._opening, self._naming, self._defining = _cues(self._body.words, analyser.language)
        roles = np.array([passage.role for passage in passages])
        self._is_summary = roles == "summary"
        self._is_exposition = roles == ""
        lengths = np.array([len(passage.text) for passage in passages])
        self._forms = {
            "summary": self._is_summary,
            "aside": ~self._is_summary & ~self._is_exposition,
            "set_apart": np.array([passage.kind != "text" for passage in passages]),
            "length": np.log(lengths.clip(40, 1200) / 300),
        }

    def word_counts(self) -> dict[str, int]:
        """Return how often the book uses each word."""
        counts: dict[str, int] = {}
        for words in (self._body.words, self._titles.words, self._headings.words):
            for word, count in zip(words.spellings, np.bincount(words.spelling), strict=False):
                counts[word] = counts.get(word, 0) + int(count)
        return counts

    def signals(self, query: str) -> dict[str, Floats] | None:
        """Return signals with a value for each passage, or None if no content word is known."""
        asked = self._vocabulary.read([_BRACKETED.sub("", query)])
        stems = asked.stem[asked.is_content & (asked.stem >= 0)]
        if not len(stems):
            return None
        layout, words = self._layout, self._body.words
        first, last = self._body.find(stems)
        spelled = asked.spellings[asked.spelling[asked.is_content][-1]]
        is_exact = np.array(
            [_is_same_word(words.spellings[i], spelled) for i in words.spelling[last]], bool
        )
        weight = np.where(is_exact, 1, _OTHER_FORM)
        stands_alone = ~_beside(words, first, -1) & ~_beside(words, last, 1)

        def count(kept: Flags | slice) -> Floats:
            return np.bincount(words.text[first[kept]], weight[kept], words.size).astype(np.float32)

        def by_section(values: Floats) -> Floats:
            totals: Floats = layout.total(values, axis=0)[layout.section_of]
            return totals

        mentions = count(slice(None))
        named = count(self._naming[first] & ~_beside(words, last, 1)).clip(max=1)
        defined = count(self._opening[first] & (self._defining[last] == 1)).clip(max=1)
        stated = count(~_beside(words, first, -1) & (self._defining[last] == 2)).clip(max=1)
        in_section = by_section(mentions)
        earlier = np.cumsum(mentions * self._is_exposition) - mentions * self._is_exposition
        earlier_sections = earlier[layout.starts[:-1]][layout.section_of]
        titles, headings = self._titles.share(stems), self._headings.share(stems)
        marked = np.zeros(words.size, np.float32)
        marked[self._term_owner[self._terms.share(stems) == 1]] = 1
        signals = {
            "coverage": self._body.coverage(stems),
            "mentioned": mentions > 0,
            "mentions": np.log1p(mentions),
            "exact": count(is_exact) > 0,
            "alone": count(stands_alone).clip(max=1),
            "subject": count(self._opening[first] & ~_beside(words, last, 1)).clip(max=1),
            "named": named,
            "defined": defined,
            "stated": stated,
            "marked": marked,
            "first_in_section": (mentions > 0) & (earlier == earlier_sections),
            "earlier_in_section": np.log1p(earlier - earlier_sections),
            "earlier_sections": np.log1p(earlier_sections),
            "section_mentions": np.log1p(in_section),
            "section_alone": np.log1p(by_section(count(stands_alone))),
            "section_exact": np.log1p(by_section(count(is_exact))),
            "section_definitions": np.log1p(by_section(named + defined + stated)),
            "in_summary": by_section(mentions * self._is_summary).clip(max=1),
            "title": titles[layout.section_of],
            "in_title": self._titles.coverage(stems)[layout.section_of],
            "heading": headings,
            "in_heading": self._headings.coverage(stems),
        }
        return {name: np.asarray(v, np.float32) for name, v in (signals | self._forms).items()}


def _is_same_word(one: str, other: str) -> bool:
    """Tell whether two words with one stem differ by no more than a plural's ending."""
    shorter, longer = sorted((one, other), key=len)
    return len(longer) - len(shorter) <= 2 and longer.startswith(shorter[:-1])


def _beside(words: Words, positions: Ints, step: int) -> Flags:
    """Tell whether a content word of the same sentence stands right before or after each."""
    near = (positions + step) % len(words.stem)
    return np.asarray(words.is_content[near] & (words.sentence[near] == words.sentence[positions]))


def _cues(words: Words, language: str) -> tuple[Flags, Flags, Ints]:
    """Mark each word that opens a sentence, that follows "called", and that precedes "is".

    An article may stand between. In the last array, 1 is for "is" and 2 for "is defined as".
    """
    kinds = cue_words(language)

    def among(*names: str) -> Flags:
        wanted = {word for name in names for word in kinds[name]}
        return np.array([word in wanted for word in words.spellings])[words.spelling]

    def after(flags: Flags) -> Flags:
        return np.asarray(np.roll(flags, 1) | (np.roll(flags, 2) & np.roll(article, 1)))

    article, being, referring = among("definite", "indefinite"), among("being"), among("referring")
    ends_sentence = words.sentence != np.roll(words.sentence, -1)
    naming = among("naming", "term") | (among("as") & np.roll(among("known"), 1))
    is_symbol = np.array([len(word) == 1 for word in words.spellings])[words.spelling] & ~article

    def before(flags: Flags) -> Flags:
        return np.asarray(np.roll(flags, -1) | (np.roll(flags, -2) & np.roll(is_symbol, -1)))

    weak = before(being | among("meaning"))
    strong = before(referring | (being & np.roll(referring | article, -1)) | among("translated"))
    return after(ends_sentence), after(naming), np.where(strong, 2, weak) * ~ends_sentence
