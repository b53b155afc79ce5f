"""A Moodle course's students, each with the group that serves as their class."""

import re
from collections import Counter
from html import unescape

from reread.content import Student
from reread.sources.moodle.refusals import Refusal
from reread.sources.moodle.replies import User
from reread.sources.moodle.service import Service
from reread.sources.protocol import user_alias

_STAFF = {"manager", "coursecreator", "editingteacher", "teacher"}
_PAGE = 500
_FIELDS = "id,fullname,firstname,lastname,email,idnumber,groups,roles"


def plain(name: str) -> str:
    """Moodle sends the names of courses, quizzes and groups as HTML."""
    return " ".join(unescape(re.sub(r"<[^<>]*>", "", name)).split())


def students_of(service: Service, course: int) -> dict[int, Student]:
    """List those who may take the course's quizzes, by Moodle's id."""
    users = [
        user
        for user in _learners(service, course)
        if user.id != service.info.userid and _STAFF.isdisjoint(_roles(user))
    ]
    sizes = Counter(group.name for user in users for group in user.groups)
    addresses = Counter(user.email.casefold() for user in users)
    students = {}
    for user in users:
        alias = user_alias(service.site.address, user.id)
        email = user.email if addresses[user.email.casefold()] == 1 else ""  # twins may share one
        name = f"{user.firstname} {user.lastname}".strip() or user.fullname
        group = _class_among([group.name for group in user.groups], sizes, len(users))
        aliases = tuple(filter(None, (user.idnumber, alias)))
        students[user.id] = Student(email or user.idnumber or alias, name, group, email, aliases)
    return students


def _learners(service: Service, course: int) -> list[User]:
    """A non-editing teacher may not ask who is suspended, and some roles not who may do what."""
    may_attempt = {"withcapability": "mod/quiz:attempt"}
    for filters in (may_attempt | {"onlyactive": "1"}, may_attempt):
        try:
            return [user for user in _enrolled(service, course, filters) if user.roles != []]
        except Refusal as refusal:
            if refusal.code != "nopermissions":
                raise
    return [user for user in _enrolled(service, course, {}) if "student" in _roles(user)]


def _enrolled(service: Service, course: int, filters: dict[str, str]) -> list[User]:
    users: dict[int, User] = {}
    while True:
        known = len(users)
        wanted = {"userfields": _FIELDS, "limitfrom": known, "limitnumber": _PAGE, **filters}
        options = [{"name": name, "value": value} for name, value in wanted.items()]
        arguments = {"courseid": course, "options": options}
        page = service.call(list[User], "core_enrol_get_enrolled_users", arguments)
        users |= {user.id: user for user in page}
        if len(page) < _PAGE or len(users) == known:
            return list(users.values())


def _roles(user: User) -> set[str]:
    return {role.shortname for role in user.roles or ()}


def _class_among(groups: list[str], sizes: Counter[str], everyone: int) -> str:
    """A student's class is their largest group, apart from one that holds the whole course."""
    ranked = sorted(groups, key=lambda name: (sizes[name] == everyone, -sizes[name], name))
    return plain(ranked[0]) if ranked else ""
