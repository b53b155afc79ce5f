"""Against a local server that serves a real small model and plays OpenAI's documented errors."""

import json
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pytest

import reread
from reread.errors import ModelError
from reread.text.encoders import service as client
from reread.text.encoders.cache import encode
from reread.text.encoders.names import load_encoder

TEXTS = ["cells divide", "forces move bodies", "plants need light"]


class Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        texts = json.loads(self.rfile.read(int(self.headers["Content-Length"])))["input"]
        self.server.requests.append(texts)
        vectors = encode(self.server.model, texts, "passage").tolist()
        data = [{"index": n, "embedding": vector} for n, vector in enumerate(vectors)]
        act = self.server.script.pop(0) if self.server.script else list
        if self.headers["Authorization"] != "Bearer right":
            act = 401
        body = {"error": {"message": "No."}} if isinstance(act, int) else {"data": act(data)}
        self.send_response(act if isinstance(act, int) else 200)
        self.send_header("Content-Type", "application/json")
        self.send_header("retry-after-ms", "1")
        self.end_headers()
        self.wfile.write(json.dumps(body).encode())

    def log_message(self, *_):
        pass


@pytest.fixture
def server(monkeypatch, empty_cache):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.model, server.requests, server.script = load_encoder(), [], []
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setenv("OPENAI_BASE_URL", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("OPENAI_API_KEY", "right")
        yield server
        server.shutdown()


def embed(texts=TEXTS):
    return encode(load_encoder("openai:small"), texts, "passage")


def test_links_like_the_model_itself_and_says_what_it_sends(
    server, sample_book, sample_questions, caplog
):
    caplog.set_level("INFO", "reread")
    served, local = (
        reread.link(sample_book, sample_questions, top=1, method="published", model=model)
        for model in ("openai:small", "default")
    )
    assert [link.passage_id for link in served] == [link.passage_id for link in local]
    assert "Sending 60 texts" in caplog.text


def test_requests_keep_within_the_limits(server):
    embed([f"{n} " + "å" * 9000 for n in range(40)])
    assert [len(texts) for texts in server.requests] == [31, 9]
    assert max(len(text.encode()) for text in server.requests[0]) <= 8192


@pytest.mark.parametrize("script", [[429, 500], [lambda data: data[::-1]]])
def test_passing_faults_and_reordered_replies_change_nothing(server, script):
    server.script += script
    assert np.allclose(embed(), encode(server.model, TEXTS, "passage"), atol=2e-3)


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ([429] * 6, "rate limit"),
        ([404], "model's name"),
        ([lambda data: []], "don't pair up"),
        ([lambda data: [{"index": 5, "embedding": [1.0]}]], "don't pair up"),
        ([lambda data: None], "no sound vectors"),
        ([lambda data: [{"index": 0, "embedding": [1.0, 0.0]}]], "2 dimensions, not 384"),
    ],
)
def test_a_fault_is_named_and_finished_vectors_are_kept(server, monkeypatch, script, message):
    monkeypatch.setattr(client, "_TEXTS_IN_A_REQUEST", 1)
    server.script += [list, *script]
    with pytest.raises(ModelError, match=message):
        embed()
    server.requests.clear()
    embed()
    assert server.requests == [[TEXTS[1]], [TEXTS[2]]]


def test_a_dimension_that_changes_between_runs_is_noticed(server):
    embed()
    server.script.append(lambda data: [{"index": 0, "embedding": [1.0, 0.0]}])
    with pytest.raises(ModelError, match="2 dimensions, not 384"):
        embed(["something new"])


def test_a_wrong_key_is_named_but_not_shown(server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-secret")
    with pytest.raises(ModelError, match="refused the key") as raised:
        embed()
    assert "sk-secret" not in str(raised.value)
