import os
import socket
import subprocess
import sys
from queue import SimpleQueue
from urllib.parse import parse_qs, urlsplit
from urllib.request import ProxyHandler, build_opener

import pytest
import uvicorn
from fastapi.testclient import TestClient


@pytest.fixture
def started(cli, monkeypatch):
    """Run a command that serves. `visit` is called with a client, where the server would run."""

    def run(*arguments, visit=lambda client: None):
        def serve(server, sockets):
            client = TestClient(server.config.app, base_url="http://localhost")
            client.listening = sockets[0].getsockname()
            visit(client)

        monkeypatch.setattr(uvicorn.Server, "run", serve)
        monkeypatch.setattr("signal.signal", lambda *_: None)
        monkeypatch.setattr("gc.freeze", lambda: None)
        return cli(*arguments, "--port", "0")

    return run


def secret(address):
    return parse_qs(urlsplit(address.strip()).query)["link"][0]


def test_a_server_signs_in_logs_no_link_and_stops_cleanly(file_course, tmp_path):
    file_course.close()
    command = [sys.executable, "-m", "reread", "serve", tmp_path / "test.reread", "--port", "0"]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, text=True, **pipes) as server:
        try:
            link = server.stdout.readline().strip()
            assert link.startswith("http://127.0.0.1:")
            assert b"It works once" in build_opener(ProxyHandler({})).open(link).read()
        finally:
            server.terminate()
        rest, said = server.communicate()
    assert "--host 0.0.0.0" in said and "TLS" in said and "Traceback" not in said
    assert secret(link) not in rest + said
    assert os.name == "nt" or [path.name for path in tmp_path.iterdir()] == ["test.reread"]


def test_with_no_course_it_opens_the_teachers_own_folder(started, tmp_path, monkeypatch):
    monkeypatch.setenv("REREAD_DATA", str(tmp_path / "data"))
    opened = SimpleQueue()
    monkeypatch.setattr("webbrowser.open", opened.put)

    def visit(client):
        form = {"link": secret(opened.get(timeout=5))}
        assert client.post("/sign-in", data=form).url.path == "/teach"

    assert started("serve", visit=visit)[0] == 0
    assert (tmp_path / "data/courses.reread").exists()


def test_a_second_teacher_gets_only_the_course_that_is_named(served, cli, tmp_path):
    for options, status in [([], 404), (["--course", "Life and Energy"], 200)]:
        _, link, _ = cli("sign-in", tmp_path / "test.reread", "--teacher", "new", *options)
        client = served.client()
        client.post("/sign-in", data={"link": secret(link)})
        assert client.get(served.base).status_code == status


def test_a_teacher_can_sign_out_everywhere(served, cli, tmp_path):
    mine, other = served.client("teacher"), served.client("stranger")
    cli("sign-in", tmp_path / "test.reread", "--revoke")
    assert [client.get("/teach").status_code for client in (mine, other)] == [303, 200]


def test_behind_tls_it_answers_to_its_name(started, file_course, tmp_path):
    def visit(client):
        assert client.listening[0] == "127.0.0.1"
        assert client.get("/health", headers={"host": "read.example"}).status_code == 200

    path = tmp_path / "test.reread"
    _, link, _ = started("serve", path, "--url", "https://read.example/", visit=visit)
    assert link.startswith("https://read.example/sign-in?link=")
    code, _, said = started("serve", path, "--url", "read.example/reread")
    assert code == 1 and "https://name" in said


def test_a_taken_port_is_named(cli, file_course, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        code, _, said = cli("serve", tmp_path / "test.reread", "--port", taken.getsockname()[1])
    assert code == 1 and "another --port" in said


def test_the_demo_is_served_with_a_way_in_as_a_student(started, tmp_path, capsys):
    def visit(client):
        link, said = capsys.readouterr()
        view = urlsplit(said.split()[-1]).path
        client.post("/sign-in", data={"link": secret(link)})
        assert "This class is simulated" in client.get(view).text
        assert "You missed" in client.get(f"{view}/reread").text

    assert started("demo", "-o", tmp_path, "--method", "lexical", "--no-open", visit=visit)[0] == 0
