"""List a Moodle course's attempts, and read those that are new or have changed."""

import re
from base64 import b64decode
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from hashlib import blake2b
from typing import NamedTuple
from urllib.parse import parse_qs, unquote, urlsplit

from reread.content import Results, Student
from reread.formats.io.ids import Ids
from reread.messages import Message
from reread.progress import Progress
from reread.sources.errors import SourceError
from reread.sources.moodle import replies
from reread.sources.moodle.markup import Markup
from reread.sources.moodle.people import plain, students_of
from reread.sources.moodle.refusals import NOT_PERMITTED, Refusal, not_permitted
from reread.sources.moodle.results import QuizResults
from reread.sources.moodle.service import Service, request_token
from reread.sources.protocol import Fetched, RemoteCourse
from reread.sources.site import Site

_PAGE_OF_SITE = re.compile(
    r"/(?:(?:course|mod|my|login|user|grade|admin|question|group|enrol|report|calendar|webservice)"
    r"(?:/[^?]*\.php.*|/?)|index\.php)$"
)
_LISTINGS = "mod_quiz_get_user_attempts", "mod_quiz_get_user_quiz_attempts"
_NEEDED = (
    "core_enrol_get_users_courses",
    "core_enrol_get_enrolled_users",
    "mod_quiz_get_quizzes_by_courses",
    "mod_quiz_get_attempt_review",
)
_ADMINISTRATION = "core_course_get_user_administration_options"
_CLOSED_ACCOUNT = {"userdeleted", "usernotconfirmed", "guestsarenotallowed"}
_LISTINGS_IN_A_REQUEST = 50
_REVIEWS_IN_A_REQUEST = 5


class _Wanted(NamedTuple):
    user: int
    attempt: replies.Attempt
    repeat: int


