"""Fetch the connected course's class list and results, and import them as files are."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

from reread.course.fetching.connecting import opened, required
from reread.course.fetching.memory import Memory
from reread.course.import_options import NO_OPTIONS, ImportOptions, Keywords
from reread.course.importing.adding import import_files, options_from
from reread.course.importing.files import Content, ImportFile
from reread.course.importing.plan import Plan
from reread.course.outcome import Count, Outcome
from reread.errors import InputError
from reread.messages import Message
from reread.progress import Progress, silent
from reread.sources import Fetched
from reread.store import Store, connections
from reread.store.codec import from_json, now, to_json
from reread.store.connections import StoredConnection


@dataclass(frozen=True)
class Fetch:
    """What a site has sent. Nothing of it is stored until `import_fetch`."""

    connection: StoredConnection
    fetched: Fetched
    time: int
    memory: Memory

    def files(
        self, options: ImportOptions = NO_OPTIONS, answers: Mapping[str, ImportOptions] = {}
    ) -> list[ImportFile]:
        """Give the class list and quizzes. `answers` replace `options` for a file's `name`."""
        found = self.fetched
        named: list[tuple[str, Content]] = [(results.name, results) for results in found.results]
        named.insert(0, (self.connection.remote_name, self.memory.changed(found.students)))
        return [
            ImportFile(content, None if place else "students", answers.get(name, options), name)
            for place, (name, content) in enumerate(named)
        ]


def sync(
    store: Store,
    /,
    *,
    full: bool = False,
    preview: bool = False,
    progress: Progress = silent,
    **options: Unpack[Keywords],
) -> list[Outcome]:
    """Fetch and store what is new on the connected site: all of it, or nothing.

    With `full`, every attempt is read again. `options` are those of `ImportOptions`, and answer
    what an `Unanswered` error asks.
    """
    found = fetch(store, full=full or bool(options.get("blanks")), progress=progress)
    files = found.files(options_from(options))
    return import_fetch(store, found, files, preview=preview, progress=progress).outcomes


def fetch(store: Store, *, full: bool = False, progress: Progress = silent) -> Fetch:
    """Ask the site for what may have changed since the last fetch that was stored."""
    stored, began = required(store), now()
    if not stored.remote_id:
        problem = Message("The course on {site} is not chosen yet.", site=stored.site)
        raise InputError(problem.with_hint("Run `reread connect COURSE URL` first."))
    memory = from_json(Memory, stored.seen).still_true(store) if stored.seen else Memory()
    with opened(stored) as source:
        fetched = source.fetch(stored.remote_id, {} if full else memory.seen, progress)
    return Fetch(stored, memory.under_stored_ids(store, fetched), began, memory)


def import_fetch(
    store: Store,
    found: Fetch,
    files: Sequence[ImportFile],
    *,
    preview: bool = False,
    progress: Progress = silent,
) -> Plan:
    """Import a fetch's `files`. If the plan is `stopped`, answer its question and call again."""
    plan = import_files(store, files, preview=preview, progress=progress)
    if plan.stopped:
        return plan
    class_list = plan.outcomes[0]
    class_list.notes += found.fetched.notes
    class_list.counts[Count.KNOWN_STUDENTS] += (
        len(found.fetched.students) - class_list.counts.total()
    )
    if not preview:
        seen = to_json(found.memory.after(store, found.fetched))
        connections.note_fetch(store, found.connection, found.time, seen)
    return plan
