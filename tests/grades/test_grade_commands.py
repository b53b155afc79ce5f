import csv
import json

import pytest
from lxml import etree

from reread import sample

LOM = {"l": "http://ltsc.ieee.org/xsd/LOM"}
TEXT = (
    "Plants make glucose by photosynthesis. Chlorophyll in the chloroplasts of a leaf absorbs "
    "light, and carbon dioxide enters through the stomata. Water comes from the roots, and the "
    "leaf gives off oxygen, which animals need for respiration."
)


@pytest.fixture
def two(lines):
    return lines(
        [
            {"id": "a", "title": "Leaves </script> & \x01", "text": TEXT},
            {"id": "b", "title": "Stub", "text": ""},
        ]
    )


def rows(cli, *arguments):
    code, out, err = cli(*arguments, "--format", "json")
    assert code == 0, err
    return json.loads(out)


def test_rows_have_a_grade_or_a_reason(cli, two):
    _, out, err = cli("grade", "predict", two, "--format", "csv")
    first, second = csv.DictReader(out.splitlines())
    assert list(first)[:4] == ["id", "grade", "low", "high"]
    assert int(first["low"]) < int(first["grade"]) < int(first["high"])
    assert (second["grade"], second["reason"][:21]) == ("", "can't tell: too short")
    assert "Can't tell 1 of 2" in err
    assert "can't tell" in cli("grade", "predict", two)[1]


def test_a_region_changes_the_grade_and_not_the_age(cli, two):
    england, sweden = (
        rows(cli, "grade", "predict", two, "--region", r)[0] for r in ("GB-ENG", "SE")
    )
    assert (england["grade"] - sweden["grade"], england["ages"]) == (2, sweden["ages"])


def test_documents_folders_and_pages(cli, tmp_path, server, caplog):
    (tmp_path / "unit").mkdir()
    (tmp_path / "unit" / "leaves.md").write_text(f"# Leaves\n\n{TEXT}")
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.4 nothing")
    server.reply = f"<html><title>Leaves</title><body><article><p>{TEXT}</p></article></html>"
    file, page = rows(cli, "grade", "predict", tmp_path, server.url)
    assert file["id"].endswith("leaves.md")
    assert (page["url"], page["grade"]) == (server.url, file["grade"])
    assert "broken.pdf" in caplog.text
    assert len(rows(cli, "grade", "predict", sample.BOOK)) == 1
    assert len(rows(cli, "grade", "predict", sample.BOOK, "--sections")) > 5


def test_university_has_a_number_and_a_name(cli, lines):
    text = (
        "The kernel of a homomorphism is a normal subgroup, and its cosets form the quotient "
        "group. By the isomorphism theorem, that quotient is isomorphic to the image of the map."
    )
    path = lines([{"id": "a", "title": "Quotient groups", "text": text}])
    (row,) = rows(cli, "grade", "predict", path, "--region", "GB-ENG")
    assert (row["grade"], row["stage"], row["ages"]) == (14, "university", "18-")
    assert "13 stands for university" in cli("grade", "predict", path)[1]
    record = json.loads(cli("grade", "predict", path, "--format", "lrmi")[1])
    assert record["educationalLevel"][0]["name"] == "University"
    assert "higher education" in cli("grade", "predict", path, "--format", "lom")[1]


def test_book_picks_one_of_several(cli, tmp_path):
    (tmp_path / "collections").mkdir()
    for name in ("leaves", "roots"):
        (tmp_path / "modules" / name).mkdir(parents=True)
        (tmp_path / "modules" / name / "index.cnxml").write_text(
            f'<document xmlns="http://cnx.rice.edu/cnxml"><title>On {name}</title>'
            f'<content><para id="p">{TEXT}</para></content></document>'
        )
        (tmp_path / "collections" / f"{name}.collection.xml").write_text(
            '<collection xmlns="http://cnx.rice.edu/collxml" xmlns:md="http://cnx.rice.edu/mdml">'
            f"<metadata><md:title>{name}</md:title></metadata>"
            f'<content><module document="{name}"/></content></collection>'
        )
    assert "--book" in cli("grade", "predict", tmp_path)[2]
    (row,) = rows(cli, "grade", "predict", tmp_path, "--book", "roots", "--sections")
    assert row["title"] == "On roots"
    assert row["grade"] is not None


