"""Estimate the age that a book and its matched readings are written for."""

from collections.abc import Sequence
from dataclasses import replace

from reread import grades
from reread.content import Book, Resource
from reread.messages import Message
from reread.progress import Progress, silent
from reread.recommend.outside.values import LibraryMatches

_WORDS_TO_GRADE = 300


def graded(
    matches: LibraryMatches, book: Book, items: Sequence[Resource], progress: Progress = silent
) -> LibraryMatches:
    """Add the age that the book and each article suit, where the grade model can tell."""
    kept = [item for item in items if item.id in matches.articles]
    texts = [f"{item.title}\n{_start(item)}" for item in kept]
    estimates = grades.load_model().estimate(
        texts,
        progress=lambda _, done, total: progress(Message("Judging reading levels"), done, total),
    )
    articles = {
        item.id: matches.articles[item.id]._replace(age=found.age and round(found.age, 1))
        for item, found in zip(kept, estimates, strict=True)
    }
    return replace(matches, articles=articles, age=grades.book_age(book).age)


def _start(item: Resource) -> str:
    """Give an article's first words from its summary on, since a fact box may stand before it."""
    text = item.text[max(item.text.find(item.summary[:40]), 0) :]
    return " ".join(text.split(maxsplit=_WORDS_TO_GRADE)[:_WORDS_TO_GRADE])
