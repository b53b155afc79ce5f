"""Labels and the references to them, which may stand before their labels."""

import re

from reread.formats.io.xml import Element, text_of

_REFERENCE = re.compile("\ufdd0([0-9]+)\ufdd1")
COMMANDS = (
    *("\\ref", "\\vref", "\\subref", "\\pageref", "\\vpageref", "\\nameref"),
    *("\\autoref", "\\cref", "\\Cref", "\\fullref"),
)
_NAMED = ("\\autoref", "\\cref", "\\Cref", "\\fullref")


class References:
    def __init__(self) -> None:
        self.names: dict[str, str] = {"subsection": "Section", "subsubsection": "Section"}
        """What the thing that a counter counts is called, where that isn't the counter's name."""
        self.heading: Element | None = None
        self._labels: dict[str, tuple[str, str, Element | None]] = {}
        self._wanted: list[tuple[str, str]] = []

    def label(self, key: str, counter: str, number: str) -> None:
        self._labels[key.strip()] = (counter, number, self.heading)

    def placeholder(self, command: str, keys: str) -> str:
        """Text that `resolve` replaces."""
        self._wanted.append((command, keys))
        return f"\ufdd0{len(self._wanted) - 1}\ufdd1"

    def resolve(self, root: Element) -> list[str]:
        """Write each reference out, and list the labels that are missing."""
        missing: dict[str, None] = {}

        def written(found: re.Match[str]) -> str:
            command, keys = self._wanted[int(found[1])]
            listed = [key.strip() for key in (keys.split(",") if command in _NAMED else [keys])]
            missing.update((key, None) for key in listed if key not in self._labels)
            return ", ".join(self._text(command, key) for key in listed)

        for element in root.iter():
            if element.text and "\ufdd0" in element.text:
                element.text = _REFERENCE.sub(written, element.text)
            if element.tail and "\ufdd0" in element.tail:
                element.tail = _REFERENCE.sub(written, element.tail)
            if "\ufdd0" in (title := element.get("title", "")):
                element.set("title", _REFERENCE.sub(written, title))
        return list(missing)

    def _text(self, command: str, key: str) -> str:
        if key not in self._labels:
            return "??"
        counter, number, heading = self._labels[key]
        name = self.names.get(counter, counter.capitalize())
        if command == "\\nameref" or not number:
            return _REFERENCE.sub("", text_of(heading))[:200]
        if command.endswith("pageref"):  # the source has no pages
            return f"of {name} {number}"
        if command in _NAMED:
            return f"{name} ({number})" if counter == "equation" else f"{name} {number}"
        return number
