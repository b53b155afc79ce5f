"""Stored links, with the teacher's corrections laid over them."""

import json
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from reread.linking import Link, Status
from reread.store.parts import Correction, CorrectionKind, Part
from reread.store.snapshot import Snapshot

Ranked = dict[str, tuple[float, str]]
"""The confidence and the passage's id for each section or topic, the best first."""


def stored_links(targets: Mapping[str, Part], links: Sequence[Link]) -> dict[str, object]:
    """One question's links, with their sections or topics by key."""
    ranked = [(targets[link.section].key, link.confidence, link.passage_id) for link in links]
    return {"status": links[0].status, "ranked": ranked}


def rankings(snapshot: Snapshot, kind: CorrectionKind) -> Iterator[tuple[str, Ranked, Status]]:
    """Each question's id with its sections (for `link`) or the teacher's topics (for `topic`)."""
    corrections: dict[str, list[Correction]] = {}
    for correction in snapshot.corrections:
        if correction.kind == kind:
            corrections.setdefault(correction.subject, []).append(correction)
    ids = snapshot.ids
    for name, part in snapshot.live("exercise").items():
        stored = snapshot.results.get((kind, part.key))
        held: Any = json.loads(stored.payload) if stored else {"status": "unsure", "ranked": []}
        ranked = {ids[key]: (share, p) for key, share, p in held["ranked"] if key in ids}
        yield name, *_corrected(ranked, held["status"], corrections.get(name, ()))


def corrected_links(snapshot: Snapshot) -> dict[str, tuple[Link, ...]]:
    return {
        name: as_links(snapshot, name, ranked, status)
        for name, ranked, status in rankings(snapshot, "link")
    }


def as_links(snapshot: Snapshot, name: str, ranked: Ranked, status: Status) -> tuple[Link, ...]:
    links = []
    for rank, (section_id, (confidence, passage_id)) in enumerate(ranked.items(), 1):
        section = snapshot.sections[section_id]
        passage = next((p for p in section.passages if p.id == passage_id), section.passages[0])
        links.append(
            Link(
                name, rank, snapshot.book_titles[section_id], section_id, section.title,
                confidence, status, passage.id, passage.text, passage.place.page,
            )
        )  # fmt: skip
    return tuple(links)


def _corrected(
    ranked: Ranked, status: Status, corrections: Sequence[Correction]
) -> tuple[Ranked, Status]:
    """A teacher's links are certain. A runner-up that moves to the top is not."""
    if not corrections:
        return ranked, status
    chosen = {
        c.target: (1.0, c.passage or ranked.get(c.target, (0, ""))[1])
        for c in sorted(corrections, key=lambda c: c.action != "pin")
        if c.action != "remove"
    }
    if (status == "not-in-book" and chosen) or any(c.action == "pin" for c in corrections):
        return chosen, "linked"
    named = {c.target for c in corrections}
    rest = {section: link for section, link in ranked.items() if section not in named}
    if chosen:
        return chosen | rest, "linked"
    return rest, "unsure" if status == "linked" and next(iter(ranked), "") in named else status
