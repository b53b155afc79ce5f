import json
import random
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from urllib.parse import parse_qsl

import pytest

from reread import grades
from reread.content import Resource

TOPICS = {
    "en": {
        2: "cat dog rabbit puppy grass flower rain sun toy ball tree bird",
        6: "magnet circuit battery friction lever volcano river erosion fossil habitat spring bulb",
        11: "electron enthalpy isotope momentum catalyst quantum entropy vector orbital ester",
    },
    "sv": {
        2: "katt hund kanin valp gräs blomma regn sol leksak boll träd fågel",
        8: "elektron isotop rörelsemängd katalysator molekyl syra atomkärna spänning jon protein",
    },
    "de": {
        2: "Katze Hund Hase Welpe Gras Blume Regen Sonne Spielzeug Ball Baum Vogel",
        8: "Elektron Isotop Impuls Katalysator Molekül Säure Atomkern Spannung Ion Protein",
    },
}
GLUE = {"en": "the and of is with", "sv": "och är att med som", "de": "und ist der mit die"}


def _lessons(language="en", each=14, seed=0, region="", label=lambda grade: (grade,)):
    """Simulated lessons, in which every grade has words of its own."""
    draw, made = random.Random(seed), []
    for grade, words in TOPICS[language].items():
        for i in range(each):
            pairs = [
                (draw.choice(GLUE[language].split()), draw.choice(words.split())) for _ in range(20)
            ]
            text = " ".join(word for pair in pairs for word in pair)
            name, group = f"{grade}-{i}", f"{grade}-{i // 2}"
            made.append(
                Resource(name, pairs[0][1], text, grades=label(grade), region=region, group=group)
            )
    return made


@pytest.fixture(scope="session")
def lessons():
    return _lessons


@pytest.fixture(scope="session")
def model():
    return grades.train(_lessons(region="SE"))


@pytest.fixture
def lines(tmp_path):
    def write(items, name="lessons.jsonl", **changes):
        fields = ("id", "title", "text", "grades", "region", "group")
        rows = [i if isinstance(i, dict) else {f: getattr(i, f) for f in fields} for i in items]
        (tmp_path / name).write_text("\n".join(json.dumps(r | changes) for r in rows), "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def server(monkeypatch):
    """A local server that gives `reply` to anything, and keeps the `forms` posted to it."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write(own.reply.encode())

        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            own.forms.append(dict(parse_qsl(body.decode())))
            self.do_GET()

        def log_message(self, *_):
            pass

    monkeypatch.setenv("NO_PROXY", "127.0.0.1")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as own:
        own.forms, own.url = [], f"http://127.0.0.1:{own.server_port}/page"
        threading.Thread(target=own.serve_forever, args=(0.01,), daemon=True).start()
        yield own
        own.shutdown()
