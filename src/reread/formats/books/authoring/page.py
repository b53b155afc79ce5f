"""A page that a reader builds from a source, and its walk into the stream."""

import re

from lxml import etree

from reread import limits
from reread.content import Bank, Exercise, Place, Skipped, Term
from reread.errors import InputError
from reread.formats.books.authoring.elements import PART, add, parts_of, remove, run_in
from reread.formats.books.authoring.questions import (
    QuestionReader,
    with_their_figures,
    without_lead_ins,
)
from reread.formats.books.outline import exercises_of
from reread.formats.books.page import HEADINGS, MINOR_MARK, Walker
from reread.formats.books.stream import NOT_TEXT, Document, Heading, Item
from reread.formats.io.images import Images
from reread.formats.io.source import Source
from reread.formats.io.xml import Element, check_depth, text_of
from reread.formats.markup.html import Renderer
from reread.messages import Message

_PUNCTUATION = re.compile(r"\s*([.,;:?])")
_FOLLOWERS = ("hint", "solution", "answer")


class Page:
    """The elements of a book, with where each stands in the source and what was left out."""

    def __init__(self, images: Images, where: object) -> None:
        self.root = etree.Element("div")
        self.places: dict[Element, Place] = {}
        self.images, self._where = images, where
        self._marks: dict[Element, list[Item]] = {}
        self._renderer = Renderer(self._picture)

    def add_heading(self, parent: Element, level: int, number: str, place: Place) -> Element:
        """Add a heading, for the caller to fill with its title."""
        heading = add(parent, HEADINGS[min(level, len(HEADINGS)) - 1], number=number)
        self.places[heading] = place
        return heading

    def mark(self, parent: Element, item: Item) -> None:
        """Put a ready item, such as a note of what is skipped, at the end of `parent`."""
        self._marks[add(parent, "div")] = [item]

    def place_of(self, element: Element) -> Place:
        around = (element, *element.iterancestors())
        return next((self.places[each] for each in around if each in self.places), Place())

    def text(self, element: Element) -> str:
        return self._renderer.text(element)

    def items(self) -> list[Item]:
        """Walk the page. Questions are taken out first, so that no list or table shows a key."""
        check_depth(self.root, self._where)
        for part in parts_of(self.root, *_FOLLOWERS):
            self._attach(part)
        for formula in self.root.iter("script"):
            _join_to_sentence(formula)
        questions = QuestionReader(self._picture, self.place_of)
        for part in self._outermost():
            held = [item for inner in part.iter() for item in self._marks.pop(inner, ())]
            if part.get(PART) == "term":
                self._replace(part, [Term(part.get("title", ""), self.text(part)), *held])
            else:
                self._replace(part, [*questions.read(part), *held])
        for heading in list(self.root.iter(*HEADINGS)):
            if not heading.get(MINOR_MARK):
                level, number = HEADINGS.index(str(heading.tag)) + 1, heading.get("number", "")
                item = Heading(level, self.text(heading), self.place_of(heading), number)
                self._replace(heading, [item] if item.title or number else [])
        for cell in self.root.iter("li", "td", "th", "dd", "figcaption"):
            paragraphs = cell.findall("p")
            if len(paragraphs) == 1 and cell[0] is paragraphs[0]:  # the list or table stays tight
                paragraphs[0].tag = "span"
        items = Walker("", self._picture, self._marks, self.place_of).read(self.root)
        limits.PASSAGES.check(len(items), self._where)
        return list(with_their_figures(without_lead_ins(items)))

    def _picture(self, name: str) -> str:
        return name if name in self.images else ""

    def _outermost(self) -> list[Element]:
        return parts_of(self.root, "question", "group", "term")

    def _replace(self, element: Element, items: list[Item]) -> None:
        element.clear(keep_tail=True)
        element.tag = "div"
        self._marks[element] = items

    def _attach(self, part: Element) -> None:
        """Give a hint or a solution to the question or example that it stands in or after."""
        name = part.get(PART, "")
        owner = self._above(part)
        if owner is not None and owner.get(PART) == "question":
            remove(part)
            owner.append(part)
            return
        if owner is not None and owner.get("class") == "example":
            remove(part)
            owner.append(part)
        in_example = any(box.get("class") == "example" for box in part.iterancestors())
        if name == "answer" and not in_example:
            what = part.get("name") or text_of(part)[:60]
            self._replace(part, [Skipped(what, NOT_TEXT["answers"], self.place_of(part))])
            return
        del part.attrib[PART]
        if name != "hint":
            part.set("class", "solution")
        if label := part.get("title"):
            run_in(part, add(part, "em", f"{label}."))

    def _above(self, part: Element) -> Element | None:
        """The block right above a part, looking through the wrappers around either."""
        while (above := part.getprevious()) is None:
            parent = part.getparent()
            if parent is None or parent.attrib:
                return None
            part = parent
        while above.tag == "div" and not above.attrib and len(above):
            above = above[-1]
        return above


def _join_to_sentence(formula: Element) -> None:
    """Keep a sentence's end on a displayed formula's line, and a digit off a closing dollar."""
    tail, following = formula.tail or "", formula.getnext()
    if "display" in formula.get("type", ""):
        if mark := _PUNCTUATION.match(tail):
            formula.text, formula.tail = f"{formula.text}{mark[1]}", tail[mark.end() :]
    elif (tail or text_of(following))[:1].isdigit():
        formula.tail = f" {tail}"


def as_bank(document: Document, source: Source) -> Bank:
    """The questions of a source that is given as a quiz."""
    found = exercises_of(document)
    exercises = tuple(item for item in found if isinstance(item, Exercise))
    limits.QUESTIONS.check(len(exercises), source.path)
    if not exercises:
        raise InputError(
            Message(
                "{file} holds no questions that are marked as such. If the files are swapped, "
                "give the book first.",
                file=source.path,
            )
        )
    skipped = tuple(item for item in found if isinstance(item, Skipped))
    return Bank(source.path.stem, exercises, skipped, dict(document.images))
