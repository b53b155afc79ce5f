"""What every book reader hands to the outline builder: a flat stream in reading order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from reread.content import Exercise, Passage, Place, Skipped, Term

MINOR = 99
"""The level of a heading that never makes a section, such as the title of a box."""


class Heading(NamedTuple):
    """`number` is the printed one. Unless the format marks it, it is left in `title`."""

    level: int
    title: str
    place: Place
    number: str = ""


Content = Passage | Exercise | Term | Skipped
Item = Heading | Content


class Document(NamedTuple):
    """A book before its outline is known. Ids may be empty: the builder makes them.

    `section_level` is given by a format that marks its sections and exercises itself, and turns
    off all guessing from headings. `name` stands in for a missing `title`.
    """

    items: list[Item]
    name: str
    images: Mapping[str, bytes]
    title: str = ""
    language: str = ""
    section_level: int | None = None


@dataclass(slots=True, eq=False)
class Node:
    """A heading with what stands under it. The builder fills in `id`."""

    level: int
    title: str
    place: Place
    number: str = ""
    id: str = ""
    content: list[Content] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list)

    @property
    def label(self) -> str:
        return f"{self.number} {self.title}".strip()

    def walk(self) -> Iterator["Node"]:
        yield self
        for child in self.children:
            yield from child.walk()

    def passages(self) -> Iterator[Passage]:
        return (item for node in self.walk() for item in node.content if isinstance(item, Passage))


def build_tree(items: list[Item]) -> Node:
    path = [Node(0, "", Place())]
    for item in items:
        if isinstance(item, Heading):
            while len(path) > 1 and path[-1].level >= item.level:
                path.pop()
            node = Node(item.level, item.title, item.place, item.number)
            path[-1].children.append(node)
            path.append(node)
        else:
            path[-1].content.append(item)
    return path[0]
