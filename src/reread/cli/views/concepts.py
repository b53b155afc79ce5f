"""Concepts as rows for programs, and as short lists for people."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from textwrap import fill

from reread.cli.output import Output, records
from reread.cli.tables import clipped, one_line, table_text
from reread.concepts import ConceptMap, Weights
from reread.content import Book, Exercise
from reread.evaluation.concepts import Figure


def show_sections(out: Output, book: Book, found: ConceptMap) -> None:
    groups = [(s.id, s.label, found.sections[s.id]) for s in book.sections]
    _show_groups(out, found, ("section", "concept"), groups)


def show_needs(out: Output, book: Book, found: ConceptMap) -> None:
    groups = [(s.id, s.label, found.needs[s.id]) for s in book.sections]
    _show_groups(out, found, ("section", "prerequisite"), groups)


def show_prerequisites(out: Output, book: Book, found: ConceptMap) -> None:
    groups = [(c.name, c.name, c.builds_on) for c in found.concepts.values() if c.builds_on]
    _show_groups(out, found, ("concept", "prerequisite"), groups)


def show_questions(
    out: Output, found: ConceptMap, exercises: Iterable[Exercise], weights: Mapping[str, Weights]
) -> None:
    groups = [(e.id, f"{e.id}  {e.text}", weights[e.id]) for e in exercises]
    _show_groups(out, found, ("exercise", "concept"), groups)


def show_introduced(out: Output, book: Book, found: ConceptMap) -> None:
    sections = {section.id: section for section in book.sections}
    passages = {passage.id: passage for passage in book.passages}
    rows = [
        {
            "concept": concept.name,
            "section": concept.section,
            "title": sections[concept.section].title,
            "passage_id": concept.passage,
            "passage": passages[concept.passage].text,
            "page": passages[concept.passage].place.page,
        }
        for concept in found.concepts.values()
    ]

    def table(width: int) -> str:
        places = [
            {"concept": row["concept"], "introduced in": label + (page and f", page {page}")}
            for row in rows
            for label, page in [(sections[row["section"]].label, row["page"])]
        ]
        return table_text(("concept", "introduced in"), places, width)

    out.rows(("concept", "section", "title", "passage_id", "passage", "page"), rows, table)


OF_THE_BOOK: Mapping[str, Callable[[Output, Book, ConceptMap], None]] = {
    "sections": show_sections,
    "introduced": show_introduced,
    "prerequisites": show_prerequisites,
    "needs": show_needs,
}


def show_figures(out: Output, figures: Sequence[Figure]) -> None:
    out.rows(Figure._fields, records(figures, Figure._fields))


def _show_groups(
    out: Output,
    found: ConceptMap,
    columns: tuple[str, str],
    groups: Sequence[tuple[str, str, Weights]],
) -> None:
    """Each group is an id for rows, a heading for people, and its concepts."""
    rows = [
        {columns[0]: name, columns[1]: found.concepts[key].name, "weight": round(weight, 3)}
        for name, _, weights in groups
        for key, weight in weights
    ]

    def table(width: int) -> str:
        lines = []
        for _, heading, weights in groups:
            names = one_line(", ".join(found.concepts[key].name for key, _ in weights)) or "(none)"
            lines.append(clipped(heading, width))
            lines.append(fill(names, width, initial_indent="    ", subsequent_indent="    "))
        return "".join(f"{line}\n" for line in lines)

    out.rows((*columns, "weight"), rows, table)
