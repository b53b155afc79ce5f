"""Moodle XML."""

import binascii
import re
from collections.abc import Callable
from dataclasses import replace
from html import unescape

from reread.content import Bank, Calculation, Exercise, Key, Place, Scoring, Units
from reread.formats.banks import kinds
from reread.formats.banks.collector import Collector, section_among
from reread.formats.banks.copies import TAG, is_annotated
from reread.formats.banks.moodle_datasets import formula_of, variables_of
from reread.formats.banks.moodle_text import EMBEDDED, category_of, embedded, formatted, name_of
from reread.formats.banks.notes import without_notes
from reread.formats.banks.rich import Pictures, Rich
from reread.formats.io.source import Source
from reread.formats.io.xml import Element, parse_xml
from reread.formats.markup.tex import escape, tidy
from reread.messages import Message

_NUMBERED = re.compile(rb"<!-- question: (\d+) +-->\s*<question\s|<question[\s>/]")
_SCORING_OF_TYPE: dict[str, Scoring] = {
    "multichoiceset": "all-or-nothing",
    "oumultiresponse": "extra-ticks",
}
_SCORING_OF_ORDER: dict[str, Scoring] = {
    "ALL_OR_NOTHING": "all-or-nothing",
    "ABSOLUTE_POSITION": "parts",
    "RELATIVE_NEXT_EXCLUDE_LAST": "next-item",
    "RELATIVE_NEXT_INCLUDE_LAST": "next-item-and-last",
    "RELATIVE_ONE_PREVIOUS_AND_NEXT": "neighbours",
    "RELATIVE_ALL_PREVIOUS_AND_NEXT": "all-pairs",
    "LONGEST_ORDERED_SUBSET": "longest-ordered",
    "LONGEST_CONTIGUOUS_SUBSET": "longest-contiguous",
    "RELATIVE_TO_CORRECT": "distance",
}
_UNIT_OF_MARK, _UNIT_OF_QUESTION = "1", "2"  # what a unit's penalty is a share of


def read_bank(source: Source) -> Bank:
    return scan(source, parse_xml(source))[0]


def scan(source: Source, root: Element) -> tuple[Bank, list[Element], list[Element]]:
    """Return the bank, the element of each of its questions, and those of annotated copies."""
    found, elements, paths = Collector(source), [], []
    path = category = ""
    questions = list(root.iter("question"))
    numbers = _NUMBERED.findall(source.data)  # the site's own id is only in a comment
    if len(numbers) != len(questions):
        numbers = [b""] * len(questions)
    follow_ups = _follow_ups_among(questions)
    if follow_ups:
        what = Message.plural(
            "{n} question of a follow-up quiz",
            "{n} questions of follow-up quizzes",
            len(follow_ups),
        )
        why = Message("Reread wrote them as copies of the course’s own")
        found.skip(what, why, Place(source.path.name))
    for element, number in zip(questions, numbers, strict=True):
        if element in follow_ups:
            continue
        question = Question(element, found.pictures)
        if question.type == "category":
            path = question.text("category")
            category = category_of(path)
            continue
        place = Place(source.path.name, element.sourceline or 0)
        exercise = _READERS.get(question.type, _other)(question)
        title = EMBEDDED.sub(kinds.BLANK, tidy(unescape(question.text("name"))))
        position = found.add(
            exercise,
            [question.value("idnumber"), name_of(title, exercise), number.decode().lstrip("0")],
            place,
            title=title,
            category=category,
            section=section_among(map(_text, element.iterfind("tags/tag"))),
            solution=question.solution(),
            feedback=question.feedback(),
            points=kinds.points_of(exercise, question.value("defaultgrade")),
        )
        if position is not None:
            elements.append(element)
            paths.append(path)
    copies = found.drop_copies(lambda at: is_annotated(paths[at] + _markup(elements[at])))
    kept = [element for at, element in enumerate(elements) if at not in copies]
    return found.bank(), kept, [*(elements[at] for at in copies), *follow_ups]


def _follow_ups_among(questions: list[Element]) -> set[Element]:
    """Find the questions from Reread's follow-up quizzes, unless the file has no others."""
    asked = [element for element in questions if element.get("type") != "category"]
    tagged = {own for own in asked if TAG in map(_text, own.iterfind("tags/tag"))}
    return tagged if len(tagged) < len(asked) else set()


def _markup(question: Element) -> str:
    return "".join(_text(text.getparent()) for text in question.iter("text"))


def text_element(field: Element | None) -> Element | None:
    return None if field is None else next(field.iterchildren("text"), None)


