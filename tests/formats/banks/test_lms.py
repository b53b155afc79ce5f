import contextlib
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reread.content import Key
from reread.errors import InputError
from reread.formats.banks.writing import annotate


def summary(bank):
    return [(e.id, e.kind, e.text, e.answers) for e in bank]


def test_moodle_xml(read, samples):
    bank = read(samples["moodle"])
    assert summary(bank) == [
        ("osm-1", "choice", "What crosses when $c_1 > c_2$?", ("water",)),
        ("several", "multiple", "Which are sugars?", ("glucose", "sucrose")),
        ("verdict", "truefalse", "Cells have walls.", ("False",)),
        ("word", "short", "Name it.", ("osmo*",)),
        ("number", "numeric", "What is pi?", ("3.14",)),
        ("pairs", "matching", "Match.", ("K → potassium",)),
        ("blanks", "cloze", "____ is ____; ____.", ("Water", "wet", "4")),
        ("words", "cloze", "Salt is ____.", ("ionic",)),
        ("drawn", "open", "What is {a} + 1?", ()),
        ("text", "open", "Now read on.", ()),
    ]
    assert (bank[0].aliases, bank[0].category) == (("Crossing", "77"), "Cells / In/out")
    assert "<math" in bank[0].html
    assert bank.images[re.search('src="(.+?)"', bank[0].html)[1]].startswith(b"GIF")
    assert (bank[4].keys, bank[4].solution) == ((Key("3.14", 1, 0.01),), "Measure.")
    assert bank[5].parts[0].choices == ("iron", "potassium")
    assert [part.points for part in bank[6].parts] == [2, 1, 1]
    assert (bank[9].points, bank.skipped) == (0, ())


def test_each_moodle_answer_has_its_own_picture_of_one_name(read):
    answers = "".join(
        f'<answer fraction="{credit}"><text>&lt;img src="@@PLUGINFILE@@/image.png"></text>'
        f'<file name="image.png">{content}</file></answer>'
        for credit, content in ((0, "YQ=="), (100, "Yg=="))
    )
    stem = "<questiontext><text>Which?</text></questiontext>"
    bank = read(f'<quiz><question type="multichoice">{stem}{answers}</question></quiz>')
    shown = [bank.images[re.search('src="(.+?)"', html)[1]] for html in bank[0].choices_html]
    assert (shown, bank[0].answers) == ([b"a", b"b"], ("[picture] (2)",))


def test_gift(read, samples):
    bank = read(samples["gift"])
    assert summary(bank) == [
        ("osm-1", "choice", "What crosses when $a=b$?", ("water",)),
        ("several", "multiple", "Which are sugars?", ("glucose", "sucrose")),
        ("verdict", "truefalse", "Cells have walls.", ("False",)),
        ("word", "short", "Water moves by ____ into cells.", ("osmosis",)),
        ("number", "numeric", "What is pi?", ("3.15",)),
        ("pairs", "matching", "Match.", ("K → potassium", "Na → sodium")),
        ("essay", "open", "Explain {this}.", ()),
        ("text", "open", "Now read on.", ()),
    ]
    assert (bank[0].aliases, bank[0].category) == (("Crossing", "77"), "Cells")
    assert bank[0].keys[2] == Key("some water", 0.5)
    assert bank[4].keys == (Key("3.15", 1, 0.05),)


@pytest.mark.parametrize(
    ("text", "questions"),
    [
        ("::a::One?{T}\n::b::Two?{F}", ["One?", "Two?"]),
        ("::a::One?{\n\n=yes\n\n~no\n\n}\n\nTwo?{F}", ["One?", "Two?"]),
        (r"Is $\frac{1}{2}$ < a<b?{T}", [r"Is $\frac{1}{2}$ < a<b?"]),
        ("{=Water} is {~dry =wet}.", ["____ is ____."]),
        ("Water is {1:MC:dry~=wet}.", ["Water is ____."]),
    ],
)
def test_gift_as_people_type_it(read, text, questions):
    assert [exercise.text for exercise in read(text)] == questions


