"""Stored links, with the teacher's corrections laid over them."""

from collections.abc import Mapping, Sequence

from reread.linking import Link, Status
from reread.store.parts import Correction, Part

Ranked = dict[str, tuple[float, str]]
"""The confidence and the passage's id for each section or topic, the best first."""


def stored_links(targets: Mapping[str, Part], links: Sequence[Link]) -> dict[str, object]:
    """One question's links, with their sections or topics by key."""
    ranked = [(targets[link.section].key, link.confidence, link.passage_id) for link in links]
    return {"status": links[0].status, "ranked": ranked}


def corrected(
    ranked: Ranked, status: Status, corrections: Sequence[Correction]
) -> tuple[Ranked, Status]:
    """Apply a teacher's corrections to one question's ranking.

    A teacher's links are certain, but a runner-up that moves to the top is not.
    """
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
