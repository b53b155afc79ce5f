"""Real servers, a throwaway PostgreSQL and simulated students, all on loopback.

The server benchmarks and the tests of faults share these.
"""

import json
import os
import random
import shutil
import socket
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import AbstractContextManager, closing
from http.client import HTTPConnection, HTTPException
from itertools import count
from pathlib import Path
from urllib.parse import urlencode

import numpy as np
import psutil
from sqlalchemy import select

from reread import accounts
from reread.course import Course
from reread.store.schema import answers

HOST = "127.0.0.1"
PATIENCE = 120  # seconds, for whatever is waited for


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError(what)
        time.sleep(0.02)


class Postgres(AbstractContextManager):
    """A server in a temporary folder. `url` lacks the database's name."""

    def __init__(self, *settings: str) -> None:
        self.folder, port = Path(tempfile.mkdtemp(prefix="reread-postgres-")), free_port()
        self.url, self._user = f"postgresql://reread@{HOST}:{port}", {}
        if getattr(os, "geteuid", lambda: 1)() == 0:  # PostgreSQL refuses to run as root
            shutil.chown(self.folder, "postgres")
            self._user = {"user": "postgres"}
        self.run("initdb", "-U", "reread", "-A", "trust", "-E", "UTF8", "--no-locale", "--no-sync")
        own = f"port={port}", f"listen_addresses='{HOST}'", "unix_socket_directories=''"
        with (self.folder / "data/postgresql.conf").open("a") as file:
            print(*own, *settings, sep="\n", file=file)
        self.run("pg_ctl", "-w", "-l", "log", "start")

    @staticmethod
    def programs() -> Path | None:
        installed = sorted(Path("/usr/lib/postgresql").glob("*/bin/initdb"))
        found = shutil.which("initdb") or (installed[-1] if installed else None)
        return Path(found).resolve().parent if found else None

    def run(self, program: str, *arguments: object) -> None:
        subprocess.run(
            [self.programs() / program, *arguments], check=True, stdout=subprocess.DEVNULL,
            cwd=self.folder, env=os.environ | {"PGDATA": str(self.folder / "data")}, **self._user,
        )  # fmt: skip

    def crash(self) -> None:
        """Stop with no checkpoint, and start again from the write-ahead log."""
        self.run("pg_ctl", "-w", "-l", "log", "-m", "immediate", "restart")

    def __exit__(self, *_: object) -> None:
        self.run("pg_ctl", "-m", "immediate", "stop")
        shutil.rmtree(self.folder)


class Server(AbstractContextManager):
    """`reread serve` in a process of its own."""

    def __init__(self, target: object) -> None:
        self.target, self.port = target, free_port()
        self.start()

    def start(self) -> None:
        command = [sys.executable, "-m", "reread", "serve", self.target, "--port", self.port]
        self.log = tempfile.TemporaryFile()  # noqa: SIM115
        self.process = psutil.Popen(map(str, command), stdout=subprocess.PIPE, stderr=self.log)
        if not self.process.stdout.readline():  # the sign-in link, once it listens
            raise RuntimeError(self.kill())

    def kill(self) -> str:
        """With no chance to finish anything. Gives what it wrote to stderr."""
        if self.log.closed:
            return ""
        if self.process.poll() is None:
            self.process.kill()
        self.process.communicate()
        with self.log:
            self.log.seek(0)
            return self.log.read().decode()

    def cpu_seconds(self) -> float:
        return sum(self.process.cpu_times()[:2])

    def __exit__(self, *_: object) -> None:
        if "Traceback" in (said := self.kill()):
            raise RuntimeError(said)


