"""Tell which questions a results file means by their ids or numbers.

An id is certain only within its bank. Where several banks could be the file's, only evidence
that singles one out settles it, and otherwise the teacher is asked.
"""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from reread.content import Answer, Results
from reread.course.content.banks import bank_named
from reread.course.content.editions import is_number, loose_name, words
from reread.course.import_options import ImportOptions
from reread.course.importing.quizzes import name_words
from reread.course.importing.sittings import is_same_score
from reread.course.importing.stage import Change, Stage
from reread.course.importing.whole_questions import whole_number
from reread.course.open_questions import Choice, OpenQuestion, Unanswered
from reread.course.outcome import some
from reread.formats.results.xapi import Statements
from reread.messages import Message
from reread.store import Snapshot, quizzes, work
from reread.store.codec import digest
from reread.store.decisions import Decision
from reread.store.parts import Part
from reread.store.work import Row

Keys = dict[str, int]

_MOST_LINES = 40


class Numbering:
    """One file's names for questions, and all that can tell whose they are."""

    def __init__(
        self,
        stage: Stage,
        change: Change,
        results: Results,
        stored: Mapping[str, Sequence[Row]],
        options: ImportOptions,
    ) -> None:
        self.stage, self.change, self.results = stage, change, results
        self.stored, self.options, self.content = stored, options, stage.content
        self.bank = bank_named(self.content, options.bank).key if options.bank else None

    @cached_property
    def answered(self) -> set[int]:
        """The keys of the questions that the file's students have answered before."""
        return {row.exercise for rows in self.stored.values() for row in rows}

    @cached_property
    def responses(self) -> dict[str, set[tuple[str, ...]]]:
        """The words of each response that was given, by the question's name."""
        found: dict[str, set[tuple[str, ...]]] = {}
        given = {(a.exercise, a.response) for a in (*self.results.answers, *self.results.unmarked)}
        for name, response in given:
            if response:
                found.setdefault(name, set()).add(words(response))
        return found

    @cached_property
    def banks(self) -> dict[int, list[Part]]:
        """The questions of each bank in their order, by the bank's key."""
        found: dict[int, list[Part]] = {}
        for part in self.content.live("exercise").values():
            found.setdefault(part.owner, []).append(part)
        return found

    def allows(self, key: int) -> bool:
        """Whether a question is in the bank that the teacher has named, if any."""
        return self.bank in (None, self.content.parts[key].owner)

    def knows(self, name: str) -> bool:
        return bool(self.named(name))

    def named(self, name: str) -> list[Part]:
        """The questions that have this id in their bank or in the course, or did before."""
        found = list(self.content.exercise_aliases.get(name, ()))
        own = self.content.live("exercise").get(name)
        return found or ([own] if own else [])

    def resolve(self, names: Sequence[str], certain: Iterable[int]) -> tuple[Results, Keys]:
        """The key for each known name. `certain` are those of the file's other questions."""
        live = self.content.live("exercise")
        if not names:
            return self.results, {}
        is_export = any(name not in self.content.exercise_aliases for name in names)
        if is_export and self.bank is None and all(name in live for name in names):
            return self.results, {name: live[name].key for name in names}  # the course's own ids
        counts_up = _counts_up(names) and not isinstance(self.results, Statements)
        found = {name: parts for name in names if (parts := self._fitting(name, counts_up))}
        keys = {
            n: parts[0].key for n, parts in found.items() if len(parts) == 1 and not is_number(n)
        }
        open_names = [name for name in names if name not in keys and (counts_up or name in found)]
        if not open_names:
            return self.results, keys
        homes = {self.content.parts[key].owner for key in (*certain, *keys.values())}
        readings = self._readings(open_names, found, counts_up)
        if len(readings) > 1 and len(labels := self._labels(open_names)) > 1:
            return self._resolve_each_quiz(labels, open_names, readings, keys)
        if readings:
            bank = self.choose_bank(readings, homes)
            keys |= self._accepted(bank, readings[bank])
        else:  # no one bank has them all, so each must be the only one of its name
            keys |= self._each_alone({name: found[name] for name in open_names if name in found})
        return self.results, keys

    def _fitting(self, name: str, counts_up: bool) -> list[Part]:
        """A column headed 1 is not the question that an LMS happens to know as number 1."""
        exact = [p for p in self.named(name) if not counts_up or name in (p.id, p.aliases[0])]
        loose = self.content.derived(_loose_names).get(loose_name(name), [])
        banks = {part.owner for part in exact}
        parts = exact + [p for p in loose if p.owner not in banks and (counts_up or not exact)]
        if self.bank is not None and any(part.owner == self.bank for part in parts):
            return (
                parts if len(self._labels([name])) > 1 else [p for p in parts if self.allows(p.key)]
            )
        own = [part for part in parts if self.content.origins[part.owner].source != "book"]
        return [] if self.bank is not None else own or parts

    def _readings(
        self, names: Sequence[str], found: Mapping[str, list[Part]], counts_up: bool
    ) -> dict[int, Keys]:
        """For each bank that could be the file's, what the names would mean in it."""
        by_id: dict[int, Keys] = {}
        for name in names:
            times = Counter(part.owner for part in found.get(name, ()))
            for part in found.get(name, ()):
                if times[part.owner] == 1:
                    by_id.setdefault(part.owner, {})[name] = part.key
        known = sum(name in found for name in names)
        readings = {bank: keys for bank, keys in by_id.items() if len(keys) == known}
        if not counts_up or (known == len(names) and not readings):
            return readings
        expected = [*self.stage.banks, self.bank]
        in_order = {b: keys for b, keys in self.in_order(names).items() if b not in by_id}
        fitting = {
            bank: keys
            for bank, keys in in_order.items()
            if len(self.banks[bank]) == len(names) or bank in expected
        }
        return readings | (fitting if fitting or by_id else in_order)

    def in_order(self, names: Sequence[str]) -> dict[int, Keys]:
        """For each bank that is long enough, its first question for 1, its second for 2."""
        places = {name: position(name) for name in names}
        return {
            bank: {name: parts[place - 1].key for name, place in places.items() if place}
            for bank, parts in self.banks.items()
            if self.bank == bank
            or (self.bank is None and self.content.origins[bank].source == "bank")
            if len(parts) >= max(places.values(), default=0)
        }

    def choose_bank(
        self, readings: Mapping[int, Keys], homes: Iterable[int] = (), label: str = ""
    ) -> int:
        """The one bank that the evidence leaves, of those that could be the file's."""
        banks = set(readings)
        quiz = self.options.corrects or label or self.options.quiz
        evidence: list[Callable[[], Iterable[int | None]]] = [
            lambda: self._named_in(label, banks),
            lambda: [self.bank],
            lambda: homes,
            lambda: self.stage.banks,
            lambda: self._banks_of_quiz(quiz),
            lambda: self._named_in(self.results.name, banks),
            lambda: self._named_in(quiz, banks),
            lambda: [bank for bank in banks if self._is_stored(readings[bank], label)],
            lambda: self._spelt_as(readings, banks),
        ]
        for piece in evidence:
            if len(banks) > 1:
                banks = banks.intersection(piece()) or banks
        if len(banks) > 1:
            raise Unanswered(self._which_bank({bank: readings[bank] for bank in sorted(banks)}))
        return banks.pop()

    def _banks_of_quiz(self, name: str) -> set[int]:
        keys = quizzes.questions_of(self.stage.store, name) if name else ()
        return {self.content.parts[key].owner for key in keys if key in self.content.parts}

    def _named_in(self, name: str, banks: set[int]) -> list[int]:
        """The banks that a file or quiz is named after.

        "algebra-2-marks" has all of the name "algebra-2". "week2" has only what tells "quiz2"
        from the other banks, which is enough if that bank is the newest and has no answers.
        """
        own = name_words(name)
        names = {bank: name_words(self.content.parts[bank].id) for bank in banks}
        whole = [bank for bank in banks if names[bank] and _holds(own, names[bank])]
        if whole or not own:
            longest = max((len(names[bank]) for bank in whole), default=0)
            return [bank for bank in whole if len(names[bank]) == longest]
        common = set.intersection(*map(set, names.values()))
        times = Counter(word for found in names.values() for word in set(found) - common)
        named = [
            bank for bank in banks if any(times[word] == 1 for word in {*own} & {*names[bank]})
        ]
        return named if named == [self._newest_unanswered(banks)] else []

    def _spelt_as(self, readings: Mapping[int, Keys], banks: set[int]) -> list[int]:
        """The banks whose ids, such as q07, are the file's to the letter.

        That says nothing of bare numbers, nor beside a new bank of just the file's length.
        """
        exact = [
            bank
            for bank in banks
            if all(
                name == self.content.parts[key].aliases[0] and not name.isdecimal()
                for name, key in readings[bank].items()
            )
        ]
        newest = self._newest_unanswered(banks)
        is_awaited = newest and len(self.banks[newest]) == len(readings[newest])
        is_sat = any(key in self.answered for bank in exact for key in readings[bank].values())
        return [] if is_awaited and is_sat else exact

    def _newest_unanswered(self, banks: Iterable[int]) -> int | None:
        newest = max(banks)
        return None if any(part.key in self.answered for part in self.banks[newest]) else newest

    def _is_stored(self, keys: Keys, label: str) -> bool:
        """Whether the course has every mark of the file already, if its names mean `keys`."""
        marks: dict[tuple[str, int], list[Row]] = {}
        for student, rows in self.stored.items():
            for row in rows:
                marks.setdefault((student, row.exercise), []).append(row)
        answers = [a for a in self.results.answers if a.exercise in keys and label in ("", a.quiz)]
        return bool(answers) and all(
            any(
                _is_copy(answer, row)
                for row in marks.get((answer.student, keys[answer.exercise]), ())
            )
            for answer in answers
        )

    def _which_bank(self, readings: Mapping[int, Keys]) -> OpenQuestion:
        likeliest = self._newest_unanswered(readings)
        choices = []
        for bank, keys in reversed([*readings.items()]):
            name, key = next(iter(keys.items()))
            label = Message(
                "{bank}, where {name} is {question!r}",
                bank=self.content.parts[bank].id,
                name=name,
                question=self._opening(key),
            )
            choices.append(Choice(label, "bank", self.content.parts[bank].id, bank == likeliest))
        text = Message(
            "{file} numbers its questions as several banks do. Which bank was the quiz made from?",
            file=self.results.name,
        )
        return OpenQuestion(text, tuple(choices))

    def _accepted(self, bank: int, keys: Keys) -> Keys:
        """Names that are ids stand. Names that only count through the bank need confirming."""
        parts = {name: self.content.parts[key] for name, key in keys.items()}
        loose = self.content.derived(_loose_names)
        inexact = {n: part for n, part in parts.items() if n not in (part.id, *part.aliases[:1])}
        if any(
            is_number(n) and part not in loose.get(loose_name(n), ()) for n, part in inexact.items()
        ):
            if _counts_up(list(keys)):
                self.confirm_order(bank, keys, is_remembered=True)
        elif inexact:
            pairs = some([f"{name} = {part.id}" for name, part in inexact.items()], 4)
            note = Message("Questions were matched by number or title: {pairs}.", pairs=pairs)
            self.change.outcome.notes.append(note)
        return keys

    def confirm_order(self, bank: int, keys: Keys, *, is_remembered: bool) -> None:
        """Ask whether the numbers follow the bank's order, unless the teacher has said so."""
        subject = digest(repr(sorted((position(name), key) for name, key in keys.items())))
        if self.options.confirm_slots:
            self.change.decisions.append(Decision(subject, "confirm-slots", "yes"))
            return
        if is_remembered and self.stage.recall(subject):
            return
        text = Message(
            "{file} names its questions only by their place. Did every student get those of "
            "{bank!r} in this order?",
            file=self.results.name,
            bank=self.content.parts[bank].id,
        )
        if self.results.slots:
            remedy = Message(
                "If Moodle shuffled them or drew some at random, add its responses report, with "
                "the question text, together with this file."
            )
        else:
            remedy = Message("If not, put each question's id or text in the file.")
        ordered = sorted(keys, key=position)[:_MOST_LINES]
        lines = [
            f"{n}: {self.content.parts[keys[n]].id}  {self._opening(keys[n])}" for n in ordered
        ]
        is_whole = len(keys) == len(self.banks[bank]) and not self.results.slots
        label = Message("Every student had the questions in this order")
        yes = Choice(label, "confirm-slots", recommended=is_whole)
        raise Unanswered(OpenQuestion(Message.joined([text, remedy]), (yes,), (), tuple(lines)))

    def _each_alone(self, found: Mapping[str, list[Part]]) -> Keys:
        unclear = {name: parts for name, parts in found.items() if len(parts) > 1}
        if unclear and self.bank is None:
            name, parts = next(iter(unclear.items()))
            raise Unanswered(self._which_bank({part.owner: {name: part.key} for part in parts}))
        return {name: parts[0].key for name, parts in found.items() if name not in unclear}

    def _labels(self, names: Sequence[str]) -> list[str]:
        """The file's own names for the quizzes that have any of these questions."""
        return list(dict.fromkeys(q for name in names for q in self._quizzes.get(name, ())))

    @cached_property
    def _quizzes(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for name, quiz in dict.fromkeys((a.exercise, a.quiz) for a in _places(self.results)):
            found.setdefault(name, []).append(quiz)
        return found

    def _resolve_each_quiz(
        self, labels: Sequence[str], names: Sequence[str], readings: Mapping[int, Keys], keys: Keys
    ) -> tuple[Results, Keys]:
        """A workbook may have a tab for each quiz, and number the questions of each from 1."""
        for label in labels:
            bank = self.choose_bank(readings, label=label)
            keys |= {
                f"{label}: {n}": key for n, key in self._accepted(bank, readings[bank]).items()
            }
        shared = set(names)

        def renamed(answer: Answer) -> str:
            return (
                f"{answer.quiz}: {answer.exercise}"
                if answer.exercise in shared
                else answer.exercise
            )

        return with_names(self.results, renamed), keys

    def _opening(self, key: int) -> str:
        return " ".join(self.content.exercises[self.content.parts[key].id].text.split())[:70]


def names_in(results: Results) -> list[str]:
    """Every name that the file has for a question."""
    return list(dict.fromkeys(answer.exercise for answer in _places(results)))


def with_names(results: Results, name: Callable[[Answer], str]) -> Results:
    """The results with each answer's question named anew, less those that get no name."""

    def renamed(answers: Iterable[Answer]) -> list[Answer]:
        return [answer._replace(exercise=own) for answer in answers if (own := name(answer))]

    missing = [
        place._replace(answer=answer)
        for place in results.missing
        for answer in renamed([place.answer])
    ]
    answers, unmarked = renamed(results.answers), renamed(results.unmarked)
    return replace(results, answers=answers, unmarked=unmarked, missing=missing)


def sitting_of(answer: Answer) -> object:
    return answer.student, answer.time, answer.quiz


def position(name: str) -> int:
    """The number in a name such as "Q. 7", or 0."""
    return next((int(word) for word in name_words(name) if word.isdecimal() and len(word) < 7), 0)


def _places(results: Results) -> Iterator[Answer]:
    yield from results.answers
    yield from results.unmarked
    yield from (place.answer for place in results.missing)


def _counts_up(names: Sequence[str]) -> bool:
    """Whether names such as 1, 2, 3 or Q1, Q2 could be places in a quiz."""
    numbers = {loose_name(name) for name in names}
    return "1" in numbers and all(map(str.isdecimal, numbers))


def _holds(name: Sequence[str], part: Sequence[str]) -> bool:
    return any(name[start : start + len(part)] == part for start in range(len(name)))


def _is_copy(answer: Answer, row: Row) -> bool:
    day = answer.time and work.day_of(answer.time)
    is_other_day = day and row.time is not None and row.time // work.DAY != day
    return not is_other_day and is_same_score(answer.score, row.score)


def _loose_names(snapshot: Snapshot) -> dict[str, list[Part]]:
    found: dict[str, list[Part]] = {}
    for name, part in snapshot.live("exercise").items():
        for alias in {loose_name(part.aliases[0]), loose_name(snapshot.exercises[name].title)} - {
            ""
        }:
            found.setdefault(alias, []).append(part)
    for part in filter(whole_number, snapshot.live("exercise").values()):
        namesakes = found.setdefault(whole_number(part), [])
        if all(other.owner != part.owner for other in namesakes):
            namesakes.append(part)
    return found
