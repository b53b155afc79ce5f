"""Put a book into a draft, so that a new edition's sections keep their keys."""

from collections.abc import Sequence
from dataclasses import replace

from reread.content import Bank, Book, Section
from reread.course.content.banks import place_questions, questions_of
from reread.course.content.editions import Pairing, pair_questions, pair_sections
from reread.course.outcome import Outcome, some
from reread.errors import InputError
from reread.formats.io.ids import Ids
from reread.store import Snapshot
from reread.store.codec import from_json, storable, to_json
from reread.store.draft import Draft
from reread.store.parts import Origin, Part


def put_book(draft: Draft, book: Book, outcome: Outcome, replaces: str | None = None) -> Part:
    """Add a book, or put it in place of the one that it is an edition of."""
    now = draft.snapshot()
    home, pairs = _recognise(now, book, replaces)
    titles = Ids(name for name, part in now.live("book").items() if part != home)
    title = titles.claim(storable(book.title))
    payload = to_json(replace(book, sections=(), exercises=(), images={}))
    part = Part(home.key if home else draft.new_key(), "book", 0, title, 0, (), payload)
    draft.put(part)
    draft.attach(part.key, book.images, "images/")
    kept = set(pairs.values())
    lost = [p for p in now.live("section").values() if p.owner == part.key and p.key not in kept]
    for section in lost:
        draft.remove(section)
    _place(draft, part, book.sections, pairs, range(len(book.sections)), outcome)
    if lost:
        outcome.counts["removed sections"] += len(lost)
        labels = [now.sections[section.id].label for section in lost]
        outcome.notes.append(f"This edition no longer has {some(labels)}.")
    return part


def put_own_exercises(draft: Draft, part: Part, book: Book, outcome: Outcome) -> list[Part]:
    """Add the book's exercises. Gives those of earlier editions that it no longer has."""
    now = draft.snapshot()
    home = next((now.parts[k] for k, o in now.origins.items() if o.book == part.key), None)
    if home is None:
        if not book.exercises:
            return []
        name, origin = Ids(now.live("bank")).claim(part.id), Origin("book", book=part.key)
        draft.put(home := Part(draft.new_key(), "bank", 0, name, 0, (), to_json(origin)))
    bank = Bank(home.id, book.exercises)
    pairs = pair_questions(questions_of(now, home.key, removed=True), bank.exercises).pairs
    keys = set(place_questions(draft, home, bank.exercises, pairs, outcome))
    return [p for p in now.live("exercise").values() if p.owner == home.key and p.key not in keys]


def put_sections(
    draft: Draft, sections: Sequence[Section], book: str | None, outcome: Outcome
) -> None:
    """Add or replace sections by the caller's ids. New ones go last."""
    now = draft.snapshot()
    if now.live("book") and (book is None or book in now.live("book")):
        home = chosen_book(now, book)
    else:
        title = storable(book or now.name)
        home = Part(draft.new_key(), "book", 0, title, 0, (), to_json(Book(title, ())))
        draft.put(home)
    old = _sections_of(now, home)
    pairs = Pairing(old, sections).by(lambda s: s.id).pairs
    end = max((now.parts[key].position + 1 for key in old), default=0)
    positions = [
        now.parts[pairs[i]].position if i in pairs else end + i for i in range(len(sections))
    ]
    _place(draft, home, sections, pairs, positions, outcome)


def chosen_book(snapshot: Snapshot, name: str | None) -> Part:
    books = snapshot.live("book")
    if name is None and len(books) == 1:
        [name] = books
    if name is None or name not in books:
        raise InputError(f"Name one of the course's books with --book: {some(list(books))}.")
    return books[name]


def _place(
    draft: Draft,
    home: Part,
    sections: Sequence[Section],
    pairs: dict[int, int],
    positions: Sequence[int],
    outcome: Outcome,
) -> None:
    now, replaced = draft.snapshot(), set(pairs.values())
    ids = Ids(name for name, part in now.live("section").items() if part.key not in replaced)
    for index, (section, position) in enumerate(zip(sections, positions, strict=True)):
        old = now.parts[pairs[index]] if index in pairs else None
        own = storable(section.id)
        if old and old.aliases[0] == section.id and old.id not in ids:
            own = old.id
        name = ids.claim(f"{home.id}:{own}" if own in ids else own)
        key, payload = old.key if old else draft.new_key(), to_json(section)
        draft.put(Part(key, "section", home.key, name, position, (section.id,), payload))
        if old is None or old.removed:
            state = "new"
        else:
            same = _wording(from_json(Section, old.payload)) == _wording(section)
            state = "known" if same else "changed"
        outcome.counts[f"{state} sections"] += 1


def _wording(section: Section) -> list[str]:
    return [section.label, *(passage.text for passage in section.passages)]


def _sections_of(snapshot: Snapshot, book: Part) -> dict[int, Section]:
    """Removed ones too, but last: a section that comes back finds its corrections again."""
    own = [p for p in snapshot.parts.values() if p.kind == "section" and p.owner == book.key]
    own.sort(key=lambda part: (part.removed, part.position))
    return {part.key: from_json(Section, part.payload) for part in own}


def _recognise(
    now: Snapshot, book: Book, replaces: str | None
) -> tuple[Part | None, dict[int, int]]:
    if replaces is not None:
        home = chosen_book(now, replaces)
        return home, pair_sections(_sections_of(now, home), book.sections)
    for home in sorted(now.live("book").values(), key=lambda part: part.id != book.title):
        pairs = pair_sections(_sections_of(now, home), book.sections)
        size = sum(part.owner == home.key for part in now.live("section").values())
        if len(pairs) >= (0.3 if home.id == book.title else 0.5) * max(size, 1):
            return home, pairs
    return None, {}
