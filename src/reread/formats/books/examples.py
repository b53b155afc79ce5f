"""Mark each worked example as one unit: its problem, its solution, and where it ends.

A reader whose format marks examples calls `as_example`. Elsewhere an example is known by its
heading or label. Nothing then says where it ends, so that is judged from the text.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate, takewhile
from typing import TypeVar

from reread.content import Passage
from reread.formats.banks.choices import ASKS, TASK
from reread.formats.books.labels import EXAMPLE, PROBLEM, SOLUTION, STATEMENT, is_all_bold
from reread.formats.books.stream import MINOR, Content, Node
from reread.formats.markup.tex import MATHS

Other = TypeVar("Other")

FIRST, LATER = "first", "later"
"""What `Passage.example` holds until the outline builder has given the passages their ids."""

_END_MARK = ("□", "■", "∎", "◆", "♦", "◊")
_NUMBERS = re.compile(r"\d+(?:[.,]\d+)*")
_GOES_ON = re.compile(
    r"(?i)[ⓐ-ⓩ]|\(?[a-h]\)|(?:step|check|so|thus|therefore|hence|then|since|substitut\w+|finally"
    r"|steg|alltså|schritt|also|daher|somit)\b"
)
_MOVES_ON = re.compile(
    r"(?i)\b(?:(?:next|last|previous|preceding|following|above|these) (?:\w+ )?(?:example|section)"
    r"|we (?:will|now|have (?:seen|been|now))|we[’']ll|now that|let[’']?s|so far|in general"
    r"|in the example|(?:nästa|förra) exempel|i allmänhet"
    r"|(?:nächsten|letzten) beispiel|im allgemeinen)"
)
_TITLED = re.compile(r"\D+: \w")
"""A heading such as "Example: Counting change" makes a whole subsection the example."""
_AFTERWORD = re.compile("(?i)analysis|discussion|significance|importancia")
_MOST_BEFORE_SOLUTION = 4
_MOST_BETWEEN_STEPS = 12
_LONGEST = 80


def as_example(items: Iterable[Passage | Other]) -> list[Passage | Other]:
    """Mark the passages among `items` as one example. Any that have a role keep it."""
    marked = list(items)
    positions = [i for i, item in enumerate(marked) if isinstance(item, Passage)]
    passages = [item for item in marked if isinstance(item, Passage)]
    for position, passage in zip(positions, _with_roles(passages), strict=True):
        marked[position] = passage
    return marked


def as_solution(items: Iterable[Passage | Other]) -> list[Passage | Other]:
    return [replace(item, role="solution") if isinstance(item, Passage) else item for item in items]


def mark_examples(parent: Node, depth: int) -> None:
    """Find the examples that have only a heading or a label. Headings to `depth` are sections."""
    _mark_labelled(parent.content)
    waiting, parent.children = parent.children[::-1], []
    while waiting:
        node = waiting.pop()
        parent.children.append(node)
        if node.level > depth and EXAMPLE.match(node.title):
            while waiting and _is_part(waiting[-1]) and waiting[-1].level > depth:
                node.children.append(waiting.pop())
            waiting.append(_mark_headed(node))
        else:
            mark_examples(node, depth)


def _is_part(node: Node) -> bool:
    return bool(SOLUTION.match(node.title) or PROBLEM.match(node.title))


def _mark_headed(example: Node) -> Node:
    """Mark the example under a heading, and move the text after its end to an untitled node."""
    below = list(example.walk())[1:]
    is_titled = not example.content and bool(below)  # "Example 3" above a title of its own
    parts = [example, *below[:is_titled], *takewhile(_is_part, below[is_titled:])]
    slots = [
        (part, i)
        for part in parts
        for i, item in enumerate(part.content)
        if isinstance(item, Passage)
    ]
    passages = [
        replace(item, role="solution") if SOLUTION.match(part.title) else item
        for part in parts
        for item in part.content
        if isinstance(item, Passage)
    ]
    rest = Node(MINOR, "", example.place)
    if not passages or any(passage.example for passage in passages):
        return rest
    last = parts[-1]
    least = sum(part is not last for part, _ in slots) + 1
    is_subsection = _TITLED.match(example.title) and not any(map(_opens_solution, passages))
    marked = _with_roles(passages if is_subsection else passages[: _length(passages, least)])
    for (part, i), passage in zip(slots, marked, strict=False):
        part.content[i] = passage
    if len(marked) < len(slots):
        end = slots[len(marked)][1]
        last.content, rest.content = last.content[:end], last.content[end:]
    inside = set(parts)
    for part in reversed(parts):
        rest.children += [child for child in part.children if child not in inside]
        part.children = [child for child in part.children if child in inside]
    return rest


def _mark_labelled(content: list[Content]) -> None:
    """Mark examples that open with "Example 3.", or whose solution alone has a label."""
    slots = [i for i, item in enumerate(content) if isinstance(item, Passage)]
    passages = [item for item in content if isinstance(item, Passage)]
    free = 0
    for at, passage in enumerate(passages):
        if at < free or passage.example:
            free = max(free, at + 1)
            continue
        start = at if _opens(passage) else None
        if start is None and _opens_solution(passage):
            above = range(at - 1, max(free, at - _MOST_BEFORE_SOLUTION) - 1, -1)
            start = next((i for i in above if ASKS.search(passages[i].text)), None)
        if start is not None:
            free = start + _length(passages[start : start + _LONGEST], at - start + 1)
            for slot, marked in zip(
                slots[start:free], _with_roles(passages[start:free]), strict=True
            ):
                content[slot] = marked


def _opens(passage: Passage) -> bool:
    return passage.kind == "text" and bool(EXAMPLE.match(passage.text))


def _opens_solution(passage: Passage) -> bool:
    if passage.role == "solution" or any(map(SOLUTION.match, passage.headings)):
        return True
    return passage.kind == "text" and bool(SOLUTION.match(passage.text))


def _with_roles(passages: Sequence[Passage]) -> list[Passage]:
    problem = _problem_length(passages)
    return [
        replace(
            passage, role="problem" if i < problem else "solution", example=LATER if i else FIRST
        )
        for i, passage in enumerate(passages)
    ]


def _problem_length(passages: Sequence[Passage]) -> int:
    """Count the passages before the solution.

    If that has no label, the problem is the first paragraph or the first that sets a task, with
    the formulas, lists and figures right below it.
    """
    labelled = next((i for i, p in enumerate(passages) if i and _opens_solution(p)), 0)
    prose = [i for i, p in enumerate(passages) if p.kind == "text" and not _is_label(p)]
    asking = next((i for i in prose[:2] if ASKS.search(passages[i].text)), prose[0] if prose else 0)
    judged = next((i for i in prose if i > asking), len(passages))
    is_afterword = labelled and _AFTERWORD.match(passages[labelled].text)
    return labelled if labelled and not is_afterword else min(judged, labelled or judged)


def _is_label(passage: Passage) -> bool:
    label = EXAMPLE.match(passage.text)
    return is_all_bold(passage) or bool(label and label.end() == len(passage.text))


def _length(passages: Sequence[Passage], least: int) -> int:
    """Judge how many of these passages, at `least`, belong to the example that they start with.

    It ends at an end mark, and before the next label or title. Up to there, it runs past its
    last labelled step, for as long as the passages on balance read as working.
    """
    most = len(passages)
    for i, passage in enumerate(passages):
        if i >= least and _starts_something_else(passage, i):
            most = i
            break
        if i + 1 >= least and passage.text.endswith(_END_MARK):
            return i + 1
    passages = passages[:most]
    is_self_contained = _opens(passages[0]) and not ASKS.search(passages[0].text)
    least = max(least, _problem_length(passages) + (not is_self_contained))
    for i, passage in enumerate(passages):
        if (
            i <= least + _MOST_BETWEEN_STEPS
            and _opens_solution(passage)
            and passage.role != "solution"
        ):
            least = max(least, i + 1 + (len(passage.text) < 25))
    numbers = {number for passage in passages[:least] for number in _NUMBERS.findall(passage.text)}
    scores = []
    for passage in passages[least:]:
        own = set(_NUMBERS.findall(passage.text))
        scores.append(_working_score(passage, own, numbers))
        numbers |= own if scores[-1] > 0 else set()
    totals = list(accumulate(scores, initial=0.0))
    return min(least + totals.index(max(totals)), most)


def _starts_something_else(passage: Passage, position: int) -> bool:
    if passage.example or _opens(passage) or STATEMENT.match(passage.text):
        return True
    is_step = (
        _opens_solution(passage) or _GOES_ON.match(passage.text) or PROBLEM.match(passage.text)
    )
    return position > 1 and is_all_bold(passage) and not is_step


def _working_score(passage: Passage, numbers: set[str], known: set[str]) -> float:
    """Score a passage above 0 if it reads as a step of a solution, and below if as exposition.

    Working is short or mostly maths, and reuses the example's numbers. Exposition is long, and
    speaks of other examples or of what comes next. The weights were tuned on OpenStax's
    Elementary Algebra and Calculus.
    """
    if passage.kind != "text":
        return 0.5
    text = passage.text
    word_count = len(MATHS.sub("", text).split())
    return (
        len(numbers & known) / max(len(numbers), 1)
        + 1.5 * bool(_GOES_ON.match(text) or text[0].islower())
        + ("=" in text)
        + 0.5 * ("$" in text)
        + 0.5 * bool(re.match(TASK, text))
        - min(word_count, 60) / 40
        - 2.5 * bool(_MOVES_ON.search(text))
    )
