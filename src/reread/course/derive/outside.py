"""Match a course's library of outside reading to its books."""

import logging
from dataclasses import replace
from typing import TYPE_CHECKING

from reread.course.views.curriculum import concept_map
from reread.course.views.outside import FITS, ORIGIN, matching_version, open_library
from reread.errors import InputError
from reread.progress import Progress
from reread.recommend.outside.values import LibraryMatches
from reread.store import Snapshot
from reread.store.draft import Draft

if TYPE_CHECKING:
    from reread.library import Library

log = logging.getLogger(__name__)


def derive_matches(draft: Draft, library: "Library", progress: Progress) -> LibraryMatches:
    """Match the library to the books as the draft leaves them."""
    revision = library.revision
    snapshot = draft.snapshot()
    found = _matched(snapshot, library, progress)
    keys = snapshot.live("section")
    method = matching_version()
    fits = [(keys[name].key, own) for name, own in found.fits.items()]
    articles = list(found.articles.values())
    draft.keep(FITS, 0, method, {"articles": articles, "fits": fits, "age": found.age})
    sources = library.sources()
    listed = [(source.name, source.licence, source.items) for source in sources]
    draft.keep(ORIGIN, 0, method, {"revision": revision, "sources": listed})
    # An approval doesn't pass to another source that merely has the same name.
    old, origins = draft.settings.approvals, {source.name: source.origin for source in sources}
    gone = {name for name, origin in old.origins.items() if origins.get(name) != origin}
    approvals = replace(old.withdrawn_from(gone), origins=origins)
    draft.settings = replace(draft.settings, approvals=approvals)
    return found


def _matched(snapshot: Snapshot, library: "Library", progress: Progress) -> LibraryMatches:
    from reread.recommend.outside.comparison import Comparison
    from reread.recommend.outside.levels import graded
    from reread.recommend.outside.matching import match
    from reread.recommend.outside.scoring import Ranker
    from reread.recommend.outside.signals import word_signals
    from reread.text.encoders.names import load_encoder

    pairs = Comparison(snapshot.book, concept_map(snapshot), library, progress)
    if not pairs.articles:
        return LibraryMatches()
    model = None if snapshot.settings.method == "lexical" else snapshot.settings.model or ""
    if "+" in (model or ""):  # an ensemble's two models are for linking only
        model = ""
    encoder = None if model is None else load_encoder(model, snapshot.language)
    signals = word_signals(pairs)
    found = match(pairs, signals, Ranker.shipped().chances(pairs, signals, encoder, progress))
    if encoder and found.articles and snapshot.language == "en":
        return graded(found, snapshot.book, pairs.articles, progress)
    return found


def rematch(draft: Draft, progress: Progress) -> None:
    """Match again after the books changed. If the library is missing, the old matches stay."""
    if draft.settings.library:
        try:
            with open_library(draft.snapshot()) as library:
                derive_matches(draft, library, progress)
        except InputError as error:
            log.warning("Outside reading was left as it was. %s", error)
