"""The signals that tell which passage of a section teaches a question."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from reread.content import Exercise, Passage, Section
from reread.linking import notation
from reread.linking.evidence import Layout
from reread.linking.passage_terms import TermReader
from reread.linking.postings import Floats, Ints
from reread.linking.section_index import Grid, SectionIndex
from reread.linking.sentences import sentences

_LONGEST_TEXT = 5_000  # characters of a question
_WORTH_READING = 80  # characters; shorter passages are mostly labels and stray lines
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_ASKS = re.compile(r"[?？]")


@dataclass(frozen=True)
class Signals:
    """Named values for each cell of a grid of passages, and each question's traits by row."""

    grid: Grid
    passages: dict[str, Floats]
    traits: dict[str, Floats]
    sentence_grid: Grid
    sentences: Floats
    """How fully each sentence holds the question and its key."""


class PassageIndex:
    """The passages of some sections, made ready to be compared with questions.

    The passages of a worked example's problem are matched as one text, which the longest holds.
    """

    def __init__(self, sections: Sequence[Section], reader: TermReader) -> None:
        self._reader = reader
        self.layout = layout = Layout.of(sections)
        passages, first = layout.passages, layout.starts
        split = [sentences(passage) for passage in passages]
        self.sentences = [sentence for own in split for sentence in own]
        self.first_sentence = np.cumsum([0, *map(len, split)])
        holder = _holders(passages)
        holder_of = np.repeat(holder, np.diff(self.first_sentence))
        body = reader.words(self.sentences)
        content, pairs = reader.content(body), reader.pairs(body)
        self._sentences = SectionIndex(content, self.first_sentence[first])
        self._words = SectionIndex(content._replace(owner=holder_of[content.owner]), first)
        self._pairs = SectionIndex(pairs._replace(owner=holder_of[pairs.owner]), first)
        self._headings = self._index([" ".join(p.headings[-1:]) for p in passages])
        self._terms = self._index([" ".join(p.terms) for p in passages])
        texts = [""] * len(passages)
        for passage, position in zip(passages, holder.tolist(), strict=True):
            texts[position] += passage.text + "\n"
        self._texts = texts
        self._units = SectionIndex(reader.units(texts), first)
        self._notations: dict[str, tuple[SectionIndex, SectionIndex, Floats]] = {}
        self._forms = _forms(layout, holder, texts)

    def signals(
        self, exercises: Sequence[Exercise], question: Ints, section: Ints, scores: Floats
    ) -> Signals:
        """Compare each `question` with the passages of its `section`, both given by position.

        `scores` holds the linking method's own score for each of those passages.
        """
        reader = self._reader
        grid = Grid(question, section, self.layout.starts)
        stems = [exercise.text[:_LONGEST_TEXT] for exercise in exercises]
        stem_words = reader.words(stems)
        key_words = reader.words([_joined(_keys(exercise)) for exercise in exercises])
        told_words = reader.words([_joined([e.solution, *e.feedback[:1]]) for e in exercises])
        stem, key, told = map(reader.content, (stem_words, key_words, told_words))
        wrong = reader.content(
            reader.words([_joined(c for c in e.choices if c not in e.answers) for e in exercises])
        )
        both = stem.together_with(key)
        by_stem, by_key = self._words.match(stem, grid), self._words.match(key, grid)
        by_both = self._words.match(both, grid)
        pairs = self._pairs.match(reader.pairs(stem_words), grid)
        sentence_grid = Grid(question, section, self.first_sentence[self.layout.starts])
        in_sentence = self._sentences.match(both, sentence_grid).coverage()
        stem_in_sentence = self._sentences.match(stem, sentence_grid).coverage()
        key_in_sentence = self._sentences.match(key, sentence_grid).coverage()
        told_in_sentence = self._sentences.match(told, sentence_grid).coverage()
        to_sentence = (sentence_grid.starts - sentence_grid.first_text[section])[grid.row]
        to_sentence += self.first_sentence[grid.text]
        heading = self._headings.match(both, grid).named()
        forms = {name: values[grid.text] for name, values in self._forms.items()}
        signals = {
            "method": (scores - grid.best(scores)) / (grid.best(scores).clip(0) + 2),
            "stem": by_stem.coverage(),
            "cosine": by_both.cosine(),
            "repeated": by_both.repeated(),
            "introduced": by_both.introduced(),
            "pairs": pairs.cosine(),
            "key": by_key.coverage(),
            "key_pairs": self._pairs.match(reader.pairs(key_words), grid).coverage(),
            "wrong": self._words.match(wrong, grid).coverage(),
            "feedback": self._words.match(told, grid).coverage(),
            "feedback_sentence": np.maximum.reduceat(told_in_sentence, to_sentence),
            "sentence": np.maximum.reduceat(in_sentence, to_sentence),
            "answer": np.maximum.reduceat(np.sqrt(stem_in_sentence * key_in_sentence), to_sentence),
            "heading": heading,
            "under_heading": heading * forms["opens_heading"],
            "term": self._terms.match(both, grid).named(),
            "units": self._units.match(reader.units(stems), grid).cosine(),
        }
        signals["before"], signals["after"] = _neighbours(by_both.coverage(), grid)
        traits = {"calculation": np.minimum([len(_NUMBER.findall(s)) for s in stems], 3) / 3}
        for kind, read in (("formula", notation.formulas), ("code", notation.code)):
            found = [read(text) for text in stems]
            signals |= self._by_notation(kind, found, grid)
            share = [n.characters / max(len(s), 1) for n, s in zip(found, stems, strict=True)]
            traits[kind] = np.minimum(np.array(share) * 4, 1)
        traits["calculation"] = np.maximum(traits["calculation"], traits["formula"])
        traits["calculation"] *= 1 - traits["code"]
        return Signals(
            grid=grid,
            passages=signals | forms,
            traits={name: values[question].astype(np.float32) for name, values in traits.items()},
            sentence_grid=sentence_grid,
            sentences=in_sentence,
        )

    def _index(self, texts: Sequence[str]) -> SectionIndex:
        return SectionIndex(self._reader.content(self._reader.words(texts)), self.layout.starts)

    def _by_notation(
        self, kind: str, asked: Sequence[notation.Notation], grid: Grid
    ) -> dict[str, Floats]:
        """Compare formulas or code by their shape, their tokens and their length."""
        names = [f"{kind}_{part}" for part in ("shape", "tokens", "length")]
        lengths = np.array([len(found.tokens) for found in asked])[grid.question][grid.row]
        if not lengths.any():
            return dict.fromkeys(names, np.zeros(len(grid.row), np.float32))
        if kind not in self._notations:
            held = [
                _notation_of(kind, passage, text)
                for passage, text in zip(self.layout.passages, self._texts, strict=True)
            ]
            self._notations[kind] = (
                SectionIndex(self._reader.ngrams([n.shape for n in held], 4), self.layout.starts),
                SectionIndex(self._reader.ngrams([n.tokens for n in held], 2), self.layout.starts),
                np.array([len(n.tokens) for n in held], np.float32),
            )
        shapes, tokens, held_lengths = self._notations[kind]
        other = held_lengths[grid.text]
        values = [
            shapes.match(self._reader.ngrams([n.shape for n in asked], 4), grid).cosine(),
            tokens.match(self._reader.ngrams([n.tokens for n in asked], 2), grid).cosine(),
            np.minimum(lengths, other) / np.maximum(lengths, other).clip(1),
        ]
        return dict(zip(names, values, strict=True))


