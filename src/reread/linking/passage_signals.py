"""The signals that tell which passage of a section teaches a question."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby

import numpy as np

from reread.arrays import Floats, Ints
from reread.content import Exercise, Passage
from reread.formats.books.labels import is_all_bold
from reread.linking import notation
from reread.linking.evidence import Layout
from reread.linking.passage_terms import TermReader
from reread.linking.problems import NotationIndex, ProblemIndex
from reread.linking.section_index import Grid, SectionIndex, Terms
from reread.linking.sentences import sentences

_LONGEST_TEXT = 5_000  # characters of a question
_WORTH_READING = 80  # characters; shorter passages are mostly labels and stray lines
_NUMBER = re.compile(r"[0-9][0-9.,]*")


@dataclass(frozen=True)
class Signals:
    """Named values for each cell of a grid of passages, and each question's traits by row."""

    grid: Grid
    passages: dict[str, Floats]
    traits: dict[str, Floats]
    sentence_grid: Grid
    stem_in_sentence: Floats
    """The share of the question's words that each sentence holds."""
    key_in_sentence: Floats


class PassageIndex:
    """The passages of some sections, made ready to be compared with questions.

    The passages of a worked example's problem are matched as one text, which the longest holds.
    """

    def __init__(self, book: Layout, sections: Ints, reader: TermReader) -> None:
        self._reader = reader
        self.layout = layout = Layout.of([book.sections[position] for position in sections])
        passages, first = layout.passages, layout.starts
        body = reader.passages(sections)
        # Each passage opens with an empty sentence, so that one without words has a sentence too.
        self._sentence_of = body.sentence + body.text + 1
        self._first_word = np.searchsorted(body.text, np.arange(body.size + 1))
        before = np.append(0, body.sentence + 1)
        self.first_sentence = before[self._first_word] + np.arange(body.size + 1)
        by_sentence = reader.content(body, self._sentence_of)
        self._sentences = SectionIndex(by_sentence, self.first_sentence[first])
        holder = _holders(passages)
        self._words = SectionIndex(reader.content(body, holder[body.text]), first)
        pairs = reader.pairs(body)
        self._pairs = SectionIndex(pairs._replace(owner=holder[pairs.owner]), first)
        self._headings = self._index([" ".join(passage.headings[-1:]) for passage in passages])
        self._terms = self._index([" ".join(passage.terms) for passage in passages])
        texts, problems = [""] * len(passages), [""] * len(passages)
        for passage, position in zip(passages, holder.tolist(), strict=True):
            texts[position] += passage.text + "\n"
            if passage.role == "problem" and not is_all_bold(passage):
                problems[position] += passage.text + " "
        self._forms = _forms(layout, holder, texts)
        numerical = [text * bool(n) for text, n in zip(texts, self._forms["numbers"], strict=True)]
        self._units = SectionIndex(reader.units(numerical), first)
        self._problems = ProblemIndex(problems, first, reader)
        self._formulas = NotationIndex(lambda i: _formulas(passages[i], texts[i]), first, reader)
        self._code = NotationIndex(lambda i: _code(passages[i]), first, reader)

    def signals(
        self, exercises: Sequence[Exercise], question: Ints, section: Ints, scores: Floats
    ) -> Signals:
        """Compare each `question` with the passages of its `section`, both given by position.

        `scores` holds the linking method's own score for each of those passages.
        """
        reader = self._reader
        grid = Grid(question, section, self.layout.starts)
        sentence_grid = Grid(question, section, self.first_sentence[self.layout.starts])
        first_sentence = (sentence_grid.starts - sentence_grid.first_text[section])[grid.row]
        first_sentence += self.first_sentence[grid.text]

        stems = [exercise.text[:_LONGEST_TEXT] for exercise in exercises]
        stem_words = reader.words(stems)
        stem = reader.content(stem_words)
        key, wrong, feedback = (
            reader.content(reader.words([_joined(part(exercise)) for exercise in exercises]))
            for part in (_keys, _wrong_choices, _feedback)
        )
        both = Terms.joined([stem, key])
        by_both = self._words.match(both, grid)
        before, after = _neighbours(by_both.coverage(), grid)
        stem_in_sentence, key_in_sentence, feedback_in_sentence = (
            self._sentences.match(terms, sentence_grid).coverage()
            for terms in (stem, key, feedback)
        )
        answering = np.sqrt(stem_in_sentence * key_in_sentence)
        formulas = [notation.formulas(text) for text in stems]
        code = [notation.code(text) for text in stems]
        best = grid.best(scores)
        signals = {
            "method": (scores - best) / (best.clip(0) + 2),
            "stem": self._words.match(stem, grid).coverage(),
            "repeated": by_both.repeated(),
            "introduced": by_both.introduced(),
            "pairs": self._pairs.match(reader.pairs(stem_words), grid).cosine(),
            "before": before,
            "after": after,
            "key": self._words.match(key, grid).coverage(),
            "answer": np.maximum.reduceat(answering, first_sentence),
            "wrong_choices": self._words.match(wrong, grid).coverage(),
            "feedback": self._words.match(feedback, grid).coverage(),
            "feedback_sentence": np.maximum.reduceat(feedback_in_sentence, first_sentence),
            "heading": self._headings.match(both, grid).named(),
            "term": self._terms.match(both, grid).named(),
            "units": self._units.match(reader.units(stems), grid).cosine(),
            "formula_shape": self._formulas.likeness(formulas, grid),
            "code_shape": self._code.likeness(code, grid),
        }
        signals |= self._problems.signals(stems, formulas, grid)
        signals |= {name: values[grid.text] for name, values in self._forms.items()}
        traits = {name: value[question] for name, value in _traits(stems, formulas, code).items()}
        return Signals(grid, signals, traits, sentence_grid, stem_in_sentence, key_in_sentence)

    def sentence(self, passage: int, number: int) -> str:
        """Return the text of a passage's sentence, from its number in the grid of sentences."""
        words_before = np.searchsorted(self._sentence_of, number) - self._first_word[passage]
        for text in sentences(self.layout.passages[passage]):
            words_before -= len(self._reader.analyser.words(text))
            if words_before < 0:
                return text
        return ""

    def _index(self, texts: Sequence[str]) -> SectionIndex:
        """Index a text for each passage. Many share one, which is read once."""
        numbers: dict[str, int] = {}
        owners = np.array([numbers.setdefault(text, len(numbers)) for text in texts])
        terms = self._reader.content(self._reader.words(list(numbers)))
        return SectionIndex(terms.of_each(owners), self.layout.starts)


