"""Where a book teaches a name, where it only uses it, and which parts lead up to which."""

from dataclasses import dataclass

import numpy as np

from reread.arrays import Floats, Ints
from reread.concepts.contexts import Surroundings
from reread.concepts.stream import Zone
from reread.text.tfidf import bm25_idf, tfidf

_MOST_PARTS = 500  # beyond this, neighbouring sections are taken together
_MOST_WORDS = 5_000
_DAMPING = 0.7  # the chance that a walk back through the book takes one more step


@dataclass(frozen=True, slots=True)
class Usage:
    """How a book uses one name. Each array has a figure for each part of the book."""

    words: frozenset[str]
    first: float
    """The share of the book that comes before its first mention."""
    counts: Floats
    whole: float
    """The share of its mentions that are no part of a longer phrase."""
    starts: frozenset[int]
    listed_before: frozenset[int]
    """Where a phrase starts that follows it in a list, as "salt" does in "sugar and salt"."""
    headings: int
    home: Floats
    """The chance that each part is the one that teaches it."""
    chapter_titles: Floats
    """1 where the title of the part's chapter names it."""
    chapters: int
    later: Floats
    """How clearly it is taught after each part, from -1 to 1."""
    resembles: Floats
    """How much each earlier part resembles its home."""
    rests_on: Floats
    """Personalised PageRank from its home, where each step goes to an earlier, similar part."""


class Usages:
    """The usage of any name in one book."""

    def __init__(self, surroundings: Surroundings) -> None:
        self._around = surroundings
        self._stream = stream = surroundings.cues.stream
        sections = stream.book.sections
        self._size = size = min(len(sections), _MOST_PARTS)
        self._part = stream.section * size // len(sections)
        chapters = (sections[-(-part * len(sections) // size)].chapter for part in range(size))
        titles = [chapter.title if chapter else "" for chapter in chapters]
        self._titles, self._title_of = np.unique(titles, return_inverse=True)
        self._titles = np.array([f" {stream.normaliser.key(title)} " for title in self._titles])
        after = np.arange(size)[:, None] - np.arange(size)
        self._later = np.tanh(after / 1.5)
        alike = self._cosine_similarities() * (after > 0)
        self._resembles = np.sqrt(alike)
        steps = alike**3 / ((alike**3).sum(axis=1, keepdims=True) + 1e-12)
        self._pagerank = (1 - _DAMPING) * np.linalg.inv(np.eye(size) - _DAMPING * steps).clip(0)
        self._conjunction = surroundings.cues.kinds["and"] | surroundings.cues.kinds["or"]
        self._known: dict[str, Usage | None] = {}

    def of(self, name: str) -> Usage | None:
        """None where the book never uses the name."""
        if name not in self._known:
            words = self._stream.words(name)
            found = self._stream.find(words)
            self._known[name] = self._usage(words, found) if len(found) else None
        return self._known[name]

    def _usage(self, words: list[str], found: Ints) -> Usage:
        before, after = self._around.before, self._around.after
        zone, end = self._stream.zone[found], found + len(words)
        whole = ~before["after_content"][found] & ~after["before_content"][end]
        defined = before["after_called"][found] | before["after_term"][found]
        defined |= after["before_refers"][end]
        defined |= before["opens_sentence"][found] & after["before_is_a"][end]
        counts, alone, titled, headed, summarised, definitions = (
            np.bincount(self._part[found], flags, self._size).astype(np.float64)
            for flags in (
                None,
                whole,
                zone == Zone.TITLE,
                zone == Zone.HEADING,
                zone == Zone.SUMMARY,
                whole & defined,
            )
        )
        signs = 2 * (titled + (definitions > 0)) + (headed > 0) + (summarised > 0)
        home = (np.sqrt(alone + 0.1 * counts) + signs) ** 4
        home /= home.sum()
        in_title = np.char.find(self._titles, f" {' '.join(words)} ") >= 0
        return Usage(
            words=frozenset(" ".join(words).split()),
            first=float(found[0] / len(self._part)),
            counts=counts,
            whole=float(whole.mean()),
            starts=frozenset(found.tolist()),
            listed_before=frozenset(self._next_in_list(end).tolist()),
            headings=int(titled.sum() + headed.sum()),
            home=home,
            chapter_titles=in_title[self._title_of] * 1.0,
            chapters=int(in_title.sum()),
            later=home @ self._later,
            resembles=home @ self._resembles,
            rests_on=home @ self._pagerank,
        )

    def _next_in_list(self, end: Ints) -> Ints:
        cues = self._around.cues
        place = end + cues.kinds["comma"][end]
        place += self._conjunction[place]
        place = place[place > end]
        following: Ints = place + cues.article[place]
        return following

    def _cosine_similarities(self) -> Floats:
        """The cosine of each two parts' words, weighed by TF-IDF."""
        content = self._around.cues.content
        words, parts = self._stream.word[content], self._part[content]
        totals = np.bincount(words, minlength=1)
        common = np.argsort(-totals, kind="stable")[:_MOST_WORDS]
        row = np.full(len(totals), len(common))
        row[common] = np.arange(len(common))
        cells = np.bincount(row[words] * self._size + parts, None, (len(common) + 1) * self._size)
        counts = cells.reshape(-1, self._size)[:-1]
        idf = bm25_idf((counts > 0).sum(axis=1), self._size)
        term, part = counts.nonzero()
        vectors = np.zeros(counts.shape)
        vectors[term, part] = tfidf(np.log1p(counts[term, part]), idf[term], part)
        return np.asarray(vectors.T @ vectors)
