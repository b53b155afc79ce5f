"""Find the exercises that a book sets with macros of its own, by what those macros print."""

import re

from lxml import etree

from reread.formats.books.authoring.elements import PART, remove
from reread.formats.books.authoring.page import Page
from reread.formats.books.latex.vocabulary import kind_named
from reread.formats.books.latex.writer import COUNTED
from reread.formats.books.page import HEADINGS, MINOR_MARK
from reread.formats.io.xml import Element, text_of

_LABEL = re.compile(r"\D{,30}\d[\d.]*[.:]?")


def mark_printed_exercises(page: Page) -> None:
    """Under a title such as "Exercises", a paragraph that steps a counter starts an exercise."""
    is_under_title, question = False, None
    for block in list(page.root):
        if block.tag in HEADINGS or _is_bold_title(block):
            is_under_title, question = _names_exercises(text_of(block)), None
            if block.tag == "p":
                block.tag = "h6"
                block.set(MINOR_MARK, "1")
        elif block.get(PART) == "question":
            question = None
        elif is_under_title and block.get(COUNTED):
            question = etree.Element("div", {PART: "question"})
            page.places[question] = page.place_of(block)
            block.addprevious(question)
            question.append(block)
        elif question is not None:
            question.append(block)
    for element in page.root.iter("div"):
        if element.get(PART) == "question" and not element.get("title"):
            _take_label(element)


def _names_exercises(title: str) -> bool:
    words = title.split()
    return 0 < len(words) < 4 and kind_named(words[-1]) == "question"


def _is_bold_title(block: Element) -> bool:
    if block.tag != "p" or block.find("b") is None:
        return False
    bold = " ".join(filter(None, map(text_of, block.iterfind("b"))))
    return text_of(block) == bold and _names_exercises(bold) and not bold[-1].isdigit()


def _take_label(question: Element) -> None:
    """Make a bold label such as "Exercise 3.1" the title, and no part of the statement."""
    bold = next((each for each in question.iter("b") if text_of(each)), None)
    if bold is None or not text_of(question).startswith(text_of(bold)):
        return
    if _LABEL.fullmatch(text_of(bold)):
        question.set("title", text_of(bold).rstrip(".:"))
        remove(bold)
    elif number := re.match(r"\s*(\d+\.[\d.]*)\s", bold.text or ""):
        question.set("title", number[1])
        bold.text = (bold.text or "")[number.end() :]
