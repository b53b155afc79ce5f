"""Take an erased student's name out of what teachers have named: files, quizzes and banks."""

import json
import re
import unicodedata
from collections.abc import Callable, Collection, Iterable, Sequence
from itertools import count

from sqlalchemy import Connection, inspect, select

from reread.store.codec import to_json
from reread.store.person import unaccented
from reread.store.schema import answers, courses, decisions, imports, parts, refilings, students
from reread.store.schema import student_facts as facts

_GAP = "…"
_SHORTEST_NAME = 4  # in a file's name, a shorter one is more likely a week or a class
_SHORTEST_WORD = 3


class Redactor:
    """Finds a student's names, ids and addresses in a text, however their words are joined."""

    def __init__(self, names: Iterable[str], common: Collection[str] = ()) -> None:
        """`common` has plain words that don't point to the student when they stand alone."""
        self.names = list(names)
        phrases = [_words(name) for name in self.names if len(name) >= _SHORTEST_NAME]
        phrases += [[words[-1], *words[:-1]] for words in phrases if words]  # surname first
        whole = [r"[\W_]*".join(map(_letters, words)) for words in phrases if words]
        halves = [
            word
            for name in self.names
            for word in _words(name.partition("@")[0])
            if len(word) >= _SHORTEST_WORD and not word.isdecimal()
        ]
        rare = [w for w in halves if len(w) >= _SHORTEST_NAME and unaccented(w) not in common]
        self._anywhere = _pattern([*whole, *map(_letters, rare)])
        self._in_their_own = _pattern([*whole, *map(_letters, halves)])
        short = [name for name in self.names if len(name) > 1 and not name.isdecimal()]
        self._any_mention = _pattern([*whole, *map(_letters, rare), *map(re.escape, short)])

    def finds(self, text: str) -> bool:
        return bool(self._any_mention.search(unicodedata.normalize("NFC", text)))

    def redact(self, label: str, *, is_theirs: bool = False) -> str:
        """In the label of something that `is_theirs` alone, any word of their name tells."""
        pattern = self._in_their_own if is_theirs else self._anywhere
        plain, found = pattern.subn(_GAP, unicodedata.normalize("NFC", label))
        return plain if found else label


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W_]+", name)


def _letters(word: str) -> str:
    """File names often drop accents."""
    return f"(?:{re.escape(word)}|{re.escape(unaccented(word))})"


def _pattern(marks: Sequence[str]) -> re.Pattern[str]:
    either = "|".join(sorted(marks, key=len, reverse=True)) or "(?!)"
    return re.compile(rf"(?<![^\W_])(?:{either})(?![^\W\d_])(?!(?<=\d)\d)", re.IGNORECASE)


def redact_labels(
    connection: Connection, course: int, keys: Sequence[int], redactor: Redactor
) -> None:
    """Rename a course's imports, quizzes and banks. This works on a backup of any revision too."""
    _rename_imports(connection, course, keys, redactor)
    _rename_quizzes(connection, course, redactor)
    _rename_parts(connection, course, redactor)
    this = courses.update().where(courses.c.key == course)
    connection.execute(this.values(revision=courses.c.revision + 1))


def forget_decisions(connection: Connection, course: int, redactor: Redactor) -> None:
    """Delete the remembered answers that name the student, or a quiz that is called after them."""
    query = select(decisions.c.key, decisions.c.option, decisions.c.value)
    for key, option, value in connection.execute(query.where(decisions.c.course == course)).all():
        ids = {side.strip() for side in re.split("[;=\n]", value)} if option == "who" else set()
        if redactor.finds(value) or ids.intersection(redactor.names):
            connection.execute(decisions.delete().where(decisions.c.key == key))


def _rename_imports(
    connection: Connection, course: int, keys: Sequence[int], redactor: Redactor
) -> None:
    named, own = (
        select(facts.c.key).where(facts.c.batch == imports.c.key),
        facts.c.student.in_(keys),
    )
    is_theirs = named.where(own).exists() & ~named.where(~own).exists()
    query = select(imports.c.key, imports.c.name, is_theirs).where(imports.c.course == course)
    rows = connection.execute(query).all()
    theirs = {name for _, name, alone in rows if alone}
    renamed = _renaming(
        [name for _, name, _ in rows], lambda name: redactor.redact(name, is_theirs=name in theirs)
    )
    for key, name, _ in rows:
        if name in renamed:
            connection.execute(imports.update().filter_by(key=key).values(name=renamed[name]))


def _rename_quizzes(connection: Connection, course: int, redactor: Redactor) -> None:
    in_course = answers.c.student.in_(select(students.c.key).where(students.c.course == course))
    places = {answers: in_course}
    if inspect(connection).has_table(refilings.name):
        places[refilings] = refilings.c.answer.in_(select(answers.c.key).where(in_course))
    names = [
        name
        for table, own in places.items()
        for name in connection.scalars(select(table.c.quiz).where(own).distinct())
    ]
    for old, new in _renaming(names, redactor.redact).items():
        for table, own in places.items():
            connection.execute(table.update().where(own, table.c.quiz == old).values(quiz=new))


def _rename_parts(connection: Connection, course: int, redactor: Redactor) -> None:
    """A bank is named for its file. Its questions may carry that name in their ids and places."""
    query = select(parts).where(parts.c.course == course, parts.c.kind.in_(["bank", "exercise"]))
    rows = connection.execute(query).all()
    banks = _renaming([row.id for row in rows if row.kind == "bank"], redactor.redact)

    def renamed(name: str) -> str:
        old = next((bank for bank in banks if name == bank or name.startswith(f"{bank}:")), None)
        return banks[old] + name.removeprefix(old) if old else name

    def without_name(held: dict[str, object]) -> dict[str, object]:
        file = held.get("file")
        return held | {"file": redactor.redact(file)} if isinstance(file, str) else held

    for row in rows:
        payload = json.loads(row.payload, object_hook=without_name)
        aliases = [renamed(alias) for alias in json.loads(row.aliases)]
        held = row.id, json.loads(row.aliases), json.loads(row.payload)
        if (renamed(row.id), aliases, payload) != held:
            this = parts.update().filter_by(course=course, key=row.key, batch=row.batch)
            values = {"aliases": to_json(aliases), "payload": to_json(payload)}
            connection.execute(this.values(id=renamed(row.id), **values))


def _renaming(names: Sequence[str], redact: Callable[[str], str]) -> dict[str, str]:
    """The new form of each name that changes. Two things never come to have one name."""
    taken, renamed = set(names), {}
    for name in dict.fromkeys(names):
        if (plain := redact(name)) != name:
            tries = (f"{plain} ({number})" if number > 1 else plain for number in count(1))
            renamed[name] = next(new for new in tries if new not in taken)
            taken.add(renamed[name])
    return renamed
