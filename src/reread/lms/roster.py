"""Tell which student an LMS's user is, one at a time or from the whole class list (NRPS)."""

from collections.abc import Sequence
from hashlib import sha256

from pydantic import BaseModel

from reread.content import Student
from reread.course.outcome import Count, Outcome
from reread.course.roster.identity import Match, match_students, merge_note
from reread.lms.calls import ROSTER_SCOPE, Caller, LmsError, origin, parsed
from reread.lms.claims import Member, role
from reread.messages import Message
from reread.sources import user_alias
from reread.store import Store, lms, people, teachers, trials, work
from reread.store.lms import Context, Platform
from reread.store.people import Person

_MEDIA_TYPE = "application/vnd.ims.lti-nrps.v2.membershipcontainer+json"
_MOST_PAGES = 1000


class _Memberships(BaseModel):
    members: list[Member]


def student_key(store: Store, platform: Platform, context: Context, member: Member) -> int:
    """The key of the student who this is, added first if they are new."""
    if not (known := lms.known_users(store, platform.key, member.user_id)):
        _join(store, platform, context, [member])
        known = lms.known_users(store, platform.key, member.user_id)
    name = known[member.user_id]
    return people.enrol(store, name).acting_key


def drop_teacher(store: Store, platform: Platform, user: str) -> None:
    """Take a teacher off the list of students, unless they have work as one.

    Moodle's class list calls a non-editing teacher a learner. Their launch tells the truth.
    """
    for name in lms.known_users(store, platform.key, user).values():
        person = people.find(store, name)
        if person is None or len(person.keys) > 1:
            continue
        [(_, answers, readings)] = work.rows_of(store, [person])
        in_a_trial = any(trials.members(store, trial, [person]) for trial in trials.listed(store))
        if not (answers or readings or in_a_trial or work.former_rows(store, person)):
            lms.delete_student(store, person.key)


def students_of(store: Store, context: Context) -> dict[str, Person]:
    """Give the students who are users of a course's LMS, by their ids there."""
    persons = {name: person for person in people.everyone(store) for name in person.members}
    users = lms.known_users(store, context.platform)
    return {user: persons[name] for user, name in users.items() if name in persons}


def mark_as_staff(store: Store, context: Context, user: str) -> bool:
    """Take a user off the list of students, and leave them out of later class lists.

    It gives them no access, which only their role in a launch does. Gives False if they stay.
    """
    [platform] = lms.find_platforms(store.database, key=context.platform)
    drop_teacher(store, platform, user)
    if lms.known_users(store, platform.key, user):
        return False
    teachers.enrol(store.database, context.teacher_name(user))
    return True


def fetch(store: Store, context: Context) -> Outcome:
    """Add the LMS's active students. Nobody is removed, and nobody unless every page is read."""
    [platform] = lms.find_platforms(store.database, key=context.platform)
    if not context.roster_url:
        raise LmsError(
            Message(
                "The LMS offers no class list. Turn on its Names and Role Provisioning service "
                "for Reread, and open a link to Reread there once more."
            )
        )
    members: dict[str, Member] = {}
    url, seen = context.roster_url, set[str]()
    with Caller(store.database) as caller:
        while url:
            if url in seen or len(seen) > _MOST_PAGES or origin(url) != origin(context.roster_url):
                raise LmsError(
                    Message("The pages of the class list never end, or lead to another site.")
                )
            seen.add(url)
            headers = caller.authorised(platform, ROSTER_SCOPE) | {"Accept": _MEDIA_TYPE}
            page, url = caller.call("GET", url, headers=headers)
            members |= {
                m.user_id: m for m in parsed(_Memberships, page, Message("The class list")).members
            }
    teaching = lms.teacher_users(store.database, context)
    active = [
        m for m in members.values() if m.status in ("", "Active") and m.user_id not in teaching
    ]
    return _join(store, platform, context, [m for m in active if role(m.roles) == "student"])


def _join(store: Store, platform: Platform, context: Context, members: Sequence[Member]) -> Outcome:
    """Match an LMS's users to students, and add the rest.

    The user's number decides, where a fetch has given it. Else the school's id or the e-mail
    address does. Two users of one LMS are never made one student.
    """
    outcome = Outcome(context.title or context.id)
    known, users = people.everyone(store), lms.known_users(store, platform.key)
    new = [member for member in members if member.user_id not in users]
    outcome.counts[Count.KNOWN_STUDENTS] = len(members) - len(new)
    if not new:
        return outcome
    given = [
        Student(m.lis_person_sourcedid or _id(platform, m), m.full_name, email=m.email) for m in new
    ]
    fetched = _by_number(known, platform)
    taken, matches = {*users.values(), *(record.id for record in fetched.values())}, []
    owners = {name: person for person in known for name in person.members}
    for member, match in zip(new, match_students(known, given), strict=True):
        if record := fetched.get(member.user_id):
            facts = [("id", record.id), ("name", record.name)]  # they outlast an undone fetch
            match = Match(record.id, owners[record.id], facts)
        elif taken & {match.id, *(match.person.members if match.person else ())}:
            own = _id(platform, member)
            match = Match(own, None, [("id", own), ("name", member.full_name)])
        if member.user_id.isdecimal():  # as Moodle's are, so a later fetch knows them too
            match.facts.append(("alias", user_alias(platform.issuer, member.user_id)))
        if match.person is None and context.title:
            match.facts.append(("class", context.title))
        taken |= {match.id, *(match.person.members if match.person else ())}
        outcome.counts[Count.KNOWN_STUDENTS if match.person else Count.NEW_STUDENTS] += 1
        matches.append(match)
    keys = people.add(store, matches)
    lms.add_users(store, platform.key, dict(zip((m.user_id for m in new), keys, strict=True)))
    outcome.notes += merge_note(matches)
    outcome.changes = True
    return outcome


def _by_number(known: Sequence[Person], platform: Platform) -> dict[str, Person]:
    """Index the students who have a user's number on this LMS's site by that number."""
    start = user_alias(platform.issuer, "")
    return {
        alias.removeprefix(start): record
        for person in known
        for record in person.records
        for alias in record.aliases
        if alias.startswith(start)
    }


def _id(platform: Platform, member: Member) -> str:
    """Make up a student id, since Moodle's user 7 is seldom the teacher's student 7."""
    return "lms-" + sha256(f"{platform.issuer} {member.user_id}".encode()).hexdigest()[:12]
