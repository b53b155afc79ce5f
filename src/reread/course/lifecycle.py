"""Reserve, copy and relink a course, and change its settings."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

from reread.course.arguments import File
from reread.course.derive.rebuild import derive, fit, refit
from reread.course.outcome import Count, Outcome
from reread.errors import InputError
from reread.linking.methods import find_method
from reread.messages import Message
from reread.progress import Progress, silent
from reread.store import (
    Database,
    Snapshot,
    Store,
    Target,
    choices,
    course_keys,
    imports,
    open_database,
)
from reread.store.codec import storable, to_json
from reread.store.draft import Draft, save_derived, save_settings
from reread.store.settings import Settings
from reread.text.language import language_code

_LINKING_SETTINGS = ("method", "model", "language")


def first_draft(
    name: str, method: str | None = None, model: File | None = None, language: str | None = None
) -> Draft:
    """An empty course with its linking options."""
    draft = Draft(Snapshot(name))
    draft.settings = _with_linking(draft.settings, method, model, language)
    return draft


def copy(store: Store, target: Target | Database, name: str | None = None) -> Store:
    """A course with the same content and corrections: no students, and nothing released."""
    with store.changing() as base:
        parts = {key: part for key, part in base.parts.items() if not part.removed}
        draft = Draft(Snapshot(base.name), parts)
        draft.settings = Settings(
            method=base.settings.method,
            model=base.settings.model,
            language=base.settings.language,
            library=base.settings.library,
            approvals=base.settings.approvals,
            grade=base.settings.grade,
            rejected_drafts=base.settings.rejected_drafts,
        )
        if base.last_key not in parts:  # a pinned reading may still name a removed part's key
            draft.settings = replace(draft.settings, last_key=base.last_key)
        relinked = Draft(replace(base, settings=draft.settings))  # nothing has been taught yet
        derive(relinked, base)
        draft.results = {
            (kind, subject): result
            for (kind, subject), result in relinked.snapshot().results.items()
            if kind != "student-model" and (not subject or subject in parts)
        }
        for owner, file in store.file_names():
            if owner in parts:
                draft.files[owner, file] = store.file(file, owner) or b""
    corrections = [
        c for c in base.stored_corrections if c.subject in parts and c.part in {0, *parts}
    ]
    with (
        new_course(target, name, base.name) as new,
        imports.importing(new, draft, "start", f"copy of {base.name}", {}),
        new.database.writing() as connection,
    ):
        choices.replace_corrections(new, connection, (), corrections)
    return new


def relink(
    store: Store,
    *,
    method: str | None = None,
    model: File | None = None,
    language: str | None = None,
    preview: bool = False,
    progress: Progress = silent,
) -> Outcome:
    """Compute links, concepts and the student model afresh. Corrections stay."""
    with store.changing() as base:
        draft = Draft(base)
        draft.settings = _with_linking(base.settings, method, model, language)
        derive(draft, None, progress)
        outcome = Outcome(base.name)
        for name, links in draft.snapshot().links.items():
            same = [link.section for link in links[:1]] == [k.section for k in base.links[name][:1]]
            outcome.counts[Count.KNOWN_LINKS if same else Count.CHANGED_LINKS] += 1
        outcome.changes = draft.changes_derived
        if not preview:
            fit(store, draft)
            save_derived(store, draft)
    return outcome


def change_settings(store: Store, /, **settings: object) -> None:
    """Change `Settings` such as `compare`. JSON values under other names go in its `custom`."""
    if "taught" in settings:
        raise InputError("The links depend on what has been taught. Change it with set_taught.")
    if linked := [name for name in _LINKING_SETTINGS if name in settings]:
        raise InputError(f"The links depend on the {linked[0]}. Change it with relink.")
    with store.changing() as base:
        rows = {name: to_json(value) for name, value in settings.items()}
        try:
            changed = base.settings.with_rows(rows)
        except ValueError:
            raise InputError(f"A value in {settings!r} has the wrong type.") from None
        save_settings(store, base, changed)


def refit_model(store: Store) -> None:
    """Fit the student model to all answers so far. Importing results does this by itself."""
    with store.changing():
        refit(store)


def _with_linking(
    settings: Settings, method: str | None, model: File | None, language: str | None
) -> Settings:
    """Return the settings with each linking option that is given."""
    if method is not None:
        find_method(method)
    if model is not None and Path(model).is_dir():
        model = Path(model).resolve()
    return replace(
        settings,
        method=method or settings.method,
        model=str(model) if model else settings.model,
        language=(language and language_code(language)) or settings.language,
    )


def check_free(target: Target | Database, name: str | None) -> None:
    """Refuse a taken or unreachable place before the slow work, and make no file."""
    if isinstance(target, Database):
        _refuse_taken(target, name)
    elif "://" in str(target) or Path(target).exists() or not Path(target).parent.is_dir():
        with closing(open_database(target, create=True)) as database:
            _refuse_taken(database, name)


def _refuse_taken(database: Database, name: str | None) -> None:
    names = course_keys(database)
    if names and (name is None or name in names):
        raise InputError(
            Message(
                "{database} holds the course {name!r} already.",
                database=database.name,
                name=name or next(iter(names)),
            ).with_hint(
                "Add to it with `reread add`, name another file, or give a new name with --course.",
                "course",
            )
        )


@contextmanager
def new_course(target: Target | Database, name: str | None, default: str) -> Iterator[Store]:
    database = target if isinstance(target, Database) else open_database(target, create=True)
    try:
        _refuse_taken(database, name)
        store = Store.reserve(database, storable(name or default))
        with store.changing() as left:
            _refuse_taken(database, name)  # another process may have come first
            with database.writing() as connection:  # a killed copy may have left some
                choices.replace_corrections(store, connection, left.stored_corrections, ())
            yield store
    except BaseException:
        if database is not target:
            database.close()
        raise
