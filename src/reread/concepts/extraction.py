"""From a book to its concepts."""

import numpy as np

from reread.concepts.cues import Cues
from reread.concepts.phrases import Phrases
from reread.concepts.stream import Stream
from reread.concepts.values import Concept, ConceptMap, heaviest
from reread.content import Book


def find_concepts(book: Book, *, language: str | None = None) -> ConceptMap:
    """The key concepts of each section. `language` overrules detection."""
    stream = Stream(book, language)
    phrases = Phrases.of(stream, Cues(stream))
    ones = np.ones(len(phrases.start))
    here = phrases.in_section(ones)
    score = here / (here + 4) * (here / phrases.in_book(ones)) ** 0.5
    concepts, sections, needs = {}, {}, {}
    for index, section in enumerate(book.sections):
        rows = np.flatnonzero(phrases.section_of == index)
        weights = {}
        for row in rows[np.argsort(-score[rows])[:6]].tolist():
            key = " ".join(phrases.keys(row))
            weights[key] = score[row]
            passage = stream.passage_at(phrases.start[phrases.first[row]])
            concepts.setdefault(key, Concept(key, phrases.text(row), section.id, passage))
        sections[section.id], needs[section.id] = heaviest(weights, 10), ()
    return ConceptMap(stream.language, concepts, sections, needs)
