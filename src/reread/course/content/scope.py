"""The teacher says which chapters a quiz covers, and how far the course has come."""

from dataclasses import replace

from reread.course.content import contents
from reread.course.content.banks import bank_named
from reread.course.derive.links import sections_named
from reread.course.derive.rebuild import update
from reread.course.outcome import Outcome
from reread.progress import Progress, silent
from reread.store import Store
from reread.store.codec import storable, to_json
from reread.store.draft import Draft, save_derived


def set_taught(store: Store, last: str | int | None, *, progress: Progress = silent) -> None:
    """Name the last chapter or section that has been taught. No advice points past it.

    With None, the whole book counts as taught.
    """
    with store.changing() as base:
        key = 0
        if written := "" if last is None else str(last).strip():
            sections = base.live("section")
            name = written if written in sections else sections_named(base, written, "taught")[-1]
            key = sections[name].key
        draft = Draft(base)
        draft.settings = replace(base.settings, taught=key)
        update(store, draft, base, progress)
        save_derived(store, draft)


def set_chapters(
    store: Store, bank: str, chapters: str | int | None, *, progress: Progress = silent
) -> Outcome:
    """Link a bank's questions to some chapters only, such as "4-5", or with None to any."""
    with store.changing() as base:
        draft = Draft(base)
        put_chapters(draft, bank_named(base, bank).key, "" if chapters is None else str(chapters))
        return contents.finish(store, draft, "questions", Outcome(bank), False, progress)


def put_chapters(draft: Draft, bank: int, chapters: str) -> None:
    """Note in a draft which chapters the bank with this key covers."""
    snapshot, chapters = draft.snapshot(), storable(chapters).strip()
    if chapters:
        sections_named(snapshot, chapters, "chapters")
    origin = replace(snapshot.origins[bank], chapters=chapters)
    draft.put(snapshot.parts[bank]._replace(payload=to_json(origin)))
