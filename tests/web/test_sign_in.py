import re
from pathlib import Path

import pytest
from fastapi import APIRouter

from reread import accounts, web
from reread.store import secrets, teachers
from reread.web.guards import Teacher
from tests.web_fixtures import Served


def signed_in(client, root=""):
    return "sign-in" not in client.get(f"{root}/").headers.get("location", "sign-in")


def test_a_link_survives_being_fetched_and_works_once(course):
    served = Served(course)
    old, link, client = served.link(), served.link(), served.client()
    assert client.get("/sign-in", params={"link": link}).status_code == 200
    assert client.post("/sign-in", data={"link": old}).status_code == 401
    assert not signed_in(client)
    cookie = client.post("/sign-in", data={"link": link}).headers["set-cookie"]
    assert signed_in(client) and "HttpOnly" in cookie and "SameSite=lax" in cookie
    assert served.client().post("/sign-in", data={"link": link}).status_code == 401


def test_a_code_is_taken_however_it_is_typed(served):
    client, code = served.client(), served.codes["ada"].lower().replace("-", " ")
    assert client.post("/sign-in", data={"code": f" {code} "}).status_code == 303
    assert client.get("/").headers["location"] == served.base


def test_no_secret_is_stored_or_copied(served, tmp_path):
    client, link = served.client("teacher"), served.link()
    plain = [link, *client.cookies.values(), client.headers["authorization"].split()[1]]
    plain += [served.codes["ada"], served.codes["ada"].replace("-", "")]
    stored = b"".join(path.read_bytes() for path in Path(tmp_path).glob("test.reread*"))
    assert b"Ada Test" in stored and not any(text.encode() in stored for text in plain)
    with served.course.copy(tmp_path / "copy.reread") as copy:
        assert secrets.listed(copy.store.database) == []


def test_sessions_end_with_signing_out_a_new_code_erasure_or_age(served, monkeypatch):
    ada, bo, teacher = map(served.client, ["ada", "bo", "teacher"])
    cookies = dict(ada.cookies)
    ada.post("/sign-out")
    ada.cookies = cookies
    assert not signed_in(ada)
    ada = served.client("ada")
    accounts.new_codes(served.store, served.course.students()[:1])
    assert not signed_in(ada) and signed_in(bo)
    assert ada.post("/sign-in", data={"code": served.codes["ada"]}).status_code == 401
    key = served.course.students()[1].key
    served.course.erase_student("bo")
    assert not signed_in(bo) and secrets.listed(served.database, student=key) == []
    assert signed_in(teacher)
    monkeypatch.setattr(secrets, "now", lambda: accounts.now() + 15 * 86_400_000_000)
    assert not signed_in(teacher)


def test_wrong_codes_are_limited_without_locking_out_the_classroom(course, monkeypatch):
    served = Served(course)
    client, ada = served.client(), served.codes["ada"]

    def attempt(code):
        return client.post("/sign-in", data={"code": code}).status_code

    assert [attempt(ada[:-1] + "0") for _ in range(11)] == [401] * 10 + [429]
    assert attempt(ada) == 429
    assert [attempt(f"0{n:011}"[::-1]) for n in range(12)][-3:] == [401, 429, 429]
    assert attempt(served.codes["bo"]) == 303
    later = accounts.now() + 11 * 60_000_000
    monkeypatch.setattr(accounts, "now", lambda: later)
    assert attempt(ada) == 303


def test_a_form_from_elsewhere_is_refused(served):
    ada, elsewhere = served.client("ada"), {"origin": "http://example.org"}
    assert ada.post("/sign-out", headers=elsewhere).status_code == 403
    assert ada.post("/sign-in", data={"code": "x"}, headers=elsewhere).status_code == 403
    token = ada.headers.pop("x-csrf-token")
    for wrong in ("", "å", served.client("bo").headers["x-csrf-token"]):
        assert ada.post("/sign-out", data={"csrf": wrong}).status_code == 403
    assert ada.post("/sign-out", data={"csrf": token}).status_code == 303


@pytest.mark.parametrize(
    ("host", "status"),
    [("192.168.1.5:8000", 200), ("[::1]:8000", 200), ("example.org", 400), ("localhost:x", 400),
     ("example.org@localhost", 400), ("localhost/x", 400), ("[", 400)],
)  # fmt: skip
def test_only_its_own_names_are_answered(served, host, status):
    assert served.client().get("/health", headers={"host": host}).status_code == status


def test_signing_in_leads_on_only_within_the_site(served):
    asked = served.client().get(f"{served.base}/reread").headers["location"]
    assert asked == f"/sign-in?next=%2Fcourses%2F{served.key}%2Freread"
    for wanted, led in [("/courses/1", "/courses/1"), ("//example.org", "/"), ("/\\x.org", "/")]:
        form = {"code": served.codes["ada"], "next": wanted}
        assert served.client().post("/sign-in", data=form).headers["location"] == led


def test_a_frame_has_its_own_cookie_and_only_its_platform_may_show_it(served):
    ada = served.course.students()[0]
    frame = accounts.issue(
        served.database, "frame", student=ada.key, course=served.key, label="https://lms.example"
    )
    client = served.client()
    assert not signed_in(client, f"/-/{frame}")
    client.headers["cookie"] = f"reread-lms={frame}"
    assert client.get("/-/a/").headers["location"] == f"/-/a{served.base}"
    for root, parent in [("/-/a", "https://lms.example"), ("", "'none'")]:
        assert client.get(f"{root}/").headers["content-security-policy"].endswith(parent)
    [session] = served.client("ada").cookies.values()
    client.headers["cookie"] = f"reread-lms={session}"
    assert not signed_in(client, "/-/a")


def test_large_requests_are_refused(served):
    client, form = served.client("ada"), {"content-type": "application/x-www-form-urlencoded"}
    assert client.post("/sign-in", content=b"x" * 1_000_001, headers=form).status_code == 413
    assert (
        client.post("/sign-in", content=iter([b"x" * 1_000_001]), headers=form).status_code == 413
    )


def test_the_language_is_the_browsers_until_one_is_chosen(served):
    client = served.client()
    client.headers["accept-language"] = "fr-FR, sv-SE;q=0.9, en;q=0.8"
    pages = [client.get(f"/sign-in{query}").text for query in ("", "?language=de", "")]
    assert [re.search('lang="(..)"', page)[1] for page in pages] == ["sv", "de", "de"]
    assert "Logga in" in pages[0]


def test_the_app_does_not_start_with_a_route_that_skips_the_course_check(served, monkeypatch):
    router = APIRouter()

    @router.get("/courses/{course}/forgotten")
    def forgotten(ctx: Teacher, course: int): ...

    monkeypatch.setattr(web, "ROUTERS", [router])
    with pytest.raises(RuntimeError, match="forgotten"):
        web.create_app(served.database)


def test_a_course_with_no_teacher_goes_to_nobody_on_a_shared_server(served):
    key = type(served.course).create(served.database, name="New", method="lexical").store.course
    for name in ("berg", "teacher"):
        accounts.welcome_teacher(served.database, name)
    assert teachers.of_course(served.database, key) == []
    berg = accounts.welcome_teacher(served.database, "berg", key)
    assert teachers.of_course(served.database, key) == [berg]