def _formulas(passage: Passage, text: str) -> notation.Notation:
    """Return a passage's formulas, but not a solution's, which seldom look like a question."""
    return notation.formulas("" if passage.role == "solution" or passage.kind == "code" else text)


def _code(passage: Passage) -> notation.Notation:
    return notation.code(passage.text, is_listing=passage.kind == "code")


def _keys(exercise: Exercise) -> Iterable[str]:
    return (answer for part in (exercise, *exercise.parts) for answer in part.answers)


def _wrong_choices(exercise: Exercise) -> Iterable[str]:
    return (choice for choice in exercise.choices if choice not in exercise.answers)


def _feedback(exercise: Exercise) -> Iterable[str]:
    return (exercise.solution, *exercise.feedback[:1])


def _joined(texts: Iterable[str]) -> str:
    return ". ".join(texts)[:_LONGEST_TEXT]


def _numerical(texts: Sequence[str]) -> Floats:
    """Return 0 for a text with no number, and 1 for one with three or more."""
    return np.array([_NUMBER.subn("", text, 3)[1] / 3 for text in texts], np.float32)


def _traits(
    stems: Sequence[str], formulas: Sequence[notation.Notation], code: Sequence[notation.Notation]
) -> dict[str, Floats]:
    """Tell from 0 to 1 how much each question is a formula, code or any kind of calculation."""
    lengths = np.array([len(stem) + 1 for stem in stems], np.float32)
    formula, listing = (
        np.minimum(np.array([one.characters for one in found], np.float32) / lengths * 4, 1)
        for found in (formulas, code)
    )
    return {
        "formula": formula * (1 - listing),
        "code": listing,
        "calculation": np.maximum(_numerical(stems), formula) * (1 - listing),
    }


def _holders(passages: Sequence[Passage]) -> Ints:
    """Return for each passage the one that holds its text: itself, unless it is in a problem."""

    def claim(position: int) -> tuple[bool, int]:
        passage = passages[position]
        return passage.kind == "text" and not is_all_bold(passage), len(passage.text)

    holder = np.arange(len(passages))
    problems = [i for i, passage in enumerate(passages) if passage.role == "problem"]
    for _, group in groupby(problems, lambda i: passages[i].example or i):
        members = list(group)
        holder[members] = max(members, key=claim)
    return holder


def _forms(layout: Layout, holder: Ints, texts: Sequence[str]) -> dict[str, Floats]:
    """Return what each passage is, whatever the question."""
    passages = layout.passages
    lengths = np.array([len(text) for text in texts])
    log_lengths = np.log(lengths.clip(40, 1200) / 300)
    position = np.arange(len(passages)) - layout.starts[layout.section_of]
    headings = [passage.headings for passage in passages]
    is_under_new_heading = [a != b for a, b in zip([(), *headings], headings, strict=False)]
    kinds = np.array([passage.kind for passage in passages])
    roles = np.array([passage.role for passage in passages])
    is_held = holder != np.arange(len(passages))
    is_problem = (roles == "problem") & ~is_held
    forms = {
        "length": log_lengths * ~is_problem,
        "short": (1 - lengths / _WORTH_READING).clip(0) * ~is_problem,
        "opens_section": position == 0,
        "opens_heading": (position > 0) & is_under_new_heading,
        "position": position / np.diff(layout.starts)[layout.section_of],
        "asks": ["?" in text or "？" in text for text in texts],
        "numbers": _numerical(texts),
        "problem": is_problem,
        "problem_length": log_lengths * is_problem,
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
