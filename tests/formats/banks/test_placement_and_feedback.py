"""A question's section, category and feedback reach the exercise from every format."""

import zipfile

import pytest

from reread import read_questions
from reread.formats.banks.writing import annotate

RIGHT, WRONG = "Water follows the solute.", "That takes energy."
MOODLE = f"""<quiz>
<question type="category"><category><text>$course$/top/Cells</text></category></question>
<question type="multichoice"><name><text>q1</text></name>
<questiontext format="html"><text>What moves water?</text></questiontext>
<answer fraction="0"><text>Pumps</text><feedback><text>{WRONG}</text></feedback></answer>
<answer fraction="100"><text>Osmosis</text>
<feedback><text>&lt;p&gt;{RIGHT}</text></feedback></answer>
<tags><tag><text>hard</text></tag><tag><text>Section 4.2</text></tag></tags>
</question></quiz>"""
GIFT = f"""$CATEGORY: Cells

// [tag:hard] [tag:4.2]
::q1:: What moves water? {{~Pumps#{WRONG} =Osmosis#{RIGHT}}}
"""
VERDICT = f"$CATEGORY: Cells\n\n// [tag:section:4.2]\n::q1:: Water moves. {{T#{WRONG}#{RIGHT}}}\n"
QTI1 = f"""<questestinterop><assessment title="Cells"><section><item ident="q1">
<itemmetadata><qtimetadata><qtimetadatafield><fieldlabel>section</fieldlabel>
<fieldentry>4.2</fieldentry></qtimetadatafield></qtimetadata></itemmetadata>
<presentation><material><mattext>What moves water?</mattext></material>
<response_lid ident="r"><render_choice>
<response_label ident="a"><material><mattext>Pumps</mattext></material></response_label>
<response_label ident="b"><material><mattext>Osmosis</mattext></material></response_label>
</render_choice></response_lid></presentation>
<resprocessing><respcondition><conditionvar><varequal respident="r">b</varequal></conditionvar>
<setvar>100</setvar><displayfeedback linkrefid="b_fb"/></respcondition></resprocessing>
<itemfeedback ident="a_fb"><material><mattext>{WRONG}</mattext></material></itemfeedback>
<itemfeedback ident="b_fb"><material><mattext>{RIGHT}</mattext></material></itemfeedback>
</item></section></assessment></questestinterop>"""
QTI2 = f"""<assessmentItem identifier="q1">
<responseDeclaration identifier="RESPONSE" cardinality="single" baseType="identifier">
<correctResponse><value>B</value></correctResponse></responseDeclaration>
<itemBody><choiceInteraction responseIdentifier="RESPONSE"><prompt>What moves water?</prompt>
<simpleChoice identifier="A">Pumps<feedbackInline identifier="A">{WRONG}</feedbackInline>
</simpleChoice><simpleChoice identifier="B">Osmosis</simpleChoice></choiceInteraction></itemBody>
<modalFeedback identifier="correct">{RIGHT}</modalFeedback></assessmentItem>"""


@pytest.mark.parametrize("content", [MOODLE, GIFT, VERDICT, QTI1], ids=["xml", "gift", "tf", "qti"])
def test_section_category_and_feedback_are_read_and_our_own_notes_are_not(tmp_path, content):
    noted = annotate(content.encode(), {"q1": "Reread 4.2 Osmosis."})
    assert noted.noted == ("q1",)
    for data in (content.encode(), noted.data):
        (tmp_path / "bank").write_bytes(data)
        [found] = read_questions(tmp_path / "bank")
        assert (found.section, found.category, found.feedback) == ("4.2", "Cells", (RIGHT, WRONG))


def test_a_qti_2_item_takes_its_category_from_the_test(tmp_path):
    test = """<assessmentTest title="Cells"><testPart><assessmentSection title="Section 4.2">
    <assessmentItemRef href="items/q1.xml"/></assessmentSection></testPart></assessmentTest>"""
    with zipfile.ZipFile(tmp_path / "quiz.zip", "w") as package:
        package.writestr("test.xml", test)
        package.writestr("items/q1.xml", QTI2)
    [found] = read_questions(tmp_path / "quiz.zip")
    assert (found.category, found.feedback) == ("Cells / Section 4.2", (RIGHT, WRONG))


def test_stock_phrases_are_no_feedback(tmp_path):
    (tmp_path / "bank").write_text(f"Why? {{=a#Correct! ~b#{WRONG}}}\n\nHow? {{=a#Correct! ~b}}\n")
    assert [found.feedback for found in read_questions(tmp_path / "bank")] == [(WRONG,), ()]


@pytest.mark.parametrize("layout", ["{question}\n{place}", "{place}\n\n{question}"])
def test_a_list_gives_the_section_below_or_above_its_questions(tmp_path, layout):
    items = [
        layout.format(
            question=f"{n}. What is number {n}?\nA. This\nB. That\nAnswer: B",
            place=f"Section: 4.{n}\nTopic: Cells {n}",
        )
        for n in (1, 2)
    ]
    (tmp_path / "bank.txt").write_text("\n\n".join(items))
    bank = read_questions(tmp_path / "bank.txt")
    assert [(e.section, e.category, e.answers, e.solution) for e in bank] == [
        ("4.1", "Cells 1", ("That",), ""),
        ("4.2", "Cells 2", ("That",), ""),
    ]
    assert bank.skipped == ()
