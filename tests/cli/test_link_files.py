import shutil

import pytest

from reread.sample import BOOK, QUESTIONS

LEXICAL = ("--method", "lexical")
GIFT = (
    "::osmosis::What crosses a partially permeable membrane in osmosis?{=water ~salt}\n\n"
    "::other::Who composed Tosca?{=Puccini ~Verdi}\n"
)


@pytest.fixture
def quiz(tmp_path):
    (path := tmp_path / "quiz.txt").write_text(GIFT)
    return path


def test_annotating_in_place_twice_gives_one_note_for_the_sure_link(cli, quiz, tmp_path):
    page = tmp_path / "review.html"
    for extra in (["--with-passage"], ["--review", page]):
        code, _, err = cli("link", BOOK, quiz, *LEXICAL, "--annotate", quiz, *extra)
        assert code == 0
        assert quiz.read_text().count("reread-note") == 1 + (len(extra) == 1)
    assert "notes in 1 of 2 questions. Left out 1 doubtful link." in err
    assert "build a new quiz from the copies" in " ".join(err.split())
    assert "Reread 1.3, Membranes, diffusion and osmosis" in quiz.read_text()
    assert page.read_text("utf-8").index("Tosca") < page.read_text("utf-8").index("What crosses")


def test_several_banks_with_the_same_ids_go_to_a_folder(cli, quiz, tmp_path):
    (folder := tmp_path / "out").mkdir()
    second = shutil.copy(quiz, tmp_path / "second.txt")
    assert cli("link", BOOK, quiz, second, *LEXICAL, "--annotate", folder)[0] == 0
    assert [path.read_text().count("Reread 1.3") for path in folder.iterdir()] == [1, 1]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([QUESTIONS, "--annotate", "out"], "no place for feedback"),
        (["--annotate", "out"], "needs one bank"),
        (["quiz.txt", "--review", "quiz.txt"], "also an input"),
        (["quiz.txt", "--annotate", "out", "-o", "out"], "written twice"),
        (["quiz.txt", "--with-passage"], "goes with --annotate"),
    ],
)
def test_mistakes_are_refused_before_anything_is_written(
    cli, quiz, monkeypatch, arguments, message
):
    monkeypatch.chdir(quiz.parent)
    code, _, err = cli("link", BOOK, *arguments)
    assert (code != 0, message in err) == (True, True)
    assert ([path.name for path in quiz.parent.iterdir()], quiz.read_text()) == (["quiz.txt"], GIFT)


def test_column_options(cli, tmp_path):
    (path := tmp_path / "q.csv").write_text("Clave,Enunciado\np7,What is osmosis?\n")
    named = ("--question-column", "Enunciado", "--id-column", "Clave")
    assert cli("link", BOOK, path, *LEXICAL, *named)[1].startswith("p7 ")


def test_a_shelf_goes_on_past_a_book_that_fails(cli, quiz, tmp_path):
    (shelf := tmp_path / "shelf").mkdir()
    (shelf / "a.md").write_text("")
    shutil.copy(BOOK, shelf / "b.md")
    code, out, err = cli("link", "--shelf", shelf, quiz, *LEXICAL, "--top", 1, "--format", "csv")
    assert out.splitlines()[1].startswith("osmosis,1,b.md,1.3,")
    assert (code, "1 of 2 books failed:\n  a.md: " in err) == (1, True)
