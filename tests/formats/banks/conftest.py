"""One small bank in each format, with every kind of question that the format has."""

import base64
import io
import zipfile

import pytest

from reread.formats import read_questions

PICTURE = base64.b64decode("R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7")


def _moodle(kind, name, text, rest=""):
    return (
        f'<question type="{kind}">\n  <name><text>{name}</text></name>\n  <questiontext '
        f'format="html"><text><![CDATA[{text}]]></text></questiontext>\n  {rest}\n</question>\n'
    )


def _answer(fraction, text, rest=""):
    return f'<answer fraction="{fraction}"><text>{text}</text>{rest}</answer>'


def _pair(left, right):
    return f"<subquestion><text>{left}</text><answer><text>{right}</text></answer></subquestion>"


MOODLE = "".join(
    [
        '<?xml version="1.0" encoding="UTF-8"?>\n<quiz>\n<question type="category"><category>',
        "<text>$course$/top/Cells/In//out</text></category></question>\n<!-- question: 77  -->\n",
        _moodle(
            "multichoice",
            "Crossing",
            r'<p>What crosses when \(c_1 > c_2\)?</p><img src="@@PLUGINFILE@@/a%20cell.gif">',
            f'<file name="a cell.gif" path="/">{base64.b64encode(PICTURE).decode()}</file>'
            '<idnumber>osm-1</idnumber><incorrectfeedback format="html"><text/></incorrectfeedback>'
            + _answer(100, "water")
            + _answer(0, "salt"),
        ),
        _moodle(
            "multichoice",
            "several",
            "Which are sugars?",
            "<single>false</single>"
            + _answer(50, "glucose")
            + _answer(50, "sucrose")
            + _answer(-100, "salt"),
        ),
        _moodle(
            "truefalse",
            "verdict",
            "Cells have walls.",
            _answer(0, "true", '<feedback format="plain_text"><text>Not all.</text></feedback>')
            + _answer(100, "false"),
        ),
        _moodle("shortanswer", "word", "Name it.", _answer(100, "osmo*") + _answer(0, "*")),
        _moodle(
            "numerical",
            "number",
            "What is pi?",
            "<generalfeedback><text>Measure.</text></generalfeedback>"
            + _answer(100, "3.14", "<tolerance>0.01</tolerance>"),
        ),
        _moodle("matching", "pairs", "Match.", _pair("K", "potassium") + _pair("", "iron")),
        _moodle("cloze", "blanks", "{2:SA:=Water#Yes~%50%H2O} is {1:MC:dry~=wet}; {:NM:=4:1}."),
        _moodle(
            "gapselect",
            "words",
            "Salt is [[2]].",
            "".join(f"<selectoption><text>{w}</text></selectoption>" for w in ("sweet", "ionic")),
        ),
        _moodle("calculated", "drawn", "What is {a} + 1?", _answer(100, "{a}+1")),
        _moodle("description", "text", "Now read on.<script>alert(1)</script>"),
        "</quiz>\n",
    ]
)

GIFT = r"""$CATEGORY: $course$/top/Cells

// question: 77  name: Crossing
// [id:osm-1] [tag:easy]
::Crossing::[html]<p>What crosses when \\(a\=b\\)?</p>{
    =water#Yes.
    // a comment with { and ~
    ~salt#No.
    ~%50%some water
}

::several::Which are sugars?{~%50%glucose ~%50%sucrose ~%-100%salt}

::verdict::Cells have walls.{F ##Right, not all.}

::word::[plain]Water moves by {=osmosis =%0%*} into cells.

::number::What is pi?{#3.1..3.2 ####Measure.}

::pairs::Match.{=K -> potassium =Na -> sodium}

::essay::Explain \{this\}.{}

::text::Now read on.
"""


def _text(text):
    return f'<material><mattext texttype="text/html">{text}</mattext></material>'


def _lid(name, labels, prompt="", cardinality="Single"):
    choices = "".join(f'<response_label ident="{t}">{_text(t)}</response_label>' for t in labels)
    return (
        f'<response_lid ident="{name}" rcardinality="{cardinality}">{prompt and _text(prompt)}'
        f"<render_choice>{choices}</render_choice></response_lid>"
    )


def _equal(name, value):
    return f'<varequal respident="{name}">{value}</varequal>'


def _item(ident, kind, text, responses, *tests, ref=""):
    fields = "".join(
        f"<qtimetadatafield><fieldlabel>{label}</fieldlabel><fieldentry>{entry}</fieldentry>"
        "</qtimetadatafield>"
        for label, entry in (("question_type", kind), ("assessment_question_identifierref", ref))
    )
    rules = "".join(
        f'<respcondition continue="No"><conditionvar>{test}</conditionvar>'
        '<setvar action="Set" varname="SCORE">100</setvar></respcondition>'
        for test in tests
    )
    return (
        f'<item ident="{ident}"><itemmetadata><qtimetadata>{fields}</qtimetadata></itemmetadata>'
        f"<presentation>{_text(text)}{responses}</presentation>"
        f"<resprocessing><outcomes><decvar/></outcomes>{rules}</resprocessing></item>\n"
    )


