import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape, quoteattr

import pytest

from reread import net


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "library"


@pytest.fixture
def lines(tmp_path):
    """Write a JSON Lines file from records, or from titles and texts."""

    def write(*records, name="articles.jsonl", **texts):
        records += tuple({"title": title, "text": text} for title, text in texts.items())
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(json.dumps(record) + "\n" for record in records), encoding="utf-8")
        return path

    return write


@pytest.fixture
def dump():
    """The XML of a dump, from markup by title. A namespace is told from a title's prefix."""

    def write(pages, language="en", category="Category"):
        numbers = {"Talk": 1, category: 14}
        spaces = "".join(f'<namespace key="{n}">{name}</namespace>' for name, n in numbers.items())
        parts = [
            f'<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" xml:lang="{language}">'
            f"<siteinfo><base>https://{language}.wikipedia.org/wiki/Main</base>"
            f"<namespaces>{spaces}</namespaces></siteinfo>"
        ]
        for title, markup in pages.items():
            target = markup.partition("[[")[2].partition("]]")[0] if markup[0] == "#" else ""
            parts.append(
                f"<page><title>{escape(title)}</title>"
                + f"<ns>{numbers.get(title.split(':')[0], 0)}</ns>"
                + f"<redirect title={quoteattr(target)}/>" * bool(target)
                + "<revision><text>An older revision.</text></revision>"
                + f"<revision><text>{escape(markup)}</text></revision></page>"
            )
        return "\n".join([*parts, "</mediawiki>"]).encode()

    return write


@pytest.fixture
def waits(monkeypatch):
    """The seconds that the HTTP client would have slept, on a clock that only it moves."""
    slept = []
    clock = SimpleNamespace(sleep=slept.append, monotonic=lambda: sum(slept), time=lambda: 0)
    monkeypatch.setattr(net, "time", clock)
    return slept


@pytest.fixture
def server(monkeypatch, waits):
    """Answers with `server.reply(request)`: a body, or a status, headers and a body."""
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            asked = dict(parse_qsl(body or urlsplit(self.path).query))
            request = SimpleNamespace(path=self.path, asked=asked, headers=self.headers)
            http.requests.append(request)
            reply = http.reply(request)
            status, headers, body = reply if isinstance(reply, tuple) else (200, {}, reply)
            body = json.dumps(body) if isinstance(body, dict) else body
            body = body.encode() if isinstance(body, str) else body
            self.send_response(status)
            usual = {"Content-Type": "text/html", "Content-Length": len(body)}
            for name, value in (usual | headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            self.wfile.write(body)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as http:
        http.requests, http.url = [], f"http://127.0.0.1:{http.server_port}"
        threading.Thread(target=http.serve_forever, args=(0.01,), daemon=True).start()
        yield http
        http.shutdown()
