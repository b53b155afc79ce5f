import json

import pytest

from reread import jobs, limits

BANK = "id,question,answer\nwatt,What is the unit of power?,watt\ndrag,What slows a kite?,drag\n"
MARKS = "Name,1,2\nAnn Berg,1,0\nCy Dahl,0,0\n"


@pytest.fixture
def send(served):
    client = served.client("teacher")

    def send(files, status, options=None, **fields):
        reply = client.post(
            f"/api/courses/{served.key}/imports",
            files=[("files", (name, text.encode())) for name, text in files.items()],
            data=fields | ({"options": json.dumps(options)} if options else {}),
        )
        assert reply.status_code == status, reply.text
        assert jobs.listed(served.database) == []
        return reply.json()

    return send


def test_an_open_question_stores_nothing_until_a_choice_is_sent_back(served, send):
    files = {"marks.csv": MARKS, "forces.csv": BANK}
    asked = send(files, 409)
    marks, bank = asked["files"]
    assert (asked["stored"], marks["kind"], bank["kind"]) == (False, "results", "questions")
    assert [column["role"] for column in marks["tables"][0]["columns"]] == ["name", "mark", "mark"]
    assert "watt" not in served.course.content.exercises
    [choice] = marks["question"]["choices"]
    assert (choice["option"], choice["value"]) == ("confirm-slots", True)

    options = {"marks.csv": {choice["option"]: choice["value"], "class": "8B"}}
    preview = send(files, 200, options, preview="true")
    assert not preview["stored"] and preview["files"][0]["counts"]["new answers"] == 4
    assert not list(served.course.table("results").rows)

    stored = send(files, 200, options)
    assert stored["stored"] and stored["files"][0]["number"] == served.course.imports()[-1].number
    rows = served.course.table("results", group="8B").rows
    assert [(row["student"], row["exercise"]) for row in rows if row["score"]] == [
        ("Ann Berg", "watt")
    ]


def test_a_file_with_a_fault_keeps_the_others_out(served, send):
    reply = send({"forces.csv": BANK, "../marks.csv": "student,exercise,correct\ns1,nope,1\n"}, 422)
    assert "none of the questions" in reply["detail"] and "reread-job" not in json.dumps(reply)
    assert "watt" not in served.course.content.exercises


@pytest.mark.parametrize(
    ("options", "named"),
    [
        ({"other.csv": {"quiz": "a"}}, "other.csv"),
        ({"marks.csv": {"qiuz": "a"}}, "qiuz"),
        ({"marks.csv": {"blanks": "maybe"}}, "maybe"),
        (["quiz"], "options"),
    ],
)
def test_a_misspelt_option_is_refused(send, options, named):
    assert named in send({"marks.csv": MARKS}, 422, options)["detail"]


def test_a_misspelt_preview_stores_nothing(send):
    assert "preveiw" in send({"forces.csv": BANK}, 422, preveiw="true")["detail"]


def test_too_many_files_are_refused(send):
    send({f"{n}.csv": MARKS for n in range(limits.UPLOADS.most + 1)}, 413)
