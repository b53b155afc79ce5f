"""Encrypt a site's token with a key that is kept apart from every course.

A copy or a backup of a course therefore holds nothing that opens the site. The site's address is
encrypted with the token, so that an edited course can't send it elsewhere.
"""

import os
from contextlib import suppress

from cryptography.fernet import Fernet, InvalidToken
from filelock import FileLock

from reread.errors import InputError
from reread.folders import key_file
from reread.messages import Message


def seal(site: str, token: str) -> bytes:
    """Encrypt a token, and make the key if this is the first."""
    path = key_file()
    try:
        cipher = _cipher() or _new_cipher()
    except OSError as error:
        problem = Message(
            "The key that protects the token can't be kept in {file} ({reason}). Set "
            "REREAD_KEY_FILE to a file that Reread may write.",
            file=path,
            reason=error.strerror,
        )
        raise InputError(problem) from None
    return cipher.encrypt(f"{site} {token}".encode())


def unseal(site: str, sealed: bytes) -> str:
    """Give the token back, if it was sealed for this site with this user's key."""
    with suppress(InvalidToken, OSError):
        if cipher := _cipher():
            sealed_for, _, token = cipher.decrypt(sealed).decode().partition(" ")
            if sealed_for == site:
                return token
    problem = Message(
        "The sign-in to {site} stays on the computer and with the user that made it. Connect "
        "again.",
        site=site,
    )
    raise InputError(problem.with_hint(f"Run `reread connect COURSE {site}`."))


def _cipher() -> Fernet | None:
    try:
        return Fernet(key_file().read_bytes())
    except (FileNotFoundError, ValueError):
        return None


def _new_cipher() -> Fernet:
    path = key_file()
    path.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{path}.lock"):
        if cipher := _cipher():  # another process came first
            return cipher
        key = Fernet.generate_key()
        flags = os.O_WRONLY | os.O_CREAT | os.O_EXCL
        with os.fdopen(os.open(path, flags, 0o600), "wb") as file:
            file.write(key)
    return Fernet(key)
