"""Attach a library to a course, and decide what of it students may see."""

from collections.abc import Iterable
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Literal, NamedTuple

from reread.content import Resource
from reread.course.advice.reading import outside_recommender
from reread.course.derive.outside import derive_matches
from reread.course.outcome import Count, Outcome, some
from reread.course.views import outside as stored
from reread.course.views.outside import FITS, ORIGIN, open_library
from reread.errors import InputError
from reread.messages import Message
from reread.progress import Progress, silent
from reread.recommend.excerpts import minutes_for
from reread.recommend.outside.offering import OutsideRecommender
from reread.recommend.outside.values import Article
from reread.recommend.values import Outside
from reread.store import Snapshot, Store
from reread.store.draft import Draft, save_derived, save_settings
from reread.store.settings import Approvals, Grade, Pin
from reread.text.language import NAMES

Decision = Literal["approve", "block", "clear"]

NO_BOOK = Message("The course has no book yet. Add one before its library.")


class Source(NamedTuple):
    name: str
    licence: str
    items: int
    approved: bool
    blocked: bool = False


class Attached(NamedTuple):
    """`problem` says if the folder is missing or has changed. `grade` is as the teacher gave it.

    `age` is the students', from that grade or else as predicted from the book.
    """

    folder: str
    problem: str
    sources: list[Source]
    grade: str
    age: float | None


def attach(
    store: Store,
    folder: str | PathLike[str],
    *,
    preview: bool = False,
    progress: Progress = silent,
) -> Outcome:
    """Match a library to the course, in place of any other. Do it again when the library grows."""
    from reread.library import Library

    path = Path(folder).resolve()
    with Library.open(path) as library, store.changing() as base:
        if not base.sections:
            raise InputError(NO_BOOK)
        draft = Draft(base)
        draft.settings = replace(base.settings, library=str(path))
        found = derive_matches(draft, library, progress)
        moved = base.settings.library != str(path)
        outcome = Outcome(path.name, changes=bool(draft.results) or moved)
        outcome.counts[Count.CANDIDATE_READINGS] = len(found.articles)
        outcome.counts[Count.SECTIONS_SERVED] = sum(map(bool, found.fits.values()))
        if moved and (old := base.settings.library):
            outcome.notes.append(
                Message("A course has one library: this takes the place of {old}.", old=old)
            )
        if not found.articles:
            outcome.counts[Count.LIBRARY_READINGS] = sum(s.items for s in library.sources())
            outcome.notes.append(
                Message(
                    "Nothing in it fits the book. {remedy}", remedy=_remedy(library.language, base)
                )
            )
        elif waiting := _unapproved(draft.snapshot(), found.articles.values()):
            outcome.notes.append(
                Message("Students get only what you approve.").with_hint(
                    "See `reread outside list COURSE`, or approve a whole source with `reread "
                    f"outside approve COURSE --source NAME`: {waiting}."
                )
            )
        if not preview:
            save_derived(store, draft)
    return outcome


def _remedy(language: str, snapshot: Snapshot) -> str:
    if language == snapshot.language or not {language, snapshot.language} <= NAMES.keys():
        return Message("Add sources on the book's subject, in its language.")
    return Message(
        "The library is in {library} and the book in {book}. Make a library in the "
        "book's language.",
        library=NAMES[language].title(),
        book=NAMES[snapshot.language].title(),
    )


def _unapproved(snapshot: Snapshot, articles: Iterable[Article]) -> str:
    decided = stored.decisions(snapshot)
    return some(sorted({a.source for a in articles if decided.status(a) == "new"}))


def detach(store: Store, *, forget: bool = False) -> None:
    """Offer no more outside reading. Unless you `forget` them, decisions wait for its return."""
    with store.changing() as base:
        draft = Draft(base)
        draft.settings = replace(base.settings, library=None)
        if forget:
            draft.settings = replace(draft.settings, approvals=Approvals())
        for name in (FITS, ORIGIN):
            draft.keep(name, 0, "", None)
        save_derived(store, draft)


def attached(store: Store) -> Attached | None:
    snapshot = store.snapshot()
    if not (folder := snapshot.settings.library):
        return None
    origin, problem = snapshot.computed(ORIGIN), ""
    try:
        with open_library(snapshot) as library:
            if library.revision != origin["revision"]:
                problem = stored.changed(folder)
    except InputError as error:
        problem = error.message
    problem = problem or stored.outdated(snapshot)
    grade = snapshot.settings.grade.name if snapshot.settings.grade else ""
    return Attached(
        folder, problem, sources_of(snapshot), grade, snapshot.derived(stored.matches).age
    )


def sources_of(snapshot: Snapshot) -> list[Source]:
    """List the library's sources as they were when it was matched."""
    decided = snapshot.derived(stored.decisions)
    return [
        Source(name, terms, n, name in decided.sources, name in decided.blocked_sources)
        for name, terms, n in snapshot.computed(ORIGIN)["sources"]
    ]


def sections_served(store: Store) -> int:
    """Count the sections for which the library has a reading."""
    return sum(map(bool, store.snapshot().derived(stored.matches).fits.values()))


def require_recommender(snapshot: Snapshot) -> OutsideRecommender:
    if found := snapshot.derived(outside_recommender):
        return found
    raise InputError(stored.NO_LIBRARY)


