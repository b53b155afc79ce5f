"""Sets of choices: those that have no letters, those that span lines, and what marks the right one.

Each rule compares a file's questions with each other, so that it needs no list of words.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from string import ascii_lowercase

from reread.formats.banks.choices import are_choices, by_label, by_text
from reread.formats.banks.numbered.syntax import (
    ANSWER,
    FEEDBACK,
    NUMBER,
    OPTION,
    TEXT2QTI_SIGN,
    Line,
    is_fence,
    is_labelled,
    letter_of,
    number_of,
    outside_code,
)

_BULLET = re.compile(r"\s*([-*+•◦○▪\uf000-\uf0ff])\s+(?=\S)")
_INDENT = re.compile(r"\t|  |[•\uf000-\uf0ff]\s")
_ASKS_AT_END = re.compile(r"\?\s*(?:\([^()]*\)\s*)?$")
_FIELD = re.compile(r":$|___|^[^\W\d]+: |^</?(?:ol|ul|li|div|p)>")
_LETTERS = re.compile(r"\(?[A-H](?:(?:, ?| & )?[A-H])*[.)]?|\(?[a-h](?:, ?[a-h])*[.)]?")
_LEAD_IN = re.compile(r"[^\d?]{2,30}")
_SIGNS = r"[*✓✔☑✅←→⬅➡👈👉⭐★🟢]\ufe0f?"
_LAST_MARK = re.compile(
    rf"(?:\s[xX+]|\s#+|\s?(?:<?-{{1,5}}>?|<={{1,5}}|(?:{_SIGNS}){{1,3}}) ?"
    r"[^\W\d]{0,12}(?: [^\W\d]{2,12})?"
    r"|\s?[(\[][^\d()\[\]]{1,25}[)\]]\W{0,3})$"
)
_FIRST_MARK = re.compile(rf"(?:{_SIGNS}|\[[xX]\]|##+(?= ))\s*")
_MOST_CHOICES = 8
_LONGEST_CHOICE, _TOP_LINES = 40, 200  # lines


def choice_sets(lines: list[Line]) -> Iterator[list[int]]:
    """Yield the positions of each run of lines a), b), c) that no other label interrupts."""
    run: list[int] = []
    for position in outside_code(lines):
        line = lines[position]
        letter = letter_of(line)
        is_next = letter == ascii_lowercase[len(run) : len(run) + 1] and bool(letter)
        if run and is_next and position - run[-1] <= 2 * _LONGEST_CHOICE:
            run.append(position)
        elif line.is_heading or (is_labelled(line) and not line.is_inner):
            if len(run) > 1:
                yield run
            run = [position] if letter == "a" else []
    if len(run) > 1:
        yield run


def letter_bare_choices(lines: list[Line]) -> None:
    """Letter the bullets or plain lines below each stem, if most stems have such a set."""
    filled = outside_code(lines)
    stems = _stems([lines[position] for position in filled])
    bodies = [filled[start + 1 : end] for start, end in pairwise([*stems, len(filled)])]
    _name_repeated_choices(lines, bodies)
    sets = [found for body in bodies if (found := _bare_set(lines, body))]
    usual, count = max(Counter(map(len, sets)).items(), key=lambda pair: pair[1], default=(0, 0))
    if any(ANSWER.match(line.text) for line in lines):
        count = max(count, sum(len(each) > 2 for each in sets))  # their sizes may then differ
    if _are_marked(lines, sets):
        usual, count = max(usual, 3), len(sets)  # and they may be pairs, such as true and false
    if usual < 3 or count < 3 or 2 * count <= len(stems):
        return
    if any(TEXT2QTI_SIGN.match(lines[position].text) for position in filled[:_TOP_LINES]):
        return
    bullets = Counter(_bullet_of(lines[position]) for each in sets for position in each)
    usual_bullet = bullets.most_common(1)[0][0]
    for positions in sets:
        own = [_bullet_of(lines[position]) for position in positions]
        if not (own[0] or len(positions) == usual or any(lines[at].ink for at in positions)):
            continue
        for letter, position, bullet in zip(ascii_lowercase, positions, own, strict=False):
            star = "*" * (bullet != usual_bullet and usual_bullet in own)
            line = lines[position]
            text = line.text.strip().removeprefix(bullet).strip()
            lines[position] = line._replace(text=f"{star}{letter}) {text}")


def _name_repeated_choices(lines: list[Line], bodies: list[list[int]]) -> None:
    """Write "Answer:" before a plain line that repeats a choice, if most questions end in one."""
    repeats = []
    for body in bodies:
        texts = [lines[position].text.strip() for position in body[:_MOST_CHOICES]]
        found = [at for at, text in enumerate(texts) if at > 2 and text in texts[:at]]
        if found and len(body) < found[0] + 3 and not any(is_labelled(lines[at]) for at in body):
            repeats.append(body[found[0]])
    for position in repeats if 2 * len(repeats) > len(bodies) > 2 else ():
        lines[position] = lines[position]._replace(text=f"Answer: {lines[position].text.strip()}")


def _are_marked(lines: list[Line], sets: list[list[int]]) -> bool:
    """Whether a line stands out in most sets, by its bullet, colour or bold type."""

    def look(line: Line) -> tuple[str, str, bool]:
        is_bold = _BULLET.sub("", line.text, 1).strip() in line.bold
        return _bullet_of(line), line.ink, is_bold

    return 2 * sum(len({look(lines[at]) for at in each}) > 1 for each in sets) > len(sets)


def _stems(shown: list[Line]) -> list[int]:
    """Find the stems by their numbers, or else as lines that ask or have indented lines below."""
    numbered = [at for at, line in enumerate(shown) if _is_stem(line)]
    asking = [at for at, line in enumerate(shown) if _ASKS_AT_END.search(line.text[-40:])]
    if len(numbered) > 2 and 2 * len(numbered) > len(asking):
        return numbered
    is_indented = [bool(_INDENT.match(line.text)) for line in shown]
    above = [at for at, pair in enumerate(pairwise(is_indented)) if pair == (False, True)]
    return sorted({*asking, *above}) if 2 * len({*asking} & {*above}) > len(asking) else asking


def mark_lists_in_stems(lines: list[Line]) -> None:
    """Mark the numbered lines between a stem and its choices that don't go on from its number."""
    outer, inner = 0, list[int]()
    for position in outside_code(lines):
        line = lines[position]
        found = NUMBER.match(line.text) if _is_stem(line) else None
        number = int(number_of(found)) if found and number_of(found).isdecimal() else 0
        is_question = bool(found and found[1]) or line.text.rstrip().endswith("?")
        if number and outer and not is_question and (inner or number != outer + 1):
            inner.append(position)
        elif number or line.is_heading or (is_labelled(line) and not line.is_inner):
            for at in inner if len(inner) > 2 and letter_of(line) == "a" else ():
                lines[at] = lines[at]._replace(is_inner=True)
            outer, inner = number, []


