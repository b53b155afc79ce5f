"""The class as a whole: its heat map, what to reteach, and what is wrong with the questions."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from statistics import fmean
from typing import NamedTuple

from reread.content import Chapter, Section
from reread.recommend import Material
from reread.reports.rows import GapRow, StudentRows
from reread.students import ItemStatistics

WIDEST_MAP = 40
RETEACH_SHARE = 0.25
_MOST_TO_RETEACH = 6


class TopicSummary(NamedTuple):
    """The class on one topic. `rows` has each student, and `students` counts who answered."""

    topic: str
    title: str
    label: str
    students: int
    gaps: int
    mastery: float
    rows: Sequence[GapRow]


class HeatMap(NamedTuple):
    """Students against topics. `groups` has each top topic's label and count of columns."""

    groups: Sequence[tuple[str, int]]
    columns: Sequence[TopicSummary]

    def row(self, student: int) -> list[GapRow]:
        return [column.rows[student] for column in self.columns]


@dataclass(frozen=True)
class Overview:
    """Everything that the class report shows, worked out from each student's rows."""

    material: Material
    students: Sequence[StudentRows]
    items: Sequence[ItemStatistics]
    set_aside: frozenset[str] = frozenset()
    """The questions that look miskeyed, and so count for no topic."""

    @cached_property
    def topics(self) -> dict[str, TopicSummary]:
        """The topics that the class has reached, in the course's order."""
        found = {}
        for rows in zip(*(student.gaps for student in self.students), strict=True):
            if answered := [row for row in rows if row.answers]:
                first, gaps = rows[0], sum(row.status == "gap" for row in rows)
                mastery = round(fmean(1 - row.shortfall for row in answered), 3)
                found[first.topic] = TopicSummary(
                    first.topic, first.title, first.label, len(answered), gaps, mastery, rows
                )
        return found

    @cached_property
    def questions(self) -> dict[str, list[ItemStatistics]]:
        """The questions that are chiefly about each topic, hardest first."""
        tags, found = self.material.curriculum.exercises, defaultdict(list)
        for item in sorted(self.items, key=lambda item: item.share_right):
            for topic in () if item.exercise in self.set_aside else tags[item.exercise].main:
                found[topic].append(item)
        return dict(found)

    @cached_property
    def tested(self) -> list[TopicSummary]:
        """The topics with questions of their own, as against those that only gather others'."""
        own = {topic for tags in self.material.curriculum.exercises.values() for topic in tags.main}
        return [summary for topic, summary in self.topics.items() if topic in own]

    @cached_property
    def reteach(self) -> list[TopicSummary]:
        least = min(2, len(self.students))
        shared = [t for t in self.tested if t.gaps >= max(least, RETEACH_SHARE * t.students)]
        return sorted(shared, key=lambda topic: (-topic.gaps, topic.mastery))[:_MOST_TO_RETEACH]

    @cached_property
    def most_missed(self) -> list[tuple[TopicSummary, ItemStatistics]]:
        """The hardest questions, for a first quiz that has too few on a topic to show a gap."""
        hardest = [(t, item) for t in self.tested for item in self.questions.get(t.topic, [])[:1]]
        missed = [(t, item) for t, item in hardest if item.share_right < 0.5 and not item.flag]
        return sorted(missed, key=lambda pair: pair[1].share_right)[:_MOST_TO_RETEACH]

    @cached_property
    def maps(self) -> list[HeatMap]:
        """The heat maps, each narrow enough to print and with whole chapters where possible."""
        maps: list[list[TopicSummary]] = []
        for _, group in groupby(self.tested, self._top):
            for columns in _slices(list(group)):
                if not maps or len(maps[-1]) + len(columns) > WIDEST_MAP:
                    maps.append([])
                maps[-1] += columns
        return [HeatMap(self._groups(columns), columns) for columns in maps]

    @cached_property
    def chapter_maps(self) -> list[HeatMap]:
        """Heat maps by chapter, where one map can't hold every topic or most have few answers."""
        tops = [self.topics[top] for top in dict.fromkeys(map(self._top, self.tested))]
        unknown = [row.status == "unknown" for t in self.tested for row in t.rows if row.answers]
        useful = len(tops) < len(self.tested) and (len(self.maps) > 1 or fmean(unknown) > 0.5)
        return [HeatMap((), columns) for columns in _slices(tops)] if useful else []

    @cached_property
    def unasked(self) -> list[tuple[Chapter | None, list[Section], bool]]:
        """For each chapter, its sections with no questions, and whether it has no others."""
        asked = {link.section for link in map(self.material.best_link, self.material.links) if link}
        found = []
        for chapter, group in groupby(self.material.sections.values(), lambda s: s.chapter):
            sections = list(group)
            if bare := [section for section in sections if section.id not in asked]:
                found.append((chapter, bare, chapter is not None and bare == sections))
        return found

    @property
    def outside(self) -> list[str]:
        """The answered questions that count for no topic."""
        tags = self.material.curriculum.exercises
        return [item.exercise for item in self.items if not tags[item.exercise].main]

    def _top(self, summary: TopicSummary) -> str:
        return self.material.curriculum.paths[summary.topic][-1]

    def _groups(self, columns: Sequence[TopicSummary]) -> list[tuple[str, int]]:
        if all(self._top(column) == column.topic for column in columns):
            return []
        groups = groupby(columns, self._top)
        return [(self.topics[top].label, len(list(own))) for top, own in groups]


def _slices(columns: list[TopicSummary]) -> Iterator[list[TopicSummary]]:
    return (columns[start : start + WIDEST_MAP] for start in range(0, len(columns), WIDEST_MAP))
