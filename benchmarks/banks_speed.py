"""CPU seconds to read and to annotate simulated banks of 1,000 and 10,000 questions.

python benchmarks/banks_speed.py
"""

import io
import tempfile
import time
import zipfile
from html import escape
from pathlib import Path

from openpyxl import Workbook

from reread.formats import read_questions
from reread.formats.banks.writing import annotate

LETTERS = "ABCD"


def questions(count: int) -> list[tuple[int, str, str, list[str]]]:
    """Number, text, HTML and four choices. Every fifth has bold type and a formula."""
    found = []
    for n in range(count):
        text = f"Which of these crosses the membrane of cell {n} when it is put in pure water?"
        html = f"<p>{text}{' Assume <b>only</b> that H<sub>2</sub>O moves.' * (n % 5 == 0)}</p>"
        found.append((n, text, html, [f"substance {n} of kind {kind}" for kind in LETTERS]))
    return found


def moodle(count: int) -> str:
    def field(name: str, html: str, more: str = "") -> str:
        return f'<{name} format="html"{more}><text><![CDATA[{html}]]></text></{name}>\n'

    items = (
        f'<question type="multichoice"><name><text>q{n}</text></name>\n'
        + field("questiontext", html)
        + field("generalfeedback", "")
        + field("incorrectfeedback", "<p>Your answer is incorrect.</p>")
        + "".join(
            field("answer", f"<p>{choice}</p>", f' fraction="{100 * (i == 0)}"')
            for i, choice in enumerate(choices)
        )
        + "</question>\n"
        for n, _, html, choices in questions(count)
    )
    return f"<quiz>\n{''.join(items)}</quiz>"


def gift(count: int) -> str:
    return "".join(
        f"::q{n}::[html]{html}{{\n=" + "\n~".join(choices) + "\n}\n\n"
        for n, _, html, choices in questions(count)
    )


def aiken(count: int) -> str:
    return "".join(
        f"{text}\n" + "".join(map("{}. {}\n".format, LETTERS, choices)) + "ANSWER: A\n\n"
        for _, text, _, choices in questions(count)
    )


def qti_1(count: int) -> str:
    def material(html: str) -> str:
        return f'<material><mattext texttype="text/html">{escape(html)}</mattext></material>'

    items = (
        f'<item ident="q{n}"><presentation>{material(html)}<response_lid ident="r"><render_choice>'
        + "".join(
            f'<response_label ident="{i}">{material(choice)}</response_label>'
            for i, choice in enumerate(choices)
        )
        + "</render_choice></response_lid></presentation><resprocessing><respcondition>"
        '<conditionvar><varequal respident="r">0</varequal></conditionvar><setvar>100</setvar>'
        "</respcondition></resprocessing></item>\n"
        for n, _, html, choices in questions(count)
    )
    return f"<questestinterop><assessment>{''.join(items)}</assessment></questestinterop>"


def qti_2(count: int) -> bytes:
    with zipfile.ZipFile(file := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for n, _, html, choices in questions(count):
            offered = map(
                '<simpleChoice identifier="{}">{}</simpleChoice>'.format, LETTERS, choices
            )
            archive.writestr(
                f"q{n}.xml",
                f'<assessmentItem identifier="q{n}"><responseDeclaration identifier="RESPONSE">'
                "<correctResponse><value>A</value></correctResponse></responseDeclaration>"
                f'<itemBody>{html}<choiceInteraction responseIdentifier="RESPONSE">'
                f"{''.join(offered)}</choiceInteraction></itemBody>"
                '<responseProcessing template="match_correct"/></assessmentItem>',
            )
    return file.getvalue()


def xlsx(count: int) -> bytes:
    book = Workbook()
    book.active.append(["id", "question", *LETTERS, "answer"])
    for n, text, _, choices in questions(count):
        book.active.append([n, text, *choices, "A"])
    book.save(file := io.BytesIO())
    return file.getvalue()


def best_of_three(work, *arguments) -> float:
    times = []
    for _ in range(3):
        start = time.process_time()
        work(*arguments)
        times.append(time.process_time() - start)
    return min(times)


def main() -> None:
    print(f"{'':8}{'1,000':>8}{'10,000':>8}{'ratio':>8}{'annotate':>10}")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "bank")
        for make in (moodle, gift, aiken, qti_1, qti_2, xlsx):
            seconds = []
            for count in (1_000, 10_000):
                data = made.encode() if isinstance(made := make(count), str) else made
                path.write_bytes(data)
                seconds.append(best_of_three(read_questions, path))
            notes = {exercise.id: "Reread 4.2, Osmosis" for exercise in read_questions(path)}
            assert len(notes) == count
            line = (
                f"{make.__name__:8}{seconds[0]:8.2f}{seconds[1]:8.2f}{seconds[1] / seconds[0]:8.1f}"
            )
            if make not in (aiken, xlsx):
                line += f"{best_of_three(annotate, data, notes):10.2f}"
            print(line, flush=True)


if __name__ == "__main__":
    main()