def _text(field: Element | None) -> str:
    text = text_element(field)
    if text is None:
        return ""
    if len(text):  # HTML that a converter forgot to escape
        from lxml.etree import tostring

        return escape(text.text or "") + "".join(tostring(t, encoding="unicode") for t in text)
    return (text.text or "").strip()


class Question:
    """A `<question>` element, with its children by name."""

    def __init__(self, element: Element, pictures: Pictures) -> None:
        self.element = element
        self.type = element.get("type", "").strip().lower()
        self.fields = {child.tag: child for child in element.iterchildren(reversed=True)}
        self.answers = list(element.iterchildren("answer"))
        self._pictures = pictures
        stem = self.fields.get("questiontext")
        self.format = "html" if stem is None else stem.get("format", "html")

    def value(self, name: str) -> str:
        return (self.fields[name].text or "").strip() if name in self.fields else ""

    def text(self, name: str) -> str:
        return _text(self.fields.get(name))

    def rich(self, field: Element | None, text: str | None = None) -> Rich:
        form = self.format if field is None else field.get("format", self.format)
        text = _text(field) if text is None else text
        return formatted(text, form, self._pictures, lambda path: self._file(path, field))

    def stem(self, text: str | None = None) -> Rich:
        text = self.text("questiontext") if text is None else text
        if self.value("image_base64"):  # before Moodle 2
            text += f'<img src="{escape(self.value("image"))}">'
        return self.rich(self.fields.get("questiontext"), text)

    def solution(self) -> str:
        text = without_notes(self.text("generalfeedback"))
        return self.rich(self.fields["generalfeedback"], text).text if text else ""

    def feedback(self) -> list[str]:
        """Return what is said after particular answers, the best answer's first."""
        answers = sorted(self.answers, key=credit_of, reverse=True)
        own = [answer.find("feedback") for answer in answers]
        names = ("correctfeedback", "partiallycorrectfeedback", "incorrectfeedback")
        right, *wrong = (self.fields.get(name) for name in names)
        return [
            formatted(text, field.get("format", self.format), Pictures()).text
            for field in (*own[:1], right, *own[1:], *wrong)
            if field is not None and (text := without_notes(_text(field)))
        ]

    def _file(self, reference: str, field: Element | None) -> bytes | None:
        """Find an embedded file, first in its own field: two fields may each have an image.png."""
        path = reference.removeprefix("@@PLUGINFILE@@")
        own = [] if field is None else field.findall("file")
        files = {
            file.get("path", "/") + file.get("name", ""): file.text
            for file in own or self.element.iter("file")
        }
        files[self.value("image")] = self.value("image_base64")
        encoded = files.get(path) or files.get("/" + path.rpartition("/")[2])
        return binascii.a2b_base64(encoded) if encoded else None


def credit_of(answer: Element) -> float:
    return kinds.number(answer.get("fraction")) / 100


def is_catch_all(answer: Element) -> bool:
    return _text(answer) == "*"


def takes_several(question: Question) -> bool:
    if question.type in ("multichoiceset", "oumultiresponse"):
        return True
    return question.value("single").lower() in ("false", "0")


def _choice(question: Question) -> Exercise:
    options = [(question.rich(answer), credit_of(answer)) for answer in question.answers]
    exercise = kinds.chosen(question.stem(), options, several=takes_several(question))
    if scoring := _SCORING_OF_TYPE.get(question.type):
        return replace(exercise, scoring=scoring)
    return kinds.summed(exercise)


def _true_or_false(question: Question) -> Exercise:
    for place, answer in enumerate(question.answers):
        if credit_of(answer) >= kinds.FULL:
            said = _text(answer).lower()
            is_true = said == "true" if said in ("true", "false") else place == 0
            return kinds.true_or_false(question.stem(), is_true)
    return _choice(question)


def _typed(question: Question) -> Exercise:
    keys = [
        Key(tidy(_text(a) or a.text or ""), credit_of(a), kinds.number(a.findtext("tolerance")))
        for a in question.answers
    ]
    exercise = kinds.typed(question.stem(), keys, numeric=question.type == "numerical")
    return replace(
        exercise, case_sensitive=question.value("usecase") == "1", units=_units(question)
    )


def _units(question: Question) -> Units | None:
    listed = [
        (tidy(unit.findtext("unit_name") or ""), kinds.number(unit.findtext("multiplier")))
        for unit in question.element.iterfind("units/unit")
    ]
    multipliers = tuple((name, multiplier) for name, multiplier in listed if name and multiplier)
    if not multipliers:
        return None
    grading = question.value("unitgradingtype")
    is_graded = grading in (_UNIT_OF_MARK, _UNIT_OF_QUESTION)
    return Units(
        multipliers,
        penalty=kinds.number(question.value("unitpenalty"), 0.1) if is_graded else 0.0,
        penalty_of_question=grading == _UNIT_OF_QUESTION,
        before=question.value("unitsleft") == "1",
    )


