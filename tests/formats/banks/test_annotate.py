import io
import re
import zipfile
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reread.content import Place
from reread.errors import InputError
from reread.formats.banks.writing import Note, annotate

NAMES = ["moodle", "gift", "qti1", "qti2", "cartridge"]
NOTE = "Reread 4.2, Osmosis (page 143)"


def members(data):
    if not data.startswith(b"PK"):
        return {"": data}
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def questions(bank):
    return [replace(exercise, place=Place()) for exercise in bank]


@pytest.fixture(scope="module")
def noted(read, samples):
    def noted(name, note=NOTE):
        return annotate(samples[name], {e.id: note for e in read(samples[name])})

    return noted


def holders(element):
    return [child.tag for child in element if NOTE in "".join(child.itertext())]


awkward = st.lists(
    st.sampled_from([*"a {}=~#:\\<>&\"'\n$θ\0", "->", "]]>", "</p>", "«]", "####", "//", "\n\n"])
).map("".join)


@given(st.sampled_from(NAMES), awkward, awkward)
def test_notes_change_no_question_and_can_be_replaced_and_removed(
    read, samples, noted, name, title, passage
):
    first = noted(name, Note(f"Reread {title}", passage)).data
    assert questions(read(first)) == questions(read(samples[name]))
    second = annotate(first, {e.id: NOTE for e in read(first)})
    assert members(second.data) == members(noted(name).data)
    assert members(annotate(first, {}).data) == members(samples[name])


def test_moodle_shows_each_type_its_note(noted):
    result = noted("moodle")
    found = {q.findtext("name/text"): q for q in ElementTree.fromstring(result.data)[1:]}
    combined = ["incorrectfeedback", "partiallycorrectfeedback"]
    assert {name: holders(question) for name, question in found.items()} == {
        "Crossing": combined[:1],
        **dict.fromkeys(["several", "pairs", "words"], combined),
        **dict.fromkeys(["verdict", "word"], ["answer"]),  # noqa: RUF024
        **dict.fromkeys(["number", "blanks", "drawn"], ["generalfeedback"]),  # noqa: RUF024
        "text": [],
    }
    assert "text" not in result.noted
    wrong = found["verdict"].findtext("answer[@fraction='0']/feedback/text")
    assert wrong == f"Not all. [» {NOTE} «]"
    assert holders(found["word"].find("answer[@fraction='0']")) == ["feedback"]


def test_gift_shows_each_type_its_note(noted):
    text = re.sub(r"<p class\\=[^>]*>Reread[^<]*</p>| \[».*?«\]", "@", noted("gift").data.decode())
    for line in (
        "=water#Yes.\n",
        "~salt#No.@\n",
        "~%50%some water #@\n",
        "~%-100%salt ####@}",
        "{F #@#Right, not all.}",
        "{=osmosis =%0%* #@}",
        "####Measure.@}",
        "sodium ####@}",
        "{ ####@}",
        "Now read on.\n",
    ):
        assert line in text


def test_qti_1_links_the_feedback_after_the_right_answers_rule(noted):
    for item in ElementTree.fromstring(noted("qti1").data).findall(".//{*}item"):
        name = "general_fb" if item.get("ident") == "essay" else "general_incorrect_fb"
        assert item.find("{*}resprocessing")[-1].find("{*}displayfeedback").get("linkrefid") == name
        assert item[-1].get("ident") == name
        assert NOTE in item[-1].findtext(".//{*}mattext")


def test_qti_2_hides_the_note_when_right_and_still_sets_the_score(noted):
    item = ElementTree.fromstring(members(noted("qti2").data)["1.xml"])
    feedback, rules = item[-1], item[-2]
    assert (feedback.findtext("{*}p"), feedback.get("showHide")) == (NOTE, "hide")
    right = [rule.find("{*}responseIf/{*}setOutcomeValue") for rule in rules]
    assert [e.get("identifier") for e in right] == ["SCORE", feedback.get("outcomeIdentifier")]
    assert right[1][0].text == feedback.get("identifier")
    assert item[2].get("identifier") == feedback.get("outcomeIdentifier")


def test_every_copy_in_a_cartridge_gets_the_note(noted):
    assert sum(NOTE.encode() in data for data in members(noted("cartridge").data).values()) == 3


def test_a_note_is_known_after_the_lms_has_saved_it_its_own_way(read, samples):
    old = '<![CDATA[<p>Measure.</p><p dir="ltr" class="reread-note">Reread 9.9</p>]]>'
    exported = samples["moodle"].replace(b"Measure.", old.encode())
    assert read(exported)[4].solution == "Measure."
    again = annotate(exported, {"number": NOTE}).data.decode()
    assert ("9.9" in again, again.count(NOTE), "<p>Measure.</p>" in again) == (False, 1, True)


def test_what_a_teacher_adds_beside_a_note_is_kept(noted):
    edited = noted("moodle").data.replace(
        b"</text></generalfeedback>", b"Ask!</text></generalfeedback>"
    )
    assert annotate(edited, {}).data.count(b"Ask!") == edited.count(b"Ask!") == 3


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-16"])
def test_encodings_and_line_ends_stay(samples, encoding):
    text = samples["moodle"].decode().replace("UTF-8", encoding).replace("Match", "Välj")
    data = text.replace("\n", "\r\n").encode(encoding)
    result = annotate(data, {"number": "Repetera θ å"}).data
    assert "Repetera θ å" in "".join(ElementTree.fromstring(result).itertext())
    assert annotate(result, {}).data == data


def test_gift_keeps_windows_line_ends(samples):
    data = b"\xef\xbb\xbf" + samples["gift"].replace(b"\n", b"\r\n")
    result = annotate(data, {"osm-1": NOTE})
    assert (result.noted, annotate(result.data, {}).data) == (("osm-1",), data)


def test_a_format_without_feedback_is_refused():
    with pytest.raises(InputError, match=r"q\.csv has no place for feedback"):
        annotate(b"id,question\n1,Why?\n", {}, name="q.csv")
