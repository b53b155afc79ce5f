"""Call Moodle's REST web service. The token always goes in a request's body, never its address."""

import json
from collections import deque
from collections.abc import Collection, Iterator, Mapping, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, cached_property
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from reread.net import Reply
from reread.sources.moodle.refusals import Refusal, not_understood
from reread.sources.moodle.replies import Batch, SiteInfo
from reread.sources.site import Site

T = TypeVar("T")
Arguments = Mapping[str, Any]

AT_ONCE = 4
"""How many requests are under way together: fewer than a browser makes for one page."""

_BATCH = "tool_mobile_call_external_functions"


def request_token(site: Site, username: str, password: str) -> str:
    """Exchange a password for a token of the mobile app's service."""
    form = {"username": username, "password": password, "service": "moodle_mobile_app"}
    found = _decoded(site, site.send("POST", "/login/token.php", data=form))
    token = found.get("token") if isinstance(found, dict) else None
    if not (isinstance(token, str) and token.isascii() and token.isprintable() and token):
        raise not_understood(site.address)
    return token


class Service:
    """One token's calls to one site."""

    def __init__(self, site: Site, token: str) -> None:
        self.site = site
        self._token = token

    @cached_property
    def info(self) -> SiteInfo:
        return self.call(SiteInfo, "core_webservice_get_site_info", {})

    def offers(self, function: str) -> bool:
        return any(offered.name == function for offered in self.info.functions)

    def call(self, shape: type[T], function: str, arguments: Arguments) -> T:
        """Call a function, and check that its reply has this shape. Raises `Refusal`."""
        form = {
            "wstoken": self._token,
            "wsfunction": function,
            "moodlewsrestformat": "json",
            "moodlewssettingfilter": "1",  # a name in several languages comes in the teacher's
            **dict(_fields("", arguments)),
        }
        reply = self.site.send("POST", "/webservice/rest/server.php", data=form)
        return self._checked(shape, _decoded(self.site, reply))

    def call_each(
        self,
        shape: type[T],
        function: str,
        arguments: Sequence[Arguments],
        *,
        batch: int,
        tolerated: Collection[str],
    ) -> Iterator[T | Refusal]:
        """Yield the reply for each of `arguments` in order, or its refusal if that is `tolerated`.

        Up to `batch` calls share a request, if the site offers that. Few replies wait in memory.
        """
        size = batch if self.offers(_BATCH) else 1
        waiting: deque[Future[list[T | Refusal]]] = deque()
        pool, failures = ThreadPoolExecutor(AT_ONCE), list[Exception]()

        def call_some(some: Sequence[Arguments]) -> list[T | Refusal]:
            if failures:  # a site that fails is not asked for more
                raise failures[0]
            try:
                return self._call_some(shape, function, some, tolerated)
            except Exception as failure:
                failures.append(failure)
                raise

        try:
            for start in range(0, len(arguments), size):
                waiting.append(pool.submit(call_some, arguments[start : start + size]))
                if len(waiting) > 2 * AT_ONCE:
                    yield from waiting.popleft().result()
            while waiting:
                yield from waiting.popleft().result()
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def file(self, path: str) -> bytes | None:
        """Download one of the site's files by its path after `pluginfile.php`."""
        url = f"{self.site.address}/webservice/pluginfile.php{path}"
        if not self.site.holds(url):
            return None
        reply = self.site.send("POST", url, data={"token": self._token})
        kind = reply.headers.get("content-type", "")
        is_error = reply.status != 200 or "json" in kind or "html" in kind
        return None if is_error else reply.data

    def _call_some(
        self,
        shape: type[T],
        function: str,
        arguments: Sequence[Arguments],
        tolerated: Collection[str],
    ) -> list[T | Refusal]:
        """Moodle ends a batch at its first error, so the rest is asked for again."""
        found: list[T | Refusal] = []
        while rest := arguments[len(found) :]:
            try:
                if len(rest) == 1:
                    found.append(self.call(shape, function, rest[0]))
                else:
                    for reply in self._batch(shape, function, rest):
                        found.append(reply)
            except Refusal as refusal:
                if refusal.code not in tolerated:
                    raise
                found.append(refusal)
        return found

    def _batch(self, shape: type[T], function: str, arguments: Sequence[Arguments]) -> Iterator[T]:
        requests = [{"function": function, "arguments": json.dumps(own)} for own in arguments]
        for reply in self.call(Batch, _BATCH, {"requests": requests}).responses[: len(requests)]:
            text = reply.exception if reply.error else reply.data
            yield self._checked(shape, _parsed(self.site, text or ""))

    def _checked(self, shape: type[T], found: object) -> T:
        try:
            checked: T = _adapter(shape).validate_python(found)  # type: ignore[arg-type]
        except ValidationError:
            raise not_understood(self.site.address) from None
        return checked


@cache
def _adapter(shape: Any) -> TypeAdapter[Any]:
    return TypeAdapter(shape)


def _fields(name: str, value: object) -> Iterator[tuple[str, str]]:
    """Write nested arguments as PHP reads them, such as `options[0][name]`."""
    if isinstance(value, Mapping | list):
        for key, inner in value.items() if isinstance(value, Mapping) else enumerate(value):
            yield from _fields(f"{name}[{key}]" if name else str(key), inner)
    else:
        yield name, str(value)


def _decoded(site: Site, reply: Reply) -> object:
    if 300 <= reply.status < 400:
        raise not_understood(site.address, reply)
    return _parsed(site, reply.data, reply)


def _parsed(site: Site, text: str | bytes, reply: Reply | None = None) -> object:
    """Moodle reports an error with HTTP 200, in an object that has an `errorcode`."""
    try:
        found = json.loads(text)
    except (ValueError, RecursionError):
        raise not_understood(site.address, reply) from None
    if isinstance(found, dict) and ("errorcode" in found or "exception" in found):
        raise Refusal(site.address, str(found.get("errorcode")))
    return found