def test_a_broken_gift_question_is_reported_and_the_rest_are_kept(read):
    bank = read("::a::One?{T}\n\n::b::Two?{=yes ~no\n\n::c::Three?{F}")
    assert [exercise.id for exercise in bank] == ["a", "c"]
    assert [(item.what, item.place.line) for item in bank.skipped] == [("b", 3)]


def test_qti_1(read, samples):
    bank = read(samples["qti1"])
    assert summary(bank) == [
        ("osm-1", "choice", "What crosses?", ("water",)),
        ("several", "multiple", "Which are sugars?", ("glucose",)),
        ("word", "short", "Times?", ("a*b",)),
        ("number", "numeric", "What is pi?", ("3.15",)),
        ("blanks", "cloze", "____ is ____.", ("Water", "wet")),
        ("pairs", "matching", "Match.", ("K → potassium", "Na → sodium")),
        ("essay", "open", "Explain.", ()),
    ]
    assert bank[0].category == "Cells"
    assert ["cell.gif" in item.what for item in bank.skipped] == [True]


def test_qti_2_shows_nothing_that_is_meant_for_markers(read, samples):
    bank = read(samples["qti2"])
    assert summary(bank) == [
        ("osm-1", "choice", "What crosses?", ("water",)),
        ("word", "short", "Water is ____.", ("wet",)),
        ("order", "matching", "Sort.", ("1. → b", "2. → a")),
        ("gaps", "cloze", "Water is ____.", ("wet",)),
        ("essay", "open", "Explain.", ()),
    ]
    assert bank[0].choices == ("water", "salt")


def test_a_cartridge_gives_each_question_once(read, samples):
    bank = read(samples["cartridge"])
    assert [(e.id, e.aliases) for e in bank] == [("osm-1", ("in-quiz",))]
    assert (len(bank.images), len(bank.skipped)) == (1, 2)


def test_ids_do_not_depend_on_order(read):
    questions = ["::Q::One?{T}", "::Q::Two?{T}", "Three?{T}", "::own::Four?{T}"]
    forwards, backwards = read("\n\n".join(questions)), read("\n\n".join(questions[::-1]))
    assert [e.id for e in forwards] == [e.id for e in backwards][::-1]
    assert len({e.id for e in forwards}) == 4


@pytest.mark.parametrize("name", ["moodle", "qti1", "qti2"])
def test_a_file_that_is_cut_short_is_refused(read, samples, name):
    with pytest.raises(InputError, match=r"quiz.*again"):
        read(samples[name][:-200])


@given(st.text("ab 1.=~#{}:%\\/<>&-", min_size=1))
def test_any_text_survives_gift_escapes(read, text):
    escaped = re.sub(r"[\\:#={}~]", r"\\\g<0>", f"a{text}z")
    (exercise,) = read(f"::q::[plain]{escaped}{{={escaped} ~other}}")
    assert (exercise.text, *exercise.answers) == (f"a{text}z",) * 2


@given(st.sampled_from(["moodle", "gift", "qti1"]), st.data())
def test_damaged_files_are_read_or_refused(read, samples, name, data):
    pieces = re.split(rb"(<\w+[^<>]*>[^<>]*</\w+>|[{}=~#\n])", samples[name])
    lost = data.draw(st.sets(st.integers(0, len(pieces) // 2 - 1), max_size=25))
    content = b"".join(piece for i, piece in enumerate(pieces) if not (i % 2 and i // 2 in lost))
    with contextlib.suppress(InputError):
        bank = read(content)
        assert len({exercise.id for exercise in bank}) == len(bank)
        noted = annotate(content, {exercise.id: "Reread 1" for exercise in bank})
        assert summary(read(noted.data)) == summary(bank)
