"""Find the headings that an author made by hand: in bold or large type, or by numbering alone."""

import re
from collections import Counter
from itertools import pairwise
from typing import NamedTuple

from reread.formats.books.numbering import number_depth, split_number
from reread.formats.books.stream import MINOR

CONTENTS = -1
"""The level given to a line of a typed table of contents."""

_CAPTION = re.compile(r"(?i)(fig(ure|ur)?|table|tabell|tabelle|abb(ildung)?|listing)\.? ?\d|[-•*] ")
_PAGE_AT_END = re.compile(r"[\s.·…]*\d*$")
_LONGEST = 140


class Line(NamedTuple):
    """A paragraph. `level` is 0 unless it is marked as a heading. `size` is in any one unit."""

    text: str
    size: float = 0
    bold: bool = False
    level: int = 0


def heading_levels(lines: list[Line]) -> list[int]:
    """Each line's heading level, 0 for running text, or `CONTENTS`.

    Where the author marked two levels of headings, those made by hand only group passages.
    """
    looks: Counter[tuple[float, bool]] = Counter()
    for line in lines:
        looks[line.size, line.bold] += len(line.text) * (not line.level)
    body = looks.most_common(1)[0][0] if looks else (0, False)
    levels = [line.level for line in lines]
    marked = set(levels) - {0}
    for i in _contents(lines) if len(marked) < 2 else ():
        levels[i] = CONTENTS
    found = [i for i, line in enumerate(lines) if not levels[i] and _stands_out(line, *body)]
    found = sorted({*found, *_with_full_stops(lines, levels, found, body)})
    found = sorted({*found, *_with_colons(lines, levels, body)})
    if len(marked) > 1:
        starts = set(found)
        for i in found:
            leads = i + 1 < len(lines) and not levels[i + 1] and i + 1 not in starts
            levels[i] = MINOR if leads and lines[i].bold else 0
        return levels
    ranks = _ranks([lines[i] for i in found])
    order = {rank: level for level, rank in enumerate(sorted(set(ranks)), max(marked, default=0))}
    for i, rank in zip(found, ranks, strict=True):
        levels[i] = order[rank] + 1
    return levels


def _with_full_stops(
    lines: list[Line], levels: list[int], found: list[int], body: tuple[float, bool]
) -> list[int]:
    """Find the headings that end in a full stop, which their numbers tell from stressed sentences.

    One starts like "Chapter 4", or is set and numbered like a heading in `found` and leads text.
    """
    looks = {(lines[i].size, lines[i].bold, number_depth(lines[i].text)) for i in found}
    headings = []
    for i, (line, below) in enumerate(pairwise(lines)):
        if levels[i] or not line.text.endswith(".") or (line.size, line.bold) == body:
            continue
        number, title = split_number(line.text)
        is_named = not line.text.startswith(number) and not title[:1].islower()
        leads = (below.size, below.bold) == body
        has_peers = (line.size, line.bold, number_depth(line.text)) in looks
        if number and (is_named or (has_peers and leads)):
            bare = line._replace(text=line.text.rstrip("."))
            headings += [i] if _stands_out(bare, *body) else []
    return headings


def _with_colons(lines: list[Line], levels: list[int], body: tuple[float, bool]) -> list[int]:
    """Find the headings that end in a colon: several that are numbered, and stand out."""
    headings = [
        i
        for i, line in enumerate(lines)
        if line.text.endswith(":")
        and not levels[i]
        and (line.size, line.bold) != body
        and number_depth(line.text)
        and _stands_out(line._replace(text=line.text.rstrip(": ")), *body)
    ]
    return headings if len(headings) > 2 else []


def _stands_out(line: Line, size: float, bold: bool) -> bool:
    text = line.text
    if len(text) > _LONGEST or "\n" in text or _CAPTION.match(text) or not re.search(r"\w", text):
        return False
    if line.size > size * 1.1:
        return not text.endswith((",", ";")) and (len(text) < 60 or not text.endswith("."))
    if text.endswith((".", ",", ";", ":")):
        return False
    if line.bold and not bold:
        return line.size >= size * 0.9 and not (text.endswith("?") and number_depth(text) == 1)
    number, title = split_number(text)
    named = bool(number) and not text[0].isdigit() and len(number) < len(text) - len(title) - 3
    return (named or "." in number) and (title[:1].isupper() or (named and not title))


def _ranks(lines: list[Line]) -> list[tuple[float, bool, int]]:
    """Rank headings: larger type first, and within one type by their numbers, then by capitals."""
    depths = [number_depth(line.text) for line in lines]
    uses = Counter((line.size, line.bold, depth) for line, depth in zip(lines, depths, strict=True))
    sizes = _outranking_sizes(lines, depths)
    ranks = []
    for line, depth in zip(lines, depths, strict=True):
        counts = {d: uses[line.size, line.bold, d] for d in range(1, 7)}
        usual = max(counts, key=counts.__getitem__)
        if not depth:  # "Summary" among numbered headings is one of them
            among = counts[usual] >= 2 * uses[line.size, line.bold, 0]
            depth = usual if among else 7 if line.text.isupper() else 8
        ranks.append((-sizes.get((line.size, depth), line.size), not line.bold, depth))
    return ranks


def _outranking_sizes(lines: list[Line], depths: list[int]) -> dict[tuple[float, int], float]:
    """Raise the size of a heading "4" to that of a larger "4.1" that follows it."""
    numbered = [(line, depth) for line, depth in zip(lines, depths, strict=True) if depth]
    return {
        (line.size, depth): below.size
        for (line, depth), (below, _) in pairwise(numbered)
        if below.size > line.size
        and split_number(below.text)[0].startswith(f"{split_number(line.text)[0]}.")
    }


def _contents(lines: list[Line]) -> list[int]:
    """The first run of three or more short lines that all return later, many above running text."""
    names = [
        " ".join(_PAGE_AT_END.sub("", split_number(line.text)[1][:_LONGEST]).casefold().split())
        if len(line.text) < 2 * _LONGEST and not line.text.endswith(".")
        else ""
        for line in lines
    ]
    last = {name: i for i, name in enumerate(names)}
    leading = {name for name, below in zip(names, lines[1:], strict=False) if len(below.text) > 100}
    run: dict[str, int] = {}
    start = 0
    for i, name in enumerate([*names, ""]):
        restarts = run.get(name) == start and len(run) > 2
        if name and last[name] > i and not lines[i].level and not restarts:
            start = start if run else i
            run.setdefault(name, i)
        elif (
            len(run) > 2
            and start < max(50, len(lines) / 10)
            and 3 * len(run.keys() & leading) > len(run)
        ):
            return list(range(start, i))
        else:
            run = {}
    return []
