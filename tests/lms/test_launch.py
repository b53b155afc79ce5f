import re
import shutil
import sqlite3
import time
from contextlib import closing
from pathlib import Path

import pytest
from joserfc.jwk import RSAKey
from lxml import html

from reread import Course, accounts
from reread.content import Answer, Results, Student
from reread.lms import claims, launches, roster
from reread.lms.calls import LmsError, origin
from reread.sources import user_alias
from reread.store import lms as stored
from reread.store import people
from reread.web import create_app

ROLE = "http://purl.imsglobal.org/vocab/lis/v2/"


def account(served, response):
    assert response.status_code == 303, response.text
    return accounts.identify(served.database, response.session, "frame")


def refused(response, why):
    return response.status_code == 400 and why in html.fromstring(response.text).text_content()


def member(user, name="", email="", role="Learner", **more):
    return {"user_id": user, "name": name, "email": email, "roles": [role]} | more


def test_a_student_lands_on_the_section_with_no_session_in_the_address(served, lms):
    entered = lms.launch(name="Cy Test", custom={"section": "1.2"})
    page = entered.client.get(entered.headers["location"])
    assert served.course.content.sections["1.2"].title in page.text
    assert page.headers["content-security-policy"].endswith(f"frame-ancestors {lms.url}")
    assert entered.session not in entered.headers["location"] + page.text
    copied = served.client().get(entered.headers["location"])
    assert copied.status_code == 401 and "link in your LMS" in copied.text
    assert copied.headers["content-security-policy"].endswith("frame-ancestors *")
    first = account(served, entered)
    assert (first.teacher, first.person.name, first.person.groups) == (
        None,
        "Cy Test",
        ("Biology 7",),
    )
    assert account(served, lms.launch()).person.key == first.person.key


def test_a_teacher_gets_this_course_alone_until_it_is_disconnected(served, lms):
    entered = lms.launch("t2", "staff")
    assert list(account(served, entered).courses) == [served.key]
    root = entered.headers["location"].partition("/courses")[0]
    client, here = entered.client, f"{root}/teach/{served.key}/lms"
    token = re.search(r'"csrf" content="(\w+)"', client.get(here).text)[1]
    assert client.post(f"{here}/codes", data={"csrf": token}).status_code == 403
    served.client("teacher").post(
        f"/teach/{served.key}/lms/contexts/{lms.context.key}/remove", data={"sure": "yes"}
    )
    assert account(served, entered) is None
    assert refused(lms.launch(), "hasn't connected")


@pytest.mark.parametrize(
    ("roles", "expected"),
    [
        (["membership#Learner", "institution/person#Instructor"], "student"),
        (["membership#Learner", "membership/Instructor#TeachingAssistant"], "student"),
        (["membership/Instructor#TeachingAssistant"], "teacher"),
        (["membership#Instructor", "membership#Learner"], "teacher"),
        (["membership#Mentor", "system/person#Administrator"], ""),
        (["membership#ContentDeveloper"], ""),
    ],
)
def test_only_roles_in_the_course_count(roles, expected):
    assert claims.role([ROLE + name for name in roles]) == expected


def test_another_course_of_the_lms_needs_a_code_of_its_own(served, lms):
    assert refused(lms.launch(context="c2"), "hasn't connected")
    code = launches.new_code(served.store)
    again = lms.submit(lms.launch("t1", "staff", context="c2"), code="guess")
    assert "wrong, used or too old" in again.text
    assert lms.submit(again, code=f" {code} ").status_code == 303
    assert "wrong, used" in lms.submit(lms.launch("t1", "staff", context="c3"), code=code).text


def test_bad_tokens_are_refused(served, lms):
    client = served.client()

    def changed(signer=lms.signer, **claims):
        form = lms.answer(client)
        message = lms.signer.validate_and_decode(form["id_token"]) | claims
        message = {name: value for name, value in message.items() if value is not None}
        return client.post("/lti/enter", data=form | {"id_token": signer.encode_and_sign(message)})

    assert changed().status_code == changed(aud=["client"], azp=None).status_code == 303
    assert refused(changed(exp=int(time.time()) - 120), "expired")
    assert refused(changed(exp=None), "exp")
    assert refused(changed(aud="another"), "aud")
    assert refused(changed(aud=["client", "another"], azp="another"), "azp")
    assert refused(changed(iss="https://other.example"), "iss")
    assert refused(changed(nonce="old"), "nonce")
    assert refused(changed(sub=None), "sub")
    assert refused(changed(**{f"{claims.CORE}deployment_id": "d2"}), "deployment d2")
    assert refused(changed(**{f"{claims.CORE}version": "1.1"}), "version")
    other = type(lms.signer)(RSAKey.generate_key(2048).as_pem(private=True), "k1")
    assert refused(changed(other), "not signed")
    for token in ("", "a.b.c", "eyJhbGciOiJub25lIn0.e30."):
        form = lms.answer(client) | {"id_token": token}
        assert refused(client.post("/lti/enter", data=form), "not signed")