def _is_stem(line: Line) -> bool:
    return bool(NUMBER.match(line.text)) and not line.is_inner


def _bullet_of(line: Line) -> str:
    bullet = _BULLET.match(line.text)
    return bullet[1] if bullet else ""


def _bare_set(lines: list[Line], body: list[int]) -> list[int]:
    """Find what may be choices between a stem and its answer: its bullets, or else every line."""
    before_answer = []
    for position in body:
        line = lines[position]
        if letter_of(line):
            return []
        if line.is_heading or ANSWER.match(line.text) or FEEDBACK.match(line.text):
            break
        before_answer.append(position)
    bulleted = [position for position in before_answer if _bullet_of(lines[position])]
    found = bulleted or before_answer
    texts = [_BULLET.sub("", lines[position].text, 1).strip() for position in found]
    is_run = bool(found) and before_answer[before_answer.index(found[0]) :][: len(found)] == found
    below = lines[body[len(before_answer)]].text if len(before_answer) < len(body) else ""
    is_named = ANSWER.sub("", below, 1).strip() in texts
    is_sure = bool(bulleted) or is_named or all(lines[at].text[:1].isspace() for at in found)
    is_brief = sum(map(len, texts)) < len(texts) * (200 if is_sure else 60)
    has_fields = any(_FIELD.search(text) for text in texts)
    is_set = is_run and is_brief and len(found) <= _MOST_CHOICES and not has_fields
    return found if is_set and (is_named or are_choices(texts)) else []


