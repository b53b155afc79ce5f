"""The web app for tests: clients signed in as each role, and a browser with an axe-core check."""

import os
import re
import shutil
import socket
import threading
import time
from types import SimpleNamespace

import pytest

from reread import accounts
from reread.content import Student
from reread.store import teachers


class Served:
    """A course with the students ada and bo, and beside it another teacher's course."""

    def __init__(self, course):
        from reread.web import create_app

        self.course, self.store, self.database = course, course.store, course.store.database
        self.key, self.base = self.store.course, f"/courses/{self.store.course}"
        course.add_students([Student("ada", "Ada Test", "7A"), Student("bo", "Bo Test", "7A")])
        self.teachers = {"teacher": accounts.welcome_teacher(self.database, "teacher")}
        self.other_course = type(course).create(self.database, name="Other", method="lexical")
        self.teachers["stranger"] = teachers.enrol(self.database, "stranger")
        teachers.assign(self.database, self.teachers["stranger"], self.other_course.store.course)
        codes = accounts.new_codes(self.store, course.students())
        self.codes = {person.id: code for person, code in codes.items()}
        self.app = create_app(self.database)

    def link(self, teacher="teacher"):
        return accounts.new_link(self.database, self.teachers[teacher])

    def client(self, role="nobody"):
        """As nobody, ada, bo, teacher or stranger. It sends the CSRF header, and a teacher's
        API token, and follows no redirect."""
        from fastapi.testclient import TestClient

        client = TestClient(self.app, base_url="http://localhost", follow_redirects=False)
        if role in self.teachers:
            token = accounts.issue(self.database, "token", teacher=self.teachers[role])
            client.headers["authorization"] = f"Bearer {token}"
        if role != "nobody":
            form = {"code": self.codes[role]} if role in self.codes else {"link": self.link(role)}
            assert client.post("/sign-in", data=form).status_code == 303
            page = client.get("/sign-in").text
            client.headers["x-csrf-token"] = re.search(r'"csrf" content="(\w+)"', page)[1]
        return client


@pytest.fixture
def served(file_course):
    """For PostgreSQL too, use `Served(course)`."""
    return Served(file_course)


@pytest.fixture
def live(served):
    """The address of `served` on loopback."""
    import uvicorn

    server = uvicorn.Server(uvicorn.Config(served.app, log_level="warning", ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=server.run, args=([listener],))
        thread.start()
        while thread.is_alive() and not server.started:
            time.sleep(0.01)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


@pytest.fixture(scope="module")
def chromium():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        if os.environ.get("CI") == "true":
            pytest.fail("CI must test in a browser, and Chromium is not installed.")
        pytest.skip("Chromium is not installed")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def browser(live, chromium):
    """`.page` starts at the live server, and `.check()` runs axe-core on it.

    A script error, a breach of the content security policy or a request to another site fails.
    """
    from axe_playwright_python.sync_playwright import Axe

    context, faults = chromium.new_context(base_url=live), []
    page = context.new_page()
    page.set_default_timeout(20_000)
    page.on("pageerror", lambda error: faults.append(str(error)))
    page.on("console", lambda m: "Content Security Policy" in m.text and faults.append(m.text))
    page.on("request", lambda r: r.url.startswith((live, "data:")) or faults.append(r.url))

    def check():
        rules = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]}
        found = Axe().run(page, options=rules | {"resultTypes": ["violations"]})
        assert not found.violations_count, found.generate_report()
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "too wide"

    yield SimpleNamespace(page=page, check=check)
    context.close()
    assert faults == []
