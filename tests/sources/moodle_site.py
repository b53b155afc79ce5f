"""A stand-in for Moodle that replays a real one's replies, and refuses what the real one does."""

import json
import lzma
import re
import threading
from base64 import b64decode
from contextlib import contextmanager, suppress
from functools import cache
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import parse_qsl, urlsplit

RECORDING = Path(__file__).with_name("moodle_recording")
TOKEN = "5f0c1e7a9b3d4c2e8a6f0b1d3c5e7a9f"
PASSWORD = "a pass & a wörd"
BATCH = "tool_mobile_call_external_functions"
REVIEW = "mod_quiz_get_attempt_review"
LISTING = "mod_quiz_get_user_attempts"

_RECORDED_AT = "http://127.0.0.1:8450"
_MAX_INPUT_VARS = 1000  # PHP's default


class Refused(Exception):
    """Moodle's error, by its code."""

    def reply(self):
        return {"exception": "moodle_exception", "errorcode": self.args[0], "message": TOKEN}


@cache
def recorded():
    return json.loads(lzma.decompress((RECORDING / "replies.json.xz").read_bytes()))


class MoodleSite:
    """`course` is the recording that is replayed. A test may set `interfere(function, arguments)`,
    to raise `Refused` or to give a status, headers and a body of its own."""

    def __init__(self):
        self.url = ""
        self.course = recorded()["science"]
        self.functions = [function["name"] for function in recorded()["info"]["functions"]]
        self.interfere = lambda function, arguments: None
        self.can_edit = True
        self.requests, self.calls = [], []

    def show(self, name):
        self.course = recorded()[name]
        self.calls.clear()

    def called(self, function):
        return [arguments for name, arguments in self.calls if name == function]

    def respond(self, target, form):
        self.requests.append(target)
        path = urlsplit(target).path
        try:
            if own := self.interfere(form.get("wsfunction", path), form):
                return own
            if path.startswith("/webservice/pluginfile.php/"):
                return self._file(path.removeprefix("/webservice/pluginfile.php"), form)
            if path == "/login/token.php":
                found = self._sign_in(**form)
            elif path == "/webservice/rest/server.php":
                found = self._serve(form)
            else:
                return 404, {"Content-Type": "text/html"}, b"<h1>Not found</h1>"
        except Refused as refused:
            found = refused.reply()
        body = json.dumps(found).replace(_RECORDED_AT, self.url)
        return 200, {"Content-Type": "application/json"}, body.encode()

    def _sign_in(self, username, password, service):
        if (username, password) != ("teacher", PASSWORD):
            raise Refused("invalidlogin")
        if service != "moodle_mobile_app":
            raise Refused("servicenotavailable")
        return {"token": TOKEN, "privatetoken": None}

    def _file(self, path, form):
        if form.get("token") != TOKEN:
            raise Refused("invalidtoken")
        if path not in recorded()["files"]:
            raise Refused("filenotfound")
        return 200, {"Content-Type": "image/png"}, b64decode(recorded()["files"][path])

    def _serve(self, form):
        assert form.pop("moodlewsrestformat") == "json" and len(form) < _MAX_INPUT_VARS
        if form.pop("wstoken", "") != TOKEN:
            raise Refused("invalidtoken")
        form.pop("moodlewssettingfilter", "")
        function = form.pop("wsfunction")
        return self._call(function, _nested(form))

    def _call(self, function, arguments):
        self.calls.append((function, arguments))
        if function not in self.functions:
            raise Refused("accessexception")
        try:
            return getattr(self, function)(**arguments)
        except (TypeError, ValueError):
            raise Refused("invalidparameter") from None

    def tool_mobile_call_external_functions(self, requests):
        responses = []
        for request in requests.values():
            function, arguments = request["function"], json.loads(request["arguments"])
            try:
                self.interfere(function, arguments)
                data = json.dumps(self._call(function, arguments))
                responses.append({"error": False, "data": data})
            except Refused as refused:
                responses.append({"error": True, "exception": json.dumps(refused.reply())})
                break
        return {"responses": responses}

    def core_webservice_get_site_info(self):
        return recorded()["info"] | {"functions": [{"name": name} for name in self.functions]}

    def core_enrol_get_users_courses(self, userid):
        return recorded()["courses"] if int(userid) == recorded()["info"]["userid"] else []

    def core_course_get_user_administration_options(self, courseids):
        options = [{"name": "reports", "available": self.can_edit is not None}]
        return {"courses": [{"id": int(own), "options": options} for own in courseids.values()]}

    def core_enrol_get_enrolled_users(self, courseid, options):
        said = {option["name"]: option["value"] for option in options.values()}
        if int(courseid) != self.course["id"]:
            raise Refused("errorcoursecontextnotvalid")
        if said.get("onlyactive") and not self.can_edit:
            raise Refused("nopermissions")
        users = self.course["users"]
        if said.get("withcapability"):
            users = [user for user in users if user["roles"][0]["shortname"] == "student"]
        return users[int(said["limitfrom"]) :][: int(said["limitnumber"])]

    def mod_quiz_get_quizzes_by_courses(self, courseids):
        is_asked = str(self.course["id"]) in courseids.values()
        return {"quizzes": self.course["quizzes"] if is_asked else [], "warnings": []}

    def mod_quiz_get_user_attempts(self, quizid, userid, status="finished"):
        attempts = [
            attempt
            for attempt in self.course["attempts"]
            if (attempt["quiz"], attempt["userid"]) == (int(quizid), int(userid))
            if status in ("all", attempt["state"]) and not attempt["preview"]
        ]
        return {"attempts": attempts, "warnings": []}

    mod_quiz_get_user_quiz_attempts = mod_quiz_get_user_attempts

    def mod_quiz_get_attempt_review(self, attemptid):
        if str(attemptid) not in self.course["reviews"]:
            raise Refused("invalidrecord")
        return self.course["reviews"][str(attemptid)]


def _nested(form):
    """Read names such as `options[0][name]` as PHP does."""
    found = {}
    for name, value in form.items():
        *path, last = re.findall(r"[^\[\]]+", name)
        place = found
        for step in path:
            place = place.setdefault(step, {})
        place[last] = value
    return found


@contextmanager
def running():
    site = MoodleSite()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
            form = dict(parse_qsl(f"{urlsplit(self.path).query}&{sent}"))
            status, headers, body = site.respond(self.path, form)
            self.send_response(status)
            for name, value in {"Content-Length": len(body), **headers}.items():
                self.send_header(name, str(value))
            with suppress(ConnectionError):  # the client has stopped waiting
                self.end_headers()
                self.wfile.write(body)

        do_GET = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        site.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield site
        finally:
            server.shutdown()
