"""The teacher's own picks, laid over what was computed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Literal, NamedTuple

from reread.recommend.values import ABOUT_MISSES, Need, Term

CHOSEN_BY_TEACHER = 20.0
"""The value of a teacher's pick: more than any computed score, so no list is too short for it."""

_PINNED = 2 * CHOSEN_BY_TEACHER


class Choice(NamedTuple):
    """For the section or topic `subject`: a section, or one `passage` of it, or else a `url`."""

    action: Literal["pin", "add", "remove"]
    subject: str
    section: str = ""
    passage: str = ""
    url: str = ""
    title: str = ""


Excerpt = Callable[[str, str], tuple[str, ...]]
"""Gives the ids of the excerpt around a passage, from the ids of its section and itself."""


def overruled(needs: Sequence[Need], choices: Sequence[Choice], excerpt: Excerpt) -> list[Need]:
    """A pin replaces its subject's reading, an addition joins it, and a removal takes one away.

    No pin displaces the section that a student is starting.
    """
    found = []
    for need in needs:
        own = [choice for choice in choices if choice.subject in need.subjects]
        removed = {choice.section or choice.url for choice in own if choice.action == "remove"}
        picks = [c for c in own if c.action != "remove" and (c.section or c.url) not in removed]
        pinned = any(c.action == "pin" for c in picks) and need.terms[0].kind != "starting"
        stays = bool(need.section) and need.section not in removed and not pinned
        found += [need] if stays else []
        found += [_picked(need, pick, stays, excerpt) for pick in picks]
    return found


def _picked(need: Need, pick: Choice, stays: bool, excerpt: Excerpt) -> Need:
    same = pick.section == need.section and not pick.url
    excerpts = need.excerpts if same else {}
    if pick.passage:
        excerpts = {excerpt(pick.section, pick.passage): 1.0}
    if same and stays:
        terms = []
    else:
        terms = [term for term in need.terms if same or term.kind in ABOUT_MISSES]
    value = _PINNED if pick.action == "pin" else CHOSEN_BY_TEACHER
    if need.terms[0].kind == "reminder":  # whoever picks it, a reminder follows its section
        value = 0.01
    return replace(
        need,
        section=pick.section,
        url=pick.url,
        title=pick.title,
        excerpts=excerpts,
        terms=(*terms, Term("teacher", value)),
    )
