import random

import pytest
from lxml import html

from reread.content import Bank, Exercise


@pytest.mark.parametrize("seed", range(4))
def test_self_marked_answers_count_whether_right_or_wrong(served, seed):
    draw = random.Random(seed)
    marks = draw.choices([1, 0.5, 0], k=draw.randint(4, 11)) if seed else [1] * 8 + [0] * 3
    draw.shuffle(marks)
    questions = tuple(
        Exercise(f"open{n}", f"Explain osmosis in case {n}.", (), ("Water moves.",), section="1.3")
        for n in range(len(marks))
    )
    served.course.add_questions(Bank("open", questions))
    served.course.release([question.id for question in questions])

    ada = served.client("ada")
    for question, mark in zip(questions, marks, strict=True):
        key = served.course.content.live("exercise")[question.id].key
        address = f"{served.base}/questions/{key}"
        page = html.fromstring(ada.post(address, data={"part0": "My answer"}).text)
        [form] = page.xpath("//form[.//button[@name='own_score']]")
        sent = dict(form.form_values()) | {"own_score": mark}
        assert ada.post(address, data=sent).status_code == 200

    [row] = served.course.gaps(student="ada", topic="1.3")
    assert (row.right, row.answers) == (sum(marks), len(marks))
    assert row.mastery == pytest.approx(sum(marks) / len(marks), abs=2 / (len(marks) + 2))
    for item in served.course.recommend(student="ada"):
        assert f"of {len(marks)} questions" in item.reasons[0] or "lost marks" in item.reasons[0]
    class_page = served.client("teacher").get(f"/teach/{served.key}").text
    assert f"{sum(marks):g} of {len(marks)}" in class_page


def test_a_question_with_no_model_answer_leads_to_its_passage(served):
    question = Exercise("bare", "Explain osmosis.", section="1.3")
    served.course.add_questions(Bank("open", (question,)))
    served.course.release(["bare"])
    content = served.course.content
    address = f"{served.base}/questions/{content.live('exercise')['bare'].key}"
    page = html.fromstring(served.client("ada").post(address, data={"part0": "My answer"}).text)
    [link] = page.xpath("//a[starts-with(., 'Show it in 1.3')]/@href")
    assert link.endswith(f"/sections/1.3#p-{content.links['bare'][0].passage_id}")
