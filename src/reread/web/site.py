"""What one server process keeps between requests. All of it can be had again from the database."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from reread.course.hosting import OpenCourses
from reread.course.types import Database
from reread.errors import InputError


class Site:
    """A server's database, open courses and host names.

    `url` is the address that people use, where it is not simply this computer's.
    """

    def __init__(self, database: Database, url: str = "") -> None:
        self.database = database
        self.courses = OpenCourses(database)
        self.url = url.rstrip("/").lower()
        if url and not _is_origin(self.url):
            raise InputError(f"Give --url as https://name or https://name:port, not {url!r}.")
        own = socket.gethostname().lower()
        self._names = {"localhost", own, f"{own}.local", urlsplit(self.url).hostname} - {None}

    def answers_to(self, host: str) -> bool:
        """Whether a Host header is one of this server's names, or an IP address.

        This stops DNS rebinding: another site can point a name at this computer, but not a number.
        """
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            return _is_origin(f"http://{host}") and (name in self._names or bool(ip_address(name)))
        return False


def _is_origin(url: str) -> bool:
    with suppress(ValueError):
        parts = urlsplit(url)
        bare = url in (f"http://{parts.netloc}", f"https://{parts.netloc}") and "@" not in url
        return bare and bool(parts.hostname) and parts.port != 0
    return False
