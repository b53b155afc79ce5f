"""Canvas as a source: the class list, and the marks of its graded Classic Quizzes."""

import re
from collections.abc import Mapping, Sequence
from hashlib import sha256
from urllib.parse import urlsplit

from reread.content import Student
from reread.formats.io.ids import Ids
from reread.messages import Message
from reread.progress import Progress
from reread.sources.canvas import replies
from reread.sources.canvas.api import Api
from reread.sources.canvas.quizzes import Sat, results_of
from reread.sources.errors import SourceError
from reread.sources.protocol import Fetched, RemoteCourse, user_alias
from reread.sources.site import Site


class Canvas:
    """One teacher's access to a Canvas site, by an access token that they made themselves."""

    def __init__(self, site: Site, token: str) -> None:
        self._api = Api(site, token)

    @staticmethod
    def locate(url: str) -> tuple[str, str]:
        parts = urlsplit(url)
        course = re.match(r"/courses/(\d+)", parts.path)
        return f"{parts.scheme}://{parts.netloc}", course[1] if course else ""

    @staticmethod
    def sign_in(site: Site, username: str, password: str) -> str:
        raise SourceError(
            Message(
                "Canvas takes no password. In Canvas, open Account > Settings, press New Access "
                "Token, and paste that token."
            )
        )

    @staticmethod
    def token_in(pasted: str) -> str:
        return pasted

    def courses(self) -> list[RemoteCourse]:
        found = {
            course.id: RemoteCourse(str(course.id), course.name, course.course_code)
            for role in ("teacher", "ta")
            for course in self._api.every(replies.Course, "/courses", {"enrollment_type": role})
            if course.name
        }
        return list(found.values())

    def fetch(self, course: str, seen: Mapping[str, str], progress: Progress) -> Fetched:
        """Canvas can't list what a regrade has changed, so each quiz's marks are read every time.

        Its questions and pictures are read only if those marks differ from the ones `seen`.
        """
        path = f"/courses/{course}"
        progress(Message("Fetching the class list"), 0, 1)
        students = self._students(path)
        quizzes = list(self._api.every(replies.Quiz, f"{path}/quizzes"))
        graded = [q for q in quizzes if q.quiz_type == "assignment" and q.assignment_id]
        names, results, hashes = Ids(), [], {}
        for done, quiz in enumerate(sorted(graded, key=lambda quiz: quiz.id)):
            name = names.claim(quiz.title or str(quiz.id))
            progress(Message("Fetching {quiz}", quiz=name), done, len(graded))
            sat = self._attempts(f"{path}/assignments/{quiz.assignment_id}", students)
            hashes[str(quiz.id)] = _hash(quiz, sat)
            if sat and hashes[str(quiz.id)] != seen.get(str(quiz.id)):
                results.append(results_of(self._api, f"{path}/quizzes/{quiz.id}", name, sat))
        notes = self._left_out(path, quizzes)
        return Fetched(list(students.values()), results=results, seen=hashes, notes=notes)

    def _students(self, path: str) -> dict[int, Student]:
        """Each has the id, the alias and the class that Canvas's student analysis gives them."""
        sections = {s.id: s.name for s in self._api.every(replies.Section, f"{path}/sections")}
        query = {"enrollment_type[]": "student", "include[]": ["email", "enrollments"]}
        students = {}
        for user in self._api.every(replies.User, f"{path}/users", query):
            own = (e.course_section_id for e in user.enrollments if e.type == "StudentEnrollment")
            group = min((sections[key] for key in own if key in sections), default="")
            aliases = filter(None, [user.sis_user_id, user_alias(self._api.site.address, user.id)])
            students[user.id] = Student(str(user.id), user.name, group, user.email, tuple(aliases))
        return students

    def _attempts(self, assignment: str, students: Mapping[int, Student]) -> Sat:
        """The class list lacks Canvas's Test Student, whose attempts are so left out."""
        query = {"include[]": "submission_history"}
        submissions = self._api.every(replies.Submission, f"{assignment}/submissions", query)
        by_user = {own.user_id: own for own in submissions}
        return [
            (student, attempt)
            for user, student in students.items()
            if user in by_user
            for attempt in by_user[user].attempts()
        ]

    def _left_out(self, path: str, quizzes: Sequence[replies.Quiz]) -> list[str]:
        assignments = self._api.every(replies.Assignment, f"{path}/assignments")
        notes: list[str] = []
        if new := [own.name for own in assignments if own.is_quiz_lti_assignment and own.published]:
            notes.append(
                Message(
                    "These are New Quizzes, whose marks on each question Reread can't fetch: "
                    "{names}. Download each one's student analysis in Canvas, and add that file.",
                    names=", ".join(new),
                )
            )
        if practice := [q.title for q in quizzes if q.quiz_type == "practice_quiz" and q.published]:
            notes.append(
                Message(
                    "These are practice quizzes, whose marks on each question Reread can't fetch: "
                    "{names}. Download each one's student analysis in Canvas, and add that file.",
                    names=", ".join(practice),
                )
            )
        return notes


def _hash(quiz: replies.Quiz, sat: Sat) -> str:
    found = sha256(str(quiz.version_number).encode())
    for student, attempt in sat:
        found.update(f"{student.id} {attempt.model_dump_json(exclude={'preview_url'})}".encode())
    return found.hexdigest()[:32]
