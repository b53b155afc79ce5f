import ast
import tomllib
from datetime import date
from pathlib import Path
from string import Formatter

import pytest
from jinja2 import Environment, nodes

import reread
from reread.errors import InputError
from reread.messages import CATALOGUES, LANGUAGES, translator

SOURCE = Path(reread.__file__).parent
FORMS = {"_": 1, "later": 1, "_.plural": 2}


def in_code(text):
    for call in ast.walk(ast.parse(text)):
        if isinstance(call, ast.Call) and (count := FORMS.get(ast.unparse(call.func))):
            assert not isinstance(call.args[0], ast.JoinedStr | ast.IfExp), ast.unparse(call)
            if isinstance(call.args[0], ast.Constant):
                given = {keyword.arg for keyword in call.keywords}
                deferred = None in given or ast.unparse(call.func) == "later"
                yield [form.value for form in call.args[:count]], None if deferred else given


def in_template(text):
    for call in Environment().parse(text).find_all(nodes.Call):
        plural = isinstance(call.node, nodes.Getattr) and call.node.attr == "plural"
        named = call.node.node if plural else call.node
        if getattr(named, "name", "") == "_" and isinstance(call.args[0], nodes.Const):
            yield [form.value for form in call.args[: 1 + plural]], {k.key for k in call.kwargs}


@pytest.fixture(scope="module")
def used():
    """Each message's English forms, with the names that its caller fills in, and its file."""
    return [
        (forms, given, path.name)
        for pattern, find in [("*.py", in_code), ("*.html", in_template)]
        for path in SOURCE.rglob(pattern)
        if any(f"{name}(" in (text := path.read_text("utf-8")) for name in FORMS)
        for forms, given in find(text)
    ]


@pytest.fixture(scope="module")
def entries():
    files = sorted(CATALOGUES.glob("*.toml"))
    return [entry for file in files for entry in tomllib.loads(file.read_text("utf-8")).items()]


def placeholders(text):
    return {name for _, name, _, _ in Formatter().parse(text) if name is not None}


def test_every_message_is_translated_and_no_translation_is_left_over(used, entries):
    assert {forms[0] for forms, _, _ in used} == set(dict(entries))


def test_areas_that_share_a_message_agree_on_it(entries):
    assert [text for text, translations in entries if dict(entries)[text] != translations] == []


@pytest.mark.parametrize("language", LANGUAGES[1:])
def test_translations_keep_their_forms_and_placeholders(used, entries, language):
    for forms, _, file in used:
        found = dict(entries).get(forms[0], {}).get(language, [])
        translated = [found] if isinstance(found, str) else found
        assert [*map(placeholders, translated)] == [*map(placeholders, forms)], (file, forms)


def test_callers_fill_every_placeholder(used):
    for forms, given, file in used:
        if given is not None:
            counted = {"n"} if len(forms) == 2 else set()
            assert set().union(*map(placeholders, forms)) - counted == given, (file, forms)


def test_a_language_is_chosen_by_its_code():
    chosen = [translator(code).language for code in ("sv-SE", "DE_at", "pl", "", None)]
    assert chosen == ["sv", "de", "en", "en", "en"]
    with pytest.raises(InputError, match="en, sv, de"):
        translator("pl", strict=True)


def test_numbers_dates_and_lists_follow_the_language():
    english, german = translator("en"), translator("de")
    assert (english.percent(0.456), german.percent(0.456)) == ("46%", "46\xa0%")
    assert (english.decimal(-0.001), german.decimal(-1.5, 1)) == ("0.00", "−1,5")
    assert german.date(date(2026, 3, 9)) == "09.03.2026"
    assert [german.listed("abc"[:n]) for n in range(4)] == ["", "a", "a und b", "a, b und c"]


def test_braces_in_a_value_stay_text():
    assert translator("sv").listed(["{x}", "{0}"]) == "{x} och {0}"