def _notation_of(kind: str, passage: Passage, text: str) -> notation.Notation:
    if kind == "code":
        return notation.code(text, is_listing=passage.kind == "code")
    return notation.formulas("" if passage.role == "solution" or passage.kind == "code" else text)


def _keys(exercise: Exercise) -> list[str]:
    return [answer for part in (exercise, *exercise.parts) for answer in part.answers]


def _joined(texts: Iterable[str]) -> str:
    return ". ".join(texts)[:_LONGEST_TEXT]


def _holders(passages: Sequence[Passage]) -> Ints:
    """Return for each passage the one that holds its text: itself, unless it is in a problem."""
    holder = np.arange(len(passages))
    problems = [i for i, passage in enumerate(passages) if passage.role == "problem"]
    for _, group in groupby(problems, lambda i: passages[i].example or i):
        members = list(group)
        holder[members] = max(
            members, key=lambda i: (passages[i].kind == "text", len(passages[i].text))
        )
    return holder


def _forms(layout: Layout, holder: Ints, texts: Sequence[str]) -> dict[str, Floats]:
    """Return what each passage is, whatever the question."""
    passages = layout.passages
    lengths = np.array([len(text) for text in texts])
    position = np.arange(len(passages)) - layout.starts[layout.section_of]
    headings = [passage.headings for passage in passages]
    is_under_new_heading = [a != b for a, b in zip([(), *headings], headings, strict=False)]
    kinds = np.array([passage.kind for passage in passages])
    roles = np.array([passage.role for passage in passages])
    is_held = holder != np.arange(len(passages))
    is_problem = (roles == "problem") & ~is_held
    forms = {
        "length": np.log(lengths.clip(40, 1200) / 300),
        "short": (1 - lengths / _WORTH_READING).clip(0) * ~is_problem,
        "opens_section": position == 0,
        "opens_heading": (position > 0) & is_under_new_heading,
        "position": position / np.diff(layout.starts)[layout.section_of],
        "asks": [bool(_ASKS.search(text)) for text in texts],
        "numbers": np.minimum([len(_NUMBER.findall(text)) for text in texts], 4) / 4,
        "equation": ["=" in text for text in texts],
        "problem": is_problem,
        "part_of_problem": is_held,
        "solution": roles == "solution",
        "objectives": roles == "objectives",
        "summary": roles == "summary",
        "listing": kinds == "code",
        "set_apart": np.isin(kinds, ["figure", "math", "table"]),
    }
    return {name: np.asarray(values, np.float32) for name, values in forms.items()}


def _neighbours(values: Floats, grid: Grid) -> tuple[Floats, Floats]:
    """Return for each cell the value of the one before it in its row, and of the one after."""
    before, after = np.roll(values, 1), np.roll(values, -1)
    before[grid.starts] = 0
    after[grid.starts + grid.lengths - 1] = 0
    return before, after