class Platform:
    """Calls the API for one course, and remembers which answers were acknowledged."""

    def __init__(self, course: Course, students: list[str], **fields: object) -> None:
        database, key = course.store.database, course.store.course
        teacher = accounts.welcome_teacher(database, "teacher", key)
        token = accounts.issue(database, "token", teacher=teacher)
        self.headers = {"authorization": f"Bearer {token}", "content-type": "application/json"}
        self.course, self.base, self.fields = course, f"/api/courses/{key}", fields
        self.students, self.exercises = students, list(course.content.exercises)
        self.acknowledged: list[str] = []
        self.retries = 0
        self._numbers = count()

    def call(self, connection: HTTPConnection, path: str, body: object = None) -> object:
        sent = None if body is None else json.dumps(body).encode()
        connection.request("POST" if sent else "GET", self.base + path, sent, self.headers)
        reply = connection.getresponse()
        text = reply.read()
        if reply.status != 200:
            raise (ConnectionError if reply.status == 503 else RuntimeError)(reply.status, text)
        return json.loads(text)

    def advice(self, server: Server, **query: str) -> list:
        """Without the number of its entry in the log, which differs from call to call."""
        with closing(HTTPConnection(HOST, server.port, timeout=PATIENCE)) as connection:
            items = self.call(connection, f"/recommendations?{urlencode(query)}")
        return [item | {"advice": None} for item in items]

    def answer(self, connections: list[HTTPConnection]) -> None:
        """Send a wrong answer until a server acknowledges it, as a careful platform would."""
        key = str(next(self._numbers))
        dice, deadline = random.Random(key), time.monotonic() + PATIENCE
        body = {"student": dice.choice(self.students), "exercise": dice.choice(self.exercises)}
        while time.monotonic() < deadline:
            connection = dice.choice(connections)
            try:
                self.call(connection, "/answers", body | {"score": 0, "key": key} | self.fields)
                return self.acknowledged.append(key)
            except (OSError, HTTPException):
                connection.close()
                self.retries += 1
                time.sleep(0.05)
        raise TimeoutError("No server took an answer.")

    def wait_for(self, more: int) -> None:
        wanted = len(self.acknowledged) + more
        wait_until(lambda: len(self.acknowledged) >= wanted, "Answers are not being taken.")

    def lost_and_doubled(self) -> tuple[int, int]:
        with self.course.store.database.connection() as connection:
            stored = Counter(connection.scalars(select(answers.c.source_id).filter_by(batch=None)))
        return sum(not stored[key] for key in self.acknowledged), stored.total() - len(stored)


class Load(AbstractContextManager):
    """Students answer while the block runs: flat out, or at `rate` a second.

    With a rate, a wait counts from when the answer was due, so a stall can't hide its queue.
    """

    def __init__(self, platform: Platform, *servers: Server, clients=8, rate=None) -> None:
        self._platform, self._servers, self._rate = platform, servers, rate
        self._turns, self._stop, self._errors = count(), threading.Event(), []
        self._start, self.waits = time.monotonic(), []
        self._threads = [threading.Thread(target=self._work) for _ in range(clients)]
        for thread in self._threads:
            thread.start()

    def _work(self) -> None:
        connections = [HTTPConnection(HOST, s.port, timeout=PATIENCE) for s in self._servers]
        try:
            while time.monotonic() < self._start + 5 * PATIENCE:
                now = time.monotonic()
                due = self._start + next(self._turns) / self._rate if self._rate else now
                if self._stop.wait(max(due - now, 0)):
                    break
                self._platform.answer(connections)
                self.waits.append(time.monotonic() - due)
        except Exception as error:
            self._errors.append(error)
        for connection in connections:
            connection.close()

    def __exit__(self, *_: object) -> None:
        self._stop.set()
        for thread in self._threads:
            thread.join()
        self.seconds = time.monotonic() - self._start
        if self._errors:
            raise self._errors[0]

    def __str__(self) -> str:
        return f"{len(self.waits) / self.seconds:4.0f} a second, {spread(self.waits)}"


def spread(seconds: list[float]) -> str:
    half, most, worst = 1000 * np.quantile(seconds, [0.5, 0.95, 1])
    return f"median {half:.1f} ms, 95th percentile {most:.1f} ms, longest {worst:.0f} ms"


def kill_repeatedly(platform: Platform, server: Server, times: int) -> None:
    dice = random.Random(0)
    with Load(platform, server):
        for _ in range(times):
            platform.wait_for(dice.randrange(20, 100))
            server.kill()
            server.start()
        platform.wait_for(20)


def fail_in_turn(platform: Platform, postgres: Postgres, servers: list[Server], each: int) -> None:
    """Under load: a server is killed, the database crashes, and the server comes back."""
    with Load(platform, *servers):
        for fault in (servers[0].kill, postgres.crash, servers[0].start):
            platform.wait_for(each)
            fault()
        platform.wait_for(each)


def advice_differs(platform: Platform, servers: list[Server]) -> list[str]:
    """The students whom the servers advise differently, between two fits of the model."""
    for _ in range(3):
        revision = platform.course.content.revision
        given = {s: [platform.advice(one, student=s) for one in servers] for s in platform.students}
        if platform.course.content.revision == revision:
            break
    assert any(lists[0] for lists in given.values()), "Nobody got any advice to compare."
    return [student for student, lists in given.items() if lists[0] != lists[1]]
