"""A teacher builds the course's library at the dashboard, and removes it."""

import json

import pytest

from reread import library
from reread.content import Resource
from reread.course import managing
from reread.course.advice import library_sources
from reread.course.views.outside import own_folder
from tests.library.conftest import server, waits  # noqa: F401 (fixtures)
from tests.outside.conftest import ARTICLES
from tests.web.test_teacher import dashboard, said  # noqa: F401 (a fixture)

# ruff: noqa: F811 (the fixtures above are named again as arguments)

LINES = json.dumps({"title": "Osmosis", "text": ARTICLES["Osmosis"]})
BOOK = f"# Plant Life\n\n## 7.1 Photosynthesis\n\n{ARTICLES['Photosynthesis']}\n\n"
BOOK += "## 7.2 Opera\n\nOpera is drama set to music."


def offered(dashboard):
    return {item.title for item in dashboard.course.outside_candidates()}


def test_dropped_files_make_a_library_that_can_be_removed(dashboard):
    to, folder = f"{dashboard.home}/readings/files", own_folder(dashboard.served.store)
    for _ in range(2):
        page = said(dashboard.drop({"wiki.jsonl": LINES, "plants.md": BOOK}, to))
        assert offered(dashboard) == {"Osmosis", "Photosynthesis"}
        assert page.count("Approve all") == 2
    assert "It teaches “osmosis”. It says: “Osmosis is the diffusion of water" in page
    assert "Sections with a reading: 2 of 12" in page
    dashboard.post("/readings/source", action="approve", source="wiki")
    dashboard.post("/readings/remove", source="wiki", sure="yes")
    assert offered(dashboard) == {"Photosynthesis"}
    dashboard.post("/readings/remove", sure="yes")
    assert not (offered(dashboard) or folder.exists() or dashboard.waiting())
    dashboard.drop({"wiki.jsonl": LINES}, to)
    assert [item.status for item in dashboard.course.outside_candidates()] == ["new"]
    managing.delete_course(dashboard.served.store)
    assert not folder.exists()


def test_a_file_that_holds_no_readings_is_named(dashboard):
    files = {"marks.csv": "student,exercise,correct\na,q,1\n"}
    page = said(dashboard.drop(files, f"{dashboard.home}/readings/files"))
    assert " marks.csv holds" in page
    assert not dashboard.waiting()


def test_a_shared_library_is_never_deleted(dashboard, tmp_path):
    library.add(tmp_path / "shared", [Resource("o", "Osmosis", ARTICLES["Osmosis"])])
    dashboard.course.add_library(tmp_path / "shared")
    assert "Other courses" in said(dashboard.post("/readings/remove", source="own", sure="yes"))
    dashboard.post("/readings/remove", sure="yes")
    assert offered(dashboard) == {"Osmosis"}
    assert (tmp_path / "shared").exists()


@pytest.fixture
def wiki(server, monkeypatch):
    def reply(request):
        if request.asked.get("list") == "search":
            term = request.asked["srsearch"].lower()
            hits = [{"ns": 0, "title": title} for title in ARTICLES if term in title.lower()]
            return {"batchcomplete": "", "continue": {"sroffset": 3}, "query": {"search": hits}}
        title = request.asked["titles"]
        page = {"pageid": 1, "ns": 0, "title": title, "extract": ARTICLES[title]}
        return {"batchcomplete": "", "query": {"pages": {"1": page}}}

    server.reply = reply
    monkeypatch.setenv("REREAD_WIKIPEDIA", server.url)
    return server


def test_wikipedia_gets_the_concepts_alone_and_only_when_asked(dashboard, wiki):
    terms = library_sources.search_terms(dashboard.course.content)
    assert ", ".join(terms) in said(dashboard.get("/readings"))
    assert not wiki.requests
    dashboard.post("/readings/wikipedia", contact="t@school.example")
    assert {"Osmosis", "Photosynthesis"} <= offered(dashboard)
    sent = [r.asked["srsearch"] for r in wiki.requests if "srsearch" in r.asked]
    assert sent == [term.replace("-", " ") for term in terms]
    assert all("t@school.example" in r.headers["User-Agent"] for r in wiki.requests)
    assert {item.status for item in dashboard.course.outside_candidates()} == {"new"}


def test_a_wiki_that_fails_is_named(dashboard, wiki):
    wiki.reply = lambda request: (404, {}, "")
    assert "404" in said(dashboard.post("/readings/wikipedia", contact="t@school.example"))
    assert not offered(dashboard)
