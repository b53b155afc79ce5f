"""A note in a QTI 2 item, as modal feedback that shows unless the response is right."""

import re

from reread.formats.banks.notes import Note
from reread.formats.banks.qti2 import Declaration, declarations, interactions
from reread.formats.banks.writing.edits import XmlFile, in_namespace_of, made
from reread.formats.io.xml import Element, name_of
from reread.formats.markup.tex import escape

_WRONG = re.compile("(?i)(general_?)?(incorrect|wrong)(_?(fb|answer|feedback))?|.*_IC")
_OUTCOME = "REREAD_RIGHT"
_NAME = "reread_incorrect"  # Canvas tells what feedback is for by such words in its name

_RESPONSE = '<variable identifier="RESPONSE"/>'
_SCORE = '<setOutcomeValue identifier="SCORE">{}</setOutcomeValue>'
_ZERO, _ONE = (_SCORE.format(f'<baseValue baseType="float">{n}</baseValue>') for n in (0, 1))
_CHOICE = "<responseIf>{}</responseIf><responseElse>{}</responseElse>"
_TEMPLATES = {
    "match_correct": _CHOICE.format(
        f'<match>{_RESPONSE}<correct identifier="RESPONSE"/></match>{_ONE}', _ZERO
    ),
    **{
        name: _CHOICE.format(
            f"<isNull>{_RESPONSE}</isNull>{_ZERO}",
            _SCORE.format(f'<{rule} identifier="RESPONSE"/>'),
        )
        for name, rule in (
            ("map_response", "mapResponse"),
            ("map_response_point", "mapResponsePoint"),
        )
    },
}


def add(file: XmlFile, item: Element, note: Note) -> None:
    html = in_namespace_of(item, note.html())
    for feedback in item.iterchildren("{*}modalFeedback"):
        if _WRONG.fullmatch(feedback.get("identifier", "")) and feedback.get("showHide") != "hide":
            file.append(feedback, html)
            return
    declared = made(
        "outcomeDeclaration", f'identifier="{_OUTCOME}" cardinality="single" baseType="identifier"'
    )
    before = list(item.iterchildren("{*}responseDeclaration", "{*}outcomeDeclaration"))
    if before:
        file.add_after(before[-1], in_namespace_of(item, declared))
    else:
        file.prepend(item, in_namespace_of(item, declared))
    _hide_when_right(file, item)
    names = f'outcomeIdentifier="{_OUTCOME}" identifier="{_NAME}" showHide="hide"'
    last = [child for child in item if name_of(child) != "apipAccessibility"][-1]
    file.add_after(last, in_namespace_of(item, made("modalFeedback", names, note.html())))


def _hide_when_right(file: XmlFile, item: Element) -> None:
    """Add the rule that hides the note after a right answer, if the item can be marked."""
    declared, rules = declarations(item), item.find("{*}responseProcessing")
    names = [asked.get("responseIdentifier", "") for asked in interactions(item)]
    tests = [_is_right(escape(name), declared.get(name, Declaration())) for name in names]
    if rules is None or not tests or not all(tests):
        return
    value = f'<baseValue baseType="identifier">{_NAME}</baseValue>'
    setting = f'<setOutcomeValue identifier="{_OUTCOME}">{value}</setOutcomeValue>'
    test = f"<and>{''.join(tests)}</and>" if len(tests) > 1 else tests[0]
    new = made("responseCondition", "", f"<responseIf>{test}{setting}</responseIf>")
    if not len(rules):  # rules inside take the place of a template, so it must be written out
        template = rules.get("template", "").rpartition("/")[2].removesuffix(".xml")
        if template not in _TEMPLATES:
            return
        new = made("responseCondition", "", _TEMPLATES[template]) + new
    file.prepend(rules, in_namespace_of(item, new))


def _is_right(name: str, declared: Declaration) -> str:
    if declared.best and declared.cardinality == "single":
        best = f'<baseValue baseType="float">{declared.best}</baseValue>'
        return f'<gte><mapResponse identifier="{name}"/>{best}</gte>'
    if declared.right:
        return f'<match><variable identifier="{name}"/><correct identifier="{name}"/></match>'
    return ""