def _quiz(items, group="assessment"):
    return (
        '<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">\n'
        f'<{group} ident="{group}1" title="Cells">{items}</{group}></questestinterop>'
    )


def _crossing(ident, ref=""):
    text = 'What crosses? &lt;img src="%24IMS-CC-FILEBASE%24/cell.gif?canvas_download=1"&gt;'
    choices = _lid("r", ["salt", "water"])
    return _item(ident, "multiple_choice_question", text, choices, _equal("r", "water"), ref=ref)


_FIELD = '<response_str ident="r"><render_fib fibtype="{}"/></response_str>'
QTI1 = _quiz(
    _crossing("osm-1")
    + _item(
        "several",
        "multiple_answers_question",
        "Which are sugars?",
        _lid("r", ["glucose", "salt"], cardinality="Multiple"),
        f"<and>{_equal('r', 'glucose')}<not>{_equal('r', 'salt')}</not></and>",
    )
    + _item("word", "short_answer_question", "Times?", _FIELD.format(""), _equal("r", "a*b"))
    + _item(
        "number",
        "numerical_question",
        "What is pi?",
        _FIELD.format("Decimal"),
        '<vargte respident="r">3.1</vargte><varlte respident="r">3.2</varlte>',
    )
    + _item(
        "blanks",
        "fill_in_multiple_blanks_question",
        "[water] is [b].",
        _lid("rb", ["wet"], "b") + _lid("ra", ["Water", "H2O"], "water"),
        _equal("ra", "Water"),
        _equal("rb", "wet"),
    )
    + _item(
        "pairs",
        "matching_question",
        "Match.",
        _lid("a", ["sodium", "potassium"], "K") + _lid("b", ["sodium", "potassium"], "Na"),
        _equal("a", "potassium"),
        _equal("b", "sodium"),
    )
    + _item("essay", "essay_question", "Explain.", _FIELD.format("String"))
)


def _assessed(ident, right, body, form='cardinality="single" baseType="identifier"'):
    values = "".join(f"<value>{value}</value>" for value in right)
    return (
        f'<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="{ident}">'
        f'<responseDeclaration identifier="RESPONSE" {form}><correctResponse>{values}'
        '</correctResponse></responseDeclaration><outcomeDeclaration identifier="SCORE"/>'
        f"<itemBody>{body}</itemBody>"
        '<responseProcessing template="http://example.org/rptemplates/match_correct"/>'
        "</assessmentItem>"
    )


def _asked(kind, inside):
    return f'<{kind}Interaction responseIdentifier="RESPONSE">{inside}</{kind}Interaction>'


def _options(tag, *names):
    return "".join(f'<{tag} identifier="{name}">{name}</{tag}>' for name in names)


QTI2 = {
    "1.xml": _assessed(
        "osm-1",
        ["water"],
        '<rubricBlock view="scorer">Accept water.</rubricBlock>'
        + _asked(
            "choice",
            '<prompt>What crosses?</prompt><simpleChoice identifier="water">water'
            "<feedbackInline>Right!</feedbackInline></simpleChoice>"
            + _options("simpleChoice", "salt"),
        ),
    ),
    "2.xml": _assessed("word", ["wet"], f"<p>Water is {_asked('textEntry', '')}.</p>", ""),
    "3.xml": _assessed("order", "ba", "Sort." + _asked("order", _options("simpleChoice", *"ab"))),
    "4.xml": _assessed(
        "gaps",
        ["wet G"],
        _asked("gapMatch", _options("gapText", "wet", "dry") + 'Water is <gap identifier="G"/>.'),
    ),
    "5.xml": _assessed("essay", [], _asked("extendedText", "<prompt>Explain.</prompt>")),
}


def _zipped(members):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


SAMPLES = {
    "moodle": MOODLE.encode(),
    "gift": GIFT.encode(),
    "qti1": QTI1.encode(),
    "qti2": _zipped(QTI2),
    "cartridge": _zipped(
        {
            "imsmanifest.xml": "<manifest/>",
            "quiz/assessment_qti.xml": _quiz(_crossing("osm-1")),
            "non_cc_assessments/quiz.xml.qti": _quiz(_crossing("in-quiz", ref="osm-1")),
            "non_cc_assessments/stock.xml.qti": _quiz(_crossing("osm-1"), "objectbank"),
            "web_resources/cell.gif": PICTURE,
            "wiki_content/page.html": "<p>A page.</p>",
        }
    ),
}


@pytest.fixture(scope="session")
def samples():
    return SAMPLES


@pytest.fixture(scope="session")
def read(tmp_path_factory):
    """Read content from a file whose name says nothing of its format."""
    path = tmp_path_factory.mktemp("banks") / "quiz"

    def read(content):
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_questions(path)

    return read
