import csv
import io
import json

import pytest

from reread.sample import BOOK, QUESTIONS


@pytest.mark.parametrize(
    ("extra", "header", "start"),
    [
        ([], "section,concept,weight", ["1.3", "osmosis"]),
        (["--show", "needs"], "section,prerequisite,weight", ["3.2", "speed"]),
        (["--show", "prerequisites"], "concept,prerequisite,weight", ["resultant force", "force"]),
        (
            ["--show", "introduced"],
            "concept,section,title,passage_id,passage,page",
            ["drag", "3.2"],
        ),
        ([QUESTIONS, "--method", "lexical"], "exercise,concept,weight", ["q06", "magnification"]),
    ],
)
def test_each_view_has_rows_and_a_table(cli, extra, header, start):
    code, out, _ = cli("concepts", BOOK, *extra, "--format", "csv")
    rows = list(csv.reader(io.StringIO(out)))
    assert (code, ",".join(rows[0])) == (0, header)
    assert start in [row[:2] for row in rows]
    assert start[1] in cli("concepts", BOOK, *extra)[1]


def test_the_three_studies_count_what_they_should(cli, tmp_path):
    files = {
        "glossary": "section,term\n1.3,Osmosis\n2.1,unicorns\n",
        "prerequisites": "concept,prerequisite,label\nAcceleration,Speed_(physics),1\n"
        "speed,terminal velocity,1\nquark,cell,0\n",
        "topics": "id,title\na,Osmosis\nb,Friction\n",
        "questions": "id,question\n1,What is osmosis?\n2,What is friction?\n",
        "tags": "exercise,topic\n1,a\n2,a\n",
    }
    flags = []
    for name, text in files.items():
        (tmp_path / f"{name}.csv").write_text(text)
        flags += [f"--{name}", tmp_path / f"{name}.csv"]
    _, out, _ = cli("evaluate", "concepts", BOOK, *flags, "--method", "lexical", "--format", "json")
    figures = {(r["study"], r["measure"]): (r["value"], r["items"]) for r in json.loads(out)}
    assert figures["concepts", "recall"] == figures["prerequisites", "recall"] == (0.5, 2)
    assert (figures["topics", "top_1"], figures["topics", "top_3"]) == ((0.5, 2), (1, 2))


@pytest.mark.parametrize(
    ("flag", "text", "message"),
    [
        ("--glossary", "section,term\n9.9,cell\n", "line 2: there is no section '9.9'"),
        ("--glossary", "section,word\n1.1,cell\n", "needs the columns section, term"),
        ("--prerequisites", "concept,prerequisite,label\na,b,maybe\n", "must be 1 or 0"),
        ("--prerequisites", "concept,prerequisite,label\nquark,gluon,1\n", "No pair"),
        ("--glossary", "section,term\n1.1,\n", "line 2: the term is empty"),
        ("--tags", "exercise,topic\n", "go together"),
    ],
)
def test_bad_labels_get_one_message(cli, tmp_path, flag, text, message):
    (tmp_path / "labels.csv").write_text(text)
    code, out, err = cli("evaluate", "concepts", BOOK, flag, tmp_path / "labels.csv")
    assert (code, out) == (1, "")
    assert message in err
