"""Every route of the app, as everyone. What is expected follows from the address alone."""

import re

from fastapi.routing import iter_route_contexts

PUBLIC = re.compile(r"/(sign-in|health|openapi\.json|static/.*|lti/.*)")
FOR_TEACHERS = re.compile(r"/(teach|api)\b.*")
ROLES = ("nobody", "stranger", "bo", "ada", "teacher")
SECRETS = {
    "Ada Test": {"ada", "teacher"},
    "Bo Test": {"bo", "teacher"},
    "adas own words": {"ada", "teacher"},
    "cabbage": {"ada", "teacher"},  # a question that only she has been given
    "hummingbird": {"teacher"},  # one that nobody has
    "Life and Energy": {"ada", "bo", "teacher"},
}


def requests(served):
    """Reading comes before changing, and whatever ends something comes last."""
    content, ada = served.course.content, served.course.students()[0]
    names = {"course": served.key, "student": "ada", "person": ada.key, "exercise": "q01"}
    names |= {"section": "1.1", "topic": "1.1", "question": content.live("exercise")["q01"].key}
    found = [
        (
            method,
            route.path,
            re.sub(r"{(\w+)[:\w]*}", lambda m: str(names.get(m[1], 1)), route.path),
        )
        for route in iter_route_contexts(served.app.routes)
        for method in sorted(route.methods - {"HEAD"})
    ]
    return sorted(
        found, key=lambda r: (r[1] == "/sign-out", r[0] != "GET", r[0] == "DELETE", -len(r[1]))
    )


def allowed(role, method, route):
    """The statuses that may come back."""
    served = {200, 201, 202, 204, 303, 400, 404, 409, 415, 422}
    if PUBLIC.fullmatch(route):
        return served | {401, 403}
    if role == "nobody" or (route.startswith("/api/") and role in ("ada", "bo")):
        return {401}
    if role == "stranger" and "{course}" in route:
        return {404}
    if role in ("ada", "bo"):
        return {403} if FOR_TEACHERS.fullmatch(route) else served
    return served if FOR_TEACHERS.fullmatch(route) else served | {403}


def test_each_route_serves_only_those_whom_it_is_for(served):
    served.course.record_answer(student="ada", exercise="q01", score=0, response="adas own words")
    routes, faults, seen = requests(served), [], {role: set() for role in ROLES}
    for role in ROLES:
        client = served.client(role)
        for method, route, address in routes:
            is_form = method != "GET" and not (PUBLIC.fullmatch(route) or route.startswith("/api/"))
            if is_form and role != "nobody":
                forged = client.request(method, address, headers={"x-csrf-token": "wrong"})
                if forged.status_code != 403:
                    faults.append((role, method, route, "took a form without its token"))
            reply = client.request(method, address)
            sent_away = reply.headers.get("location", "").startswith("/sign-in") and method == "GET"
            if (401 if sent_away else reply.status_code) not in allowed(role, method, route):
                faults.append((role, method, route, reply.status_code))
            if "default-src 'none'" not in reply.headers["content-security-policy"]:
                faults.append((role, method, route, "has a loose policy"))
            seen[role] |= (shown := {text for text in SECRETS if text in reply.text})
            faults += [(role, method, route, text) for text in shown if role not in SECRETS[text]]
    assert faults == []
    assert seen["ada"] >= {"Ada Test", "cabbage", "Life and Energy"} and "Bo Test" in seen["bo"]