def star_marked_choices(lines: list[Line]) -> None:
    """Star the choices that carry the file's own mark, such as "X" or "(correcta)".

    It is on some of the choices, and never on all, in most of the questions.
    """
    sets = list(choice_sets(lines))
    marks = [[_mark_of(lines[position]) for position in positions] for positions in sets]
    uses = Counter(
        mark for own in marks for mark in set(own) if mark and own.count(mark) < len(own)
    )
    mark, count = max(uses.items(), key=lambda pair: pair[1], default=("", 0))
    is_sign = bool(_FIRST_MARK.fullmatch(mark))
    if count < (2 if is_sign else 3) or 2 * count <= len(sets):
        return
    if any(ANSWER.match(line.text) for line in lines) and not is_sign:
        return
    for positions, own in zip(sets, marks, strict=True):
        for position in (at for at, each in zip(positions, own, strict=True) if each == mark):
            line = lines[position]
            label = OPTION.match(line.text)
            assert label
            text = line.text[label.end() :].strip()
            is_last = text.lower().endswith(mark)
            text = text[: -len(mark)] if is_last else text[len(mark) :]
            lines[position] = line._replace(text=f"*{label[2]}) {text.strip()}")


def _mark_of(choice: Line) -> str:
    text = OPTION.sub("", choice.text, 1).strip()
    found = _FIRST_MARK.match(text) or _LAST_MARK.search(text, max(len(text) - 40, 1))
    return found[0].strip().lower() if found and found[0] != text else ""


def name_bare_answers(lines: list[Line]) -> None:
    """Write "Answer:" before a line below the choices that only repeats one, or gives its letter.

    One short line in any language may lead up to it.
    """
    filled = outside_code(lines)
    index = {position: at for at, position in enumerate(filled)}
    for positions in list(choice_sets(lines)):
        choices = [OPTION.sub("", lines[position].text, 1).strip() for position in positions]
        start = index[positions[-1]] + 1
        below = filled[start : start + (_LONGEST_CHOICE if _spans(lines, positions) else 3)]
        for above, position in pairwise([positions[-1], *below]):
            line = lines[position]
            if _names_a_choice(line.text.strip(), choices):
                lead = lines[above]
                if above != positions[-1] and _LEAD_IN.fullmatch(lead.text.strip()):
                    lines[above] = Line(lead.number, "")
                lines[position] = line._replace(text=f"Answer: {line.text.strip(' *')}")
                break
            found = ANSWER.match(line.text)
            if is_labelled(line) and not (found and not line.text[found.end() :].strip()):
                break


def _names_a_choice(text: str, choices: list[str]) -> bool:
    if _LETTERS.fullmatch(text):
        return bool(by_label(",".join(re.findall(r"\w", text)), choices))
    label = OPTION.match(text)
    named = by_label(label[2], choices) if label else ()
    return bool(label and named and by_text(text[label.end() :], named))


def _spans(lines: list[Line], positions: list[int]) -> bool:
    """Whether any choice but the last goes on below its first line."""
    between = (line for start, end in pairwise(positions) for line in lines[start + 1 : end])
    return any(line.text.strip() for line in between)


def without_gaps_in_sets(lines: list[Line]) -> list[Line]:
    """Drop the empty lines within a set of choices, so that what stands there ends no question.

    Where the choices span lines, the last one reaches to an answer below it.
    """
    filled = set(outside_code(lines))
    gaps: set[int] = set()
    for positions in choice_sets(lines):
        end = positions[-1]
        if _spans(lines, positions):
            below = (p for p in range(end + 1, end + 2 * _LONGEST_CHOICE) if p in filled)
            label = next((p for p in below if is_labelled(lines[p])), end)
            end = label if ANSWER.match(lines[label].text) else end
        is_code = False
        for position in range(positions[0], end):
            is_code ^= is_fence(lines[position].text)
            if not (is_code or lines[position].text.strip() or lines[position].html):
                gaps.add(position)
    return [line for position, line in enumerate(lines) if position not in gaps]
