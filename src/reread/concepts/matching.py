"""Match questions and readings to a teacher's own topics."""

from collections.abc import Iterable
from pathlib import Path

from reread.concepts.topics import checked_topics
from reread.content import Exercise, Topic
from reread.formats import book_from_records
from reread.linking import Link, Linker
from reread.progress import Progress, silent
from reread.text.encoders import Encoder


class TopicMatcher:
    """A tree of topics made ready for matching. The options are those of `Linker`."""

    def __init__(
        self,
        topics: Iterable[Topic],
        *,
        method: str = "default",
        model: str | Path | Encoder | None = None,
        language: str | None = None,
        progress: Progress = silent,
    ) -> None:
        self.topics = checked_topics(topics)
        records = [{"id": t.id, "title": t.title, "text": _text(t)} for t in self.topics]
        self._linker = Linker(
            book_from_records(records, title="Topics"),
            method=method, model=model, language=language, progress=progress,
        )  # fmt: skip

    def questions(self, exercises: Iterable[Exercise], *, top: int = 3) -> list[Link]:
        """Each question's topics, as links whose `section` is a topic's id."""
        return self._linker.link(exercises, top=top)

    def readings(self, linker: Linker, *, top: int = 3) -> list[Link]:
        """Each topic's sections in the linker's book, as links whose `exercise` is its id."""
        return linker.link([Exercise(t.id, _text(t)) for t in self.topics], top=top)


def _text(topic: Topic) -> str:
    return f"{topic.title}. {topic.description}"
