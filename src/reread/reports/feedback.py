"""The notes that tell a student who answers wrongly in an LMS what to reread."""

from collections.abc import Iterable, Iterator, Sequence

from reread.content import Bank, Book, Passage, Section
from reread.content.labels import section_labels
from reread.formats import pooled
from reread.formats.banks.notes import Note
from reread.linking import Link
from reread.messages import translator


class Places:
    """A book's sections and passages by the ids in its links."""

    def __init__(self, book: Book) -> None:
        self._sections = {section.id: section for section in book.sections}
        self._passages = {passage.id: passage for passage in book.passages}
        self._labels = section_labels(book.sections)

    def of(self, link: Link) -> tuple[Section, Passage]:
        return self._sections[link.section], self._passages[link.passage_id]

    def excerpt(self, link: Link) -> list[Passage]:
        """Return the passages that a student is shown for a link."""
        return [self._passages[name] for name in link.excerpt_ids or [link.passage_id]]

    def name(self, section: Section, gap: str = ", ") -> str:
        """As the book prints it. A title that many share, as "Summary" is, gets its chapter's."""
        chapter = section.chapter
        if chapter and self._labels[section.id] != section.label:
            return gap.join(filter(None, [chapter.number, f"{chapter.title}: {section.label}"]))
        return gap.join(filter(None, [section.number, section.title]))


def notes_for(
    book: Book, links: Iterable[Link], language: str | None = None, *, with_passage: bool = False
) -> dict[str, Note]:
    """Return a note for each question whose section is sure, by the question's id.

    A note that quotes a doubtful excerpt says that the answer is only probably there.
    """
    _, places, notes = translator(language or book.language), Places(book), {}
    for link in links:
        if link.rank == 1 and link.status == "linked":
            section, passage = places.of(link)
            name, page = places.name(section), passage.place.page or section.place.page
            if with_passage and link.is_doubtful:
                name = _("{section} (page {page})", section=name, page=page) if page else name
                text = _("The answer is probably in {section}", section=name)
            elif page:
                text = _("Reread {section} (page {page})", section=name, page=page)
            else:
                text = _("Reread {section}", section=name)
            notes[link.exercise] = Note(text, link.excerpt if with_passage else "")
    return notes


def by_bank(banks: Sequence[Bank], notes: dict[str, Note]) -> Iterator[dict[str, Note]]:
    """Notes for banks that were linked together, under the ids that each bank has alone."""
    together = iter(pooled(banks))
    for bank in banks:
        ids = [(exercise.id, next(together).id) for exercise in bank]
        yield {own: notes[shared] for own, shared in ids if shared in notes}
