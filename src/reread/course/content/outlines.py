"""A tree of topics as text to edit: a line for each, indented under its parent."""

from difflib import SequenceMatcher

from reread import limits
from reread.content import Topic
from reread.course.content import contents
from reread.course.outcome import Outcome
from reread.course.views.curriculum import curriculum
from reread.errors import InputError
from reread.formats.io.ids import Ids
from reread.messages import Message
from reread.progress import Progress, silent
from reread.store import Snapshot, Store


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
    return contents.replace_topics(store, read_outline(text, snapshot.topics), progress)


def read_outline(text: str, old: tuple[Topic, ...]) -> list[Topic]:
    """A topic that is moved, or renamed where it stands, keeps its id, and so its corrections."""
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
    kept, ids = _kept_ids(old, titles), Ids(topic.id for topic in old)
    topics: list[Topic] = []
    above: list[tuple[int, str]] = []
    for index, line in enumerate(lines):
        indent = len(line) - len(line.lstrip())
        above = [entry for entry in above if entry[0] < indent]
        limits.NESTING.check(len(above), Message("The list of topics"))
        name = kept.get(index) or ids.claim(titles[index])
        topics.append(
            Topic(name, titles[index], parts[index][1].strip(), above[-1][1] if above else "")
        )
        above.append((indent, name))
    return topics


def _kept_ids(old: tuple[Topic, ...], titles: list[str]) -> dict[int, str]:
    edits = SequenceMatcher(None, [topic.title for topic in old], titles, False).get_opcodes()
    pairs = [
        (old[before], after)
        for _, start, end, new_start, new_end in edits
        if end - start == new_end - new_start
        for before, after in zip(range(start, end), range(new_start, new_end), strict=True)
    ]
    unmoved = [(topic, index) for topic, index in pairs if topic.title == titles[index]]
    moved = [(t, index) for t in old for index, title in enumerate(titles) if t.title == title]
    kept: dict[int, str] = {}
    taken: set[str] = set()
    for topic, index in (*unmoved, *moved, *pairs):
        if index not in kept and topic.id not in taken:
            kept[index] = topic.id
            taken.add(topic.id)
    return kept


def _line(topic: Topic) -> str:
    return " ".join(" | ".join(filter(None, [topic.title, topic.description])).split())
