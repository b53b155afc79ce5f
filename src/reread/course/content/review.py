"""A teacher goes through the links that are in doubt."""

from reread.course.content.corrections import correct
from reread.store import Correction, Snapshot, Store


def doubtful(snapshot: Snapshot) -> list[str]:
    """The questions that await a decision: the teacher's own before the book's, in their order."""
    decided = {c.subject for c in snapshot.corrections if c.kind == "link"}
    parts = snapshot.live("exercise")
    waiting = [
        name
        for name, links in snapshot.links.items()
        if links and links[0].status != "linked" and name not in decided
    ]
    return sorted(waiting, key=lambda name: snapshot.origins[parts[name].owner].source == "book")


def decisions(snapshot: Snapshot, exercise: str) -> list[Correction]:
    return [c for c in snapshot.corrections if (c.kind, c.subject) == ("link", exercise)]


def take_back(store: Store, exercise: str) -> None:
    for correction in decisions(store.snapshot(), exercise):
        correct(store, None, "link", exercise, correction.target)


def rule_out(store: Store, exercise: str) -> None:
    """The book doesn't teach this question, so it counts for no section."""
    take_back(store, exercise)
    for link in store.snapshot().links[exercise]:
        correct(store, "remove", "link", exercise, link.section)