def test_a_launch_works_once_on_any_server_and_only_in_its_own_browser(served, lms):
    first = served.client()
    served.app = create_app(served.database)
    second, form = served.client(), lms.answer(first)
    assert second.post("/lti/enter", data=form).status_code == 303
    assert refused(first.post("/lti/enter", data=form), "has been used")
    replayed = lms.answer(first) | {"id_token": form["id_token"]}
    assert refused(first.post("/lti/enter", data=replayed), "nonce")
    form = lms.answer(first)
    assert form["proof"] not in second.post("/lti/launch", data=form).text
    foreign = {"origin": "https://other.example"}
    assert second.post("/lti/enter", data=form, headers=foreign).status_code == 403
    assert refused(second.post("/lti/enter", data=form | {"proof": ""}), "another browser")
    assert refused(first.get("/lti/login?iss={x}&login_hint=1"), "doesn't know this LMS ({x})")


def test_deep_linking(served, lms):
    assert refused(lms.launch(choosing=True), "Your role")
    picker = lms.submit(lms.launch("t1", "staff", choosing=True), section="1.1", graded="yes")
    assert "needs a section that has practice questions" in picker.text
    served.course.release(list(served.course.content.exercises))

    def item(page):
        token = html.fromstring(page.text).forms[0].fields["JWT"]
        return lms.now.check_and_decode_deep_linking_token(token)[0]

    graded = item(lms.submit(picker, section="1.1", graded="yes"))
    assert graded["lineItem"]["scoreMaximum"] == 100
    assert lms.launch(custom=graded["custom"]).headers["location"].endswith("/sections/1.1")
    whole = item(lms.submit(lms.launch("t1", "staff", choosing=True)))
    assert "lineItem" not in whole
    assert lms.launch(custom=whole["custom"]).headers["location"].endswith(served.base)


def test_registration_needs_a_teachers_address_and_uses_it_up(served, new_lms):
    here, nobody = f"/teach/{served.key}/lms", served.client()
    assert [served.client(who).post(f"{here}/invitations").status_code
            for who in ("nobody", "ada", "stranger")] == [401, 403, 404]  # fmt: skip
    page = served.client("teacher").post(f"{here}/invitations")
    address = html.fromstring(page.text).get_element_by_id("address").value
    asked = {"openid_configuration": f"{new_lms.url}/configuration", "registration_token": "once"}
    assert refused(nobody.get("/lti/register/guess", params=asked), "has been used")
    new_lms.issuer = "https://other.example"
    assert refused(nobody.get(address, params=asked), "claims to be")
    new_lms.issuer = new_lms.url
    assert "is registered" in nobody.get(address, params=asked).text
    assert refused(nobody.get(address, params=asked), "has been used")
    [told] = new_lms.registrations
    [key] = nobody.get(told["jwks_uri"]).json()["keys"]
    assert set(key) == {"kty", "kid", "alg", "use", "n", "e"}
    assert new_lms.connect().status_code == 303
    assert refused(new_lms.launch(deployment_id="d2"), "deployment d2")


def test_adding_an_lms_by_hand(served, new_lms):
    here, teacher, url = f"/teach/{served.key}/lms", served.client("teacher"), new_lms.url
    form = {"issuer": f" {url} ", "client_id": "client", "deployments": "d0"}
    form |= {"login_url": f"{url}/auth", "token_url": f"{url}/token", "keys_url": f"{url}/keys"}
    assert [teacher.post(f"{here}/platforms", data=form).status_code for _ in "12"] == [303, 422]
    elsewhere = f"/teach/{served.other_course.store.course}/lms/platforms/1"
    assert served.client("stranger").post(elsewhere, data={"deployments": "x"}).status_code == 404
    teacher.post(
        f"{here}/platforms/1", data={"deployments": "d0, d1", "sites": "https://a.example/"}
    )
    assert "https://a.example" in account(served, new_lms.connect()).secret.label.split()
    assert teacher.post(f"{here}/platforms/1/remove", data={"sure": "yes"}).status_code == 422
    teacher.post(f"{here}/contexts/1/remove", data={"sure": "yes"})
    teacher.post(f"{here}/platforms/1/remove", data={"sure": "yes"})
    assert stored.find_platforms(served.database) == []


@pytest.mark.parametrize(
    "url", ["", "http://lms.example", "javascript:alert(1)", "https://a;b", "https://u:p@a.example"]
)
def test_only_https_addresses_are_used(url):
    with pytest.raises(LmsError, match="https"):
        origin(url)


