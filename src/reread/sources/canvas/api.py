"""Requests to Canvas's REST API: its paging, its rate limit, its refusals and its files."""

import re
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

import httpx2
from pydantic import BaseModel, TypeAdapter, ValidationError

from reread.messages import Message
from reread.net import Reply
from reread.sources.errors import SourceError
from reread.sources.site import Site

M = TypeVar("M", bound=BaseModel)
T = TypeVar("T")

_PER_PAGE = 100
_MOST_PAGES = 500
_MOST_REDIRECTS = 4
_LOW_QUOTA = 100  # of 700 by default, which fills again by about 10 a second
_SECONDS_TO_REFILL = 5
_FILE = re.compile(r"/files/[\d~]+(/(preview|download))?$")


class Refused(SourceError):
    """Something that the token's owner may not see, or that is not there."""


class Api:
    """Sends one request at a time, which Canvas seldom throttles."""

    def __init__(self, site: Site, token: str) -> None:
        self.site = site
        self._headers = {"Authorization": f"Bearer {token}"}
        self._is_low = False

    def one(self, model: type[M], path: str) -> M:
        reply = self._checked(self._get(f"/api/v1{path}"))
        return self._parsed(TypeAdapter(model), reply)

    def every(self, model: type[M], path: str, params: dict[str, Any] | None = None) -> Iterator[M]:
        """Yield the items of every page. `Site` refuses a next page on another site."""
        adapter = TypeAdapter(list[model])  # type: ignore[valid-type]
        query = {"per_page": _PER_PAGE, **(params or {})}
        url, seen = str(httpx2.URL(f"{self.site.address}/api/v1{path}", params=query)), set[str]()
        while url:
            if url in seen or len(seen) >= _MOST_PAGES:
                raise SourceError(
                    Message("The pages of a list from {site} never end.", site=self.site.address)
                )
            seen.add(url)
            reply = self._checked(self._get(url))
            yield from self._parsed(adapter, reply)
            links = httpx2.Response(200, headers={"link": reply.headers.get("link", "")}).links
            url = links.get("next", {}).get("url", "")

    def file(self, address: str) -> Reply | None:
        """Download one of the site's files. Its file store is another host, which gets no token."""
        with suppress(httpx2.InvalidURL, UnicodeError):
            url = httpx2.URL(self.site.address).join(address)
            if self.site.holds(str(url)) and _FILE.search(url.path):
                return self._followed(url)
        return None

    def _followed(self, url: httpx2.URL) -> Reply | None:
        for _ in range(_MOST_REDIRECTS):
            reply = self._get(str(url)) if self.site.holds(str(url)) else self._elsewhere(url)
            if reply is None or reply.status == 200:
                return reply
            if "location" not in reply.headers:
                break
            url = url.join(reply.headers["location"])
        return None

    def _elsewhere(self, url: httpx2.URL) -> Reply | None:
        """A picture that can't be had from there is reported as missing, and stops no fetch."""
        origin = f"{url.scheme}://{url.netloc.decode()}"
        with ExitStack() as stack, suppress(SourceError):
            store = stack.enter_context(Site(origin, public_only=self.site.public_only))
            return store.send("GET", str(url))
        return None

    def _get(self, url: str) -> Reply:
        if self._is_low:
            time.sleep(_SECONDS_TO_REFILL)
        reply = self.site.send("GET", url, headers=self._headers, busy=_is_throttled)
        with suppress(ValueError):
            self._is_low = float(reply.headers.get("x-rate-limit-remaining", "inf")) < _LOW_QUOTA
        return reply

    def _checked(self, reply: Reply) -> Reply:
        site = self.site.address
        if reply.status == 401 and "www-authenticate" in reply.headers:
            raise SourceError(
                Message(
                    "{site} doesn't accept the token, which may have expired. Make a new one in "
                    "Canvas under Account > Settings, and connect again.",
                    site=site,
                )
            )
        if reply.status in (401, 403):
            raise Refused(
                Message(
                    "{site} doesn't let this account see the course's quizzes and marks. Connect "
                    "as one of its teachers.",
                    site=site,
                )
            )
        if reply.status == 404:
            raise Refused(self._not_canvas())
        if reply.status != 200:
            raise SourceError(self._not_canvas())
        return reply

    def _parsed(self, adapter: TypeAdapter[T], reply: Reply) -> T:
        try:
            return adapter.validate_json(reply.data)
        except ValidationError:
            raise SourceError(self._not_canvas()) from None

    def _not_canvas(self) -> Message:
        return Message(
            "{site} doesn't answer as Canvas does, or the course is gone. Give the address that "
            "your browser shows inside the course.",
            site=self.site.address,
        )


def _is_throttled(reply: Reply) -> bool:
    """Older releases say so with 403, and newer ones with 429, which `Site` knows."""
    return reply.status == 403 and b"Rate Limit Exceeded" in reply.data
