"""Read a question, its key and a student's response from the HTML of Moodle's review page.

Only the page's structure and class names are relied on, since its words follow the site's language.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from lxml.html import HtmlElement

from reread.content import Exercise, Key, Units
from reread.formats.banks import kinds
from reread.formats.banks.notes import without_notes
from reread.formats.banks.rich import Rich
from reread.formats.io.xml import text_of
from reread.sources.moodle import right_answers
from reread.sources.moodle.markup import (
    Markup,
    file_names,
    first,
    fragment,
    has_class,
    inner,
    outline,
    replace_with,
)
from reread.sources.moodle.replies import Slot

_QUANTITY = re.compile(r"(\D*?)\s*(-?\d+(?:[.,]\d+)?(?:[eE][-+]?\d+)?)\s*(\D.*)?")
_USUAL_TOLERANCE = 0.01  # of a calculated question. The review doesn't show the real one


class Asked(NamedTuple):
    """A question as one student saw it. `files` names its pictures, sounds and films."""

    exercise: Exercise
    response: str = ""
    files: Sequence[str] = ()


class _Option(NamedTuple):
    rich: Rich
    outline: str
    is_chosen: bool


class _Page:
    """One slot's part of the review."""

    def __init__(self, slot: Slot, markup: Markup) -> None:
        self.slot, self.markup = slot, markup
        root = markup.parse(slot.html)
        body = first(root, "formulation")
        self.body = root if body is None else body
        self.text = first(self.body, "qtext")
        # Only what follows the response is searched, since an essay may hold any class name.
        outcome = next((e for e in self.body.itersiblings() if has_class(e, "outcome")), None)
        self.key = first(outcome, "rightanswer")
        self.solution = first(outcome, "generalfeedback")
        self.is_right = slot.state == "gradedright"

    def stem(self) -> Rich:
        """The question's text, in which each field that is left is a blank."""
        text = self.body if self.text is None else self.text
        for field in list(text.iterdescendants("input", "select", "textarea")):
            replace_with(field, "" if field.get("type") == "hidden" else kinds.BLANK)
        return self.markup.rich(text)


def read_question(slot: Slot, markup: Markup) -> Asked:
    """Read one slot. A type that is unknown here keeps its text, and has no key."""
    page = _Page(slot, markup)
    files = file_names(inner(page.text)) if page.text is not None else []
    exercise, response, _ = _READERS.get(slot.type, _other)(page)
    solution = "" if page.solution is None else without_notes(inner(page.solution))
    return Asked(replace(exercise, solution=markup.read(solution).text), response, files)


def _ticks(page: _Page, within: HtmlElement | None) -> tuple[list[_Option], bool]:
    """The options that are radio buttons or check boxes, and whether several may be ticked."""
    boxes = [] if within is None else within.xpath(".//input[@type='radio' or @type='checkbox']")
    options = []
    for box in boxes:
        label = box.getnext()
        if label is not None and box.get("value") != "-1":  # that one clears the choice
            words = first(label, "flex-fill")
            words = label if words is None else words
            options.append(
                _Option(page.markup.rich(words), outline(words), "checked" in box.attrib)
            )
    return options, any(box.get("type") == "checkbox" for box in boxes)


def _menu(select: HtmlElement, nothing: str = "") -> list[_Option]:
    """The options of a drop-down list, less the one whose value stands for `nothing`."""
    return [
        _Option(Rich(text_of(option)), outline(option), "selected" in option.attrib)
        for option in select.iter("option")
        if option.get("value", "") != nothing
    ]


def _chosen(options: Sequence[_Option]) -> str:
    """The response, unless it is one of several pictures that have no words to tell them apart."""
    texts = [option.rich.text for option in options]
    chosen = [option.rich.text for option in options if option.is_chosen]
    return "; ".join(sorted(chosen)) if all(texts.count(text) == 1 for text in chosen) else ""


def _with_choices(
    stem: Rich,
    options: Sequence[_Option],
    right: set[int],
    *,
    several: bool = False,
    keep_order: bool = False,
) -> Asked:
    credited = [(option.rich, float(place in right)) for place, option in enumerate(options)]
    exercise = kinds.chosen(stem, credited if keep_order else sorted(credited), several=several)
    return Asked(exercise, _chosen(options))


def _choice(page: _Page) -> Asked:
    options, several = _ticks(page, first(first(page.body, "ablock"), "answer"))
    right = right_answers.listed_choices(outline(page.key), [o.outline for o in options])
    if not right and page.is_right:
        right = {place for place, option in enumerate(options) if option.is_chosen}
    keep_order = bool(re.search(r'"shuffleanswers":"?0', page.slot.settings or ""))
    return _with_choices(page.stem(), options, right, several=several, keep_order=keep_order)


