"""Whether a phrase names something to teach at all, which the literature calls its termhood.

The ranker says which phrases stand out most in a section, and some do even where nothing is
taught. Here grammar rules out what can't be a term, and a logistic regression judges the rest.
benchmarks/fit_termhood.py fits it.
"""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

import numpy as np

from reread.arrays import Ints
from reread.concepts.features import neighbour_rates, shape
from reread.concepts.lexicon import FIGURES, word_figures
from reread.concepts.mlp import MLP, Columns, as_columns, model_for
from reread.concepts.normalisation import joined
from reread.concepts.ranker import CandidateSet
from reread.concepts.stream import Zone

TEACHABLE = {"termhood": 0.6, "termhood_short": 0.35}
"""For each model, the probability from which a phrase is shown as a concept.

Short books are mostly for school, where more of the terms are everyday words than in the
labelled books, so their model is too doubtful."""

_LABEL_SECTIONS = 3  # what opens entries in so many sections is a label, such as "Note:"
_SHAPE = ("letters", "verbs", "joining_words", "acronyms", "cue_words", "hyphens")


class Proposal(NamedTuple):
    """A phrase that is put forward for a section, with the ranker's chance before any marks."""

    words: list[str]
    section: int
    chance: float
    bold: bool


class Termhood:
    """Judges the phrases of one book."""

    def __init__(self, candidate_set: CandidateSet) -> None:
        self._stream = stream = candidate_set.stream
        self._cues = cues = candidate_set.cues
        self._around = candidate_set.surroundings
        self._in_text = (stream.zone > Zone.HEADING) & (stream.zone != Zone.OTHER)
        opens = np.roll(stream.ends_sentence | cues.kinds["colon"] | cues.kinds["quote"], 1)
        as_noun = cues.capital & (~opens | (stream.zone <= Zone.HEADING))
        self._capitalised = np.bincount(stream.form, as_noun)[stream.form] > 0
        examples = {passage.id for passage in stream.book.passages if passage.example}
        self._in_example = stream.in_passages(examples)
        self._word_counts = np.bincount(stream.word)
        defined = np.unique(candidate_set.phrases.start[candidate_set.contexts["defining"]])
        sections = len(stream.book.sections)
        definitions = np.bincount(stream.section[defined], minlength=sections)
        tokens = np.bincount(stream.section, minlength=sections)
        self._definition_rate = 100 * definitions / (100 + tokens)

    def is_possible(self, words: list[str], bold: bool) -> bool:
        """Whether a sentence uses the phrase or an entry explains it, and it may be a noun."""
        stream, cues = self._stream, self._cues
        start = stream.find(words)
        end = start + len(words)
        if stream.language == "de" and not self._capitalised[end - 1].any():
            return False
        if (cues.kinds["apparatus"][start] & ~cues.word[end - 1]).any():  # a numbered label
            return False
        if bold or (cues.word[start - 1] | cues.word[end])[stream.zone[start] > Zone.HEADING].any():
            return True
        before, after = self._around.before, self._around.after
        aside = cues.kinds["open"] | cues.kinds["quote"] | cues.kinds["comma"]
        if (aside[start - 1] & cues.word[start - 2] & self._in_text[start]).any():
            return True
        entry = after["before_colon"][end] | after["before_dash"][end] | aside[end]
        entry &= before["opens_sentence"][start] & cues.word[end + 1]
        return 0 < len(np.unique(stream.section[start[entry]])) < _LABEL_SECTIONS

    def are_teachable(self, proposals: Sequence[Proposal]) -> list[bool]:
        """Whether each is likely enough to be something to teach in its section."""
        name = model_for(self._stream.book, "termhood")
        chances = MLP.named(name).chances(self.describe(proposals) if proposals else {})
        # The model knows no script without spaces, in which each character is a token.
        return [
            chance >= TEACHABLE[name] or joined(each.words) != " ".join(each.words)
            for each, chance in zip(proposals, chances.tolist(), strict=True)
        ]

    def describe(self, proposals: Sequence[Proposal]) -> Columns:
        """Give what the model sees of each proposal. The book must use each one."""
        stream = self._stream
        mentions = [stream.find(proposal.words) for proposal in proposals]
        rows = [
            self._standing(proposal, start) | self._grammar(start, len(proposal.words))
            for proposal, start in zip(proposals, mentions, strict=True)
        ]
        columns = as_columns(rows)
        first = np.array([found[self._in_text[found].argmax()] for found in mentions])
        # A letter that ends a term says nothing about its kind of word.
        lengths = [len(each.words) - (len(each.words[-1]) == 1) for each in proposals]
        ends = {"first": first, "last": first + np.maximum(lengths, 1) - 1}
        rates = neighbour_rates(self._cues, ends)
        columns |= {name: rates[name] for name in rates if name.startswith(tuple(ends))}
        shapes = shape(self._cues, ends)
        columns |= {name: shapes[name] for name in _SHAPE}
        for end, places in ends.items():
            figures = word_figures([stream.forms[f] for f in stream.form[places]], stream.language)
            columns[f"{end}_common"] = self._cues.common[places] * 1.0
            columns |= {f"{end}_{name}": figures[:, i] for i, name in enumerate(FIGURES)}
        for name in FIGURES:
            columns[f"one_word_{name}"] = columns["one_word"] * columns[f"last_{name}"]
        columns["english"] = np.full(len(proposals), float(stream.language == "en"))
        return columns

    def _standing(self, proposal: Proposal, start: Ints) -> dict[str, float]:
        """How much the book and the section make of a phrase that begins at each of `start`."""
        stream, zone = self._stream, self._stream.zone[start]
        here = stream.section[start] == proposal.section
        chance = min(max(proposal.chance, 0.02), 0.98)
        return {
            "ranker": log(chance / (1 - chance)),
            "bold": proposal.bold,
            "here": here.sum(),
            "everywhere": len(start),
            "passages": len(np.unique(stream.unit[start])),
            "sections": len(np.unique(stream.section[start])),
            "in_title": (here & (zone == Zone.TITLE)).any(),
            "in_heading": (here & (zone == Zone.HEADING)).any(),
            "in_summary": (here & (zone == Zone.SUMMARY)).any(),
            "called": (here & self._around.before["after_called"][start]).any(),
            "share_in_text": self._in_text[start].sum() / (len(start) + 1),
            "share_in_example": self._in_example[start].sum() / (len(start) + 1),
            "definition_rate": self._definition_rate[proposal.section],
        }

    def _grammar(self, start: Ints, size: int) -> dict[str, float]:
        """Signs that a phrase is a whole noun phrase, and a fixed one."""
        stream, cues = self._stream, self._cues
        before, after, end = self._around.before, self._around.after, start + size
        subject = before["opens_sentence"][start] & (stream.zone[start] > Zone.HEADING)
        shares = {
            "subject": subject,
            "closes": ~after["before_content"][end],
            "after_article": cues.article[start - 1],
            "before_article": after["before_article"][end],
            "capitalised": cues.capital[start] & ~subject,
        }
        inside = slice(start[0], end[0])
        small = cues.small[inside] & ~cues.joining[inside] & ~cues.capital[inside]
        first, last = self._word_counts[stream.word[[start[0], end[0] - 1]]]
        preceding = np.bincount(stream.word[start - 1], before["after_content"][start])
        return {
            f"share_{name}": flags.sum() / (len(start) + 1) for name, flags in shares.items()
        } | {
            "one_word": size == 1,
            "long": size > 3,
            "first_bound": (size > 1) * len(start) / first,
            "last_bound": (size > 1) * len(start) / last,
            "left_bound": preceding.max() / (len(start) + 1),
            "has_small_word": bool(small.any()),
            "has_sign": not cues.word[inside].all(),
        }
