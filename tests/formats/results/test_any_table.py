import contextlib
import csv
import io
import zipfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reread.errors import InputError, LimitError
from reread.formats import results as formats
from reread.formats.io.source import Source
from reread.formats.lists.scores import read_scores
from reread.formats.lists.students import read_students
from reread.formats.lists.topics import read_topics
from reread.formats.results.options import ResultOptions
from reread.formats.results.reader import preview_results, read_results
from reread.formats.tables.roles import ROLES

SAMPLES = Path(__file__).with_name("samples")
EXPORTS = [path.read_text("utf-8") for path in sorted(SAMPLES.glob("*.csv"))]

quick = settings(derandomize=True, deadline=None, max_examples=80)


def source(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter).writerows(rows)
    return Source(Path("results.csv"), text.getvalue().encode())


def ods(rows):
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
        for name in ("office", "table", "text")
    )
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        archive.writestr(
            "content.xml",
            f"<office:document-content {spaces}><office:body><office:spreadsheet>"
            f'<table:table table:name="Blad1">{rows}</table:table>'
            "</office:spreadsheet></office:body></office:document-content>",
        )
    return data.getvalue()


def ods_row(*cells, down=1, across=1):
    cell = (
        f'<table:table-cell table:number-columns-repeated="{across}" office:value-type="string">'
        "<text:p>{}</text:p></table:table-cell>"
    )
    row = f'<table:table-row table:number-rows-repeated="{down}">'
    return row + "".join(map(cell.format, cells)) + "</table:table-row>"


def test_ods_is_told_by_its_content(scores):
    assert scores(ods(ods_row("Namn", "1") + ods_row("Åsa", "0,5"))) == {"Åsa": {"1": 0.5}}


def test_huge_and_damaged_workbooks_are_refused(results, workbook):
    with pytest.raises(LimitError, match="cells"):
        results(ods(ods_row("1", down=1_000_000, across=1000)))
    with pytest.raises(LimitError, match="cells"):
        results(workbook({"7A": [["Name"], *[[]] * 2000, {"XFD": 1}]}))
    with pytest.raises(InputError, match="cut short"):
        results(workbook({"7A": [["Name", "Q1"], ["Al", 1]]})[:-200])


@pytest.mark.parametrize(
    ("text", "is_results"),
    [
        ("student,exercise,correct\ns1,q1,1\n", True),
        ("Name,Q1,Q2\nAl,1,0\n", True),
        ("student,osmosis\ns1,1\n", True),
        ("Question,Al,Bo\nQ1,1,0\n", True),
        ("id,question,correct\nq1,Is ice wet?,true\nq2,Is it hot?,false\n", False),
        ("name,question,a,b,correct\nSum,What is 1+1?,1,2,2\n", False),
        ("question,a,b,answer\nWhat is 1+1?,1,2,2\n", False),
        ("question,section,points\nWhat is 1+1?,1.1,2\n", False),
        ("id,name,class\n7,Al,7A\n", False),
        ("id,title,description\n1,Cells,What life is made of\n", False),
        ("# Book\n\n| Name | 1 | 2 |\n|---|---|---|\n| Al | 1 | 0 |\n", False),
        ("# Files\n\n```\nstudent,exercise,correct\ns1,q1,1\n```\n", False),
        ('Students\n\nThey read, write, and say "so\nWhy? Nobody knows.\n', False),
    ],
)
def test_only_results_are_taken_for_results_unasked(text, is_results):
    given = Source(Path("file"), text.encode())
    assert any(f.fits(given) for f in formats.FORMATS if not f.on_request) == is_results


