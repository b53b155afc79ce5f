"""How far the teacher has said that the course has come in its book."""

from reread.store import Snapshot


def untaught(snapshot: Snapshot) -> frozenset[str]:
    """Return the sections that follow the last taught one in its own book."""
    last = snapshot.parts.get(snapshot.settings.taught)
    if last is None:
        return frozenset()
    return frozenset(
        name
        for name, part in snapshot.live("section").items()
        if part.owner == last.owner and part.position > last.position
    )
