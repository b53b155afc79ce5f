from html import unescape

import pytest

from reread.errors import InputError
from reread.messages import Message


@pytest.mark.parametrize(
    ("language", "expected"),
    [("en", "is no https address"), ("sv", "är ingen https-adress"), ("de", "keine https-Adresse")],
)
def test_a_page_shows_an_error_in_its_readers_language(served, language, expected):
    fields = ("issuer", "client_id", "login_url", "token_url", "keys_url")
    reply = served.client("teacher").post(
        f"/teach/{served.key}/lms/platforms",
        data=dict.fromkeys(fields, "{x} --flag"),
        headers={"accept-language": language},
    )
    assert reply.status_code == 422
    assert expected in reply.text
    assert "'{x} --flag'" in unescape(reply.text)


def test_the_api_answers_in_english_and_without_advice_for_the_command_line(served, monkeypatch):
    def refuse(*arguments):
        raise InputError(Message("Sign in first.").with_hint("Give --class.", "class"))

    monkeypatch.setattr("reread.web.api.students.students_by_id", refuse)
    client = served.client("teacher")
    reply = client.get(f"/api{served.base}/students", headers={"accept-language": "sv"})
    assert reply.json() == {"detail": "Sign in first."}
