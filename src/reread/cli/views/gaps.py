"""Gaps, laid out for people."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from textwrap import wrap

from rich.cells import set_cell_size

from reread.cli.output import Output, records
from reread.cli.tables import clipped, one_line
from reread.cli.terminal import counted
from reread.content import Answer, Exercise
from reread.reports.rows import GAP_COLUMNS, GapRow
from reread.stats import sigmoid

_EVIDENCE = ("exercise", "score", "time", "quiz", "response")
_STEPS = {
    "class": "the class on this topic",
    "overall": "this student on all topics",
    "chapter": "this student in this chapter",
    "topic": "this student on this topic",
}


def show_gaps(out: Output, rows: Sequence[GapRow]) -> None:
    layout = _one_student if len({row.student for row in rows}) == 1 else _by_topic
    out.rows(GAP_COLUMNS, records(rows, GAP_COLUMNS), lambda width: layout(rows, width))


def show_evidence(out: Output, rows: Sequence[GapRow], exercises: Mapping[str, Exercise]) -> None:
    """In CSV and JSON, a row for each answer under each topic that it counts for."""
    terms = list(dict.fromkeys(name for row in rows for name in row.terms))
    found = [
        figures
        | {f"term_{name}": round(row.terms.get(name, 0), 3) for name in terms}
        | answer._asdict()
        | {"time": answer.time and answer.time.isoformat(" ", "seconds")}
        for row, figures in zip(rows, map(dict, records(rows, GAP_COLUMNS)), strict=True)
        for answer in row.evidence
    ]
    columns = [*GAP_COLUMNS, *(f"term_{name}" for name in terms), *_EVIDENCE]
    out.rows(columns, found, lambda width: "\n".join(_traces(rows, exercises, width)))


def summary(rows: Sequence[GapRow]) -> str:
    students = len({row.student for row in rows})
    if not any(row.answers for row in rows):
        return "There are no answers to judge by. Add them with `reread add COURSE results FILE`."
    counts = Counter(row.status for row in _narrowest(rows))
    return (
        f"{counted(students, 'student')}: {counted(counts['gap'], 'gap')}, {counts['ok']:,} ok, "
        f"{counts['unknown']:,} with too few answers to tell."
    )


def _narrowest(rows: Sequence[GapRow]) -> list[GapRow]:
    """The rows with answers, less those that only sum up the topics under them."""
    below: Counter[tuple[str, str]] = Counter()
    for row in rows:
        below[row.student, row.parent] += row.answers
    return [row for row in rows if row.answers > below[row.student, row.topic]]


def _by_topic(rows: Sequence[GapRow], width: int) -> str:
    topics: dict[str, list[GapRow]] = {row.topic: [] for row in rows}
    for row in _narrowest(rows):
        topics[row.topic].append(row)
    lines = []
    for own in filter(None, topics.values()):
        stuck = sorted((row for row in own if row.status == "gap"), key=lambda row: row.mastery)
        unknown = sum(row.status == "unknown" for row in own)
        count = f"{len(stuck)} of {len(own)} stuck" + (f", {unknown} unknown" if unknown else "")
        room = width - len(count) - 2
        lines.append(f"{set_cell_size(clipped(own[0].label, room), room)}  {count}")
        names = [f"{one_line(row.name)} {row.mastery:.0%}".replace(" ", "\0") for row in stuck]
        wrapped = wrap(", ".join(names), width - 4, break_on_hyphens=False)
        lines += ["    " + line.replace("\0", " ") for line in wrapped]  # no name is split
    return "".join(f"{line}\n" for line in lines)


def _one_student(rows: Sequence[GapRow], width: int) -> str:
    reached = [row for row in rows if row.answers]
    if not reached:
        return ""
    depths: dict[str, int] = {}
    room = width - 38
    lines = [
        f"{set_cell_size(clipped(rows[0].name, room), room)}  mastery    range  answers  status"
    ]
    lines.append("─" * width)
    for row in reached:
        depth = depths[row.topic] = depths.get(row.parent, -1) + 1
        indent = " " * min(2 * depth, room - 2)
        label = set_cell_size(indent + clipped(row.label, room - len(indent)), room)
        span = f"{row.low * 100:.0f}–{row.high:.0%}"
        status = "GAP" if row.status == "gap" else row.status
        lines.append(f"{label}  {row.mastery:7.0%} {span:>8}  {row.answers:7}  {status}")
    return "\n".join(lines) + "\n"


def _traces(rows: Sequence[GapRow], exercises: Mapping[str, Exercise], width: int) -> Iterator[str]:
    """Each term moves the log-odds, and is shown with the mastery that it leaves."""
    narrowest = {(row.student, row.topic) for row in _narrowest(rows)}
    for row in filter(lambda row: row.answers, rows):
        lines = [
            clipped(f"{row.name}: {row.label}", width),
            f"  {row.status}: mastery {row.mastery:.0%}, probably {row.low:.0%} to "
            f"{row.high:.0%}, from {counted(row.answers, 'answer')}",
        ]
        for (name, value), total in zip(
            row.terms.items(), accumulate(row.terms.values()), strict=True
        ):
            if value:
                step = f"{_STEPS.get(name, name):30} {value:+z6.2f}"
                lines.append(f"    {step}  gives {round(sigmoid(total), 3):4.0%}")
        if (row.student, row.topic) in narrowest:
            lines += [_answer(answer, exercises, width) for answer in row.evidence]
        else:
            lines.append("  Its answers stand under its topics, below.")
        yield "\n".join(lines) + "\n"


def _answer(answer: Answer, exercises: Mapping[str, Exercise], width: int) -> str:
    mark = {0.0: "wrong", 1.0: "right"}.get(answer.score, f"{answer.score:.0%}")
    when = answer.time.date().isoformat() if answer.time else answer.quiz
    text = f"{when} {answer.exercise} {exercises[answer.exercise].text}"
    return f"  {mark:>5}  {clipped(text, width - 9)}"
