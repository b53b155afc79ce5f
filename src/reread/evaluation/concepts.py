"""Concepts, prerequisites and topics against what authors and instructors wrote down."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import astuple, dataclass, replace
from pathlib import Path
from typing import NamedTuple, Self

from reread import stats
from reread.concepts import ConceptMap, Prerequisites, find_concepts
from reread.concepts.normalisation import without_asides
from reread.concepts.prerequisites import LIKELY
from reread.concepts.terms import MOST
from reread.content import Book, Topic
from reread.errors import InputError
from reread.formats.io.source import Source
from reread.formats.tables.columns import Columns
from reread.formats.tables.sheets import read_tables
from reread.linking import Link
from reread.text.words import Analyser

Labels = Mapping[str, Sequence[str]]

_GLOSSARY = {"section": ("section",), "term": ("term|concept",)}
_PAIRS = {"concept": ("concept",), "prerequisite": ("prerequisite",), "label": ("label",)}
_TAGS = {"exercise": ("exercise|question|id",), "topic": ("topic|concept",)}
_MEASURES = ("f1", "precision", "recall")
_YES = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


@dataclass(frozen=True, slots=True)
class Score:
    """How many things were `found`, how many were `wanted`, and how many were both."""

    right: int
    found: int
    wanted: int

    @classmethod
    def of(cls, found: Set[object], wanted: Set[object]) -> Self:
        return cls(len(found & wanted), len(found), len(wanted))

    @property
    def precision(self) -> float:
        return self.right / max(self.found, 1)

    @property
    def recall(self) -> float:
        return self.right / max(self.wanted, 1)

    @property
    def f1(self) -> float:
        return 2 * self.right / max(self.found + self.wanted, 1)


class Pair(NamedTuple):
    """Whether a reader needs `prerequisite` before `concept`."""

    concept: str
    prerequisite: str
    needed: bool


class Figure(NamedTuple):
    """One result over `items` sections, pairs or questions, with any 95% interval."""

    study: str
    measure: str
    value: float
    low: float | None
    high: float | None
    items: int

    @classmethod
    def of(cls, study: str, measure: str, estimate: stats.Estimate, items: int) -> Self:
        value, low, high = (round(number, 3) for number in astuple(estimate))
        return cls(study, measure, value, low, high, items)


def against_glossary(book: Book, path: Path | None, language: str | None = None) -> list[Figure]:
    """The mean over sections. The book's own marks are hidden: they would give the terms away."""
    glossary = read_glossary(path, book) if path else _own_glossary(book)
    sections = tuple(
        replace(section, passages=tuple(replace(p, terms=()) for p in section.passages))
        for section in book.sections
    )
    found = find_concepts(Book(book.title, sections, book.language), language=language)
    scores = glossary_scores(found, glossary)
    return [
        Figure.of(
            "concepts", name, stats.mean_of_unit([getattr(s, name) for s in scores]), len(scores)
        )
        for name in _MEASURES
    ]


def against_pairs(book: Book, pairs: Iterable[Pair], language: str | None = None) -> list[Figure]:
    """Over the pairs whose names both occur in the book. Pairs share names, so no interval."""
    judge = Prerequisites.of(book, language=language)
    kept = in_book(judge, pairs)
    said = {p for p in kept if (judge.probability(p.concept, p.prerequisite) or 0) >= LIKELY}
    score = Score.of(said, {pair for pair in kept if pair.needed})
    return [
        Figure("prerequisites", name, round(getattr(score, name), 3), None, None, len(kept))
        for name in _MEASURES
    ]


def against_tags(links: Sequence[Link], tags: Labels) -> list[Figure]:
    """The share of tagged questions with any of their tags first, and in the first three."""
    return [
        Figure.of("topics", f"top_{top}", stats.share(hits), len(hits))
        for top in (1, 3)
        for hits in [tag_hits(links, tags, top)]
    ]


