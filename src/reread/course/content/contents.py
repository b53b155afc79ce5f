"""Add, change and remove a course's books, questions and topics."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import Any, Literal

from reread import formats
from reread.concepts import checked_topics
from reread.content import Bank, Book, Topic
from reread.course.arguments import File, file_name, list_of
from reread.course.content import banks, books
from reread.course.derive.rebuild import derive, fit
from reread.course.outcome import Outcome, some
from reread.errors import InputError
from reread.formats.banks.choices import by_text
from reread.progress import Progress, silent
from reread.store import Snapshot, Store, work
from reread.store.codec import storable, to_json
from reread.store.draft import Draft
from reread.store.imports import drop_known_files, importing
from reread.store.parts import Origin, Part, PartKind

Records = Iterable[Mapping[str, Any]]
Removable = Literal["books", "sections", "questions", "topics"]

ORIGINAL = "original"
"""The name of the file that a bank was read from, which is kept for annotating."""


def add_book(
    store: Store,
    book: Book | File,
    *,
    replaces: str | None = None,
    preview: bool = False,
    progress: Progress = silent,
) -> Outcome:
    """Add a book, or a new edition of one. `replaces` names the old one where they differ much."""
    book = as_book(book)
    with store.changing() as base:
        draft, outcome = Draft(base), Outcome(book.title, skipped=list(book.skipped))
        part = books.put_book(draft, book, outcome, replaces)
        if dropped := books.put_own_exercises(draft, part, book, outcome):
            answered = work.answered_exercises(store)
            for exercise in dropped:
                if exercise.key not in answered:
                    draft.remove(exercise)
        return finish(store, draft, "book", outcome, preview, progress)


def as_book(given: Book | File) -> Book:
    if isinstance(given, Book):
        return given
    return formats.read_book(file_name(given, "Records go to the course's put_sections."))


def add_questions(
    store: Store, bank: Bank | File, *, preview: bool = False, progress: Progress = silent
) -> Outcome:
    """Add a bank, or a later version of one."""
    with store.changing() as base:
        draft, outcome = Draft(base), Outcome("")
        outcome.name = draft_bank(draft, bank, outcome)
        return finish(store, draft, "questions", outcome, preview, progress)


def draft_bank(draft: Draft, given: Bank | File, outcome: Outcome) -> str:
    remedy = "Records go to the course's put_questions."
    bank = given if isinstance(given, Bank) else formats.read_questions(file_name(given, remedy))
    path = None if isinstance(given, Bank) or not Path(given).is_file() else Path(given)
    if not bank.exercises:
        raise InputError(f"There are no questions in {path or bank.name}. See `reread inspect`.")
    outcome.skipped += bank.skipped
    key, _ = banks.put_bank(draft, bank, Origin(file=path.name if path else ""), outcome)
    if key in draft.base.parts and not any(p.owner == key for p in draft.parts.values()):
        draft.parts.pop(key, None)  # the same questions in another file are no news
    elif path:
        draft.attach(key, {ORIGINAL: path.read_bytes()})
    return path.name if path else bank.name


def add_topics(
    store: Store,
    topics: Iterable[Topic] | File,
    *,
    preview: bool = False,
    progress: Progress = silent,
) -> Outcome:
    """Put a tree of topics in place of the table of contents, or of the earlier tree."""
    name = "topics"
    if isinstance(topics, str | PathLike):
        from reread.formats.lists.topics import read_topics

        name, topics = Path(topics).name, read_topics(Path(topics))
    topics = list_of(Topic, topics, "Records go to put_topics.")
    with store.changing() as base:
        draft, outcome = Draft(base), Outcome(name)
        put_tree(draft, checked_topics(topics, name), outcome)
        return finish(store, draft, "topics", outcome, preview, progress)


def put_sections(
    store: Store, records: Records, *, book: str | None = None, preview: bool = False
) -> Outcome:
    """Add or replace sections by their ids. The records are those of `book_from_records`."""
    given = formats.book_from_records(_with_ids(records))
    with store.changing() as base:
        draft, outcome = Draft(base), Outcome("sections", skipped=list(given.skipped))
        books.put_sections(draft, given.sections, book, outcome)
        return finish(store, draft, "book", outcome, preview)


def put_questions(
    store: Store, records: Records, *, bank: str | None = None, preview: bool = False
) -> Outcome:
    """Add or replace questions by their ids. The records are those of `questions_from_records`."""
    given = formats.questions_from_records(rows := _with_ids(records))
    _refuse_positions(rows, given)
    with store.changing() as base:
        draft, outcome = Draft(base), Outcome(bank or "questions", skipped=list(given.skipped))
        homes: dict[str, list[Any]] = {}
        for exercise in given:
            known = base.live("exercise").get(exercise.id)
            home = bank or (base.parts[known.owner].id if known else "questions")
            homes.setdefault(home, []).append(exercise)
        for home, exercises in homes.items():
            banks.put_bank(draft, Bank(home, tuple(exercises)), Origin(), outcome, by_id=True)
        return finish(store, draft, "questions", outcome, preview)


def _refuse_positions(rows: Records, bank: Bank) -> None:
    """A few questions can't show whether their sender counts choices from 0 or from 1."""
    choices = {exercise.id: exercise.choices for exercise in bank}
    for row in rows:
        key, own = row.get("answer"), choices.get(str(row["id"]))
        for given in map(str, key if isinstance(key, list | tuple) else [key]):
            if own and re.fullmatch(r"[\d\s,;|.]+", given) and not by_text(given.strip(), own):
                raise InputError(
                    f"The answer {given} of question {row['id']!r} is none of its choices. Give "
                    "the right choice's text or its letter, not its position."
                )


