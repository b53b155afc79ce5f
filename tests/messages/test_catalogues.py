import copy
import json
import re
from datetime import date
from pathlib import Path
from string import Formatter

import pytest

from reread.errors import InputError
from reread.messages import Hint, Message, from_plain, to_plain, translator
from tests.messages.catalogues import TRANSLATED, entries, uses


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


@pytest.mark.parametrize("language", TRANSLATED)
def test_every_message_is_translated_and_no_translation_is_left_over(language):
    """If this fails, run tests/messages/catalogues.py."""
    translated = {(area, forms) for area, forms, found in entries(language) if all(found)}
    assert {(use.area, use.forms) for use in uses()} == translated


@pytest.mark.parametrize("language", TRANSLATED)
def test_areas_that_share_a_message_agree_on_it(language):
    seen = {}
    assert [f for _, f, found in entries(language) if seen.setdefault(f, found) != found] == []


@pytest.mark.parametrize("language", TRANSLATED)
def test_translations_keep_their_forms_and_placeholders(language):
    for area, forms, found in entries(language):
        assert [*map(placeholders, found)] == [*map(placeholders, forms)], (area, forms)


def test_callers_fill_every_placeholder():
    for forms, given, path in uses():
        if given is not None:
            counted = {"n"} if len(forms) == 2 else set()
            assert set().union(*map(placeholders, forms)) - counted == given, (path, forms)


def test_advice_for_the_command_line_stays_out_of_messages():
    """It belongs in a hint. Only a page's own text may tell the server's owner what to run."""
    command = re.compile(r"(?<!\S)--[a-z]|`reread ")
    outside = [use for use in uses() if not use.path.startswith(("web/", "reports/"))]
    assert [use for use in outside if command.search(use.forms[0])] == []


def test_a_language_is_chosen_by_its_code():
    chosen = [translator(code).language for code in ("sv-SE", "DE_at", "pl", "", None)]
    assert chosen == ["sv", "de", "en", "en", "en"]


def test_numbers_dates_and_lists_follow_the_language():
    english, german = translator("en"), translator("de")
    assert (english.percent(0.456), german.percent(0.456)) == ("46%", "46\xa0%")
    assert (english.decimal(-0.001), german.decimal(-1.5, 1)) == ("0.00", "−1,5")
    assert german.date(date(2026, 3, 9)) == "09.03.2026"
    assert [german.listed("abc"[:n]) for n in range(4)] == ["", "a", "a und b", "a, b und c"]
    assert english.listed("abc") == "a, b and c"


def test_braces_in_a_value_stay_text():
    assert translator("sv").listed(["{x}", "{0}"]) == "{x} och {0}"
    assert translator("sv")(InputError("f(x) = {x}").message) == "f(x) = {x}"


@pytest.fixture
def problem():
    remedy = Message("Split it into smaller parts.").with_hint("Use --book.", "book", choices="ab")
    return Message(
        "{where} has more than {most:,} {unit}. {remedy}",
        where=Path("uploads", "big.csv"), most=5000, unit=Message("rows"), remedy=remedy,
    ).relative_to("uploads")  # fmt: skip


def test_a_message_is_english_with_its_hint_and_translates_without_it(problem):
    english = "big.csv has more than 5,000 rows. Split it into smaller parts."
    assert str(InputError(problem)) == f"{english} Use --book."
    assert translator("en")(problem) == english
    german = "big.csv hat mehr als 5.000 Zeilen. Teilen Sie es in kleinere Teile auf."
    assert translator("de")(InputError(problem).message) == german
    assert [*problem.hints()] == [Hint("Use --book.", ("book",), ["a", "b"])]


def test_a_message_stays_whole_through_json_and_copying(problem):
    [sent] = from_plain(json.loads(json.dumps(to_plain({"notes": [problem]}))))["notes"]
    for kept in (sent, copy.deepcopy(problem)):
        assert (kept, translator("sv")(kept)) == (problem, translator("sv")(problem))
        assert [[*hint.options] for hint in kept.hints()] == [["book"]]


def test_a_count_chooses_its_form():
    counted = [Message.plural("{n} student", "{n} students", n) for n in (1, 2)]
    assert Message.joined(counted, ", ") == "1 student, 2 students"
    assert translator("sv")(Message.joined(counted, ", ")) == "1 elev, 2 elever"


@pytest.mark.parametrize("template", ["{x.__class__}", "{x[0]}", "{x:{x.__doc__}}", "{y}"])
def test_a_stored_template_can_only_name_its_values(template):
    assert from_plain({"$message": [template, "", {"x": "text"}, None]}) == template