@quick
@given(
    st.integers(1, 5).flatmap(
        lambda width: st.lists(
            st.lists(st.sampled_from([0, 0.25, 1, None]), min_size=width, max_size=width),
            min_size=1,
            max_size=6,
        )
    ),
    st.sampled_from(",;\t"),
    st.sampled_from(".,"),
    st.sampled_from([[], [["Test 3"], []], [["Biology", "autumn"]]]),
)
def test_every_layout_of_one_class_gives_the_same_answers(grid, delimiter, decimal, title):
    names = [f"Åsa O'Ek, {'I' * i}" for i in range(1, len(grid) + 1)]
    labels = [f"Q{i}" for i in range(1, len(grid[0]) + 1)]
    cells = {
        (name, label): score
        for name, row in zip(names, grid, strict=True)
        for label, score in zip(labels, row, strict=True)
    }

    def cell(key, most=1):
        return "" if cells[key] is None else f"{cells[key] * most:g}".replace(".", decimal)

    layouts = [
        [["student", "exercise", "score"], *([*key, cell(key)] for key in cells)],
        [["Name", *labels], *([n, *(cell((n, q)) for q in labels)] for n in names)],
        [["Question", "Max", *names], *([q, 6, *(cell((n, q), 6) for n in names)] for q in labels)],
    ]
    wanted = {key: score for key, score in cells.items() if score is not None}
    for rows in layouts:
        read = read_results(source(title + rows, delimiter))
        assert {(a.student, a.exercise): a.score for a in read.answers} == wanted
        assert [student.id for student in read.students] == names


WORDS = [
    *("student", "name", "id", "title", "parent", "exercise", "question", "score", "max", "time"),
    *("date", "Q1", "2a (3 p)", "Average", "key", "State", "Started", "Grade/3", "Q. 1 /2"),
    *("Response 1", "Question 1", "1: Why?", "Why", "Why [Score]", "", "1", "0", "2", "-1", "x"),
    *("-", "1/0", "1 / 2", "2/3/2026", "2026-03-14", "a: b; c"),
    *("Total", "Timestamp", "TRUE", "Stu1", "PriKey1", "Points1", "Auto Score 1", "version"),
    *("Username", "Manual Score", "A [Total Pts: 2] |1", "SIS Login ID", "A (1)", "14 May 2026"),
]


@settings(quick, max_examples=200)
@given(st.lists(st.lists(st.sampled_from(WORDS) | st.text(max_size=4), max_size=6), max_size=5))
def test_any_table_gives_scores_in_range_or_a_message(rows):
    for read in (read_students, read_scores, read_topics):
        with contextlib.suppress(InputError):
            read(source(rows))
    with contextlib.suppress(InputError):
        read = read_results(source(rows))
        known = {student.id for student in read.students}
        assert all(0 <= a.score <= 1 and a.student in known for a in read.answers)


def test_prose_is_refused_even_when_results_are_asked_for(results):
    with pytest.raises(InputError, match="holds no results"):
        results("Cells are small, and they hold much water.\nThey swell, or they shrink in salt.\n")


@settings(quick, max_examples=200)
@given(st.data())
def test_any_roles_on_any_export_give_scores_in_range_or_a_message(data):
    rows = [*csv.reader(io.StringIO(data.draw(st.sampled_from(EXPORTS))))]
    for _ in range(data.draw(st.integers(0, 3))):
        row = data.draw(st.sampled_from(rows))
        row[data.draw(st.integers(0, len(row) - 1))] = data.draw(st.sampled_from(WORDS))
    names = st.sampled_from(["*", *(f"#{i}" for i in range(1, len(rows[0]) + 1))])
    roles = st.dictionaries(names, st.sampled_from([*ROLES, "mark/2"]), max_size=3)
    options = ResultOptions(roles=data.draw(roles))
    assert preview_results(source(rows), options)
    with contextlib.suppress(InputError):
        read = read_results(source(rows), options)
        known = {student.id for student in read.students}
        assert all(0 <= a.score <= 1 and a.student in known for a in read.answers)


@pytest.mark.parametrize("delimiter", ",;\t")
@pytest.mark.parametrize(
    "cell", ["a; b; c; d", "x = 1;\ny = 2;\nz = 3;", "a, b,\nc, d,\ne, f", "x | y"]
)
def test_delimiters_inside_cells_are_not_taken_for_the_files(delimiter, cell):
    rows = [["Name", "Q1", "Q2"], *([f"Al {i}", cell, cell] for i in range(40))]
    assert len(read_results(source(rows, delimiter)).unmarked) == 80