@dataclass
class _Quiz:
    """`key` stands for the quiz on its site, and `attempts` go by the user's id."""

    id: int
    name: str
    key: str
    attempts: dict[int, list[replies.Attempt]] = field(default_factory=dict)
    unread: int = 0
    is_refused: bool = False

    def version(self) -> str:
        return _hash(sorted(attempt.id for own in self.attempts.values() for attempt in own))

    def finished(self) -> list[_Wanted]:
        found = []
        for user, attempts in self.attempts.items():
            minutes: Counter[int] = Counter()
            for attempt in sorted(attempts, key=lambda own: (own.timestart, own.id)):
                if attempt.state == "finished":
                    found.append(_Wanted(user, attempt, minutes[attempt.timestart // 60]))
                minutes[attempt.timestart // 60] += 1
        return found


class Moodle:
    """A `Source` for Moodle."""

    def __init__(self, site: Site, token: str) -> None:
        self._service = Service(site, token)
        self._site = site.address

    @staticmethod
    def locate(url: str) -> tuple[str, str]:
        parts = urlsplit(url)
        is_course = parts.path.endswith(("/course/view.php", "/user/index.php"))
        course = parse_qs(parts.query).get("id", [""])[0] if is_course else ""
        return f"{parts.scheme}://{parts.netloc}{_PAGE_OF_SITE.sub('', parts.path)}", course

    @staticmethod
    def sign_in(site: Site, username: str, password: str) -> str:
        return request_token(site, username, password)

    @staticmethod
    def token_in(pasted: str) -> str:
        """The link that opens the mobile app holds the token between two other secrets."""
        with suppress(ValueError, IndexError):
            if encoded := pasted.partition("://token=")[2]:
                return b64decode(unquote(encoded) + "==").decode().split(":::")[1]
        return pasted

    def courses(self) -> list[RemoteCourse]:
        service = self._service
        self._listing_function()
        user = {"userid": service.info.userid}
        courses = service.call(list[replies.Course], "core_enrol_get_users_courses", user)
        if courses and service.offers(_ADMINISTRATION):
            ids = {"courseids": [course.id for course in courses]}
            found = service.call(replies.Administration, _ADMINISTRATION, ids)
            taught = {
                course.id
                for course in found.courses
                for option in course.options
                if option.available and option.name in ("update", "reports")
            }
            courses = [course for course in courses if course.id in taught]
        return [RemoteCourse(str(c.id), plain(c.fullname), plain(c.shortname)) for c in courses]

    def fetch(self, course: str, seen: Mapping[str, str], progress: Progress) -> Fetched:
        """A regrade or a mark given by hand changes an attempt's `timemodified`."""
        progress(Message("Fetching the class list"), 0, 1)
        listing = self._listing_function()
        students = students_of(self._service, int(course))
        quizzes = self._quizzes(int(course))
        self._list_attempts(listing, quizzes, list(students), progress)
        versions, wanted = {}, {}
        for quiz in quizzes:
            finished = quiz.finished()
            versions[quiz.key] = quiz.version()
            versions |= {_key(quiz, own): _version(own) for own in finished}
            changed = [own for own in finished if seen.get(_key(quiz, own)) != _version(own)]
            if changed or seen.get(quiz.key) != quiz.version():
                wanted[quiz.id] = changed

        markup = Markup([self._site, self._service.info.siteurl], self._service.file)
        total, done = sum(map(len, wanted.values())), 0

        def advance() -> None:
            nonlocal done
            progress(Message("Fetching attempts"), done := done + 1, total)

        results = []
        for quiz in (quiz for quiz in quizzes if quiz.id in wanted):
            read, unread = self._read(quiz, wanted[quiz.id], students, markup, advance)
            quiz.unread += len(unread)
            for own in unread:
                del versions[_key(quiz, own)]
            if wanted[quiz.id] or seen.get(quiz.key):
                results.append(read)
        return Fetched(list(students.values()), results, versions, _notes(quizzes))

    def _listing_function(self) -> str:
        """Check that the token's service has what is needed. Moodle 5 renames one function."""
        listing = next(filter(self._service.offers, _LISTINGS), _LISTINGS[0])
        if lacking := [name for name in (*_NEEDED, listing) if not self._service.offers(name)]:
            raise SourceError(
                Message(
                    "The token’s web service on {site} lacks {functions}. Use a token for the "
                    "mobile app’s service, or ask the site’s administrator to add what it lacks.",
                    site=self._site,
                    functions=", ".join(lacking),
                )
            )
        return listing

    def _quizzes(self, course: int) -> list[_Quiz]:
        found = self._service.call(
            replies.Quizzes, "mod_quiz_get_quizzes_by_courses", {"courseids": [course]}
        )
        names = Ids()
        return [
            _Quiz(quiz.id, names.claim(plain(quiz.name) or "-"), _hash(self._site, quiz.id))
            for quiz in sorted(found.quizzes, key=lambda quiz: quiz.id)
        ]

    def _list_attempts(
        self, function: str, quizzes: Sequence[_Quiz], users: Sequence[int], progress: Progress
    ) -> None:
        pairs = [(quiz, user) for quiz in quizzes for user in users]
        found = self._service.call_each(
            replies.Attempts,
            function,
            [{"quizid": quiz.id, "userid": user, "status": "all"} for quiz, user in pairs],
            batch=_LISTINGS_IN_A_REQUEST,
            tolerated=_CLOSED_ACCOUNT | NOT_PERMITTED,
        )
        for done, ((quiz, user), reply) in enumerate(zip(pairs, found, strict=True), 1):
            progress(Message("Looking for new attempts"), done, len(pairs))
            if isinstance(reply, Refusal):
                quiz.is_refused |= reply.code in NOT_PERMITTED
            else:
                quiz.attempts[user] = [own for own in reply.attempts if not own.preview]
        if pairs and all(quiz.is_refused for quiz in quizzes):
            raise SourceError(not_permitted(self._site))

    def _read(
        self,
        quiz: _Quiz,
        wanted: Sequence[_Wanted],
        students: Mapping[int, Student],
        markup: Markup,
        advance: Callable[[], None],
    ) -> tuple[Results, list[_Wanted]]:
        """Give a quiz's results, and the attempts that this teacher may not review."""
        gathered, unread = QuizResults(quiz.name, quiz.key, markup), []
        reviews = self._service.call_each(
            replies.Review,
            "mod_quiz_get_attempt_review",
            [{"attemptid": own.attempt.id} for own in wanted],
            batch=_REVIEWS_IN_A_REQUEST,
            tolerated={"noreviewattempt", "invalidrecord"},  # or it was deleted a moment ago
        )
        for own, review in zip(wanted, reviews, strict=True):
            if isinstance(review, Refusal) or _hides_marks(review):
                unread.append(own)
            else:
                gathered.add(students[own.user].id, own.attempt, own.repeat, review)
            advance()
        listed = {
            students[user].id: frozenset(attempt.id for attempt in attempts)
            for user, attempts in quiz.attempts.items()
        }
        return gathered.results([students[user] for user in quiz.attempts], listed), unread


def _hides_marks(review: replies.Review) -> bool:
    """A role that may not see hidden grades is shown only what the student is."""
    return not any("mark" in slot.model_fields_set for slot in review.questions)


def _notes(quizzes: Sequence[_Quiz]) -> list[str]:
    return [
        Message(
            "Attempts at {quiz!r} were left out, since this account may not see their marks.",
            quiz=quiz.name,
        )
        for quiz in quizzes
        if quiz.unread or quiz.is_refused
    ]


def _key(quiz: _Quiz, wanted: _Wanted) -> str:
    return _hash(quiz.key, wanted.attempt.id)


def _version(wanted: _Wanted) -> str:
    return _hash(wanted.attempt.timemodified, wanted.attempt.sumgrades, wanted.user)


def _hash(*values: object) -> str:
    return blake2b(repr(values).encode(), digest_size=6).hexdigest()
