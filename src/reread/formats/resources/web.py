"""What stands at a web address: a page, or a book such as a PDF."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from urllib.parse import unquote, urlsplit

from reread import net
from reread.content import Resource, Skipped
from reread.errors import InputError
from reread.formats.io.source import Source
from reread.formats.reading import read_book
from reread.formats.resources.articles import heading
from reread.formats.resources.page import read_html
from reread.formats.resources.sections import resources_of
from reread.messages import Message

_REDIRECTS = Message("it only leads to another page")


def read_address(url: str, client: net.Client) -> list[Resource]:
    """One resource for a page, and one for each section of a book."""
    reply, name = client.get(url.strip()), net.shown(url.strip())
    kind = reply.headers.get("content-type", "text/html").lower()
    if "html" not in kind or reply.data.startswith(b"%PDF-"):
        return _book(reply, name)
    page = read_html(_text(reply), name)
    if not isinstance(page, Resource):
        why = page.why if isinstance(page, Skipped) else _REDIRECTS
        raise InputError(
            Message(
                "{address} was not read: {why}. Give an article's own address. If the "
                "page needs a sign-in or scripts, save it from the browser and give the "
                "file.",
                address=name,
                why=why,
            )
        )
    return [replace(page, id=name, url=name)]


def read_page(url: str) -> Resource:
    """Everything at an address as one resource."""
    with net.Client() as client:
        first, *rest = read_address(url, client)
    more = (f"{heading(1, section.title)}\n\n{section.text}" for section in rest)
    return replace(first, id=net.shown(url), text="\n\n".join([first.text, *more]))


def _text(reply: net.Reply) -> str:
    with suppress(LookupError, UnicodeError):
        if reply.charset and reply.charset.lower() != "iso-8859-1":  # many servers' default
            return reply.data.decode(reply.charset)
    return Source(Path(reply.url), reply.data).text if reply.data else ""


def _book(reply: net.Reply, name: str) -> list[Resource]:
    """In a folder of its own, so that it can include no file of the user's."""
    file = PurePosixPath(unquote(urlsplit(reply.url).path)).name
    plain = "".join(c for c in file if c.isalnum() or c in " .-_").strip(". ")[-80:]
    with TemporaryDirectory() as folder:
        path = Path(folder, plain or "download")
        path.write_bytes(reply.data)
        try:
            return resources_of(read_book(path), name.partition("#")[0])
        except InputError as error:
            raise InputError(
                Message(
                    "{address} was not read. {problem}",
                    address=name,
                    problem=error.message.relative_to(folder),
                )
            ) from None
