"""Questions as a QTI 1.2 package, in the dialect that Canvas writes and most systems import."""

import re
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from hashlib import blake2b

from lxml import etree

from reread.content import Exercise
from reread.formats.banks import kinds
from reread.formats.banks.exporting import content
from reread.formats.banks.exporting.content import PictureOf, add, html_for_lms
from reread.formats.io.archive import zipped
from reread.formats.io.xml import Element

_TYPES = {
    "choice": "multiple_choice_question",
    "multiple": "multiple_answers_question",
    "truefalse": "true_false_question",
    "short": "short_answer_question",
    "numeric": "numerical_question",
    "matching": "matching_question",
    "cloze": "fill_in_multiple_blanks_question",
    "open": "essay_question",
}
_QTI = "http://www.imsglobal.org/xsd/ims_qtiasiv1p2"
_PACKAGE = "http://www.imsglobal.org/xsd/imscp_v1p1"
_QUIZ_FILE, _PICTURES = "quiz.xml", "pictures"


def qti_package(
    title: str, exercises: Sequence[Exercise], picture: PictureOf, in_order: Collection[str] = ()
) -> bytes:
    """Write a zip archive with one quiz of these questions, each under its own id.

    It asks for shuffled choices in all but those whose ids are `in_order`.
    """
    names = "\n".join([title, *(exercise.id for exercise in exercises)])
    ident = "quiz" + blake2b(names.encode(errors="replace"), digest_size=8).hexdigest()
    root = etree.Element("questestinterop", xmlns=_QTI)
    section = add(add(root, "assessment", ident=ident, title=title), "section", ident="questions")
    files: dict[str, bytes] = {}
    for exercise in exercises:
        _Item(section, exercise, picture, files).write()
        for listed in section[-1].iter("render_choice"):
            listed.set("shuffle", "No" if exercise.id in in_order else "Yes")
    members = {_QUIZ_FILE: content.as_bytes(root)}
    members |= {f"{_PICTURES}/{name}": data for name, data in files.items()}
    return zipped({"imsmanifest.xml": _manifest(ident, members), **members})


def _manifest(ident: str, members: Iterable[str]) -> bytes:
    root = etree.Element("manifest", xmlns=_PACKAGE, identifier=f"package-{ident}")
    add(root, "organizations")
    resources = add(root, "resources")
    for place, name in enumerate(members):
        kind = "imsqti_xmlv1p2" if name == _QUIZ_FILE else "webcontent"
        own = f"{ident}-{place}" if place else ident
        add(add(resources, "resource", identifier=own, type=kind, href=name), "file", href=name)
    return content.as_bytes(root)


