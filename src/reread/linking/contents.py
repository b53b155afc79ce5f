"""Find the chapters and sections that a teacher names, as in "4-5" or "Chapter 7/Section 7.3"."""

import re
from collections import defaultdict
from collections.abc import Set

import numpy as np

from reread.arrays import Flags
from reread.errors import InputError
from reread.linking.evidence import Layout
from reread.messages import Message

_CHAPTER = r"(?:chapters?|chap|ch|kapitel|kap|cap[ií]tulo|capitolo|cap|chapitre|rozdział|hoofdstuk)"
_SECTION = r"(?:sections?|sect?|§|avsnitt|abschnitt|secci[oó]n|podrozdział)"
_NUMBER = r"\d+(?:\.\d+)*"
_TO = r"\s*(?:[-–—]|\bto\b|\btill\b|\bbis\b)\s*"
_AND = r"\s*(?:[,;&+]|\band\b|\boch\b|\bund\b)\s*"
_NUMBERS = rf"{_NUMBER}(?:(?:{_TO}|{_AND}){_NUMBER}(?!\w))*"
_NAMED = re.compile(rf"(?<![^\W_])(?:({_CHAPTER})|{_SECTION})[\s._#-]*({_NUMBERS})")
_LEADING = re.compile(rf"(\d+\.{_NUMBER}(?:{_TO}{_NUMBER})?)(?![^\s:.)])")
_PREFIX = re.compile(rf"^(?:{_CHAPTER}|{_SECTION})[\s.]*(?=\d)")
_PATH = re.compile(r"\s*[/>]\s*")


class Contents:
    """A book's table of contents, to look parts up in by number or title."""

    def __init__(self, layout: Layout) -> None:
        self._size = len(layout.sections)
        self._chapters: dict[str, list[int]] = defaultdict(list)
        self._sections: dict[str, list[int]] = defaultdict(list)
        self._titles: dict[str, list[int]] = defaultdict(list)
        self._printed: set[str] = set()
        for position, section in enumerate(layout.sections):
            for names, part in ((self._sections, section), (self._chapters, section.chapter)):
                if part is None:
                    continue
                self._printed.add(_key(part.number))
                for name in {_key(part.number or part.id), _key(f"{part.number} {part.title}")}:
                    names[name].append(position)
                self._titles[_key(part.title)].append(position)
            chapter, dot, _ = section.number.partition(".")
            if dot and section.chapter is None:  # 1.1 and 1.2 make a chapter without a heading
                self._chapters[_key(chapter)].append(position)
        for position, section in enumerate(layout.sections):
            self._sections[_key(section.id)] = [position]

    def parts(self, written: str, option: str = "chapters") -> Flags:
        """Return the sections of a list such as "4-5", "2, 7" or "4.1-4.3", or raise an error."""
        found = self._listed(written, chapters_first=True)
        if found is None:
            problem = Message(
                "The book has no chapter or section {name!r}. Give numbers from its table of "
                "contents, such as 4, 4-5 or 4.2.",
                name=written,
            )
            raise InputError(problem.with_hint("`reread inspect` lists them.", option))
        return found

    def up_to(self, written: str | Set[str]) -> Flags:
        """Return the sections up to the end of a chapter or section, or those with these ids."""
        if not isinstance(written, str):
            return self._mask([self._sections[_key(name)][0] for name in written])
        last = np.flatnonzero(self.parts(written, "taught"))[-1]
        reached: Flags = np.arange(self._size) <= last
        return reached

    def in_column(self, written: str) -> Flags | None:
        """Return what a question's `section` names, or None if the book has no such part."""
        is_chapter = bool(re.match(_CHAPTER, _key(written)))
        found = self._listed(written, chapters_first=is_chapter)
        return self.in_name(written) if found is None else found

    def in_name(self, name: str, *, bare_numbers: bool = True) -> Flags | None:
        """Return the narrowest part whose printed number a category, title or file name gives.

        "Week 3" and "Question 2.1" name none. With `bare_numbers`, "7.3 Osmosis" does.
        """
        found, chapter = None, ""
        for step in _PATH.split(_key(name)):
            named = _NAMED.findall(step)
            if bare_numbers and (leading := _LEADING.match(step)):
                named.append(("", leading[1]))
            masks = []
            for chapter_word, numbers in named:
                first = _key(re.split(r"[^\d.]", numbers)[0])
                if chapter_word:
                    chapter = first
                elif first in self._chapters:  # "Section 3" is a chapter's third, or else a class
                    first = numbers = f"{chapter}.{numbers}"
                if first in self._printed:
                    masks.append(self._listed(numbers, chapters_first=bool(chapter_word)))
            if step[:1].isdigit() and " " in step:  # a number with its title
                masks.append(self._one(step, chapters_first=False))
            for mask in masks:
                if mask is not None and (found is None or (mask & found).any()):
                    found = mask if found is None else mask & found
        return found

    def by_title(self, name: str) -> Flags | None:
        """Return the part whose title is the last step of a category that matches any."""
        steps = [step for step in [*_PATH.split(_key(name)), _key(name)] if step]
        titled = [self._titles[step] for step in steps if step in self._titles]
        return self._mask(titled[-1]) if titled else None

    def _listed(self, written: str, *, chapters_first: bool) -> Flags | None:
        if (whole := self._one(written, chapters_first=chapters_first)) is not None:
            return whole
        found = self._mask([])
        for item in re.split(_AND, _key(written)):
            ends = [self._one(end, chapters_first=chapters_first) for end in re.split(_TO, item)]
            known = [np.flatnonzero(end) for end in ends if end is not None]
            if len(known) < len(ends) or len(ends) > 2 or known[0][0] > known[-1][-1]:
                return None
            found[known[0][0] : known[-1][-1] + 1] = True
        return found

    def _one(self, written: str, *, chapters_first: bool) -> Flags | None:
        name = _key(_PREFIX.sub("", _key(written)))
        tables = [self._chapters, self._sections][:: 1 if chapters_first else -1]
        for table in [*tables, self._titles]:
            if name and name in table:
                return self._mask(table[name])
        # A subsection, such as 7.3.2, stands for its section.
        if deeper := re.fullmatch(r"(\d+\.[\d.]+)\.\d+", name):
            return self._one(deeper[1], chapters_first=False)
        return None

    def _mask(self, positions: list[int]) -> Flags:
        mask = np.zeros(self._size, bool)
        mask[positions] = True
        return mask


def _key(name: str) -> str:
    """Return a name without its case, spare spaces, leading zeros and final full stop."""
    spaced = " ".join(name.casefold().split()).rstrip(".")
    return re.sub(r"(?<!\d)0+(?=\d)", "", spaced)
