import json

import pytest

from reread import sample
from reread.evaluation.links import LabelledBook, deal

BOOK = (
    "# 1 All\n\n## 1.1 Cells\n\nOsmosis moves water into cells.\n\n## 1.2 Rocks\n\n"
    "Granite is a hard rock.\n\n## 1.3 Stars\n\nThe Sun is a star.\n\n## 1.4 Song\n\nBirds sing.\n"
)
QUESTIONS = "id,question\na,What is osmosis?\nb,Is granite hard?\nc,Osmosis in granite or a star?\n"
LABELS = "id,section,kind\na,1.1,quiz\nb,1.2,quiz\nc,1.4,study\n"


@pytest.fixture
def evaluate(cli, tmp_path):
    for name, text in {"book.md": BOOK, "questions.csv": QUESTIONS, "answers.csv": LABELS}.items():
        (tmp_path / name).write_text(text)
    return lambda *arguments: cli("evaluate", "links", *arguments, "--method", "lexical")


def test_figures_by_kind(evaluate, tmp_path):
    rows = {row["kind"]: row for row in json.loads(evaluate(tmp_path, "--format", "json")[1])}
    assert [rows[kind]["recall_3"] for kind in ("all", "quiz", "study")] == [0.6667, 1, 0]
    assert rows["all"]["mrr"] == 0.75
    assert (rows["all"]["recall_1_low"], rows["all"]["recall_1_high"]) == (0.2077, 0.9385)


def test_the_table_fits_80_columns(evaluate, tmp_path):
    out = evaluate(tmp_path, tmp_path)[1]
    assert ".667 (.208–.939)" in out
    assert max(map(len, out.splitlines())) <= 80


def test_misses_from_separate_files(evaluate, tmp_path):
    files = [tmp_path / "book.md", tmp_path / "questions.csv", "--labels", tmp_path / "answers.csv"]
    [miss] = json.loads(evaluate(*files, "--misses", "--format", "json")[1])
    assert (miss["exercise"], miss["right"], miss["rank"]) == ("c", "1.4 Song", 4)


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ("id,section\na,9.9\n", "'9.9'"),
        ("id,section\nz,1.1\n", "No question"),
        (LABELS + "a,1.2,quiz", "line 5"),
    ],
)
def test_labels_that_do_not_fit_are_named(evaluate, tmp_path, labels, message):
    (tmp_path / "answers.csv").write_text(labels)
    code, _, err = evaluate(tmp_path)
    assert code == 1
    assert message in err


def test_quizzes_keep_to_one_chapter_and_labels_stay_hidden(cli, sample_book, sample_questions):
    quizzes = deal(LabelledBook.of("sample", sample_book, sample_questions), 5)
    chapters = {(quizzes[q.id], q.section[0]) for q in sample_questions}
    assert len(chapters) == len(set(quizzes.values())) == 12

    def recall(size):
        options = ("--quiz-size", size, "--method", "lexical", "--format", "json")
        out = cli("evaluate", "links", sample.BOOK, sample.QUESTIONS, *options)[1]
        return json.loads(out)[0]["recall_1"]

    assert recall(1) <= recall(15)
    assert recall(1) < 1
