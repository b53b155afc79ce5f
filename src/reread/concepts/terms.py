"""Each section's key terms: those that the authors mark, and those that the ranker finds."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import islice

import numpy as np

from reread.arrays import Ints
from reread.concepts.normalisation import joined, tokens, without_asides
from reread.concepts.ranker import CandidateSet, Ranker
from reread.concepts.stream import TokenStream
from reread.concepts.termhood import Proposal, Termhood
from reread.concepts.values import Weights, heaviest

MOST = 10
"""Key concepts in a section, unless its authors mark more."""

_GLOSSARY, _BOLD = 0.9, 0.7  # the least weight of a term that is marked so
_UNMARKED = 0.6  # what is left to a guess in a section whose authors mark terms
_INDEXED = 3.0  # the odds of a term that the index lists grow so many times
_UNSEEN = 1.15  # key terms in all, for each one on the shortlist
_LONGEST_BOLD = 6  # words
_LABEL_SECTIONS = 4  # what is bold in so many sections is a label, such as "Example"


@dataclass
class Candidate:
    """A phrase that may be a key term, with its chance of being one in each section."""

    words: list[str]
    chances: dict[int, float] = field(default_factory=dict)
    name: str = ""
    """As the glossary writes it."""
    bold: dict[int, str] = field(default_factory=dict)
    """For each section that sets it in bold, the first passage that does."""
    marked: dict[int, float] = field(default_factory=dict)
    """For each section whose authors mark it, its chance without the mark."""

    def mark(self, section: int, least: float) -> None:
        self.marked.setdefault(section, self.chances.get(section, 0))
        self.chances[section] = least + (1 - least) * self.chances.get(section, 0)


class Terms:
    """The candidates of one book, by key."""

    def __init__(self, candidate_set: CandidateSet, ranker: Ranker) -> None:
        self._stream = candidate_set.stream
        self._cues = candidate_set.cues
        self.termhood = Termhood(candidate_set)
        self.candidates: dict[str, Candidate] = {}
        rows, chances = ranker.chances(candidate_set)
        sections = candidate_set.phrases.section_of[rows].tolist()
        for row, section, chance in zip(rows.tolist(), sections, chances.tolist(), strict=True):
            known = self._candidate(candidate_set.phrases.keys(row)).chances
            known[section] = max(chance, known.get(section, 0))
        self._use_index()
        self._use_bold()
        self._use_glossary()

    def chosen(self) -> list[Weights]:
        """For each section, its proposed terms that the glossary lists or that are teachable."""
        proposed = self.proposed()
        guesses = self.guesses(proposed)
        verdicts = self.termhood.are_teachable(list(guesses.values()))
        unfit = {pair for pair, is_fit in zip(guesses, verdicts, strict=True) if not is_fit}
        return [
            tuple(item for item in weights if (section, item.key) not in unfit)
            for section, weights in enumerate(proposed)
        ]

    def chances(self) -> list[dict[str, float]]:
        """For each section, every candidate's chance of being one of its key terms."""
        chances: list[dict[str, float]] = [{} for _ in self._stream.book.sections]
        marked = self._marked()
        for key, term in self.candidates.items():
            for i, chance in term.chances.items():
                doubted = marked[i] > 1 and i not in term.marked
                chances[i][key] = max(chance * (_UNMARKED if doubted else 1), 0.001)
        return chances

    def proposed(self) -> list[Weights]:
        """For each section, as many terms as give the best expected F1."""
        proposed, marked = [], self._marked()
        for i, weights in enumerate(self.chances()):
            ranked = heaviest(weights, len(weights))
            possible = (item for item in ranked if self._is_possible(item.key))
            best = tuple(islice(possible, max(MOST, marked[i])))
            hits = np.cumsum([0, *(weight for _, weight in best)])
            expected = hits / (np.arange(len(hits)) + _UNSEEN * sum(weights.values()) + 1e-9)
            least = sum(i in self.candidates[key].marked for key, _ in best)
            proposed.append(best[: max(int(expected.argmax()), least)])
        return proposed

    def guesses(self, proposed: list[Weights]) -> dict[tuple[int, str], Proposal]:
        """The proposed terms that no glossary vouches for, by section and key."""
        return {
            (i, key): Proposal(term.words, i, term.marked.get(i, term.chances[i]), i in term.bold)
            for i, weights in enumerate(proposed)
            for key, _ in weights
            if not (term := self.candidates[key]).name
        }

    def _marked(self) -> Counter[int]:
        """Count the terms that the authors mark in each section."""
        return Counter(i for term in self.candidates.values() for i in term.marked)

    def _is_possible(self, key: str) -> bool:
        term = self.candidates[key]
        return bool(term.name) or self.termhood.is_possible(term.words, bool(term.bold))

    def _candidate(self, words: list[str]) -> Candidate:
        return self.candidates.setdefault(" ".join(words), Candidate(words))

    def _use_index(self) -> None:
        listed = set()
        for entry in self._stream.book.index:
            head, _, rest = entry.partition(",")  # "energy, kinetic"
            listed |= {self._stream.normaliser.key(name) for name in (head, f"{rest} {head}")}
        for key in listed & self.candidates.keys():
            chances = self.candidates[key].chances
            for i, chance in chances.items():
                chances[i] = _INDEXED * chance / (1 + (_INDEXED - 1) * chance)

    def _use_bold(self) -> None:
        for section, passage, words in _bold_phrases(self._stream):
            found = self._stream.find(words)
            if not len(found):
                continue
            skipped = int(self._cues.article[found[0]])
            if not self._is_emphasis(words[skipped:], found[0] + np.arange(skipped, len(words))):
                self._candidate(words[skipped:]).bold.setdefault(section, passage)
        for term in self.candidates.values():
            if len(term.bold) >= _LABEL_SECTIONS + len(self._stream.book.sections) // 50:
                term.bold = {}
            for section in term.bold:
                term.mark(section, _BOLD)

    def _is_emphasis(self, words: list[str], places: Ints) -> bool:
        """A clause such as "do not touch", or an everyday word in which the ranker saw nothing."""
        cues, key = self._cues, " ".join(words)
        if joined(words) != key:  # single characters can't be told to be everyday words
            return False
        clause = (
            cues.kinds["verbal"][places] | cues.kinds["being"][places] | cues.kinds["comma"][places]
        )
        everyday = cues.common[places].all() and key not in self.candidates
        return bool(everyday or clause.any() or not cues.content[places].any())

    def _use_glossary(self) -> None:
        """A glossary may stand in a term's own section, or after the chapter or the book."""
        stream = self._stream
        positions = {section.id: i for i, section in enumerate(stream.book.sections)}
        entries = defaultdict(list)
        for entry in stream.book.glossary:
            if any(map(str.isalpha, entry.name)):
                term = self._candidate(stream.words(entry.name))
                term.name = term.name or without_asides(entry.name)
                uses = Counter(stream.section[stream.find(term.words)].tolist())
                entries[positions.get(entry.section, -1)].append((term, uses))
        for home, listed in entries.items():
            own = sum(home in uses for _, uses in listed) >= 0.7 * len(listed)
            for term, uses in listed:
                if own and (home in uses or not uses):
                    term.mark(home, _GLOSSARY)
                elif uses:
                    term.mark(_teaching_section(term, uses), _GLOSSARY)


def _teaching_section(term: Candidate, uses: Counter[int]) -> int:
    return max(uses, key=lambda i: term.chances.get(i, 0) + 0.1 * uses[i] / uses.total())


def _bold_phrases(stream: TokenStream) -> Iterator[tuple[int, str, list[str]]]:
    """The section, the passage and the words of each phrase that may be a term."""
    for i, section in enumerate(stream.book.sections):
        for passage in section.passages:
            for name in passage.terms if passage.kind in ("text", "list") else ():
                label = passage.text == name or name.endswith(("?", "!"))
                if not label and len(tokens(name)) <= _LONGEST_BOLD:
                    yield i, passage.id, stream.words(name)
