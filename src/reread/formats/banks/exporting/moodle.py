"""Questions as Moodle XML."""

import re
from base64 import b64encode
from collections.abc import Collection, Iterable
from functools import partial

from lxml import etree

from reread.content import Exercise
from reread.formats.banks import copies, kinds
from reread.formats.banks.exporting import content
from reread.formats.banks.exporting.content import PictureOf, add, html_for_lms
from reread.formats.io.xml import Element
from reread.formats.markup.tex import escape

_TYPES = {
    "choice": "multichoice",
    "multiple": "multichoice",
    "truefalse": "multichoice",
    "short": "shortanswer",
    "numeric": "numerical",
    "matching": "matching",
    "cloze": "cloze",
    "open": "essay",
}
_BLANK_TYPES = {"short": "SHORTANSWER", "numeric": "NUMERICAL", "multiple": "MULTIRESPONSE"}
_LONGEST_ID = 100


def moodle_xml(
    title: str, exercises: Iterable[Exercise], picture: PictureOf, in_order: Collection[str] = ()
) -> bytes:
    """Write the questions into a category of this title, each with its id as its ID number.

    Moodle shuffles the choices of all but those whose ids are `in_order`.
    """
    root = etree.Element("quiz")
    category = add(add(root, "question", type="category"), "category")
    add(category, "text", "$course$/top/" + title.replace("/", "//"))
    for exercise in exercises:
        _Question(root, exercise, picture).write(shuffled=exercise.id not in in_order)
    return content.as_bytes(root)


class _Question:
    """One `<question>` element as it is written."""

    def __init__(self, root: Element, exercise: Exercise, picture: PictureOf) -> None:
        self._exercise, self._form = exercise, content.form_of(exercise)
        self._find = partial(picture, exercise.id)
        self._element = add(root, "question", type=_TYPES[self._form])

    def write(self, *, shuffled: bool) -> None:
        exercise, form, element = self._exercise, self._form, self._element
        add(add(element, "name"), "text", escape(exercise.title or exercise.id))
        stem = content.stem(exercise)
        if form == "cloze":
            blanks = map(_embedded, exercise.parts)
            stem = re.sub(kinds.BLANK, lambda _: next(blanks, kinds.BLANK), stem)
        self._rich("questiontext", stem)
        self._rich("generalfeedback", html_for_lms(exercise.solution))
        add(element, "defaultgrade", f"{exercise.points:g}")
        add(element, "idnumber", exercise.id[:_LONGEST_ID])
        if form in ("choice", "multiple", "truefalse"):
            self._choices(shuffled)
        elif form in ("short", "numeric"):
            self._typed()
        elif form == "matching":
            self._pairs()
        elif form == "open":
            add(element, "responseformat", "editor")
        add(add(add(element, "tags"), "tag"), "text", copies.TAG)

    def _choices(self, shuffled: bool) -> None:
        add(self._element, "single", "false" if self._form == "multiple" else "true")
        add(self._element, "answernumbering", "abc")
        add(self._element, "shuffleanswers", "true" if shuffled else "false")
        for html, credit in content.choices(self._exercise):
            self._rich("answer", html).set("fraction", _percent(credit))

    def _typed(self) -> None:
        exercise, element = self._exercise, self._element
        if self._form == "short":
            add(element, "usecase", str(int(exercise.case_sensitive)))
        for key in content.typed_keys(exercise):
            answer = add(element, "answer", fraction=_percent(key.credit))
            add(answer, "text", key.text)
            if self._form == "numeric":
                add(answer, "tolerance", f"{key.tolerance:.12g}")
        if units := exercise.units:
            listed = add(element, "units")
            for name, multiplier in units.multipliers:
                unit = add(listed, "unit")
                add(unit, "multiplier", f"{multiplier:.12g}")
                add(unit, "unit_name", name)
            grading = 0 if not units.penalty else 2 if units.penalty_of_question else 1
            add(element, "unitgradingtype", str(grading))
            add(element, "unitpenalty", f"{units.penalty:g}")
            add(element, "unitsleft", str(int(units.before)))

    def _pairs(self) -> None:
        rows = self._exercise.parts
        pairs = [(html_for_lms(row.text, row.html), row.answers[0]) for row in rows]
        used = {right for _, right in pairs}
        pairs += [("", spare) for spare in rows[0].choices if spare not in used]
        add(self._element, "shuffleanswers", "true")
        for left, right in pairs:
            add(add(self._rich("subquestion", left), "answer"), "text", html_for_lms(right))

    def _rich(self, tag: str, html: str) -> Element:
        field, files = add(self._element, tag, format="html"), dict[str, bytes]()
        add(field, "text", content.with_pictures(html, self._find, "@@PLUGINFILE@@", files))
        for name, data in files.items():
            add(field, "file", b64encode(data).decode(), name=name, path="/", encoding="base64")
        return field


def _embedded(blank: Exercise) -> str:
    """Write a blank in Moodle's syntax for embedded answers, as in `{1:SHORTANSWER:=water}`."""
    form = content.form_of(blank)
    if form == "numeric":
        answers = [(f"{k.text}:{k.tolerance:.12g}", k.credit) for k in content.typed_keys(blank)]
    elif form == "short":
        answers = [(escape(key.text), key.credit) for key in content.typed_keys(blank)]
    else:
        answers = content.choices(blank)
    kind = _BLANK_TYPES.get(form, "MULTICHOICE_S") + "_C" * (
        form == "short" and blank.case_sensitive
    )
    listed = (f"%{100 * credit:.0f}%" + _quoted(text) for text, credit in answers)
    return f"{{{max(1, round(blank.points))}:{kind}:{'~'.join(listed)}}}"


def _quoted(answer: str) -> str:
    return re.sub(r"[}#~]", r"\\\g<0>", answer)


def _percent(credit: float) -> str:
    return f"{round(100 * credit, 5):.7g}"
