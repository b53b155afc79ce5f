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
from reread.course.views.curriculum import CONCEPTS_VERSION, MODEL_VERSION, concept_map, curriculum
from reread.course.views.outside import rematch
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
    now = draft.snapshot()
    if not now.sections:
        return
    before = before if before and before.sections else None
    if not now.language:
        language = detect_language([p.text for p in now.book.passages])
        draft.settings = replace(draft.settings, language=language)
        now = draft.snapshot()
    new_text = before is None or before.book != now.book
    new_topics = before is None or before.live("topic") != now.live("topic")
    old = before.parts if before else {}
    edited = [
        name
        for name, part in now.live("exercise").items()
        if part.key not in old or old[part.key].removed or old[part.key].payload != part.payload
    ]
    options: dict[str, Any] = _options(now) | {"progress": progress}
    to_link = list(now.exercises) if new_text else edited
    to_read = bool(now.topics) and (new_text or new_topics)
    if to_link or to_read:
        fresh = new_text or progress is not silent
        linker = Linker(now.book, **options) if fresh else kept_linker(now)
        links = linker.link([now.exercises[name] for name in to_link], alone=True, hints=False)
        _keep_links(draft, now, "link", "exercise", "section", links)
        matcher = concepts.TopicMatcher(now.topics, **options) if now.topics else None
        if matcher and (to_match := list(now.exercises) if to_read else edited):
            links = matcher.questions([now.exercises[name] for name in to_match], through=linker)
            _keep_links(draft, now, "topic", "exercise", "topic", links)
        if matcher and to_read:
            _keep_links(draft, now, "topic-readings", "topic", "section", matcher.readings(linker))
    if new_text:
        found = concepts.find_concepts(now.book, language=now.language)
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
    now = draft.snapshot()
    if not names or not now.sections:
        return
    links = [link for name in names for link in now.links[name]]
    found = concepts.question_concepts(concept_map(now), [now.exercises[n] for n in names], links)
    for name, weights in found.items():
        key = now.live("exercise")[name].key
        draft.keep("question-concepts", key, CONCEPTS_VERSION, weights)


def _keep_links(
    draft: Draft, now: Snapshot, name: str, of: PartKind, to: PartKind, links: Iterable[Link]
) -> None:
    chosen = [now.settings.method, now.settings.model]
    method = " ".join([*filter(None, chosen), "of Reread", version("reread")])
    for subject, own in groupby(links, lambda link: link.exercise):
        draft.keep(name, now.live(of)[subject].key, method, stored_links(now.live(to), list(own)))


def fit(store: Store, draft: Draft, known: Iterable[work.History] = ()) -> None:
    """Fit the student model. `known` stands in for what is stored about those students."""
    now, last = draft.snapshot(), work.last_answer(store.database)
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
        take(work.history_from(*found, now.ids) for found in work.rows_of(store, rest))
    draft.settings = replace(draft.settings, fitted=LastFit(last, len(answers), codec.now()))
    if answers or now.computed("student-model"):
        fitted = students.fit(answers, readings, curriculum(now)).parameters() if answers else None
        draft.keep("student-model", 0, MODEL_VERSION, fitted)


def refit(store: Store) -> None:
    """Fit the student model to the answers as they stand. Call it inside `Store.changing`."""
    draft = Draft(store.snapshot())
    fit(store, draft)
    save_derived(store, draft)
