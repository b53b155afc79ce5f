"""Render CNXML elements as plain text and as HTML, in one walk."""

import posixpath
import re
from collections.abc import Callable, Iterable

from reread.formats.books.cnxml.references import Targets
from reread.formats.io.images import Images
from reread.formats.io.xml import Element, name_of
from reread.formats.markup import mathml
from reread.formats.markup.tex import BREAK, SPACE, Rendered, escape, finish, script

_INLINE = {"term": "dfn", "sub": "sub", "sup": "sup", "foreign": "i", "code": "code"}
_EFFECTS = {"italics": "em", "underline": "u", "smallcaps": "span", "normal": "span"}
_BLOCKS = {
    **dict.fromkeys(("para", "title", "meaning", "note", "equation"), "div"),
    **{name: name for name in ("table", "thead", "tbody", "tfoot", "figure")},
    "caption": "figcaption",
    "quote": "blockquote",
}
_SILENT = {"label", "colspec", "metadata", "iframe"}


def is_lettered(listing: Element) -> bool:
    return "alpha" in listing.get("number-style", "")


class Renderer:
    """Renders one module. `module_of` gives another module's file and title, for links to it."""

    def __init__(
        self,
        file: str,
        images: Images,
        module_of: Callable[[str], tuple[str, str]],
        targets: Targets,
    ) -> None:
        self._file, self._images, self._module_of, self._targets = file, images, module_of, targets

    def text(self, element: Element | None) -> str:
        return "" if element is None else finish(self.inner(element)[0])

    def inner(self, element: Element) -> Rendered:
        return self.sequence(element.text, element)

    def sequence(self, lead: str | None, elements: Iterable[Element]) -> Rendered:
        """Some text, and then elements, each with the text that follows it."""
        texts, htmls = [lead or ""], [escape(lead or "")]
        for element in elements:
            text, html = self.render(element)
            texts += (text, element.tail or "")
            htmls += (html, escape(element.tail or ""))
        return "".join(texts), "".join(htmls)

    def render(self, element: Element) -> Rendered:
        name = name_of(element)
        if name in _SILENT:
            return "", ""
        if special := _SPECIAL.get(name):
            return special(self, element)
        text, html = self.inner(element)
        if name == "preformat" or (name == "code" and element.get("display") == "block"):
            lines = text.strip("\n").rstrip().expandtabs(4).replace(" ", SPACE).split("\n")
            return BREAK.join(["", *lines, ""]), f"<pre>{html}</pre>"
        if name in ("figure", "table"):
            html = self._with_number(element, html)
        if name in _BLOCKS:
            tag = _BLOCKS[name]
            if name in ("title", "caption") and _parent(element) == "table":
                tag = "caption"
            return f"{BREAK}{text}{BREAK}", f"<{tag}>{html}</{tag}>"
        if name in ("sub", "sup") and (short := text.strip()) and len(short) < 6:
            text = script(short, name)
        effect = _EFFECTS.get(element.get("effect", ""), "strong") if name == "emphasis" else ""
        tag = effect or _INLINE.get(name, "")
        return text, f"<{tag}>{html}</{tag}>" if tag else html

    def _with_number(self, element: Element, html: str) -> str:
        """Start a figure's or table's caption with the name by which the text cites it."""
        target = self._targets.get((self._file, element.get("id", "")))
        if not (target and target.is_numbered):
            return html
        label = f"<b>{target.name}</b> "
        if name_of(element) == "table":
            before, tag, after = html.partition("<caption>")
            return f"{before}{tag}{label}{after}" if tag else f"<caption>{label}</caption>{html}"
        if element.find("{*}caption") is None:
            return f"{html}<figcaption>{label}</figcaption>"
        before, tag, after = html.rpartition("<figcaption>")
        return f"{before}{tag}{label}{after}"

    def _math(self, element: Element) -> Rendered:
        if _parent(element) == "equation":
            element.set("display", "block")
        tex, html = mathml.convert(element)
        sign = "$$" if element.get("display") == "block" else "$"
        return (f"{sign}{tex}{sign}", html) if tex else ("", "")

    def _list(self, element: Element) -> Rendered:
        ordered = element.get("list-type") == "enumerated"
        texts, htmls = [], []
        for i, item in enumerate(element.iterfind("{*}item")):
            text, html = self.inner(item)
            mark = f"({chr(97 + i % 26)})" if is_lettered(element) else f"{i + 1}."
            texts.append(f"{mark if ordered else '-'} " + re.sub(rf"^[\s{BREAK}]+", "", text))
            htmls.append(f"<li>{html}</li>")
        title, heading = self.sequence("", element.iterfind("{*}title"))
        opening = "ul" if not ordered else 'ol type="a"' if is_lettered(element) else "ol"
        html = f"{heading}<{opening}>{''.join(htmls)}</{opening[:2]}>"
        return BREAK.join([title, *texts, ""]), html

    def _row(self, element: Element) -> Rendered:
        tag = "th" if _parent(element) == "thead" else "td"
        texts, htmls = [], []
        for entry in element:
            text, html = self.inner(entry)
            ends = [re.search(r"\d{1,3}$", entry.get(end, "")) for end in ("namest", "nameend")]
            spans = (
                f' colspan="{int(ends[1][0]) - int(ends[0][0]) + 1}"' if ends[0] and ends[1] else ""
            )
            if re.fullmatch(r"\d{1,3}", more := entry.get("morerows", "")):
                spans += f' rowspan="{int(more) + 1}"'
            texts.append(text.replace(BREAK, " "))
            htmls.append(f"<{tag}{spans}>{html}</{tag}>")
        return BREAK + " | ".join(texts) + BREAK, f"<tr>{''.join(htmls)}</tr>"

    def _media(self, element: Element) -> Rendered:
        """Render a picture. Outside a figure it is a formula or a step, read as its alt text."""
        if (image := element.find("{*}image")) is None:
            return "", ""
        name = self._images.add(self._file, image.get("src", ""))
        source = f' src="{escape(name)}"' if name else ""
        alt = element.get("alt", "")
        is_inline = next(element.iterancestors("{*}figure"), None) is None
        text = f" {alt} " if is_inline and any(map(str.isalnum, alt)) else ""
        return text, f'<img{source} alt="{escape(alt)}">'

    def _link(self, element: Element) -> Rendered:
        text, html = self.inner(element)
        if url := element.get("url"):
            return text or url, f'<a href="{escape(url)}">{html or escape(url)}</a>'
        module = element.get("document", "")
        file, title = self._module_of(module) if module else (self._file, "")
        target = self._targets.get((file, element.get("target-id", "")))
        space = ""
        if not text.strip():
            text = target.name if target else title or "[…]"
            if target and _opens_sentence(element):
                text = text.capitalize()
            html = escape(text)
            space = " " * (element.tail or "").startswith("(")  # a figure's part, as in (b)
        if file and (target or file != self._file):
            address = posixpath.relpath(f"/{file}", posixpath.dirname(f"/{self._file}"))
            address += f"#{target.anchor}" if target else ""
            html = f'<a href="{escape(address)}">{html}</a>'
        return text + space, html + space

    def _footnote(self, element: Element) -> Rendered:
        text, html = self.inner(element)
        return f" ({text.replace(BREAK, ' ').strip()})", f" <small>({html})</small>"


def _opens_sentence(element: Element) -> bool:
    before, parent = element.getprevious(), element.getparent()
    lead = before.tail if before is not None else None if parent is None else parent.text
    if lead and lead.strip():
        return bool(re.search(r"(\w{3}|[$)]|^)[.?!]\W*$", lead[-20:]))
    is_first = before is None or name_of(before) == "title"
    return is_first and _parent(element) in ("para", "caption")


def _parent(element: Element) -> str:
    parent = element.getparent()
    return "" if parent is None else name_of(parent)


_SPECIAL: dict[str, Callable[[Renderer, Element], Rendered]] = {
    "math": Renderer._math,
    "list": Renderer._list,
    "row": Renderer._row,
    "media": Renderer._media,
    "link": Renderer._link,
    "footnote": Renderer._footnote,
    "newline": lambda *_: (BREAK, "<br>"),
    "space": lambda *_: (" ", " "),
}
