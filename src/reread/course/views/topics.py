"""Which of a teacher's own topics each question tests, and which sections teach each topic."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from reread.content import Topic
from reread.linking import Link, Status
from reread.store import Snapshot
from reread.store.codec import from_json
from reread.store.links import Ranked, Target, corrected
from reread.store.parts import StoredTopic
from reread.students.curriculum import LEAST_SHARE

_TEACHES = 0.2
"""A section teaches a topic if it is the topic's first reading, or one with this confidence."""


def stored_topics(snapshot: Snapshot) -> dict[str, StoredTopic]:
    """Return the teacher's topics by id, each with what it stands for."""
    return {
        name: from_json(StoredTopic, part.payload) for name, part in snapshot.live("topic").items()
    }


def topics_to_match(snapshot: Snapshot) -> tuple[Topic, ...]:
    """Return the topics as they are matched by text, or none if all stand for parts of a book."""
    topics = snapshot.derived(stored_topics).values()
    if all(topic.from_contents for topic in topics):
        return ()
    return tuple(Topic(t.id, t.first_title or t.title, t.description, t.parent) for t in topics)


def topic_of_section(snapshot: Snapshot) -> dict[str, str]:
    """Return the topic that stands for each section, or else for the section's chapter."""
    topics = snapshot.derived(stored_topics)
    own = {snapshot.ids[t.section]: t for t in topics.values() if t.section in snapshot.ids}
    of_chapter = {
        snapshot.sections[name].chapter: topic.parent
        for name, topic in own.items()
        if snapshot.sections[name].chapter and topic.parent and topics[topic.parent].from_contents
    }
    return {
        name: own[name].id if name in own else of_chapter[section.chapter]
        for name, section in snapshot.sections.items()
        if name in own or section.chapter in of_chapter
    }


def topic_readings(snapshot: Snapshot) -> dict[str, tuple[Link, ...]]:
    """Return the sections that teach each of the teacher's own topics."""
    found = {}
    for name, topic in snapshot.derived(stored_topics).items():
        if topic.section in snapshot.ids:
            itself = {snapshot.ids[topic.section]: Target(1.0, "")}
            found[name] = snapshot.as_links(name, itself, "linked")
        elif not topic.from_contents and (
            stored := snapshot.stored_ranking("topic-readings", snapshot.live("topic")[name].key)
        ):
            found[name] = snapshot.as_links(name, *stored)
    return found


def section_rankings(snapshot: Snapshot) -> Iterator[tuple[str, Ranked, Status]]:
    """Yield the ranked sections that each question counts for.

    A chapter's introduction only mentions what its sections teach, so it gives way to any section
    that is not a long shot. A section that so moves to the top is not certain.
    """
    introductions = {name for name, own in snapshot.sections.items() if own.is_introduction}
    for name, ranked, status in snapshot.rankings("link"):
        others = {section: own for section, own in ranked.items() if section not in introductions}
        if not any(own.confidence >= LEAST_SHARE for own in others.values()):
            yield name, ranked, status
        elif status == "linked" and next(iter(ranked)) in introductions:
            yield name, others, "unsure"
        else:
            yield name, others, status


def topic_rankings(snapshot: Snapshot) -> Iterator[tuple[str, Ranked, Status]]:
    """Yield each question's ranked topics, with the teacher's corrections laid over them.

    A question counts for the topic that stands for its section. It is matched by its text only
    to topics that the teacher wrote, and not against a link that the teacher has chosen.
    """
    topics, of_section = snapshot.derived(stored_topics), snapshot.derived(topic_of_section)
    is_matched = bool(snapshot.derived(topics_to_match))
    decided = {c.subject for c in snapshot.corrections if c.kind == "link" and c.action != "remove"}
    corrections = defaultdict(list)
    for correction in (c for c in snapshot.corrections if c.kind == "topic"):
        corrections[correction.subject].append(correction)
    for name, sections, link_status in section_rankings(snapshot):
        key, section = snapshot.live("exercise")[name].key, next(iter(sections), "")
        by_text = snapshot.stored_ranking("topic", key) if is_matched else None
        matched, status = by_text or ({}, "unsure")
        is_written = status == "linked" and not topics[next(iter(matched))].from_contents
        if name in decided and section and section not in of_section:
            ranked, status = _taught_in(snapshot, section, matched), "linked"
        elif name in decided or not by_text or (section in of_section and not is_written):
            ranked, status = _through(sections, of_section), link_status
        else:
            ranked = matched
        yield name, *corrected(ranked, status, corrections.get(name, ()))


def _through(sections: Ranked, of_section: Mapping[str, str]) -> Ranked:
    """Give each section's confidence to the topic that stands for it."""
    shares: dict[str, float] = defaultdict(float)
    for section, target in sections.items():
        if section in of_section:
            shares[of_section[section]] += target.confidence
    return {topic: Target(shares[topic], "") for topic in sorted(shares, key=lambda t: -shares[t])}


def _taught_in(snapshot: Snapshot, section: str, matched: Ranked) -> Ranked:
    """Return the topic that is taught nearest to a section. The question's text breaks a tie."""
    positions = {name: position for position, name in enumerate(snapshot.sections)}
    chapter = snapshot.sections[section].chapter

    def distance(links: Sequence[Link]) -> tuple[bool, int]:
        teaching = [link for link in links if link.rank == 1 or link.confidence >= _TEACHES]
        return min(
            (
                snapshot.sections[link.section].chapter != chapter,
                abs(positions[link.section] - positions[section]),
            )
            for link in teaching
        )

    candidates = [
        (distance(links), -matched.get(topic, Target(0, "")).confidence, topic)
        for topic, links in snapshot.derived(topic_readings).items()
        if links and links[0].status != "not-in-book"
    ]
    return {min(candidates)[-1]: Target(1.0, "")} if candidates else matched
