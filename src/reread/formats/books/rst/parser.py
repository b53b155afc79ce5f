"""Parse reStructuredText with docutils, but run none of its directives or roles.

Those could read files, fetch addresses or change settings for the whole process. Each directive
is handed as text to a function of ours, and each role is kept as a node.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from textwrap import dedent
from typing import Any, ClassVar

from docutils import frontend, nodes, utils
from docutils.parsers import rst
from docutils.parsers.rst import states
from docutils.statemachine import StringList, string2lines

from reread import limits
from reread.content import Place

_OPTION = re.compile(r":([\w-]+):(?: +(.*)|$)")
_LISTINGS = re.compile(r":click-|:endclick:")
_DIRECTIVE = re.compile(r"\.\. +(\w+(?:[-._+:]\w+)*) ?::(?: +|$)")
_MOST_PAIRING_WORK = 10_000_000
_SILENT = 5


class Html(nodes.Inline, nodes.Element):
    """A node that stands for an element of the page, with that element's attributes."""

    def __init__(self, tag: str, *children: nodes.Node, **attributes: str) -> None:
        super().__init__("", *children)
        self.tag, self.html_attributes = tag, attributes

    def copy(self) -> "Html":
        return Html(self.tag, **self.html_attributes)


class Role(nodes.Inline, nodes.TextElement):
    """Interpreted text, such as :math:`x`, with its role's `name`."""


@dataclass(slots=True)
class Directive:
    """A directive as it is typed. `argument` is the rest of its first line."""

    name: str
    argument: str
    options: dict[str, str]
    content: str
    place: Place
    content_line: int
    state: Any

    def parse(self, text: str, into: Html) -> Html:
        """Parse blocks of text into a node."""
        lines = dedent(text).split("\n")
        sources = [(self.place.file, self.content_line + i) for i in range(len(lines))]
        self.state.nested_parse(StringList(lines, items=sources), self.state.line_offset, into)
        return into

    def inline(self, text: str) -> list[nodes.Node]:
        found: list[nodes.Node] = self.state.inline_text(text, self.place.line)[0]
        return found

    def insert(self, text: str, file: str) -> None:
        """Have an included file's text parsed next, in this directive's place."""
        self.state.state_machine.insert_input([*_lines(text, file), ""], file)


Handler = Callable[[Directive], list[nodes.Node]]


class _Inliner(states.Inliner):
    def parse(self, text: str, *arguments: Any, **options: Any) -> Any:
        """Leave a paragraph as it is typed if docutils would take seconds to pair its marks."""
        if len(text) * sum(map(text.count, "*`|_[")) > _MOST_PAIRING_WORK:
            return [nodes.Text(text)], []
        return super().parse(text, *arguments, **options)

    def interpreted(self, rawsource: str, text: str, role: str, lineno: int) -> Any:
        is_maths = role == "math"
        return [Role(rawsource, utils.unescape(text, is_maths), name=role)], []


# docutils builds its patterns from the attributes of the inliner's own class.
for _name, _value in vars(states.Inliner).items():
    if isinstance(_value, str) and not _name.startswith("__"):
        setattr(_Inliner, _name, _value)


class _OwnDirectives:
    """What each of docutils' states is given, in place of its way to run a directive."""

    nested_sm_cache: ClassVar[list[Any]] = []
    state_machine: Any
    document: Any

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.nested_sm_kwargs = {"state_classes": _STATES, "initial_state": "Body"}

    def explicit_construct(self, match: re.Match[str]) -> Any:
        found = _DIRECTIVE.match(match.string)
        return self.directive(found) if found else super().explicit_construct(match)  # type: ignore[misc]

    def directive(self, match: re.Match[str], **presets: str) -> tuple[list[nodes.Node], bool]:
        machine = self.state_machine
        file, index = machine.input_lines.info(machine.line_offset)
        block, _, self.line_offset, ends_with_blank = machine.get_first_known_indented(
            match.end(), strip_top=False
        )
        argument, *lines = list(block) or [""]
        options, taken = _options(lines)
        content = dedent("\n".join(lines[taken:]))
        line = (index or 0) + 1
        directive = Directive(
            match[1].lower(),
            argument.strip(),
            presets | options,
            content,
            Place(file, line),
            line + taken,
            self,
        )
        return self.document.settings.handler(directive), ends_with_blank


_STATES = tuple(type(state.__name__, (_OwnDirectives, state), {}) for state in states.state_classes)


def _options(lines: list[str]) -> tuple[dict[str, str], int]:
    """A directive's options, and how many lines they take. An empty line may stand above them."""
    options: dict[str, str] = {}
    name, indent, taken = "", 0, 0
    for position, line in enumerate(lines):
        depth = len(line) - len(line.lstrip())
        if (found := _OPTION.fullmatch(line.strip())) and not _LISTINGS.search(line):
            name, indent = found[1].lower(), depth
            options[name] = found[2] or ""
        elif name and line.strip() and depth > indent:
            options[name] += "\n" + line[indent:]
        elif line.strip() or (
            name and not _goes_on(lines[position + 1 : position + 2], name, indent)
        ):
            break
        else:
            continue
        taken = position + 1
    return options, taken


def _goes_on(following: list[str], name: str, indent: int) -> bool:
    """Whether the options go on after an empty line, as Runestone's choices may."""
    line = "".join(following)
    is_deeper = bool(line.strip()) and not line[: indent + 1].strip()
    return bool(re.match(r" *:(answer_|feedback_|correct)", line)) or (
        is_deeper and name.startswith("answer_")
    )


def _lines(text: str, where: object) -> list[str]:
    lines = string2lines(text, convert_whitespace=True)
    limits.PASSAGES.check(len(lines), where)
    limits.PASSAGE_LENGTH.check(max(map(len, lines), default=0), where)
    return lines


def parse(text: str, name: str, handler: Handler, where: object) -> nodes.document:
    settings = frontend.get_default_settings(rst.Parser)
    settings.report_level = settings.halt_level = _SILENT
    settings.handler = handler
    document = utils.new_document(name, settings)
    machine = states.RSTStateMachine(state_classes=_STATES, initial_state="Body")
    try:
        machine.run(_lines(text, where), document, inliner=_Inliner())
    except RecursionError:
        limits.NESTING.check(limits.NESTING.most + 1, where)
    return document
