"""A course's outside reading as it is stored. Call each reader by `snapshot.derived`.

The settings hold what the teacher entered: `library`, `approvals` and `grade`. The fits
are computed, and name sections by key, so that they outlast a renumbering.
"""

import logging
from functools import cache, partial
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from reread.concepts import Weighted
from reread.errors import InputError
from reread.folders import data_folder
from reread.messages import Message
from reread.recommend import Material
from reread.recommend.outside.offering import OutsideRecommender
from reread.recommend.outside.values import (
    VERSION,
    Article,
    Claim,
    Decisions,
    Example,
    LibraryMatches,
    Match,
)
from reread.store import Snapshot, Store

if TYPE_CHECKING:
    from reread.library import Library
    from reread.recommend.outside.published import ConceptIndex, UnitFinder

FITS, ORIGIN = "outside-fits", "outside-origin"
NO_LIBRARY = Message("The course has no library.").with_hint(
    "Add one with: reread add COURSE library PATH"
)

log = logging.getLogger(__name__)


def matches(snapshot: Snapshot) -> LibraryMatches:
    found = snapshot.read(FITS, matching_version(), partial(_parsed, snapshot)) or LibraryMatches()
    grade = snapshot.settings.grade
    return LibraryMatches(found.articles, found.fits, grade.age if grade else found.age)


def matching_version() -> str:
    return f"outside {VERSION} of Reread {version('reread')}"


def _parsed(snapshot: Snapshot, stored: dict[str, Any]) -> LibraryMatches:
    fits = {
        snapshot.ids[key]: [_match(Match(*row)) for row in own]
        for key, own in stored["fits"]
        if key in snapshot.ids
    }
    articles = {row[0]: Article(*row) for row in stored["articles"]}
    return LibraryMatches(articles, fits, stored["age"])


def _match(stored: Match) -> Match:
    """Give the lists that JSON holds their types."""
    return stored._replace(
        mentions=tuple(Weighted(*row) for row in stored.mentions),
        claims=tuple(Claim(*row) for row in stored.claims),
        examples=tuple(Example(*row) for row in stored.examples),
    )


def decisions(snapshot: Snapshot) -> Decisions:
    """Return the teacher's approvals, with the pins under the ids of sections that remain."""
    approvals = snapshot.settings.approvals
    pins: dict[str, list[Article]] = {}
    for key, article in approvals.pins:
        if key in snapshot.ids:
            pins.setdefault(snapshot.ids[key], []).append(article)
    blocked = frozenset(approvals.blocked_sources)
    return Decisions(frozenset(approvals.sources), approvals.items, pins, blocked)


def recommender_for(snapshot: Snapshot, material: Material) -> OutsideRecommender | None:
    """Build the recommender of outside reading, or return None if there is no library."""
    if not (folder := snapshot.settings.library):
        return None
    if not Path(folder).is_dir():
        log.warning("%s Until then, outside readings have only summary and link.", _missing(folder))

    @cache
    def index() -> "ConceptIndex":
        from reread.recommend.outside.published import ConceptIndex

        return ConceptIndex(open_library(snapshot), material)

    @cache
    def units() -> "UnitFinder":
        from reread.recommend.outside.published import UnitFinder

        return UnitFinder(open_library(snapshot), material)

    return OutsideRecommender(
        material, snapshot.derived(matches), snapshot.derived(decisions), index, units
    )


def own_folder(store: Store) -> Path:
    """Give the place of the library that is built for this course alone."""
    if path := store.database.path:
        libraries = path.with_name(f"{path.name}-libraries")
    else:
        server = sha256(store.database.name.encode()).hexdigest()[:12]
        libraries = data_folder() / f"{server}-libraries"
    return (libraries / f"course-{store.course}").resolve()


def open_library(snapshot: Snapshot) -> "Library":
    """Refuses one in which another source has taken the name of one that may be approved."""
    from reread.library import Library

    if not (folder := snapshot.settings.library):
        raise InputError(NO_LIBRARY)
    if not Path(folder).is_dir():
        raise InputError(_missing(folder))
    library, known = Library.open(folder), snapshot.settings.approvals.origins
    if any(known.get(source.name, source.origin) != source.origin for source in library.sources()):
        library.close()
        raise InputError(changed(folder))
    return library


def changed(folder: str) -> Message:
    return Message("The library has changed.").with_hint(
        f"Match it again with: reread add COURSE library {folder}"
    )


def outdated(snapshot: Snapshot) -> str:
    """Say so if the stored matches come from another method than this release's."""
    stored = snapshot.results.get((FITS, 0))
    if not stored or stored.method.startswith(f"outside {VERSION} "):
        return ""
    return Message("Another release chose these readings. Match the library again.").with_hint(
        f"Run: reread add COURSE library {snapshot.settings.library}"
    )


def _missing(folder: str) -> Message:
    return Message("The course's library is no longer at {folder}.", folder=folder).with_hint(
        "Give its new place with `reread add COURSE library PATH`."
    )