def _true_or_false(page: _Page) -> Asked:
    """The first option is the true one."""
    options, _ = _ticks(page, first(page.body, "answer"))
    if len(options) != 2:
        return _other(page)
    true, false = options
    response = "True" if true.is_chosen else "False" if false.is_chosen else ""
    sentence = outline(page.key).casefold()
    if response and page.slot.state in ("gradedright", "gradedwrong"):
        is_true = true.is_chosen == page.is_right
    elif sentence:  # one word may be part of the sentence itself, so the later one is the key
        ends = [sentence.rfind(o.outline.casefold()) + len(o.outline) for o in options]
        is_true = (ends[0], len(true.outline)) > (ends[1], len(false.outline))
    else:
        return Asked(replace(kinds.true_or_false(page.stem(), True), answers=()), response)
    return Asked(kinds.true_or_false(page.stem(), is_true), response)


def _typed(page: _Page) -> Asked:
    fields = page.body.xpath(".//input[@type='text' or @checked]/@value")
    units = page.body.xpath(".//option[@selected]/@value")
    response = " ".join([*fields, *units]).strip() if fields else ""
    key = right_answers.after_colon(text_of(page.key)) or (response if page.is_right else "")
    if page.slot.type == "shortanswer":
        return Asked(kinds.typed(page.stem(), [kinds.literal(key)]), response)
    share = 0.0 if page.slot.type == "numerical" else _USUAL_TOLERANCE
    return Asked(_numeric(page.stem(), key, share), response)


def _numeric(stem: Rich, key: str, tolerance_share: float = 0.0) -> Exercise:
    if not (found := _QUANTITY.fullmatch(key)):
        return kinds.typed(stem, [Key(key)], numeric=True)
    before, number, after = found.groups("")
    tolerance = abs(kinds.number(number)) * tolerance_share
    exercise = kinds.typed(stem, [Key(number.replace(",", "."), 1.0, tolerance)], numeric=True)
    unit = before or after
    return replace(exercise, units=Units(((unit, 1.0),), before=bool(before)) if unit else None)


def _matching(page: _Page) -> Asked:
    rows = [
        (left, _menu(select, nothing="0"))
        for select in page.body.iter("select")
        for left in select.xpath("ancestor::td[1]/preceding-sibling::td[1]")
    ]
    if not rows:
        return _other(page)
    choices = rows[0][1]
    right = right_answers.paired_choices(
        outline(page.key), [outline(left) for left, _ in rows], [o.outline for o in choices]
    )
    pairs, given = [], []
    for (left, options), place in zip(rows, right, strict=True):
        rich, chosen = page.markup.rich(left), _chosen(options)
        known = chosen if page.is_right else ""
        pairs.append((rich, known if place is None else choices[place].rich.text))
        given += [f"{rich.text} -> {chosen}"] if chosen else []
    exercise = kinds.matching(page.stem(), sorted(pairs), [o.rich.text for o in choices])
    has_key = all(answer for _, answer in pairs)
    return Asked(exercise if has_key else replace(exercise, answers=()), "; ".join(sorted(given)))


def _ordering(page: _Page) -> Asked:
    """Moodle shows the right order only to those who missed it."""

    def items(name: str, root: HtmlElement | None) -> list[str]:
        found = first(root, name)
        return [] if found is None else [page.markup.rich(item).text for item in found]

    given, right = items("sortablelist", page.body), items("correctorder", page.key)
    if (block := first(page.text, "ablock")) is not None:
        block.drop_tree()
    if in_order := right or (given if page.is_right else []):
        return Asked(kinds.ordering(page.stem(), in_order), "; ".join(given))
    rows = [(Rich(f"{place}."), "") for place in range(1, len(given) + 1)]
    exercise = replace(kinds.matching(page.stem(), rows, given), answers=())
    return Asked(exercise, "; ".join(given))


def _missing_words(page: _Page) -> Asked:
    gaps = [_menu(select) for select in page.body.iter("select")]
    for drop in [span for span in page.body.iter("span") if has_class(span, "drop")]:
        gaps.append(_dragged(page, drop))
        replace_with(drop, kinds.BLANK)
    outlines = [[option.outline for option in options] for options in gaps]
    right = right_answers.bracketed_choices(outline(page.key), outlines)
    blanks = [
        _with_choices(Rich(""), options, set() if place is None else {place})
        for options, place in zip(gaps, right, strict=True)
    ]
    return _with_blanks(page, blanks)


