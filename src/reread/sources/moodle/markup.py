"""The HTML of a reviewed question as text, with the pictures that the site itself holds."""

import re
from collections.abc import Callable, Iterable
from copy import deepcopy
from html import escape, unescape
from urllib.parse import unquote

from lxml import etree, html
from lxml.html import HtmlElement

from reread.formats.banks.rich import Pictures, Rich
from reread.formats.io.xml import NOT_IN_XML

_OWN_FILE = "moodle-file:"
_ATTEMPT_IN_PATH = re.compile(r"^(/\d+/(?:question|qtype_\w+)/\w+)/\d+/\d+(?=/\d+/)")
_PARAGRAPH = re.compile(r"<(/?)p(?=[\s>])", re.IGNORECASE)
_AFTER_THE_QUESTION = '<div class="history clearfix'
_NOT_THE_QUESTION = {
    *("accesshide", "sr-only", "visually-hidden"),  # labels for screen readers
    *("icon", "questioncorrectnessicon", "answernumber", "validationerror"),
    *("im-controls", "certaintychoices"),  # what the quiz's behaviour adds
}
_FIRST_OF_CLASS = etree.XPath("descendant::*[@class][contains(concat(' ', @class, ' '), $name)][1]")

_PARSER = etree.HTMLParser(remove_comments=True, remove_pis=True)
_PARSER.set_element_class_lookup(etree.ElementDefaultClassLookup(element=HtmlElement))


class Markup:
    """Reads the questions of one site. `download` gives a file by its path in `pluginfile.php`."""

    def __init__(self, addresses: Iterable[str], download: Callable[[str], bytes | None]) -> None:
        sites = "|".join(re.escape(address.rstrip("/")) for address in addresses if address)
        self._file_link = re.compile(
            rf'(?:{sites})(?:/webservice)?/pluginfile\.php(?:\?file=)?((?:/|%2F)[^"\s<>?#&]+)'
        )
        self._download = download
        self._paths: dict[str, str] = {}
        self._files: dict[str, bytes | None] = {}
        self.start_quiz()

    def start_quiz(self) -> None:
        """Gather `pictures` afresh. None is downloaded twice."""
        self.pictures = Pictures()
        self._read: dict[str, Rich] = {}

    def parse(self, markup: str) -> HtmlElement:
        """Parse a slot's HTML, less its history and the icons and labels that Moodle adds."""
        question = markup.rpartition(_AFTER_THE_QUESTION)[0] or markup
        if "pluginfile.php" in question:
            question = self._file_link.sub(self._same_for_everyone, question)
        root = fragment(question)
        for element in list(root.iterdescendants()):
            names = element.get("class", "").split()
            if not _NOT_THE_QUESTION.isdisjoint(names):
                element.drop_tree()
            elif "autolink" in names:  # a glossary's link, which is no part of the question
                element.drop_tag()
        return root

    def rich(self, element: HtmlElement | None) -> Rich:
        return self.read(inner(element)) if element is not None else Rich("")

    def read(self, markup: str) -> Rich:
        if markup not in self._read:
            self._read[markup] = self.pictures.html(markup, self._file)
        return self._read[markup]

    def _same_for_everyone(self, link: re.Match[str]) -> str:
        """A file's address holds the attempt and slot that it was shown in."""
        path = unescape(link[1]).replace("%2F", "/")
        if ".." in re.split(r"[/\\]", unquote(path)):
            return ""
        shared = _OWN_FILE + _ATTEMPT_IN_PATH.sub(r"\1", path)
        self._paths.setdefault(unquote(shared), path)
        return shared

    def _file(self, address: str) -> bytes | None:
        if address in self._paths and address not in self._files:
            self._files[address] = self._download(self._paths[address])
        return self._files.get(address)


def fragment(markup: str) -> HtmlElement:
    """Parse HTML in which a paragraph may hold blocks, as one with embedded answers does."""
    markup = _PARAGRAPH.sub(r"<\1x-paragraph", NOT_IN_XML.sub("", markup))
    root = etree.fromstring(f"<html><body>{markup}", _PARSER).find("body")
    assert isinstance(root, HtmlElement)
    for paragraph in root.iter("x-paragraph"):
        paragraph.tag = "p"
    etree.strip_elements(root, "script", with_tail=False)
    return root


def first(root: HtmlElement | None, name: str) -> HtmlElement | None:
    """Find the first element that has this class."""
    found: list[HtmlElement] = [] if root is None else _FIRST_OF_CLASS(root, name=f" {name} ")
    return found[0] if found else None


def has_class(element: HtmlElement | None, name: str) -> bool:
    return element is not None and name in element.get("class", "").split()


def inner(element: HtmlElement) -> str:
    children = (html.tostring(child, encoding="unicode") for child in element)
    return escape(element.text or "", quote=False) + "".join(children)


def outline(element: HtmlElement | None) -> str:
    """An element's characters, scripts and files with no spaces, the same however it is wrapped."""
    if element is None:
        return ""
    if next(element.iter("img", "sub", "sup", "source"), None) is not None:
        element = deepcopy(element)
        for inside in element.iter("img", "sub", "sup", "source"):
            name = inside.get("src") or str(inside.tag)
            inside.text = f"<{name}>{inside.text or ''}"
    return "".join(element.text_content().split())


def file_names(markup: str) -> list[str]:
    """The names of the site's files in a question, among them those of sounds and films."""
    return sorted(set(re.findall(rf'{_OWN_FILE}[^"\s<>]*/([^"\s<>/?]+)', markup)))


def replace_with(element: HtmlElement, text: str) -> None:
    element.tail = text + (element.tail or "")
    element.drop_tree()