def put_topics(store: Store, records: Records, *, preview: bool = False) -> Outcome:
    """Add or replace topics by their ids. A record has `id`, `title`, `description`, `parent`."""
    given = [
        Topic(*(str(record.get(name) or "") for name in ("id", "title", "description", "parent")))
        for record in _with_ids(records)
    ]
    with store.changing() as base:
        draft, outcome = Draft(base), Outcome("topics")
        tree = {topic.id: topic for topic in (*base.topics, *given)}
        put_tree(draft, checked_topics(tree.values()), outcome)
        return finish(store, draft, "topics", outcome, preview)


def remove(store: Store, what: Removable, ids: Sequence[str], *, preview: bool = False) -> Outcome:
    """Take content out of the course. Its answers stay stored, and count again if it comes back."""
    if isinstance(ids, str):
        ids = [ids]
    with store.changing() as base:
        draft, outcome = Draft(base), Outcome(f"removal of {what}")
        chosen = {_named(base, what, name).key for name in ids}
        own_banks = {key for key, origin in base.origins.items() if origin.book in chosen}
        for part in base.parts.values():
            if part.key in chosen or part.owner in chosen | own_banks:
                draft.remove(part)
        outcome.counts[f"removed {what}"] = len(chosen)
        if what == "topics" and (left := draft.snapshot().topics):
            checked_topics(left, "Without those topics")
        return finish(store, draft, "removal", outcome, preview)


def finish(
    store: Store,
    draft: Draft,
    kind: str,
    outcome: Outcome,
    preview: bool,
    progress: Progress = silent,
) -> Outcome:
    """Compute what follows from a draft, and publish it unless it is empty or a preview."""
    drop_known_files(store, draft)
    outcome.changes = bool(draft.parts or draft.files)
    if not outcome.changes:
        return outcome
    conclude(draft, outcome, progress)
    if preview:
        return outcome
    if any(
        part.kind in ("section", "topic") or draft.base.ids.get(part.key, part.id) != part.id
        for part in draft.parts.values()
    ):
        fit(store, draft)  # its parameters go by topics' and questions' ids
    with importing(store, draft, kind, outcome.name, outcome.counts) as pending:
        outcome.number = pending.number
    return outcome


def conclude(draft: Draft, outcome: Outcome, progress: Progress) -> None:
    """Link what the draft changes, and tell of doubtful links and orphaned corrections."""
    derive(draft, draft.base, progress)
    after = draft.snapshot()
    changed = (after.links[n] for n, p in after.live("exercise").items() if p.key in draft.parts)
    statuses = Counter(links[0].status for links in changed if links)
    if statuses.keys() - {"linked"}:
        told = ", ".join(f"{n:,} {status}" for status, n in statuses.most_common())
        outcome.notes.append(f"Links: {told}. `reread export COURSE links` shows them.")
    if orphans := [c for c in draft.base.stored_corrections if _is_orphaned(c[1:3], draft)]:
        subjects = some([draft.base.parts[correction.subject].id for correction in orphans])
        outcome.notes.append(f"Corrections to {subjects} no longer apply: what they name is gone.")


def _is_orphaned(keys: Iterable[Any], draft: Draft) -> bool:
    return any(key in draft.parts and draft.parts[key].removed for key in keys)


def put_tree(draft: Draft, topics: Sequence[Topic], outcome: Outcome) -> None:
    known = {part.id: part for part in draft.base.parts.values() if part.kind == "topic"}
    for position, topic in enumerate(topics):
        old, payload = known.pop(storable(topic.id), None), to_json(topic)
        key = old.key if old else draft.new_key()
        draft.put(Part(key, "topic", 0, storable(topic.id), position, (topic.id,), payload))
        state = (
            "new" if not old or old.removed else "known" if old.payload == payload else "changed"
        )
        outcome.counts[f"{state} topics"] += 1
    for part in known.values():
        if not part.removed:
            draft.remove(part)
            outcome.counts["removed topics"] += 1


def _named(snapshot: Snapshot, what: Removable, name: str) -> Part:
    kind: PartKind
    if what == "questions":
        kind, name = "exercise", snapshot.exercise_id(name)
    elif what == "sections":
        kind, name = "section", snapshot.section_id(name)
    elif what == "topics":
        kind, name = "topic", snapshot.topic_id(name)
    elif what == "books":
        return books.chosen_book(snapshot, name)
    else:
        raise InputError(f"Can't remove {what!r}. Choose books, sections, questions or topics.")
    return snapshot.live(kind)[name]


def _with_ids(records: Records) -> list[Mapping[str, Any]]:
    if isinstance(records, str) or not isinstance(records, Iterable):
        raise InputError(
            "Give a list of dicts. A file goes to add_book, add_questions or add_topics."
        )
    rows = [records] if isinstance(records, Mapping) else list(records)
    for position, row in enumerate(rows, 1):
        if not isinstance(row, Mapping) or row.get("id") in (None, ""):
            raise InputError(f"Record {position} has no 'id'. Give each a dict with its own id.")
    return rows
