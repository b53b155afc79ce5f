"""Idempotency keys for forms: a form is acted on once, and a repeat gets the first reply.

A reply may show sign-in codes or a token. It is encrypted with a key that follows from the
session's secret, which the database doesn't have.
"""

import hmac
from base64 import urlsafe_b64encode
from dataclasses import dataclass
from typing import NamedTuple

from cryptography.fernet import Fernet

from reread.store import Database, submissions
from reread.store.codec import from_json, to_json


class Reply(NamedTuple):
    """What a form led to: the `address` of a page, or else a `page` of its own."""

    address: str
    page: str


@dataclass(frozen=True, slots=True)
class Receipt:
    """One sending of a form. `name` is a hash of all that was sent."""

    database: Database
    session_secret: str
    name: str

    def claim(self, session_key: int) -> bool:
        """Take on the work. Gives False if another request has done so."""
        return submissions.claim(self.database, self._digest, session_key)

    def release(self) -> None:
        """Let the form be sent again, since it failed."""
        submissions.forget(self.database, digest=self._digest)

    def keep(self, reply: Reply) -> None:
        sealed = self._cipher.encrypt(to_json(reply).encode())
        submissions.keep_reply(self.database, self._digest, sealed, is_page=bool(reply.page))

    def reply(self) -> Reply | None:
        """Give the first reply, or None if it isn't ready or is too old."""
        sealed = submissions.find_reply(self.database, self._digest)
        return from_json(Reply, self._cipher.decrypt(sealed).decode()) if sealed else None

    @property
    def _digest(self) -> str:
        return self._derived("digest").hex()

    @property
    def _cipher(self) -> Fernet:
        return Fernet(urlsafe_b64encode(self._derived("key")))

    def _derived(self, purpose: str) -> bytes:
        message = f"{purpose} {self.name}".encode(errors="replace")
        return hmac.digest(self.session_secret.encode(), message, "sha256")
