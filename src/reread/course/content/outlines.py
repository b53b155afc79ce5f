"""A tree of topics as text to edit: a line for each, indented under its parent."""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher

from reread import limits
from reread.content import Topic
from reread.course.content import contents
from reread.course.outcome import Outcome
from reread.course.views.curriculum import curriculum
from reread.course.views.topics import stored_topics
from reread.errors import InputError
from reread.formats.io.ids import Ids
from reread.messages import Message
from reread.progress import Progress, silent
from reread.store import Snapshot, Store
from reread.store.parts import StoredTopic


def outline(snapshot: Snapshot) -> str:
    """The teacher's topics, or else the table of contents."""
    tree = snapshot.derived(curriculum)
    return "".join(f"{'    ' * (len(tree.paths[t.id]) - 1)}{_line(t)}\n" for t in tree.topics)


def set_topics(store: Store, text: str, progress: Progress = silent) -> Outcome:
    """With no text, the table of contents serves again."""
    snapshot = store.snapshot()
    if not text.strip():
        return contents.remove(store, "topics", [topic.id for topic in snapshot.topics])
    if text.splitlines() == outline(snapshot).splitlines():
        return Outcome("topics")
    return contents.replace_topics(store, read_outline(text, _shown(snapshot)), progress)


def _shown(snapshot: Snapshot) -> list[StoredTopic]:
    """Return the topics that `outline` lists, each with what it stands for."""
    if snapshot.topics:
        return list(stored_topics(snapshot).values())
    keys = {name: part.key for name, part in snapshot.live("section").items()}
    return [
        StoredTopic(t.id, t.title, parent=t.parent, from_contents=True, section=keys.get(t.id, 0))
        for t in snapshot.derived(curriculum).topics
    ]


def read_outline(text: str, old: Sequence[StoredTopic]) -> list[StoredTopic]:
    """Read an edited outline. A topic that is moved or renamed keeps its id and its questions."""
    lines = [line.expandtabs(4) for line in text.splitlines() if line.strip()]
    limits.SECTIONS.check(len(lines), Message("The list of topics"))
    unedited = {_line(topic): [topic.title, topic.description] for topic in old}
    parts = [unedited.get(line.strip()) or line.partition("|")[::2] for line in lines]
    titles = [title.strip() for title, _ in parts]
    if "" in titles:
        raise InputError(
            Message(
                "Topic {number} has no title. Put one before the |.", number=titles.index("") + 1
            )
        )
    kept, ids = _kept(old, titles), Ids(topic.id for topic in old)
    topics: list[StoredTopic] = []
    above: list[tuple[int, str]] = []
    for index, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        above = [entry for entry in above if entry[0] < indent]
        limits.NESTING.check(len(above), Message("The list of topics"))
        title, description = titles[index], parts[index][1].strip()
        parent = above[-1][1] if above else ""
        topic = StoredTopic(
            kept[index].id if index in kept else ids.claim(title), title, description, parent
        )
        topics.append(_standing_for(kept[index], topic) if index in kept else topic)
        above.append((indent, topic.id))
    return topics


def _standing_for(old: StoredTopic, new: StoredTopic) -> StoredTopic:
    """Let an edited topic stand for the same, unless its title and description both changed."""
    if new.title != old.title and new.description != old.description:
        return new
    first_title = old.first_title or old.title
    if new.description != old.description or first_title == new.title:
        first_title = ""
    return replace(
        new, from_contents=old.from_contents, section=old.section, first_title=first_title
    )


def _kept(old: Sequence[StoredTopic], titles: list[str]) -> dict[int, StoredTopic]:
    """Return the old topic on each line that holds one.

    A new title in an old one's place is a new name for it, unless most of the list is new.
    """
    edits = SequenceMatcher(None, [topic.title for topic in old], titles, False).get_opcodes()
    pairs = [
        (old[before], after)
        for _, start, end, new_start, new_end in edits
        if end - start == new_end - new_start
        for before, after in zip(range(start, end), range(new_start, new_end), strict=True)
    ]
    unmoved = [(topic, index) for topic, index in pairs if topic.title == titles[index]]
    moved = [(t, index) for t in old for index, title in enumerate(titles) if t.title == title]
    renamed = pairs if 2 * len({index for _, index in moved}) >= len(titles) else []
    kept: dict[int, StoredTopic] = {}
    taken: set[str] = set()
    for topic, index in (*unmoved, *moved, *renamed):
        if index not in kept and topic.id not in taken:
            kept[index] = topic
            taken.add(topic.id)
    return kept


def _line(topic: Topic) -> str:
    return " ".join(" | ".join(filter(None, [topic.title, topic.description])).split())
