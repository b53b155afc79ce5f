"""`reread link --shelf`: the rows of many books, going on past any that fail."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from reread.cli.output import Output
from reread.cli.tables import clipped
from reread.cli.terminal import counted, say
from reread.cli.views import links as link_views
from reread.content import Book, Exercise
from reread.errors import InputError
from reread.linking import Link


def link_books(
    out: Output,
    books: Iterable[tuple[str, Book | None, str]],
    link: Callable[[Book], list[Link]],
    questions: Sequence[Exercise],
) -> None:
    """Link each book of a folder, under its name there, since titles may repeat."""
    links, tables, failures = list[Link](), list[str](), list[str]()
    for name, book, problem in books:
        try:
            if book is None:
                raise InputError(problem)
            found = link(replace(book, title=name))
        except InputError as error:
            failures.append(f"  {name}: {error}")
            continue
        links += found
        table = link_views.blocks(book, questions or book.exercises, found, out.width)
        tables.append(f"{clipped(f'== {name}', out.width)}\n\n{table}")
        say(f"{name}: {link_views.summary(found)}")
    link_views.show_rows(out, links, lambda _: "\n".join(tables))
    if failures:
        total = counted(len(tables) + len(failures), "book")
        raise InputError("\n".join([f"{len(failures)} of {total} failed:", *failures]))
