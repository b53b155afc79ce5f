"""Tell a file's answers from those already stored: new, known, or marked again."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from reread.content import Answer
from reread.course.outcome import some
from reread.errors import InputError
from reread.store.codec import storable, to_json, to_micros
from reread.store.work import Row, identity, sitting

_SAME = 5e-4  # exports round a third in different ways


def as_rows(
    answers: Sequence[Answer], keys: Mapping[str, int], quiz: str, imported: int
) -> list[Row]:
    """One student's answers, oldest first. `keys` has each question's key by the file's id."""
    rows, tries = [], dict[object, int]()
    moment = next((to_micros(a.time) for a in answers if a.time), imported)
    for _, name, score, when, own_quiz, own_id, response, points, most, concepts, kind in answers:
        if (exercise := keys.get(name)) is None:
            continue
        time = to_micros(when) if when else None
        moment = moment if time is None else time
        if own_quiz:
            own_quiz = storable(f"{quiz}: {own_quiz}" if quiz and quiz != own_quiz else own_quiz)
        place = exercise, sitting(time, own_quiz or quiz)
        tries[place] = occurrence = tries.get(place, -1) + 1
        rows.append(
            Row(
                0, 0, None, exercise, own_id and storable(own_id), time, own_quiz or quiz,
                occurrence, moment, score, response and storable(response), points, most,
                to_json(concepts) if concepts else "", kind,
            )
        )  # fmt: skip
    return rows


@dataclass
class Sitter:
    """One student's stored answers and readings, the file's answers, and those to write."""

    stored: list[Row]
    read: list[Any]
    given: list[Row]
    new: list[Row] = field(default_factory=list)
    regraded: list[Row] = field(default_factory=list)


def _unnamed(row: Row) -> bool:
    return row.time is None and not row.quiz and not row.source_id


def recognise_first_tab(sitters: Collection[Sitter], file: str) -> None:
    """A workbook's only tab was stored under the file's name. Beside a second, it has its own."""
    known = [s for s in sitters if any(r.quiz == file and r.time is None for r in s.stored)]
    tab = next((row.quiz for s in known for row in s.given if row.time is None), "")
    if not tab or any(row.quiz == tab for s in known for row in s.stored):
        return
    agree = Counter[bool]()
    for sitter in known:
        marks = {(r.exercise, r.occurrence): r.score for r in sitter.stored if r.quiz == file}
        for row in sitter.given:
            if row.quiz == tab and (row.exercise, row.occurrence) in marks:
                agree[_among(row.score, [marks[row.exercise, row.occurrence]])] += 1
    several = any(row.quiz != tab for s in known for row in s.given)
    if several and agree[True] > 9 * agree[False]:
        for sitter in sitters:
            sitter.given = [r._replace(quiz=file) if r.quiz == tab else r for r in sitter.given]


def name_sittings(sitters: Iterable[Sitter], file: str) -> None:
    """Give undated answers a quiz: the stored one that they repeat, else the file's name."""
    affected = [s for s in sitters if any(map(_unnamed, s.given))]
    repeated: list[list[list[str]]] = []
    overlaps, conflicts = Counter[str](), set[str]()
    for sitter in affected:
        marks: dict[tuple[int, int], dict[str, list[float]]] = {}
        for row in sitter.stored:
            if row.time is None:
                own = marks.setdefault((row.exercise, row.occurrence), {})
                own.setdefault(row.quiz, []).append(row.score)
        repeated.append([])
        for row in filter(_unnamed, sitter.given) if marks else ():
            quizzes = marks.get((row.exercise, row.occurrence), {})
            overlaps.update(quizzes.keys())
            conflicts.update(q for q, scores in quizzes.items() if not _among(row.score, scores))
            repeated[-1].append(list(quizzes))
    agreeing = [quiz for quiz in overlaps if quiz not in conflicts]
    fresh = agreeing[0] if len(agreeing) == 1 else file
    for sitter, quizzes_of in zip(affected, repeated, strict=True):
        pending = iter(quizzes_of)
        for index, row in enumerate(sitter.given):
            if _unnamed(row):
                names = next(pending, [])
                quiz = next((q for q in names if q not in conflicts), None) if names else fresh
                if quiz is None:
                    raise InputError(
                        f"{file} has no dates, and other marks than {some(names)} for the same "
                        "students and questions. If it is a retake, give it a new name with "
                        f"--quiz NAME. If it corrects the marks, add --quiz {names[-1]!r}."
                    )
                sitter.given[index] = Row._make((*row[:6], quiz, *row[7:]))


def reconcile(sitters: Iterable[Sitter]) -> tuple[list[int], int]:
    """Sort each student's given rows into new and regraded.

    Gives the keys of the stored rows that the file repeats, and the number of marks left alone
    because the file is an older export: each mark that it would change was superseded before.
    """
    repeats: list[int] = []
    regrades: list[tuple[Sitter, Row]] = []
    reverted: list[int] = []
    for sitter in sitters:
        if not sitter.stored and not any(row.source_id for row in sitter.given):
            sitter.new = sitter.given
            continue
        versions: dict[object, list[Row]] = {}
        for row in sitter.stored:
            versions.setdefault(identity(row), []).append(row)
        by_sitting = {_sat(held[-1]): held for held in versions.values()}
        for own, row in {identity(row): row for row in sitter.given}.items():
            held = versions.get(own) or by_sitting.get(_sat(row))
            if not held or (row.source_id and held[-1].source_id and own not in versions):
                sitter.new.append(row)
            elif _among(row.score, [held[-1].score]) or _is_inferred(row, held[-1]):
                repeats.append(held[-1].key)
            else:
                regrades.append((sitter, _regraded(held[-1], row)))
                reverted += [old.key for old in held if _among(row.score, [old.score])][-1:]
    if len(reverted) == len(regrades):
        return repeats + reverted, len(reverted)
    for sitter, row in regrades:
        sitter.regraded.append(row)
    return repeats, 0


def _sat(row: Row) -> object:
    """One export may have the ids that another lacks."""
    return row.exercise, sitting(row.time, row.quiz), row.occurrence


def _among(score: float, scores: Iterable[float]) -> bool:
    return any(abs(score - other) < _SAME for other in scores)


def _is_inferred(row: Row, stored: Row) -> bool:
    """A mark worked out from a response never overrules the points that were awarded for it."""
    return bool(row.time and row.response) and row.points is None and stored.points is not None


def _regraded(stored: Row, row: Row) -> Row:
    return stored._replace(
        score=row.score,
        points=row.points,
        most_points=row.most_points,
        response=row.response or stored.response,
    )
