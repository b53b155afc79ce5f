"""The parts of PreTeXt's exercises that hold their keys: Runestone's kinds of question."""

from textwrap import dedent

from reread.formats.books.authoring.elements import add, add_part
from reread.formats.books.authoring.questions import literal_answers, numbered_repeats
from reread.formats.books.pretext.inline import InlineConverter
from reread.formats.io.xml import Element, text_of


def code_of(element: Element) -> str:
    """A listing's text, whether it is typed as lines or as `cline` elements."""
    typed = ("".join(line.itertext()).rstrip() for line in element.iter("cline"))
    lines = [line.lstrip() if line.startswith("\n") else line for line in typed]
    return dedent("\n".join(lines) if lines else "".join(element.itertext())).strip("\n").rstrip()


def add_key(converter: InlineConverter, source: Element, question: Element) -> None:
    """Add the choices, pairs, steps or accepted answers of an exercise or a task."""
    statement = source.find("statement")
    if statement is not None and (verdict := statement.get("correct")):
        for text, is_right in (("True", verdict == "yes"), ("False", verdict != "yes")):
            add_part(question, "choice", text, right="1" * is_right)
    for choices in source.iterfind("choices"):
        question.set("several", "1" * (choices.get("multiple-correct") == "yes"))
        for choice in choices.iterfind("choice"):
            right = "1" * (choice.get("correct") == "yes")
            converter.contents(choice, add_part(question, "choice", right=right))
    for block in source.iterfind("blocks/block"):
        for option in block.findall("choice") or [block]:
            is_right = option.get("correct", "no" if option.tag == "choice" else "yes") == "yes"
            converter.contents(option, add_part(question, "step", right="1" * is_right))
    _add_pairs(converter, source, question)
    for areas in source.iterfind("areas"):
        if areas.find("cline") is None:
            converter.contents(areas, question)
        else:
            add(question, "pre", code_of(areas))
        places = list(areas.iter("area"))
        question.set("several", "1")
        for area, text in zip(places, numbered_repeats(list(map(text_of, places))), strict=True):
            add_part(question, "choice", text, right="1" * (area.get("correct") != "no"))
    _add_blanks(converter, source, question)


def _add_pairs(converter: InlineConverter, source: Element, question: Element) -> None:
    pairs: list[tuple[Element | None, Element | None]] = []
    for match in source.xpath("matches/match | cardsort/match"):
        premises = match.findall("premise") or [None]
        pairs += [(premise, match.find("response")) for premise in premises]
    for matching in source.iterfind("matching"):
        for premise in matching.iterfind("premise"):
            names = premise.get("ref", "").replace(",", " ").split()
            pairs += [(premise, converter.numbers.by_id.get(name)) for name in names]
        pairs += [(None, response) for response in matching.iterfind("response")]
    for left, right in pairs:
        pair = add_part(question, "pair")
        converter.contents(left, add_part(pair, "premise"))
        if right is not None and right.tag == "response" and right.find(".//premise") is None:
            converter.contents(right, add_part(pair, "response"))


def _add_blanks(converter: InlineConverter, source: Element, question: Element) -> None:
    """The first condition of a blank is its key. Newer books give the key with the blank."""
    for variable in source.iterfind("setup/var"):
        blank = add_part(question, "blank")
        for first in variable.findall("condition")[:1]:
            number = first.get("number")
            for answer in [number] if number else literal_answers(first.get("string", "")):
                add_part(blank, "key", answer, tolerance=first.get("tolerance", ""))
    for fillin in source.iterfind("statement//fillin[@answer]"):
        add_part(add_part(question, "blank"), "key", fillin.get("answer", ""))
    for feedback in source.xpath("setup//feedback | evaluation//feedback"):
        converter.contents(feedback, add_part(question, "feedback"))