def _own_glossary(book: Book) -> Labels:
    """The book's glossary by section, for a book that prints one in each."""
    found: dict[str, list[str]] = {}
    for term in book.glossary:
        if term.section:
            found.setdefault(term.section, []).append(term.name)
    if not found:
        raise InputError(
            f"{book.title!r} has no glossary in its sections. Give --glossary a table with the "
            "columns 'section' and 'term'."
        )
    return found


def read_glossary(path: Path, book: Book) -> Labels:
    """Each section's key terms."""
    return _grouped(path, _GLOSSARY, {section.id for section in book.sections}, 0)


def read_tags(path: Path, topics: Iterable[Topic]) -> Labels:
    """Each question's topics."""
    return _grouped(path, _TAGS, {topic.id for topic in topics}, 1)


def read_pairs(path: Path, domain: str | None = None) -> list[Pair]:
    """Labelled pairs. Names may be Wikipedia's, such as Work_(physics)."""
    pairs = []
    for place, cells in labelled_rows(path, _PAIRS | ({"domain": ("domain",)} if domain else {})):
        concept, prerequisite, label, *rest = cells
        if label.lower() not in _YES:
            raise InputError(f"{place}: the label {label!r} must be 1 or 0.")
        if not domain or rest == [domain]:
            names = (name.replace("_", " ") for name in (concept, prerequisite))
            pairs.append(Pair(next(names), next(names), _YES[label.lower()]))
    return pairs


def glossary_scores(concepts: ConceptMap, glossary: Labels) -> list[Score]:
    """For each section that has key terms: its first ten concepts against them, stemmed."""
    analyser = Analyser(concepts.language)

    def stemmed(names: Iterable[str]) -> set[object]:
        return {tuple(analyser.stems(analyser.words(without_asides(name)))) for name in names}

    return [
        Score.of(
            stemmed(concepts.concepts[key].name for key, _ in concepts.sections[section][:MOST]),
            stemmed(terms),
        )
        for section, terms in glossary.items()
    ]


def in_book(judge: Prerequisites, pairs: Iterable[Pair]) -> list[Pair]:
    """The pairs whose names both occur in the book."""
    kept = [pair for pair in pairs if judge.usage(pair.concept) and judge.usage(pair.prerequisite)]
    if not kept:
        raise InputError("No pair has both its names in the book. Check the book and --domain.")
    return kept


def tag_hits(links: Iterable[Link], tags: Labels, top: int) -> list[bool]:
    """For each tagged question, whether one of its tags is among its first `top` topics."""
    hits: dict[str, bool] = {}
    for link in links:
        if link.exercise in tags and link.rank <= top:
            hit = link.section in tags[link.exercise]
            hits[link.exercise] = hit or hits.get(link.exercise, False)
    if not hits:
        raise InputError("No question has a tag. The tags' 'exercise' must be a question's id.")
    return list(hits.values())


def _grouped(
    path: Path, patterns: Mapping[str, tuple[str, ...]], known: set[str], checked: int
) -> Labels:
    """The second column by the first. The column `checked` must hold `known` ids."""
    found: dict[str, list[str]] = {}
    for place, cells in labelled_rows(path, patterns):
        if cells[checked] not in known:
            what = list(patterns)[checked]
            raise InputError(f"{place}: there is no {what} {cells[checked]!r}. Correct the id.")
        found.setdefault(cells[0], []).append(cells[1])
    if not found:
        raise InputError(f"{path} has a header but no rows. Add the labels.")
    return found


def labelled_rows(
    path: Path, patterns: Mapping[str, tuple[str, ...]]
) -> Iterator[tuple[str, list[str]]]:
    """Each row's place, and its cells in the order of `patterns`."""
    for sheet, table in read_tables(Source(path), Columns(patterns, next(iter(patterns)))):
        if table is None or table.columns.keys() != patterns.keys():
            raise InputError(f"{sheet.where} needs the columns {', '.join(patterns)}. Add them.")
        for row in table.rows:
            place = f"{sheet.where}, line {row.line}"
            cells = {name: row.at(table.columns[name][0]) for name in patterns}
            if blank := [name for name, cell in cells.items() if not cell]:
                raise InputError(f"{place}: the {blank[0]} is empty. Fill it, or remove the row.")
            yield place, list(cells.values())