def _dragged(page: _Page, drop: HtmlElement) -> list[_Option]:
    """The words that may be dragged to a gap. Class names number the places, groups and choices."""
    own = {name for name in drop.classes if name.startswith(("place", "group"))}
    groups = {name for name in own if name.startswith("group")}
    chosen = [f"choice{i.get('value')}" for i in page.body.iter("input") if own <= set(i.classes)]
    return [
        _Option(page.markup.rich(word), outline(word), any(has_class(word, c) for c in chosen))
        for word in page.body.iter("span")
        if has_class(word, "draghome") and groups <= set(word.classes)
    ]


def _embedded(page: _Page) -> Asked:
    """A cloze question. Each blank has its key in a pop-up, or in a box after its choices."""
    blanks = []
    for part in list(page.body.iter("span", "fieldset", "div", "table")):
        if has_class(part, "subquestion"):
            blanks.append(_inline_blank(part))
        elif has_class(part, "answer") and part.find(".//input") is not None:
            blanks.append(_ticked_blank(page, part))
        else:
            continue
        replace_with(part, kinds.BLANK)
    page.text = None
    return _with_blanks(page, blanks)


def _inline_blank(part: HtmlElement) -> Asked:
    popup = part.xpath(".//@data-content | .//@data-bs-content")
    feedback = first(fragment(popup[0]) if popup else part, "feedbackspan")
    lines = _lines_with_key(feedback)
    if (select := part.find(".//select")) is not None:
        options = _menu(select)
        right = right_answers.listed_choices(outline(lines), [o.outline for o in options])
        return _with_choices(Rich(""), options, right)
    key = right_answers.after_colon(text_of(lines))
    response = "".join(part.xpath(".//input/@value")).strip()
    if re.fullmatch(r"-?\d+([.,]\d+)?", key):
        return Asked(_numeric(Rich(""), key), response)
    return Asked(kinds.typed(Rich(""), [kinds.literal(key)]), response)


def _lines_with_key(feedback: HtmlElement | None) -> HtmlElement | None:
    """A pop-up's lines are the verdict, any feedback, the key and the mark."""
    lines = [] if feedback is None else re.split(r"<br\s*/?>", inner(feedback))
    return fragment(lines[-2]) if len(lines) > 2 else None


def _ticked_blank(page: _Page, part: HtmlElement) -> Asked:
    options, several = _ticks(page, part)
    outlines = [option.outline for option in options]
    right: set[int] = set()
    if (box := part.getnext()) is not None and has_class(box, "outcome"):
        items = {outline(item) for item in box.iter("li")}
        sentence = fragment(re.split(r"<br\s*/?>", inner(box), maxsplit=1)[-1])
        right = {place for place, own in enumerate(outlines) if several and own in items}
        right = right or right_answers.listed_choices(outline(sentence), outlines)
        box.drop_tree()
    return _with_choices(Rich(""), options, right, several=several)


def _with_blanks(page: _Page, blanks: Sequence[Asked]) -> Asked:
    stem = page.stem()
    text = re.sub(rf"(?<={kinds.BLANK}) +(?=[.,;:?!])", "", stem.text)  # where an icon stood
    exercise = kinds.cloze(Rich(text, stem.html), [blank.exercise for blank in blanks])
    responses = [blank.response for blank in blanks]
    return Asked(exercise, "; ".join(responses) if any(responses) else "")


def _essay(page: _Page) -> Asked:
    written = first(page.body, "qtype_essay_response")
    lines = [] if written is None else written.itertext()
    return Asked(kinds.unmarked(page.stem()), " ".join(" ".join(map(str, lines)).split()))


def _other(page: _Page) -> Asked:
    """Plug-ins' types, and those where labels are dragged onto a picture."""
    if _ticks(page, first(first(page.body, "ablock"), "answer"))[0] and page.key is not None:
        return _choice(page)
    if (picture := first(page.body, "dropbackground")) is not None and page.text is not None:
        picture.attrib.pop("alt", "")  # it only says that this is a background
        page.text.append(picture)
    return Asked(kinds.unmarked(page.stem()))


_READERS: dict[str, Callable[[_Page], Asked]] = {
    **dict.fromkeys(("multichoice", "calculatedmulti"), _choice),
    **dict.fromkeys(("shortanswer", "numerical", "calculated", "calculatedsimple"), _typed),
    **dict.fromkeys(("match", "randomsamatch"), _matching),
    **dict.fromkeys(("gapselect", "ddwtos"), _missing_words),
    "truefalse": _true_or_false,
    "ordering": _ordering,
    "multianswer": _embedded,
    "essay": _essay,
}
