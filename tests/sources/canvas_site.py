"""A stand-in for Canvas on loopback, written from its API's documentation and source."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlencode, urlsplit

TOKEN = "7~StandInToken"
PICTURE = b"\x89PNG\r\n\x1a\n a cell"
PAGE = 2


def question(key, kind, text, answers=(), points=1, **more):
    return {
        "id": key,
        "question_type": f"{kind}_question",
        "question_text": f"<p>{text}</p>",
        "points_possible": points,
        "answers": list(answers),
        "matches": None,
        "neutral_comments": None,
    } | more


def options(first, *texts, right=1, **more):
    return [
        {"id": first + place, "text": text, "html": "", "weight": 100 * (place < right)} | more
        for place, text in enumerate(texts)
    ]


def mark(key, correct, points, **details):
    return {"question_id": key, "correct": correct, "points": points, "text": ""} | details


def attempt(user, number, version, marks):
    return {
        "id": 900 + user,
        "attempt": number,
        "submitted_at": f"2026-03-1{number}T09:30:00Z",
        "preview_url": f"/courses/5/assignments/70/submissions/{user}?preview=1&version={version}",
        "submission_data": marks,
    }


def user(key, name, section):
    enrolment = {"type": "StudentEnrollment", "course_section_id": section}
    return {"id": key, "name": name, "email": f"u{key}@example.org", "enrollments": [enrolment]}


class Canvas:
    """Course 5 has one graded Classic Quiz, a practice quiz, a survey and a New Quiz."""

    def __init__(self, url, files_url):
        self.url, self.files_url, self.token = url, files_url, TOKEN
        self.requests, self.faults, self.next_page_at, self.quota = [], [], url, 700
        picture = '<img src="/courses/5/files/8/preview?verifier=v" alt="A cell">'
        pairs = [
            {"id": 51, "text": "Nucleus", "right": "DNA", "match_id": 1},
            {"id": 52, "text": "Vacuole", "right": "Sap", "match_id": 2},
        ]
        matches = [{"match_id": 1, "text": "DNA"}, {"match_id": 2, "text": "Sap"}]
        exact = {"id": 41, "numerical_answer_type": "exact_answer", "exact": 50.0, "margin": "10%"}
        self.questions = [
            question(
                1,
                "multiple_choice",
                f"Which part controls this cell? {picture}",
                options(11, "Nucleus", "Wall"),
            ),
            question(
                2,
                "multiple_answers",
                "Which parts do only plant cells have?",
                options(21, "Wall", "Chloroplast", "Membrane", right=2),
                points=2,
            ),
            question(3, "essay", "Explain why a cell swells in pure water.", points=4),
            question(4, "numerical", "How many micrometres wide is a cheek cell?", [exact]),
            question(5, "matching", "Match each part to what it holds.", pairs, 2, matches=matches),
            question(
                6,
                "fill_in_multiple_blanks",
                "In osmosis [what] crosses a membrane.",
                options(61, "water", blank_id="what"),
            ),
            question(7, "text_only", "Read each question twice.", points=0),
        ]
        self.drawn = question(
            8,
            "short_answer",
            "Name the green pigment in a leaf.",
            options(81, "chlorophyll"),
            quiz_group_id=3,
        )
        self.first_try = [
            mark(1, False, 0, answer_id=12),
            mark(2, "partial", 1, answer_21="1", answer_22="0", answer_23="0"),
            mark(3, "undefined", 0, text="<p>Water moves in.</p>"),
            mark(4, True, 1, text="48.0000"),
            mark(5, "partial", 1, answer_51="1", answer_52="1"),
            mark(6, False, 0, answer_for_what="salt"),
            mark(7, "no_score", 0),
            mark(8, "partial", 1.5, text="chlorofyl"),
        ]
        self.histories = {
            101: [attempt(101, 1, 1, self.first_try)],
            102: [
                {"id": 1002, "attempt": 3, "submission_data": {"question_1": "11"}},
                attempt(102, 1, 1, [mark(1, True, 1, answer_id=12)]),  # before a regrade
                attempt(102, 2, 3, [mark(1, True, 1, answer_id=11)]),
                attempt(102, 1, 2, [mark(1, False, 0, answer_id=12)]),
                None,
            ],
            103: [{"id": 77, "attempt": None, "submitted_at": None}],
            999: [attempt(999, 1, 1, [mark(1, True, 1, answer_id=11)])],  # the Test Student
        }
        self.users = [user(101, "Al Ek", 1), user(102, "Bea Ek", 2), user(103, "Cy Ek", 2)]

    def listing(self, path, query):
        courses = [{"id": 5, "name": "Biology 8"}, {"id": 6, "name": "Physics 8"}, {"id": 7}]
        drawn = [self.drawn] * (query.get("quiz_submission_id") == "1001")
        return {
            "": courses if query.get("enrollment_type") == "teacher" else [],
            "/5/sections": [{"id": 1, "name": "8A"}, {"id": 2, "name": "8B"}],
            "/5/users": self.users,
            "/5/assignments": [{"name": "Enzymes", "is_quiz_lti_assignment": True}],
            "/5/quizzes": [
                {"id": 7, "title": "Cells test", "quiz_type": "assignment", "assignment_id": 70},
                {"id": 8, "title": "Warm-up", "quiz_type": "practice_quiz"},
                {"id": 9, "title": "Opinions", "quiz_type": "graded_survey", "assignment_id": 90},
            ],
            "/5/quizzes/7/questions": self.questions + drawn,
            "/5/assignments/70/submissions": [
                {"user_id": key, "submission_history": own} for key, own in self.histories.items()
            ],
        }.get(path.removeprefix("/api/v1/courses"))

    def reply(self, url, headers):
        path, pairs = urlsplit(url).path, parse_qsl(urlsplit(url).query)
        if self.faults:
            return self.faults.pop(0)
        if headers["authorization"] != f"Bearer {self.token}":
            invalid = {"errors": [{"message": "Invalid access token."}]}
            return 401, invalid, {"www-authenticate": 'Bearer realm="canvas-lms"'}
        if path == "/courses/5/files/8/preview":
            return 302, b"", {"location": f"{self.files_url}/cell"}
        if path == "/api/v1/courses/5/quizzes/7/groups/3":
            return 200, {"id": 3, "question_points": 3}, {}
        if (items := self.listing(path, dict(pairs))) is None:
            return 404, {"errors": [{"message": "The specified resource does not exist."}]}, {}
        start = int(dict(pairs).get("page", 0))
        links = [f'<{self.url}{path}>; rel="first"']
        if start + PAGE < len(items):
            query = urlencode([*(p for p in pairs if p[0] != "page"), ("page", start + PAGE)])
            links.insert(0, f'<{self.next_page_at}{path}?{query}>; rel="next"')
        extra = {"link": ",".join(links), "x-rate-limit-remaining": str(self.quota)}
        return 200, items[start : start + PAGE], extra


class FileStore:
    def __init__(self):
        self.requests = []

    def reply(self, url, headers):
        return 200, PICTURE, {"content-type": "image/png"}


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.site.requests.append((self.path, self.headers["authorization"]))
        status, body, headers = self.server.site.reply(self.path, self.headers)
        self.send_response(status)
        for header in headers.items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(body if isinstance(body, bytes) else json.dumps(body).encode())

    def log_message(self, *_):
        pass


@contextmanager
def _serving():
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server, f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@contextmanager
def running():
    """Serve a `Canvas`, whose `files` are on another port."""
    with _serving() as (site, url), _serving() as (store, files_url):
        site.site, store.site = Canvas(url, files_url), FileStore()
        site.site.files = store.site
        yield site.site
