"""Plan a book, a bank or a tree of topics."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from reread.concepts import checked_topics
from reread.content import Bank, Book, Topic
from reread.course.content import books, contents, scope
from reread.course.import_options import ImportOptions
from reread.course.importing.stage import Change, Stage
from reread.course.outcome import Outcome
from reread.messages import Message
from reread.store import work
from reread.store.draft import Draft


def plan_book(stage: Stage, book: Book, options: ImportOptions) -> Change:
    """Plan a book or a new edition. Exercises that it drops stay if they have answers."""
    draft, outcome = Draft(stage.content), Outcome(book.title, skipped=list(book.skipped))
    part, is_whole = books.put_book(draft, book, outcome, options)
    dropped = books.put_own_exercises(draft, part, book, outcome)
    if dropped and is_whole:
        answered = work.answered_exercises(stage.store)
        for exercise in dropped:
            if exercise.key not in answered:
                draft.remove(exercise)
    return _change(stage, draft, outcome)


def plan_bank(stage: Stage, bank: Bank, path: Path | None, options: ImportOptions) -> Change:
    """Plan a bank or a later version of one. `path` is the file to keep for annotating."""
    draft, outcome = Draft(stage.content), Outcome(path.name if path else bank.name)
    stage.banks.append(key := contents.put_bank_file(draft, bank, path, outcome, options))
    return replace(_change(stage, draft, outcome), bank=key)


def keep_to_chapters(stage: Stage, change: Change, chapters: str) -> None:
    """Keep the links of a planned bank to some chapters of the planned course."""
    draft = Draft(stage.content)
    scope.put_chapters(draft, change.bank, chapters)
    change.draft.parts |= draft.parts
    change.outcome.changes |= bool(draft.parts)


def with_chapters(change: Change, chapters: str) -> Change:
    """Keep the questions that a results file brings to some chapters, if any are given."""
    banks = {part.owner for part in change.draft.parts.values() if part.kind == "exercise"}
    for key in banks if chapters else ():
        scope.put_chapters(change.draft, key, chapters)
    if chapters and not banks:
        note = Message("The file brings no new question, so no link changes.")
        change.outcome.notes.append(note.with_hint("Give --chapters with the quiz's bank."))
    return change


def plan_topics(stage: Stage, topics: Sequence[Topic], name: str) -> Change:
    """Plan a tree of topics in place of the table of contents, or of the earlier tree."""
    draft, outcome = Draft(stage.content), Outcome(name)
    contents.put_tree(draft, checked_topics(topics, name), outcome)
    return _change(stage, draft, outcome)


def _change(stage: Stage, draft: Draft, outcome: Outcome) -> Change:
    return Change(outcome, draft, marks=contents.settle(stage.store, draft, outcome))
