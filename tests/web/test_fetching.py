"""Connecting and fetching in the dashboard, and on a schedule, against the Canvas stand-in."""

import json
from concurrent.futures import ThreadPoolExecutor

import pytest
from lxml import html

from reread import jobs
from reread.content import Student
from reread.course import fetch_jobs
from reread.course.fetching import connecting
from reread.jobs import worker
from reread.store import fetch_status
from tests.course.test_personal_data import on_disk
from tests.sources import canvas_site
from tests.sources.canvas_site import TOKEN
from tests.web.test_teacher import Dashboard, said
from tests.web_fixtures import Served


@pytest.fixture
def canvas(monkeypatch):
    monkeypatch.setenv("REREAD_LMS_HOSTS", "127.0.0.1")
    for name in ("_launch", "_supervise"):
        monkeypatch.setattr(jobs, name, lambda database, job, order: worker.run(json.loads(order)))
    with canvas_site.running() as site:
        yield site


def connected(served, canvas):
    dashboard = Dashboard(served)
    dashboard.post("/fetch/connect", kind="canvas", url=f"{canvas.url}/courses/5", token=TOKEN)
    return dashboard


def test_a_teacher_connects_fetches_and_disconnects(served, canvas, caplog):
    dashboard = Dashboard(served)
    form = {"kind": "canvas", "url": canvas.url, "password": "Pass-word", "once": "1"}
    wrong = dashboard.client.post(f"{dashboard.home}/fetch/connect", data=form | {"token": "0ld"})
    assert (
        wrong.status_code == 422 and "may have expired" in said(wrong) and "0ld" not in wrong.text
    )
    choosing = dashboard.post("/fetch/connect", **form, token=TOKEN)
    assert "Biology 8 Physics 8" in said(choosing)
    ready = dashboard.post("/fetch/course", remote="5")
    assert "Nothing has been fetched yet" in said(ready)
    fetched = dashboard.post("/fetch")
    assert "Answers 8 new" in said(fetched) and "New Quizzes" in said(fetched)
    assert "Last fetched" in said(dashboard.get()) and len(dashboard.marks()) == 8
    assert "Nothing is new" in said(dashboard.post("/fetch"))

    pages = "".join(page.text for page in (wrong, choosing, ready, fetched)) + caplog.text
    held = pages.lower().encode() + on_disk(served.course)
    assert TOKEN.lower().encode() not in held and b"pass-word" not in held
    assert "forgets its sign-in" in said(dashboard.post("/fetch/disconnect"))
    assert connecting.connection(served.store)
    dashboard.post("/fetch/disconnect", sure="yes")
    assert connecting.connection(served.store) is None and len(dashboard.marks()) == 8


def test_a_shared_server_keeps_off_its_own_network(served, canvas, monkeypatch):
    from fastapi.testclient import TestClient

    monkeypatch.delenv("REREAD_LMS_HOSTS")
    signed_in = served.client("teacher")
    client = TestClient(served.app, base_url="http://localhost", client=("127.0.0.1", 1))
    client.headers, client.cookies = signed_in.headers, signed_in.cookies
    form = {"kind": "canvas", "url": canvas.url, "token": TOKEN}
    address = f"/teach/{served.key}/fetch/connect"
    assert "private network" in said(client.post(address, data=form))
    with served.database.writing() as connection:
        connection.exec_driver_sql("DELETE FROM teachers WHERE name = 'stranger'")
    proxied = client.post(address, data=form, headers={"x-forwarded-for": "127.0.0.1"})
    assert "private network" in said(proxied) and not canvas.requests
    assert "Biology 8" in said(client.post(address, data=form))


def test_a_question_stops_a_scheduled_fetch_and_is_answered_on_the_page(served, canvas):
    served.course.add_students([Student("Ek Al", group="8A")])
    dashboard = connected(served, canvas)
    dashboard.post("/fetch/schedule", hours=6)
    fetch_jobs.fetch_due(served.database)
    assert "stored nothing. It has a question" in said(dashboard.get())
    asking = dashboard.post("/fetch")
    assert said(asking).count("the same child?") == 1 and dashboard.marks() == []
    form = html.fromstring(asking.text).find(".//main//form")
    dashboard.post("/fetch/answers", **dict(form.form_values()), **{"0.choice": "students=same"})
    assert len(dashboard.marks()) == 8 and len(served.course.students()) == 5
    assert "stored nothing" not in said(dashboard.get())


def test_a_schedule_is_off_at_first_and_runs_once_on_several_servers(course, canvas, monkeypatch):
    dashboard, database = connected(Served(course), canvas), course.store.database
    assert fetch_status.claim(database) is None
    dashboard.post("/fetch/schedule", hours=1)
    canvas.requests.clear()
    with ThreadPoolExecutor(3) as servers:
        list(servers.map(fetch_jobs.fetch_due, [database] * 3))
    assert sum("/sections" in path for path, _ in canvas.requests) == 1
    assert len(dashboard.marks()) == 8 and not jobs.listed(database)

    later = fetch_status.now() + 3601 * 10**6
    monkeypatch.setattr(fetch_status, "now", lambda: later)
    canvas.token = "7~Renewed"
    fetch_jobs.fetch_due(database)
    assert "may have expired" in said(dashboard.get())
    renewed = dashboard.post("/fetch/connect", kind="canvas", url=canvas.url, token=canvas.token)
    assert "expired" not in said(renewed) and fetch_jobs.status(course.store).hours == 1
    dashboard.post("/fetch/disconnect", sure="yes")
    assert fetch_status.find(course.store).due is None
