"""A note in a QTI 1.2 item, under the names that Canvas and Common Cartridge give to feedback."""

import re

from reread.formats.banks.notes import Note
from reread.formats.banks.qti1 import is_html, score_of
from reread.formats.banks.writing.edits import XmlFile, as_text, in_namespace_of, made
from reread.formats.io.xml import Element, name_of

_WRONG = re.compile("(?i)(general_?)?(incorrect|wrong)([ _]?(fb|answer|feedback))?|.*_IC")


def add(file: XmlFile, item: Element, note: Note) -> None:
    conditions = list(item.iter("{*}respcondition"))
    can_be_wrong = any(score_of(c) > 0 and c.find(".//{*}other") is None for c in conditions)
    can_be_wrong = can_be_wrong or item.find(".//{*}calculated") is not None
    ident = "general_incorrect_fb" if can_be_wrong else "general_fb"
    for feedback in item.iterchildren("{*}itemfeedback"):
        name = feedback.get("ident", "")
        if _WRONG.fullmatch(name) if can_be_wrong else name == ident:
            _extend(file, feedback, note)
            if not any(e.get("linkrefid") == name for e in item.iter("{*}displayfeedback")):
                _show(file, item, conditions, name, can_be_wrong)
            return
    _show(file, item, conditions, ident, can_be_wrong)
    last = [child for child in item if name_of(child) != "reference"][-1]
    new = made("itemfeedback", f'ident="{ident}"', f"<flow_mat>{_material(note)}</flow_mat>")
    file.add_after(last, in_namespace_of(item, new))


def _material(note: Note) -> str:
    return f'<material><mattext texttype="text/html">{as_text(note)}</mattext></material>'


def _extend(file: XmlFile, feedback: Element, note: Note) -> None:
    if texts := list(feedback.iter("{*}mattext", "{*}mat_formattedtext")):
        file.append(texts[-1], as_text(note, is_html(texts[-1])))
    else:
        file.append(feedback, in_namespace_of(feedback, made("flow_mat", "", _material(note))))


def _show(
    file: XmlFile, item: Element, conditions: list[Element], ident: str, if_wrong: bool
) -> None:
    """Add the rule that Canvas itself writes: last for a wrong answer, first for any."""
    link = f'feedbacktype="Response" linkrefid="{ident}"'
    body = f"<conditionvar><other/></conditionvar><displayfeedback {link}/>"
    rule = made("respcondition", 'continue="Yes"', body)
    outcomes = item.find("{*}resprocessing/{*}outcomes")
    if conditions and (if_wrong or outcomes is None):
        for condition in conditions:
            if score_of(condition) <= 0 and condition.get("continue") != "Yes":  # it ends the run
                file.append(condition, in_namespace_of(item, made("displayfeedback", link)))
        file.add_after(conditions[-1], in_namespace_of(item, rule))
    elif outcomes is not None:
        file.add_after(outcomes, in_namespace_of(item, rule))
    else:
        score = '<outcomes><decvar varname="SCORE" vartype="Decimal"/></outcomes>'
        shown = next(item.iterchildren("{*}presentation"), item[-1])
        file.add_after(shown, in_namespace_of(item, made("resprocessing", "", score + rule)))
