"""Erase a student: their rows, their name wherever it labels something, and every copy."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from reread import jobs
from reread.course.arguments import student_id
from reread.course.derive.rebuild import refit
from reread.course.outcome import Count, Outcome, some
from reread.course.roster.likeness import is_a_name, is_counted, name_words
from reread.errors import InputError, NotFoundError, RereadError
from reread.formats.io.source import Source
from reread.jobs import scratch
from reread.messages import Message
from reread.store import Store, people, personal, submissions
from reread.store.database import StoreError
from reread.store.imports import sweep
from reread.store.people import Person, folded
from reread.store.redaction import Redactor


def erase_student(store: Store, name: str | int, *, group: str | None = None) -> Outcome:
    """Delete all that is stored about a student, also from undone imports, for good.

    Where namesakes share `name`, `group` must say which: a mistake can't be taken back.
    """
    name = student_id(name)
    with store.changing():
        sweep(store)
        undone = people.undone(store)
        hidden = [person for person in undone if _is_called(person, name, group)]
        in_course = people.everyone(store, None if hidden else group)
        called = [person for person in in_course if _is_called(person, name, group)]
        exact = [person for person in called if name in person.members]
        is_shared = is_a_name(name) or is_counted(name)
        if exact and (group is not None or not exact[0].groups or not is_shared):
            called = exact
        if len(called) > 1:
            raise InputError(
                Message(
                    "{name!r} could be {ids}. Give the id, and the student's class.",
                    name=name,
                    ids=some([person.id for person in called]),
                ).with_hint("Give the class with --class.", "class")
            )
        if not called and not hidden:
            raise InputError(
                Message("There is no student {name!r}.", name=name).with_hint(
                    "See `reread students list COURSE`."
                )
            )
        return _erase(store, name, called or hidden, undone)


def erase_person(store: Store, person: Person) -> Outcome:
    """Erase a student whom the caller has already identified, as `erase_student` does."""
    with store.changing():
        sweep(store)
        current = [one for one in people.everyone(store) if person.key in one.keys]
        if not current:
            raise InputError(Message("There is no student {name!r}.", name=person.id))
        return _erase(store, person.id, current, people.undone(store))


def _is_called(person: Person, name: str, group: str | None) -> bool:
    is_in = group is None or folded(group) in map(folded, person.groups)
    return is_in and folded(name) in map(folded, person.identifiers)


def _erase(store: Store, name: str, called: Sequence[Person], undone: Sequence[Person]) -> Outcome:
    earlier = [record for record in undone if any(_may_be(record, one) for one in called)]
    keys = personal.family(store, [key for one in (*called, *earlier) for key in one.keys])
    redactor = personal.redactor(store, keys, _words_in_use(store, keys))
    outcome = Outcome(name, changes=True)
    outcome.counts[Count.ERASED_STUDENTS] = 1
    outcome.notes.append(
        Message("Exports and reports made earlier still name them: make those again.")
    )
    if copies := personal.erase_from_backups(store, keys, redactor):
        outcome.notes.append(
            Message(
                "Backups from upgrades still hold them. Delete {files}.", files=", ".join(copies)
            )
        )
    personal.erase(store, keys, redactor)

    def scrub() -> None:
        if unwiped := personal.scrub(store):
            outcome.notes.append(not_wiped(unwiped))

    _clean_up(name, lambda: _discard_jobs(store, redactor), lambda: refit(store), scrub)
    return outcome


def _may_be(record: Person, person: Person) -> bool:
    """Whether a student whom an undo has hidden may be this one, as nothing says otherwise."""
    shared = {*map(folded, record.identifiers)} & {*map(folded, person.identifiers)}
    names = name_words(record.name), name_words(person.name)
    has_another_name = all(names) and names[0].isdisjoint(names[1])
    return bool(shared) and not has_another_name


def _words_in_use(store: Store, keys: Sequence[int]) -> set[str]:
    """The words that would not point to the student alone: the book's, and classmates' names."""
    sections = store.snapshot().sections.values()
    texts = [text for s in sections for text in (s.title, *(p.text for p in s.passages))]
    others = [person for person in people.everyone(store) if person.key not in keys]
    texts += [name for person in others for name in person.identifiers]
    return {word for piece in set(" ".join(texts).split()) for word in name_words(piece)}


def _clean_up(name: str, *steps: Callable[[], None]) -> None:
    """Try every step that follows the deletion. A failure must not hide that it took place."""
    problems = []
    for step in steps:
        try:
            step()
        except StoreError as error:
            problems.append(error.message)
    if problems:
        problem = Message(
            "{name!r} is erased, but the clean-up after it failed. {problem}",
            name=name,
            problem=problems[0],
        )
        raise StoreError(problem)


def _discard_jobs(store: Store, redactor: Redactor) -> None:
    """Discard the downloads, which hold every student, and the uploads that name this one.

    That stops those which are at work, too.
    """
    submissions.forget(store.database, is_page=True)  # such as a page of cards
    jobs.sweep(store.database)
    for job in jobs.listed(store.database):
        is_near = job.course in (store.course, None)
        is_download = job.course == store.course and job.kind == "export"
        if is_near and (is_download or _names(store, job, redactor)):
            jobs.discard(store.database, job)


def _names(store: Store, job: jobs.Job, redactor: Redactor) -> bool:
    """Tell whether a job's result or one of its files names the student."""
    if redactor.finds(job.problem) or redactor.finds(repr(job.result)):
        return True
    with scratch.using(scratch.new_path()) as folder, suppress(NotFoundError):
        paths = scratch.unpack(store.database, job.key, folder)
        return any(redactor.finds(text) for path in paths for text in _texts(path))
    return False


def _texts(path: Path) -> Iterator[str]:
    from reread.formats.tables.sheets import read_sheets

    yield path.name
    try:
        for sheet in read_sheets(Source(path)):
            yield from (" ".join(row.cells) for row in sheet.rows())
    except RereadError:  # it is no table
        yield path.read_bytes().decode(errors="replace")


def not_wiped(tables: Sequence[str]) -> Message:
    """Say that some tables still hold the bytes of deleted rows, and how to wipe them."""
    return Message(
        "The rows are deleted, but large or busy tables hold their bytes until the "
        "space is used again. To wipe them at a quiet time, run: {statement}",
        statement=f"VACUUM FULL {', '.join(tables)}",
    )