def test_the_roster_is_paged_and_joins_nobody_by_name(served, lms):
    served.course.add_students(
        [Student("cy", "Cy Test", email="home@example.org"), Student("s9", "Di Test")]
    )
    lms.pages = [
        [member("ada", "Ada Test"), member("2", "Cy Test", "Home@example.org")],
        [member("t1", role=f"{ROLE}membership#Instructor"), member("3", status="Inactive")],
        [member(4, None, lis_person_sourcedid="s9"), member("5", "Ada Test")],
        None,
    ]
    here, teacher = f"/teach/{served.key}/lms/contexts/1/roster", served.client("teacher")
    assert "HTTP 500" in teacher.post(here).text
    assert len(served.course.students()) == 4
    lms.pages.pop()
    page = teacher.post(here).text
    assert "New students: 2. Here already: 2." in page and "Nobody was merged" in page
    assert roster.fetch(served.store, lms.context).summary == "4 known students"
    ids = [account(served, lms.launch(user)).person.id for user in ("2", "4", "ada", "5")]
    assert ids[:2] == ["cy", "s9"] and len({"ada", *ids}) == 5
    sibling = account(served, lms.launch("6", email="home@example.org")).person
    assert sibling.id != "cy"
    served.course.merge_students(["ada", ids[2]])
    assert account(served, lms.launch("ada")).person.id == "ada"


def test_a_browser_that_refuses_the_cookie_gets_a_window_once(served, lms):
    client = served.client()
    address = client.post("/lti/enter", data=lms.answer(client, name="Cy Test")).headers["location"]
    form = html.fromstring(client.get(address).text).forms[0]  # it sends no Secure cookie
    assert refused(served.client().get(address), "link in your LMS")
    assert "Cy Test" in client.post(form.action, data=dict(form.fields), follow_redirects=True).text
    assert refused(client.post(form.action, data=dict(form.fields)), "link in your LMS")


def test_sheets_and_signing_out_stay_in_the_frame(served, lms):
    entered = lms.launch("t1", "staff")
    client, root = entered.client, entered.headers["location"].partition("/courses")[0]
    sheets = client.get(f"{root}/teach/{served.key}/sheets")
    assert sheets.headers["content-security-policy"].endswith(lms.url)
    token = re.search(r'"csrf" content="(\w+)"', client.get(entered.headers["location"]).text)[1]
    left = client.post(f"{root}/sign-out", data={"csrf": token}, follow_redirects=True)
    assert "signed out" in left.text and left.headers["content-security-policy"].endswith("*")


def test_a_variable_is_no_id_and_a_teacher_is_no_student(served, lms):
    users = {"1": "Cy Test", "2": "Di Test", "t2": "Eve Test"}
    lms.pages = [
        [member(*user, lis_person_sourcedid="$Person.sourcedId") for user in users.items()]
    ]
    roster.fetch(served.store, lms.context)
    assert [person.id[:4] for person in served.course.students()[2:]] == ["lms-"] * 3
    lms.launch("t2", "staff")
    roster.fetch(served.store, lms.context)
    assert [person.name for person in served.course.students()[2:]] == ["Cy Test", "Di Test"]


def test_a_teacher_takes_a_colleague_off_the_class_list_for_good(served, lms):
    lms.pages = [[member("1", "Cy Test"), member("2", "Eve Test")]]
    roster.fetch(served.store, lms.context)
    address = f"/teach/{served.key}/lms/contexts/{lms.context.key}/staff"
    served.client("teacher").post(address, data={"user": "2", "sure": "yes"})
    roster.fetch(served.store, lms.context)
    assert [person.name for person in served.course.students()[2:]] == ["Cy Test"]
    assert not lms.launch("2").client.get(f"/teach/{served.key}").is_success


def test_one_link_shows_each_namesake_their_own_misses(served, lms):
    def fetched(user, missed):
        student = Student(
            f"m{user}", "Sam Lee", "", "lee@example.org", (user_alias(lms.url, user),)
        )
        answers = [Answer(student.id, name, name != missed, response="Ink") for name in questions]
        served.course.add_students([student], similar_students="new")
        served.course.add_results(Results("Unit test", answers, (student,)), quiz="Unit test")

    def shown(user):
        landing = lms.launch(user, name="Sam Lee", email="lee@example.org", custom=item["custom"])
        page = landing.client.get(landing.headers["location"])
        text = html.fromstring(page.text).text_content()
        return [name for name, question in questions.items() if question.text in text], text

    questions = {name: served.course.content.exercises[name] for name in ("q01", "q02")}
    chosen = lms.submit(lms.launch("t1", "staff", choosing=True), section="/misses")
    token = html.fromstring(chosen.text).forms[0].fields["JWT"]
    [item] = lms.now.check_and_decode_deep_linking_token(token)
    fetched("7", "q01")
    assert shown("8")[0] == []  # the same name and address, before their results have come
    missed, text = shown("7")
    assert missed == ["q01"] and "You answered: Ink" in text and "Show it in" in text
    assert served.course.students()[-1].aliases == (user_alias(lms.url, "8"),)


def test_an_upgrade_lets_a_fetch_know_those_who_came_by_a_launch(tmp_path):
    path = shutil.copy(Path(__file__).parents[1] / "stored/0.1.0/course.db", tmp_path)
    with closing(sqlite3.connect(path)) as old, old:
        platform = "9, 1, 'https://lms.example/moodle', 'client', '', '', '', '', '', ''"
        old.execute(f"INSERT INTO lms_platforms VALUES ({platform})")
        old.execute("INSERT INTO lms_users SELECT course, 9, '7', key FROM students LIMIT 1")
    with Course.open(path) as course:
        assert people.find(course.store, user_alias("https://lms.example/moodle", 7))
