"""Candidate generation: find by words alone the few articles that are worth scoring."""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from reread.concepts import ConceptMap, TermNormaliser
from reread.content import Book, Resource, Section
from reread.library import Library
from reread.messages import Message
from reread.progress import Progress
from reread.recommend.outside.counting import Corpus, column_idf
from reread.sparse import Sparse
from reread.text.language import other_language

_WORDS_ASKED, _CONCEPTS_ASKED = 20, 8
_BY_SEARCH, _BY_MENTION, _NAMESAKES = 15, 6, 4


def headings(section: Section) -> list[str]:
    return [section.title, *dict.fromkeys(h for p in section.passages for h in p.headings)]


def candidates(
    book: Book, text: Corpus, concepts: ConceptMap, library: Library, progress: Progress
) -> list[Resource]:
    """What a section's telling words find, what it mentions, and what its concepts name."""
    names, normaliser = [*library.titles(), *library.redirects()], TermNormaliser(concepts.language)
    mentions = text.mentions([name for name, _ in names])
    named = defaultdict(list)
    for column in np.unique(mentions.indices):
        named[normaliser.key(names[column][0])].append(names[column][1])
    stems = text.stems()
    words = stems.with_data(np.sqrt(stems.data)).multiply(column_idf(stems))
    mentions = mentions.multiply(column_idf(mentions))
    found: list[str] = []
    for row, (section, telling, mentioned) in enumerate(
        zip(book.sections, _ranked(words), _ranked(mentions), strict=True)
    ):
        own = concepts.sections.get(section.id, ())
        query = {text.spellings[n]: w / telling[0][1] for n, w in telling[:_WORDS_ASKED]}
        for key, weight in own[:_CONCEPTS_ASKED]:
            name = concepts.concepts[key].name
            query[name] = query.get(name, 0) + weight
        found += [hit.id for hit in library.search(query, _BY_SEARCH, title=0.5)]
        found += [names[column][1] for column, _ in mentioned[:_BY_MENTION]]
        for key in (*(key for key, _ in own), *map(normaliser.key, headings(section))):
            found += named[key][:_NAMESAKES]
        progress(Message("Searching the library"), row + 1, len(book.sections))
    items = filter(None, map(library.get, dict.fromkeys(found)))
    return [item for item in items if not other_language(item.text, concepts.language)]


def _ranked(matrix: Sparse) -> Iterator[list[tuple[int, float]]]:
    """Each row's columns with their values, largest first."""
    for number in range(matrix.shape[0]):
        columns, values = matrix.row(number)
        order = np.argsort(-values, kind="stable")
        yield list(zip(columns[order].tolist(), values[order].tolist(), strict=True))
