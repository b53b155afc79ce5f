import pytest

from reread.content import Student
from reread.course import Course
from reread.course.trials import enrolment, outcomes
from reread.store import people, schema, teachers


@pytest.fixture
def file_course(taught):
    return taught


def start(served, arm_of_ada):
    """With the first seed that puts ada in this arm. Gives the trial's page."""
    store, ada = served.store, people.require(served.store, "ada")
    for seed in range(50):
        enrolment.start(store, f"t{seed}", seed=seed)
        trial = enrolment.require(store, f"t{seed}")
        if enrolment.members(store, trial)[ada].arm == arm_of_ada:
            return trial, f"/teach/{served.key}/trials/{trial.key}"
        with store.database.writing() as connection:
            connection.execute(schema.trials.delete())
    raise AssertionError


def stored(served, column):
    return {row["student"]: row[column] for row in served.course.table("trials").rows}


def test_a_teacher_runs_a_trial_in_the_browser(served, browser, sheet):
    page = browser.page
    page.set_viewport_size({"width": 360, "height": 800})
    page.goto(f"/sign-in?link={served.link()}")
    page.wait_for_url("**/teach**")
    page.goto(f"/teach/{served.key}/trials")
    assert "One class rarely shows any effect" in page.inner_text("main")
    browser.check()
    page.get_by_label("The trial’s name").fill("Spring <b>")
    page.get_by_text("Leave students out").click()
    page.get_by_label("Bo Test").check()
    page.get_by_role("button", name="Draw lots").click()
    page.get_by_text("Students in the draw").wait_for()
    page.get_by_role("button", name="Draw lots").click()
    page.get_by_label("The coming test").fill("Quiz 2/3 & more")
    page.get_by_role("button", name="Make the round").click()
    page.get_by_role("link", name="Before Quiz 2/3 & more").click()
    page.wait_for_selector("article.sheet")
    assert page.locator("article.sheet").count() == 32
    page.go_back()
    arms = stored(served, "arm")
    scores = [(s, 50 + n % 7 + 20 * (arms[s] != "control")) for n, s in enumerate(arms)]
    page.get_by_label("The sheet’s file").set_input_files(sheet([*scores, ("nobody", 1)]))
    page.get_by_role("button", name="Add the sheet").click()
    page.get_by_text("can’t be undone").wait_for()
    assert "'nobody'" in page.inner_text("main") and not any(stored(served, "score").values())
    page.get_by_role("button", name="Add the sheet").click()
    assert "'nobody'" in page.get_by_role("status").inner_text()
    assert page.inner_text("h1") == "Spring <b>" and "Scores were higher" in page.inner_text("dl")
    page.evaluate("document.querySelectorAll('details').forEach(each => each.open = true)")
    browser.check()
    with page.expect_navigation():
        page.get_by_role("button", name="Take back in").click()
    assert not any(stored(served, "left_out").values())


def test_typed_scores_are_saved_together_or_kept_in_the_form(served):
    _, here = start(served, "control")
    teacher = served.client("teacher")
    ada, bo = (f"score{people.require(served.store, name).key}" for name in ("ada", "bo"))
    refused = teacher.post(f"{here}/scores", data={ada: "12,5", bo: "twelve"})
    assert refused.status_code == 422 and 'value="12,5"' in refused.text
    assert stored(served, "score")["ada"] is None
    teacher.post(f"{here}/scores", data={ada: "12,5", bo: "0"})
    teacher.post(f"{here}/scores", data={ada: ""})
    assert [stored(served, "score")[name] for name in ("ada", "bo")] == [None, 0]


def test_only_a_teachers_own_courses_are_pooled(served):
    trial, here = start(served, "control")
    own = Course.create(served.database, name="Own", method="lexical")
    teachers.assign(served.database, served.teachers["teacher"], own.store.course)
    for course in (own, served.other_course):
        course.add_students([Student(f"x{n}") for n in range(9)])
        enrolment.start(course.store, trial.name)
    for course in (own, served.other_course, served.course):
        outcomes.add_scores(course.store, trial.name, {p: p.key for p in course.students()})
    page = served.client("teacher").get(here, params={"pooled": True}).text
    assert "2 courses are pooled" in page and 'colspan="5">Own<' in page
    assert 'colspan="5">Other<' not in page


@pytest.mark.parametrize("arm", ["personalised", "standard", "control"])
def test_a_students_pages_obey_the_arm_and_close_with_the_survey(served, arm):
    _, here = start(served, arm)
    ada, survey = served.client("ada"), f"{served.base}/survey"
    served.course.release(["q01"])
    question = served.course.content.live("exercise")["q01"].key
    exercise = served.course.content.exercises["q01"]
    wrong = next(n for n, choice in enumerate(exercise.choices) if choice not in exercise.answers)
    marked = ada.post(f"{served.base}/questions/{question}", data={"part0": wrong})
    assert marked.status_code == 200 and ('class="remedy"' in marked.text) == (
        arm == "personalised"
    )
    advice = ada.get(f"{served.base}/reread").text
    assert ("You missed" in advice) == (arm == "personalised")
    assert ("no reading list for you" in advice) == (arm == "control")
    assert ada.get(survey).status_code == 404
    served.client("teacher").post(f"{here}/end", data={"sure": "yes"})
    reply = {"useful": 4, "read": 2, "comment": "<i>More</i> pictures"}
    assert ada.post(survey, data=reply).status_code == (404 if arm == "control" else 303)
    if arm != "control":
        assert ada.post(survey, data=reply | {"useful": 6}).status_code == 422
        assert "Thank you" in ada.get(survey).text
        assert "&lt;i&gt;More" in served.client("teacher").get(here).text


def test_the_api_obeys_the_arms(served, trial):
    client, api = served.client("teacher"), f"/api/courses/{served.key}"
    for arm, [student, *_] in trial.of.items():
        miss = {"student": student, "exercise": "q01", "score": 0, "advice": "missed"}
        after = client.post(f"{api}/answers", json=miss).json()["recommendations"]
        gaps = client.get(f"{api}/gaps", params={"student": student}).json()
        assert bool(after) == bool(gaps) == (arm == "personalised")
    advice = f"{api}/recommendations"
    assert client.get(advice, params={"student": trial.of["standard"][0]}).json()
    assert client.get(advice, params={"student": trial.of["control"][0]}).json() == []
    assert client.get(advice, params={"missed": "q01"}).json() == []


def test_a_second_trial_leaves_the_first_ones_survey_and_findings(served):
    trial, here = start(served, "standard")
    enrolment.end(served.store, trial.name)
    enrolment.start(served.store, "Second")
    ada, teacher = served.client("ada"), served.client("teacher")
    assert "short survey" in ada.get(served.base).text
    assert ada.post(f"{served.base}/survey", data={"useful": 4, "read": 2}).status_code == 303
    assert "short survey" not in ada.get(served.base).text
    assert f'"{here}"' in teacher.get(f"/teach/{served.key}/trials", follow_redirects=True).text
    assert "survey is open" in teacher.get(here).text
    enrolment.end(served.store, "Second")
    assert "survey closed" in teacher.get(here).text


def test_scores_that_look_like_slips_are_asked_about(served):
    _, here = start(served, "control")
    typed = [-5, 850, 40, 55, 62, 71, 98]
    form = {f"score{p.key}": s for p, s in zip(served.course.students(), typed, strict=False)}
    question = served.client("teacher").post(f"{here}/scores", data=form).text
    assert question.count("far from the others") == 2 and "score 850" in question
    assert set(stored(served, "score").values()) == {None}
