"""HTTP for everything that Reread fetches: patient with a busy server, firm about limits.

Proxies come from the environment, and certificates from the system.
"""

import logging
import time
from collections.abc import Callable, Mapping
from email.utils import mktime_tz, parsedate_tz
from importlib.metadata import version
from typing import NamedTuple, Self
from urllib.parse import urlsplit

import httpx2

from reread import limits
from reread.errors import InputError
from reread.messages import Message

REPLY = limits.Limit(
    100_000_000, Message("bytes"), Message("Download it, and give the file instead.")
)

BUSY = frozenset({408, 429, 500, 502, 503, 504})
_LONGEST_WAIT = 300
_SECONDS_OF_SILENCE, _SECONDS_FOR_A_REPLY = 20, 300

log = logging.getLogger(__name__)


class NetError(InputError):
    """An address that gave no usable reply. `status` is 0 where there was none at all."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


class Reply(NamedTuple):
    """`url` is where any redirects ended."""

    url: str
    status: int
    headers: Mapping[str, str]
    data: bytes
    charset: str | None


def is_url(text: object) -> bool:
    return isinstance(text, str) and text.strip().lower().startswith(("http://", "https://"))


def shown(url: str) -> str:
    """Return an address without the name and password that it may carry."""
    scheme, _, rest = url.partition("://")
    host, slash, path = rest.partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}" if rest else url


class Client:
    """Sends one request at a time, at least `pause` seconds apart.

    `contact` is an email address or a page, by which a site's keepers can reach the user.
    """

    def __init__(self, *, contact: str = "", pause: float = 0, tries: int = 3) -> None:
        if not (contact.isascii() and contact.isprintable()):
            raise InputError(
                Message(
                    "{contact!r} can't be sent as a contact. Use plain ASCII letters.",
                    contact=contact,
                )
            )
        about = contact.strip() or "textbook reading advice"
        agent = f"Reread/{version('reread')} ({about}) httpx2/{httpx2.__version__}"
        try:
            self._http = httpx2.Client(
                headers={"User-Agent": agent}, timeout=_SECONDS_OF_SILENCE, max_redirects=10
            )
        except (ImportError, ValueError, OSError, httpx2.InvalidURL) as error:
            raise NetError(bad_settings(error)) from None
        self._pause, self._tries, self._due = pause, tries, 0.0
        self._was_reached = False

    def close(self) -> None:
        self._http.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def get(
        self,
        url: str,
        params: Mapping[str, str] | None = None,
        *,
        busy: Callable[[Reply], bool] = lambda _: False,
    ) -> Reply:
        """`busy` recognises a reply that says "later" in a service's own way."""
        return self._send("GET", url, params, None, busy)

    def post(self, url: str, form: Mapping[str, str]) -> Reply:
        """Send a form. Use this only for a request that is safe to repeat."""
        return self._send("POST", url, None, form, lambda _: False)

    def _send(
        self,
        method: str,
        url: str,
        params: Mapping[str, str] | None,
        form: Mapping[str, str] | None,
        busy: Callable[[Reply], bool],
    ) -> Reply:
        """No message holds `params` or `form`, which may carry a key."""
        name = shown(url)
        for attempt in range(self._tries):
            time.sleep(max(0, self._due - time.monotonic()))
            wait = 2.0**attempt
            try:
                reply = self._once(self._http.build_request(method, url, params=params, data=form))
            except (httpx2.InvalidURL, httpx2.UnsupportedProtocol, UnicodeError):
                raise NetError(
                    Message("{address} is no web address. Check how it is written.", address=name)
                ) from None
            except httpx2.HTTPError as error:
                problem = NetError(unreachable(name, str(error) or type(error).__name__))
                is_passing = self._was_reached or attempt == 0  # else it is likely the address
                if not (is_passing and isinstance(error, httpx2.TransportError)):
                    break
            else:
                self._was_reached = True
                if reply.status not in BUSY and not busy(reply):
                    self._due = time.monotonic() + self._pause
                    return _accepted(reply, name)
                wait = max(wait, retry_after(reply.headers.get("retry-after", "")))
                problem = NetError(failing(name, reply.status), reply.status)
                if wait > _LONGEST_WAIT:
                    break
                if wait > 5:
                    log.info("%s is busy. Waiting %d seconds.", urlsplit(url).hostname, wait)
            self._due = time.monotonic() + max(wait, self._pause)
        self._due = time.monotonic() + self._pause
        raise problem

    def _once(self, request: httpx2.Request) -> Reply:
        name = shown(str(request.url.copy_with(query=None)))
        deadline = time.monotonic() + _SECONDS_FOR_A_REPLY
        response = self._http.send(request, stream=True, follow_redirects=True)
        try:
            length = response.headers.get("content-length", "")
            REPLY.check(int(length) if length.isdecimal() else 0, name)
            data = bytearray()
            for chunk in response.iter_bytes():
                data += chunk
                REPLY.check(len(data), name)
                if time.monotonic() > deadline:
                    raise NetError(
                        Message(
                            "{address} is too slow. Download it, and give the file instead.",
                            address=name,
                        )
                    )
        finally:
            response.close()
        url, status = shown(str(response.url)), response.status_code
        return Reply(url, status, response.headers, bytes(data), response.charset_encoding)


def _accepted(reply: Reply, name: str) -> Reply:
    if reply.status < 300:
        return reply
    if reply.status in (404, 410):
        problem = Message(
            "{address} is a dead link (HTTP {status}). Check the address.",
            address=name,
            status=reply.status,
        )
    else:
        problem = Message(
            "{address} refused the request (HTTP {status}). It may need a sign-in or "
            "a key, or turn programs away.",
            address=name,
            status=reply.status,
        )
    raise NetError(problem, reply.status)


def retry_after(header: str) -> float:
    """Read the header Retry-After, which is a number of seconds or a date."""
    if header.strip().isdecimal():
        return float(header)
    date = parsedate_tz(header)
    return mktime_tz(date) - time.time() if date else 0


def bad_settings(error: Exception) -> Message:
    """Say that no client can be made with this machine's proxies and certificates."""
    return Message("Check the settings of proxies and certificates: {cause}", cause=str(error))


def unreachable(address: str, cause: str) -> Message:
    return Message(
        "{address} can't be reached ({cause}). Check the address, the connection and any proxy.",
        address=address,
        cause=cause.rstrip("."),
    )


def failing(address: str, status: int) -> Message:
    return Message(
        "{address} is busy or failing (HTTP {status}). Try again later.",
        address=address,
        status=status,
    )
