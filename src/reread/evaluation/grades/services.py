"""Entities from Wikifier or Babelfy. These send the lessons' text out, with the user's key."""

import hashlib
import json
import os
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple
from urllib.parse import unquote

from reread import net
from reread.errors import InputError
from reread.evaluation.grades.entities import Entities
from reread.folders import cache_folder
from reread.formats.io.saving import save

_LONGEST_TEXT = 10_000


def _wikifier(reply: Any) -> Iterator[tuple[str, float]]:
    for each in reply["annotations"]:
        yield str(each["title"]), float(each["pageRank"])


def _babelfy(reply: Any) -> Iterator[tuple[str, float]]:
    for each in reply[:]:  # a refusal is an object, which can't be sliced
        if url := each.get("DBpediaURL"):
            title = unquote(url.partition("/resource/")[2]).replace("_", " ")
            yield title, float(each["score"])


class _Service(NamedTuple):
    url: str
    key_field: str
    language: Callable[[str], str]
    read: Callable[[Any], Iterator[tuple[str, float]]]


_SERVICES = {
    "wikifier": _Service(
        "https://www.wikifier.org/annotate-article", "userKey", str.lower, _wikifier
    ),
    "babelfy": _Service("https://babelfy.io/v1/disambiguate", "key", str.upper, _babelfy),
}


class ServiceLinker:
    """Replies are kept in the cache, so a run that meets a daily limit can go on the next day."""

    def __init__(self, name: str, language: str, client: net.Client) -> None:
        if name.lower() not in _SERVICES:
            raise InputError(f"{name!r} is no entity service. Give {' or '.join(_SERVICES)}.")
        self._service, self._client = _SERVICES[name.lower()], client
        self._variable = f"{name.upper()}_KEY"
        self._key = os.environ.get(self._variable, "").strip()
        if not self._key:
            raise InputError(f"{name} needs your own key. Register with it; set {self._variable}.")
        self._url = os.environ.get(f"{name.upper()}_URL") or self._service.url
        self._language = self._service.language(language)

    def link(self, text: str) -> Entities:
        form = {"text": text[:_LONGEST_TEXT], "lang": self._language}
        name = hashlib.sha256(json.dumps([self._url, form]).encode()).hexdigest()[:32]
        kept = cache_folder() / "entities" / f"{name}.json"
        if kept.exists() and (found := self._entities(kept.read_bytes())) is not None:
            return found
        reply = self._client.post(self._url, form | {self._service.key_field: self._key})
        if (found := self._entities(reply.data)) is None:
            said = reply.data.decode(errors="replace").replace(self._key, "...")[:200]
            raise InputError(
                f"{net.shown(self._url)} gave no entities, but {said!r}. Check {self._variable} "
                "and your daily limit. The replies so far are kept."
            )
        kept.parent.mkdir(parents=True, exist_ok=True)
        save(kept, reply.data)
        return found

    def _entities(self, reply: bytes) -> Entities | None:
        """Each entity with its best confidence, or None for any other kind of reply."""
        try:
            return dict(sorted(self._service.read(json.loads(reply)), key=lambda pair: pair[1]))
        except (ValueError, LookupError, TypeError, AttributeError):
            return None
