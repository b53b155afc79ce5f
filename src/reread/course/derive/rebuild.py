"""Compute what follows from a course's content and answers, into a draft."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import lru_cache
from importlib.metadata import version
from itertools import groupby
from random import Random
from typing import Any

from reread import concepts, students
from reread.content import Answer, Reading
from reread.course.derive.outside import rematch
from reread.course.views.curriculum import CONCEPTS_VERSION, MODEL_VERSION, concept_map, curriculum
from reread.linking import Link, Linker
from reread.progress import Progress, silent
from reread.store import Snapshot, Store, codec, people, work
from reread.store.draft import Draft, save_derived
from reread.store.links import stored_links
from reread.store.parts import PartKind
from reread.store.settings import LastFit
from reread.text.language import detect_language

ANSWERS_TO_FIT = 1_000_000
"""Past this many, a seeded sample of the students is enough, and memory stays bounded."""


def derive(draft: Draft, before: Snapshot | None, progress: Progress = silent) -> None:
    """Compute again whatever differs from `before`, or with None everything."""
    snapshot = draft.snapshot()
    if not snapshot.sections:
        return
    before = before if before and before.sections else None
    if not snapshot.language:
        language = detect_language([p.text for p in snapshot.book.passages])
        draft.settings = replace(draft.settings, language=language)
        snapshot = draft.snapshot()
    new_text = before is None or before.book != snapshot.book
    new_topics = before is None or before.live("topic") != snapshot.live("topic")
    old = before.parts if before else {}
    edited = [
        name
        for name, part in snapshot.live("exercise").items()
        if part.key not in old or old[part.key].removed or old[part.key].payload != part.payload
    ]
    options: dict[str, Any] = _options(snapshot) | {"progress": progress}
    to_link = list(snapshot.exercises) if new_text else edited
    to_read = bool(snapshot.topics) and (new_text or new_topics)
    if to_link or to_read:
        fresh = new_text or progress is not silent
        linker = Linker(snapshot.book, **options) if fresh else kept_linker(snapshot)
        links = linker.link([snapshot.exercises[name] for name in to_link], alone=True, hints=False)
        _keep_links(draft, snapshot, "link", "exercise", "section", links)
        matcher = concepts.TopicMatcher(snapshot.topics, **options) if snapshot.topics else None
        if matcher and (to_match := list(snapshot.exercises) if to_read else edited):
            links = matcher.questions(
                [snapshot.exercises[name] for name in to_match], through=linker
            )
            _keep_links(draft, snapshot, "topic", "exercise", "topic", links)
        if matcher and to_read:
            _keep_links(
                draft, snapshot, "topic-readings", "topic", "section", matcher.readings(linker)
            )
    if new_text:
        found = concepts.find_concepts(snapshot.book, language=snapshot.language)
        draft.keep("concepts", 0, CONCEPTS_VERSION, found.to_json())
        rematch(draft, progress)
    derive_question_concepts(draft, to_link)


def kept_linker(snapshot: Snapshot) -> Linker:
    """For a platform that sends a few questions at a time: building one is the slow part."""
    return _linker(snapshot.book, **_options(snapshot))


_linker: Callable[..., Linker] = lru_cache(maxsize=4)(Linker)


def _options(snapshot: Snapshot) -> dict[str, Any]:
    return {
        "method": snapshot.settings.method,
        "model": snapshot.settings.model,
        "language": snapshot.language,
    }


def derive_question_concepts(draft: Draft, names: Sequence[str]) -> None:
    snapshot = draft.snapshot()
    if not names or not snapshot.sections:
        return
    links = [link for name in names for link in snapshot.links[name]]
    found = concepts.question_concepts(
        concept_map(snapshot), [snapshot.exercises[n] for n in names], links
    )
    for name, weights in found.items():
        key = snapshot.live("exercise")[name].key
        draft.keep("question-concepts", key, CONCEPTS_VERSION, weights)


def _keep_links(
    draft: Draft, snapshot: Snapshot, name: str, of: PartKind, to: PartKind, links: Iterable[Link]
) -> None:
    chosen = [snapshot.settings.method, snapshot.settings.model]
    method = " ".join([*filter(None, chosen), "of Reread", version("reread")])
    for subject, own in groupby(links, lambda link: link.exercise):
        draft.keep(
            name, snapshot.live(of)[subject].key, method, stored_links(snapshot.live(to), list(own))
        )


def fit(store: Store, draft: Draft, known: Iterable[work.History] = ()) -> None:
    """Fit the student model. `known` stands in for what is stored about those students."""
    snapshot, last = draft.snapshot(), work.last_answer(store.database)
    answers: list[Answer] = []
    readings: list[Reading] = []
    seen: set[int] = set()

    def take(histories: Iterable[work.History]) -> None:
        for history in histories:
            seen.update(history.person.keys)
            answers.extend(history.answers)
            readings.extend(history.readings)
            if len(answers) >= ANSWERS_TO_FIT:
                return

    take(known)
    if len(answers) < ANSWERS_TO_FIT:
        rest = [person for person in people.everyone(store) if person.key not in seen]
        Random(0).shuffle(rest)
        take(work.history_from(*found, snapshot.ids) for found in work.rows_of(store, rest))
    draft.settings = replace(draft.settings, fitted=LastFit(last, len(answers), codec.now()))
    if answers or snapshot.computed("student-model"):
        fitted = (
            students.fit(answers, readings, curriculum(snapshot)).parameters() if answers else None
        )
        draft.keep("student-model", 0, MODEL_VERSION, fitted)


def refit(store: Store) -> None:
    """Fit the student model to the answers as they stand. Call it inside `Store.changing`."""
    draft = Draft(store.snapshot())
    fit(store, draft)
    save_derived(store, draft)