def _matching(question: Question) -> Exercise:
    pairs = [
        (question.rich(row), question.rich(row.find("answer")).text)
        for row in question.element.iterchildren("subquestion")
    ]
    return kinds.matching(question.stem(), pairs)


def _ordering(question: Question) -> Exercise:
    exercise = kinds.ordering(question.stem(), [question.rich(a).text for a in question.answers])
    scoring = _SCORING_OF_ORDER.get(question.value("gradingtype").upper(), "parts")
    return replace(exercise, scoring=scoring)


def _cloze(question: Question) -> Exercise:
    field = question.fields.get("questiontext")
    return embedded(_text(field), lambda text: question.rich(field, text))


def _missing_words(question: Question) -> Exercise:
    """Read a drag-or-select question, in which `[[2]]` stands for the second option."""
    options = [
        (question.rich(None, _text(word)).text, word.findtext("group"))
        for word in question.element.iterchildren("selectoption", "dragbox")
    ]
    text, gap = question.text("questiontext"), re.compile(r"\[\[(\d{1,4})\]\]")
    blanks = []
    for place in map(int, gap.findall(text)):
        right, group = options[place - 1] if 0 < place <= len(options) else ("", "")
        offered = sorted({word for word, its_group in options if its_group == group})
        blanks.append(kinds.chosen(Rich(""), [(Rich(w), float(w == right)) for w in offered]))
    return kinds.cloze(question.stem(gap.sub(kinds.BLANK, text)), blanks)


def _bracketed(question: Question) -> Exercise:
    """The Gapfill and Word select plug-ins, whose right words stand in brackets."""
    marks = question.value("delimitchars")
    left, right = map(re.escape, marks if len(marks) == 2 else "[]")
    text, gap = question.text("questiontext"), re.compile(f"{left}([^{left}{right}]*){right}")
    answers = [question.rich(None, word).text for word in gap.findall(text)]
    if question.type == "wordselect":
        return kinds.unmarked(question.stem(gap.sub(r"\1", text)), answers)
    blanks = [kinds.typed(Rich(""), [Key(w) for w in word.split("|")]) for word in answers]
    return kinds.cloze(question.stem(gap.sub(kinds.BLANK, text)), blanks)


def _calculated(question: Question) -> Exercise:
    formulas = (formula_of(a, _text(a), credit_of(a)) for a in question.answers if _text(a))
    calculation = Calculation(variables_of(question.element), tuple(formulas))
    return replace(kinds.unmarked(question.stem()), calculation=calculation, units=_units(question))


def _calculated_choice(question: Question) -> Exercise:
    formulas = []
    for answer in question.answers:
        rich = question.rich(answer)
        formulas.append(replace(formula_of(answer, rich.text, credit_of(answer)), html=rich.html))
    calculation = Calculation(
        variables_of(question.element),
        tuple(formulas),
        "multiple" if takes_several(question) else "choice",
    )
    return replace(kinds.unmarked(question.stem()), calculation=calculation)


def _other(question: Question) -> Exercise:
    """Essays and plug-ins' types: linked by their words, never marked."""
    text = question.text("questiontext")
    if EMBEDDED.search(text):
        return _cloze(question)
    text = re.sub(r"\[\[(validation|feedback):\w+\]\]", "", text)
    text = re.sub(r"\[\[(input:\w+|\d+:[^\]\[]*)\]\]", kinds.BLANK, text)
    labels = question.element.iter("drag", "optiontext")
    return kinds.unmarked(question.stem(text), [question.rich(label).text for label in labels])


_READERS: dict[str, Callable[[Question], Exercise]] = {
    **dict.fromkeys(("multichoice", "multichoiceset", "oumultiresponse"), _choice),
    **dict.fromkeys(("shortanswer", "numerical"), _typed),
    **dict.fromkeys(("matching", "match", "ddmatch", "order"), _matching),
    **dict.fromkeys(("cloze", "multianswer"), _cloze),
    **dict.fromkeys(("gapselect", "ddwtos"), _missing_words),
    **dict.fromkeys(("gapfill", "wordselect"), _bracketed),
    **dict.fromkeys(("calculated", "calculatedsimple"), _calculated),
    "calculatedmulti": _calculated_choice,
    "truefalse": _true_or_false,
    "ordering": _ordering,
    "description": lambda question: kinds.description(question.stem()),
}