def test_train_takes_a_published_formulation(cli, lessons, lines, tmp_path):
    path, model = lines(lessons()), tmp_path / "ours"
    assert cli("grade", "train", path, "-o", model, "--method", "ordinal")[0] == 0
    assert {row["grade"] for row in rows(cli, "grade", "predict", path, "--model", model)} == {
        2,
        6,
        11,
    }


def test_lrmi(cli, two):
    _, out, _ = cli("grade", "predict", two, "--format", "lrmi")
    told, untold = json.loads(out)["@graph"]
    row = rows(cli, "grade", "predict", two)[0]
    assert told["educationalLevel"][0]["termCode"] == str(row["grade"])
    assert told["typicalAgeRange"] == row["ages"]
    assert "educationalLevel" not in untold
    assert "</script>" not in out


def test_lom(cli, two, tmp_path):
    assert cli("grade", "predict", two, "--format", "lom", "-o", tmp_path / "out")[0] == 0
    told, untold = (etree.parse(path) for path in sorted((tmp_path / "out").iterdir()))
    grade = rows(cli, "grade", "predict", two)[0]["grade"]
    assert told.findtext("l:classification/l:taxonPath/l:taxon/l:id", None, LOM) == str(grade)
    assert untold.find("l:educational", LOM) is None
    cli("grade", "predict", two, "-o", tmp_path / "all.xml")
    assert len(etree.parse(tmp_path / "all.xml").findall("l:lom", LOM)) == 2


def test_train_then_predict(cli, lessons, lines, tmp_path):
    training = lines(lessons(label=lambda grade: f"åk {grade}"))
    code, _, err = cli("grade", "train", training, "-o", tmp_path / "m", "--region", "Sweden")
    assert (code, "SE: grades 2 to 11" in err) == (0, True)
    new = lines(lessons(each=1, seed=3), "new.jsonl", grades=[9], group="x")
    placed = rows(cli, "grade", "predict", new, "--model", tmp_path / "m")
    assert [(row["grade"], row["ages"]) for row in placed] == [
        (2, "8-9"),
        (6, "12-13"),
        (11, "17-18"),
    ]


@pytest.mark.parametrize(
    ("changes", "extra", "message"),
    [
        ({"grades": "advanced"}, (), "line 1: 'advanced' is no grade"),
        ({"grades": None}, (), "has a grade"),
        ({"region": "ZA"}, ("--region", "SE"), "one of: ZA"),
    ],
)
def test_training_mistakes(cli, lessons, lines, tmp_path, changes, extra, message):
    code, _, err = cli("grade", "train", lines(lessons(), **changes), "-o", tmp_path / "m", *extra)
    assert (code, message in err, (tmp_path / "m").exists()) == (1, True, False)


def test_training_never_overwrites_its_lessons(cli, lessons, lines):
    path = lines(lessons())
    assert "also an input" in cli("grade", "train", path, "-o", path)[2]


def test_evaluate_in_folds_and_on_other_lessons(cli, lessons, lines):
    path = lines(lessons())
    default, median = rows(cli, "evaluate", "grades", path, "--seeds", 1)
    assert default["mean_error"] < 0.5 < 2 < median["mean_error"]
    other = lines(lessons(seed=4, label=lambda grade: (13 - grade,)), "other.jsonl")
    assert rows(cli, "evaluate", "grades", path, "--test", other)[0]["correlation"] < -0.9
    assert "Too few" in cli("evaluate", "grades", lines(lessons(), group="one"))[2]


def test_predicting_passes_over_any_grade_that_a_lesson_states(cli, lines):
    path = lines([{"title": "Leaves", "text": TEXT, "grades": "KS3"}])
    assert rows(cli, "grade", "predict", path)[0]["grade"] > 3
