"""Names for sections and topics that tell them apart."""

from collections import Counter
from collections.abc import Iterable, Mapping

from reread.content.books import Section


def distinct_labels(labels: Mapping[str, str], chapters: Mapping[str, str]) -> dict[str, str]:
    """Put its chapter's name before each label that several share, as "Summary" often is."""
    uses = Counter(labels.values())
    found = dict(labels)
    for name, label in labels.items():
        chapter = chapters.get(name, label)
        if uses[label] > 1 and chapter != label:
            found[name] = f"{chapter}: {label}"
    return found


def section_labels(sections: Iterable[Section]) -> dict[str, str]:
    """Return each section's label by its id, with its chapter where others have the same."""
    by_id = {section.id: section for section in sections}
    chapters = {
        name: f"{section.chapter.number} {section.chapter.title}".strip()
        for name, section in by_id.items()
        if section.chapter and section.chapter.title != section.title
    }
    return distinct_labels({name: section.label for name, section in by_id.items()}, chapters)
