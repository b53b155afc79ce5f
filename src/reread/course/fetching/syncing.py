"""Fetch the connected course's class list and results, and import them as files are."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Unpack

from reread.course.fetching.connecting import opened, required
from reread.course.import_options import NO_OPTIONS, ImportOptions, Keywords
from reread.course.importing.adding import import_files, options_from
from reread.course.importing.files import Content, ImportFile
from reread.course.importing.plan import Plan
from reread.course.outcome import Outcome
from reread.errors import InputError
from reread.messages import Message
from reread.progress import Progress, silent
from reread.sources import Fetched
from reread.store import Store, connections
from reread.store.codec import now
from reread.store.connections import StoredConnection


@dataclass(frozen=True)
class Fetch:
    """What a site has sent. Nothing of it is stored until `import_fetch`."""

    connection: StoredConnection
    fetched: Fetched
    time: int

    def files(
        self, options: ImportOptions = NO_OPTIONS, answers: Mapping[str, ImportOptions] = {}
    ) -> list[ImportFile]:
        """The class list, banks and quizzes. `answers` replace `options` for a file's `name`."""
        found = self.fetched
        named: list[tuple[str, Content]] = [(bank.name, bank) for bank in found.banks]
        named += [(results.name, results) for results in found.results]
        if found.students:
            named.insert(0, (self.connection.remote_name, found.students))
        return [
            ImportFile(content, options=answers.get(name, options), name=name)
            for name, content in named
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
    found = fetch(store, full=full, progress=progress)
    files = found.files(options_from(options))
    return import_fetch(store, found, files, preview=preview, progress=progress).outcomes


def fetch(store: Store, *, full: bool = False, progress: Progress = silent) -> Fetch:
    """Ask the site for what may have changed since the last fetch that was stored."""
    stored, began = required(store), now()
    if not stored.remote_id:
        problem = Message("The course on {site} is not chosen yet.", site=stored.site)
        raise InputError(problem.with_hint("Run `reread connect COURSE URL` first."))
    seen = json.loads(stored.seen) if stored.seen and not full else {}
    with opened(stored) as source:
        return Fetch(stored, source.fetch(stored.remote_id, seen, progress), began)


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
    if plan.outcomes:
        plan.outcomes[0].notes += found.fetched.notes
    if not preview:
        seen = json.dumps(dict(found.fetched.seen))
        connections.note_fetch(store, found.connection, found.time, seen)
    return plan