class _Item:
    """One `<item>` element as it is written."""

    def __init__(
        self, section: Element, exercise: Exercise, picture: PictureOf, files: dict[str, bytes]
    ) -> None:
        self._exercise, self._form = exercise, content.form_of(exercise)
        self._find, self._files = partial(picture, exercise.id), files
        self._has_lists = self._form == "cloze" and all(part.choices for part in exercise.parts)
        self._item = add(section, "item", ident=exercise.id, title=exercise.title or exercise.id)
        fields = add(add(self._item, "itemmetadata"), "qtimetadata")
        kind = "multiple_dropdowns_question" if self._has_lists else _TYPES[self._form]
        for label, entry in ("question_type", kind), ("points_possible", f"{exercise.points:g}"):
            field = add(fields, "qtimetadatafield")
            add(field, "fieldlabel", label)
            add(field, "fieldentry", entry)
        self._shown = add(self._item, "presentation")
        self._rules = add(self._item, "resprocessing")
        outcomes = add(self._rules, "outcomes")
        add(outcomes, "decvar", maxvalue="100", minvalue="0", varname="SCORE", vartype="Decimal")

    def write(self) -> None:
        exercise, form = self._exercise, self._form
        stem = content.stem(exercise)
        if form == "cloze":
            names = (f"[blank{place}]" for place in range(1, len(exercise.parts) + 1))
            stem = re.sub(kinds.BLANK, lambda _: next(names, kinds.BLANK), stem)
        self._material(self._shown, stem)
        if exercise.solution:
            self._explain()
        if form in ("choice", "truefalse"):
            for label, credit in self._choices("response", content.choices(exercise)):
                if credit > 0:
                    add(self._rule(credit), "varequal", label, respident="response")
        elif form == "multiple":
            self._ticks()
        elif form in ("matching", "cloze"):
            self._parts()
        else:
            self._typed()

    def _explain(self) -> None:
        always = add(self._rules, "respcondition", **{"continue": "Yes"})
        add(add(always, "conditionvar"), "other")
        add(always, "displayfeedback", feedbacktype="Response", linkrefid="general_fb")
        feedback = add(add(self._item, "itemfeedback", ident="general_fb"), "flow_mat")
        self._material(feedback, html_for_lms(self._exercise.solution))

    def _ticks(self) -> None:
        labels = self._choices("response", content.choices(self._exercise), "Multiple")
        every = add(self._rule(1), "and")
        for label, credit in labels:
            add(every if credit > 0 else add(every, "not"), "varequal", label, respident="response")

    def _parts(self) -> None:
        """Blanks are all lists or all typed, since Canvas has no question with both."""
        parts = self._exercise.parts
        for place, part in enumerate(parts, 1):
            name, options = f"response_blank{place}", content.choices(part)
            prompt = html_for_lms(part.text, part.html)
            if self._form == "cloze":
                prompt = f"blank{place}"
                if not self._has_lists:
                    options = [(html_for_lms(answer), 1.0) for answer in part.answers]
            labels = self._choices(name, options, prompt=prompt)
            right, _ = max(labels, key=lambda label: label[1])
            add(self._rule(1 / len(parts), "Add"), "varequal", right, respident=name)

    def _typed(self) -> None:
        exercise, form = self._exercise, self._form
        response = add(self._shown, "response_str", ident="response", rcardinality="Single")
        field = add(response, "render_fib", fibtype="Decimal" if form == "numeric" else "String")
        add(field, "response_label", ident="answer")
        for key in content.typed_keys(exercise) if form != "open" else ():
            if key.credit <= 0:
                continue
            rule = self._rule(key.credit)
            if key.tolerance:
                both, value = add(rule, "and"), kinds.number(key.text)
                add(both, "vargte", f"{value - key.tolerance:.12g}", respident="response")
                add(both, "varlte", f"{value + key.tolerance:.12g}", respident="response")
            else:
                case = "Yes" if exercise.case_sensitive else "No"
                add(rule, "varequal", key.text.replace("\\*", "*"), respident="response", case=case)

    def _choices(
        self,
        name: str,
        options: Sequence[tuple[str, float]],
        cardinality: str = "Single",
        prompt: str = "",
    ) -> list[tuple[str, float]]:
        """Write a list to choose from, and return each choice's label with its credit."""
        response = add(self._shown, "response_lid", ident=name, rcardinality=cardinality)
        if prompt:
            self._material(response, prompt)
        listed, labels = add(response, "render_choice"), []
        shared = "match" if self._form == "matching" else name  # every row has the same choices
        for place, (html, credit) in enumerate(options, 1):
            self._material(add(listed, "response_label", ident=f"{shared}_{place}"), html)
            labels.append((f"{shared}_{place}", credit))
        return labels

    def _rule(self, credit: float, action: str = "Set") -> Element:
        """Add a rule that gives this credit, and return the element for its condition."""
        rule = add(self._rules, "respcondition", **{"continue": "No" if action == "Set" else "Yes"})
        condition = add(rule, "conditionvar")
        add(rule, "setvar", f"{100 * credit:.5g}", action=action, varname="SCORE")
        return condition

    def _material(self, parent: Element, html: str) -> None:
        html = content.with_pictures(html, self._find, _PICTURES, self._files)
        add(add(parent, "material"), "mattext", html, texttype="text/html")