def candidates(store: Store, section: str | None = None) -> list[Outside]:
    """For the teacher: all that could be offered for one section or for each, blocked or not."""
    snapshot = store.snapshot()
    found = snapshot.derived(outside_recommender)
    names = list(snapshot.sections) if section is None else [snapshot.section_id(str(section))]
    return [item for name in names for item in found.candidates(name)] if found else []


def decide(
    store: Store,
    action: Decision,
    ids: Iterable[str] = (),
    *,
    source: str | None = None,
) -> None:
    """Decide on items, by id or title, or on a whole `source`. An item's own verdict wins.

    Blocking a source withdraws every approval in it, and clearing one only that of the whole.
    """
    if action not in ("approve", "block", "clear"):
        raise InputError(f"An outside reading can be approved, blocked or cleared, not {action!r}.")
    with store.changing() as base:
        require_recommender(base)
        names = [_article(base, name).id for name in ([ids] if isinstance(ids, str) else ids)]
        approvals = base.settings.approvals
        if source is not None:
            approvals = _with_source(approvals, action, source)
        approvals = _with_items(approvals, action, names)
        save_settings(store, base, replace(base.settings, approvals=approvals))


def _with_source(approvals: Approvals, action: Decision, source: str) -> Approvals:
    if source not in approvals.origins:
        known = some(list(approvals.origins), 30)
        raise InputError(
            Message(
                "The library has no source {source!r}. It has {known}.", source=source, known=known
            )
        )
    blocked = tuple(name for name in approvals.blocked_sources if name != source)
    if action == "block":
        return replace(approvals.withdrawn_from({source}), blocked_sources=(*blocked, source))
    sources = sorted(set(approvals.sources) - {source})
    if action == "approve":
        sources.append(source)
    return replace(approvals, sources=tuple(sources), blocked_sources=blocked)


def _with_items(approvals: Approvals, action: Decision, names: list[str]) -> Approvals:
    items, pins = dict(approvals.items), approvals.pins
    for name in names:
        items.pop(name, None)
        if action != "clear":
            items[name] = "approved" if action == "approve" else "blocked"
    if action != "approve":
        pins = tuple(own for own in pins if own.article.id not in names)
    return replace(approvals, items=items, pins=pins)


def pin(store: Store, section: str, id: str, pinned: bool = True) -> None:
    """Put an item of the library first among a section's outside readings, for that one alone."""
    with store.changing() as base:
        require_recommender(base)
        key, article = base.live("section")[base.section_id(str(section))].key, _article(base, id)
        approvals = base.settings.approvals
        pins = [own for own in approvals.pins if (own.section, own.article.id) != (key, article.id)]
        if pinned:
            if base.derived(stored.decisions).status(article) == "blocked":
                raise InputError(
                    Message(
                        "{title!r} is blocked. Approve it before you pin it.", title=article.title
                    )
                )
            pins.append(Pin(key, article))
        elif len(pins) == len(approvals.pins):
            raise InputError(
                Message(
                    "{title!r} is not pinned to section {section}.",
                    title=article.title,
                    section=section,
                )
            )
        approvals = replace(approvals, pins=tuple(pins))
        save_settings(store, base, replace(base.settings, approvals=approvals))


def set_grade(store: Store, grade: str | int | None, region: str | None = None) -> None:
    """The course's grade, as `region` numbers it. With None, it is predicted from the book."""
    from reread.formats.tables.grade_names import parse_grades
    from reread.grades import find_region

    value = None
    if grade is not None and (grades := parse_grades(grade, "The course's grade")):
        place = find_region(region)
        age = sum(map(place.age, grades)) / len(grades)
        value = Grade(f"{grade} ({place.code})", age)
    with store.changing() as base:
        save_settings(store, base, replace(base.settings, grade=value))


def read(store: Store, id: str, *, teacher: bool = False) -> Resource:
    """An item with its whole text. Only a teacher can read one that isn't approved."""
    snapshot = store.snapshot()
    try:
        with open_library(snapshot) as library:
            item = library.get(id) or (library.find(id) if teacher else None)
    except InputError:
        if teacher:
            raise
        raise InputError(
            Message("This reading can't be opened just now. Tell your teacher.")
        ) from None
    if item and (teacher or snapshot.derived(stored.decisions).status(item) == "approved"):
        return item
    raise InputError(Message("The course has no outside reading {id!r}.", id=id))


def _article(snapshot: Snapshot, name: str) -> Article:
    """By id or title: among the candidates and pins, else anywhere in the library."""
    pins = snapshot.derived(stored.decisions).pins.values()
    known = {a.id: a for own in pins for a in own} | {**snapshot.derived(stored.matches).articles}
    if name in known:
        return known[name]
    titled = [a for a in known.values() if a.title.casefold() == name.strip().casefold()]
    if len(titled) > 1:
        ids = some([article.id for article in titled])
        raise InputError(
            Message("Several readings are called {name!r}. Name one of: {ids}.", name=name, ids=ids)
        )
    if titled:
        return titled[0]
    with open_library(snapshot) as library:
        if item := library.get(name) or library.find(name):
            return Article.of(item, minutes_for(item.text))
    raise InputError(
        Message("The library has no item {name!r}.", name=name).with_hint(
            "`reread outside list COURSE` shows ids."
        )
    )
