"""What a course derives depends on what it stores, and not on the order of the changes."""

import csv
from dataclasses import asdict
from random import Random

import pytest

from reread import sample
from reread.course import Course
from reread.course.content.outlines import outline, set_topics
from reread.errors import InputError
from reread.linking import Linker

STUDENTS = ["ada", "bo", "cy", "dag", "eli", "fay"]
TOPICS = "id,title\nt1,Photosynthesis\nt2,Cell membranes and osmosis\nt3,Respiration\nt4,Genes\n"

with sample.QUESTIONS.open(encoding="utf-8") as file:
    ROWS = list(csv.DictReader(file))
SECTIONS = sorted({row["section"] for row in ROWS if row["section"]})


def write(path, rows):
    with path.open("w", newline="", encoding="utf-8") as file:
        table = csv.DictWriter(file, list(rows[0]))
        table.writeheader()
        table.writerows(rows)
    return path


def bank(path, rows):
    """A bank that doesn't say where its questions belong."""
    return write(path, [{k: v for k, v in row.items() if k != "section"} for row in rows])


def marks(path, rows, seed):
    random = Random(seed)
    cells = [{row["id"]: int(random.random() < 0.55) for row in rows} for _ in STUDENTS]
    return write(path, [{"student": s, **own} for s, own in zip(STUDENTS, cells, strict=True)])


@pytest.fixture
def taught(tmp_path):
    """A course with two quizzes of twelve questions, and a class that has sat both."""
    quizzes = {"one": ROWS[:12], "two": ROWS[12:24]}
    banks = [bank(tmp_path / f"{name}.csv", rows) for name, rows in quizzes.items()]
    with Course.create(tmp_path / "c.reread", sample.BOOK, *banks, method="lexical") as course:
        for name, rows in quizzes.items():
            course.add_results(marks(tmp_path / f"{name}-marks.csv", rows, name))
        yield course


def figures(course, *left_out):
    rows = [asdict(row) for row in course.gaps()]
    return [{name: value for name, value in row.items() if name not in left_out} for row in rows]


def everything(course):
    content = course.content
    concepts = {
        key: result.payload
        for (name, key), result in content.results.items()
        if name == "question-concepts" and key in content.ids
    }
    return content.links, concepts, figures(course)


def change(course, random, folder):
    """Make one of the changes that a teacher makes in a term."""
    question = random.choice(sorted(course.content.exercises))
    section = random.choice(sorted(course.content.sections))
    name = folder / f"{random.random()}"
    match random.randrange(12):
        case 0 | 1:
            course.correct(random.choice(["pin", "add", "remove"]), "link", question, section)
        case 2:
            course.correct("pin", "link", question, "not-in-book")
        case 3:
            course.correct("remove", "concept", section, "cell")
        case 4:
            course.set_taught(random.choice([section, None]))
        case 5:
            course.set_chapters("one", random.choice(["1-2", "2", None]))
        case 6:
            lines = outline(course.content).splitlines()
            lines[random.randrange(len(lines))] += " again"
            set_topics(course.store, "\n".join(lines))
        case 7:
            (path := name.with_suffix(".csv")).write_text(TOPICS)
            course.add_topics(path)
        case 8:
            course.merge_students(random.sample([s.id for s in course.students()], 2))
        case 9:
            course.remove("questions", [question])
        case 10:
            paragraphs = sample.BOOK.read_text("utf-8").split("\n\n")
            prose = [n for n, text in enumerate(paragraphs) if not text.startswith("#")]
            del paragraphs[random.choice(prose)]
            (path := name.with_suffix(".md")).write_text("\n\n".join(paragraphs), "utf-8")
            course.add_book(path)
        case 11 if sum(entry.state == "published" for entry in course.imports()) > 1:
            course.undo()


@pytest.mark.parametrize("seed", range(3))
def test_after_any_change_a_course_equals_one_derived_afresh(taught, tmp_path, seed):
    random = Random(seed)
    for _ in range(7):
        change(taught, random, tmp_path)
        kept = everything(taught)
        taught.relink()
        assert kept == everything(taught)


def test_the_order_of_the_files_changes_no_figure(taught, tmp_path):
    banks = [tmp_path / "two.csv", tmp_path / "one.csv"]
    with Course.create(tmp_path / "d.reread", sample.BOOK, method="lexical") as other:
        for path in banks:
            other.add_questions(path)
        other.add_files(tmp_path / "one-marks.csv", tmp_path / "two-marks.csv")
        assert other.content.links == taught.content.links
        assert [row["mastery"] for row in figures(other)] == pytest.approx(
            [row["mastery"] for row in figures(taught)], abs=0.002
        )


@pytest.mark.parametrize("own", [False, True])
def test_a_renamed_topic_keeps_its_figures_and_corrections(taught, tmp_path, own):
    if own:
        (tmp_path / "topics.csv").write_text(TOPICS)
        taught.add_topics(tmp_path / "topics.csv")
    taught.correct("pin", "link", "q01", SECTIONS[-1])
    before, labels = figures(taught, "title", "label"), {row.label for row in taught.gaps()}
    lines = outline(taught.content).splitlines()
    lines[1] = lines[1].replace(lines[1].strip(), "Week two")
    set_topics(taught.store, "\n".join(lines))
    assert "Week two" in outline(taught.content)
    assert figures(taught, "title", "label") == before
    assert {row.label for row in taught.gaps()} - labels == {"Week two" if own else "1.1 Week two"}


def test_with_topics_of_ones_own_a_question_follows_its_corrected_link(taught):
    first, last = (taught.content.sections[name] for name in (SECTIONS[0], SECTIONS[-1]))
    taught.put_topics([{"id": s.id + "t", "title": s.title} for s in (first, last)])

    def answers():
        return {row.topic: row.answers for row in taught.gaps(student="ada")}

    taught.correct("pin", "link", "q01", first.id)
    before = answers()
    taught.correct("pin", "link", "q01", last.id)
    assert answers() == {
        first.id + "t": before[first.id + "t"] - 1,
        last.id + "t": before.get(last.id + "t", 0) + 1,
    }


def test_a_question_that_the_book_does_not_teach_stays_so(taught):
    taught.correct("pin", "link", "q01", "not-in-book")
    text = taught.content.exercises["q01"].text
    taught.put_sections([{"id": "9.1", "title": "More", "text": text}])
    taught.relink()
    assert taught.content.links["q01"] == ()
    assert taught.recommend(missed="q01") == []
    taught.correct("add", "link", "q01", "9.1")
    assert taught.content.links["q01"][0].section == "9.1"


def test_a_quiz_keeps_its_chapters_in_a_later_version(taught, tmp_path, cli):
    def chapters():
        return {
            link.section[0]
            for row in ROWS[30:43]
            for link in taught.content.links.get(row["id"], ())
        }

    path, target = bank(tmp_path / "three.csv", ROWS[30:42]), tmp_path / "c.reread"
    code, _, said = cli("add", target, "questions", path, "--chapters", "40")
    assert code == 1 and "no chapter or section '40'" in said and chapters() == set()
    assert cli("add", target, "questions", path, "--chapters", "2")[0] == 0
    assert chapters() == {"2"}
    taught.add_questions(bank(path, ROWS[30:43]))
    assert chapters() == {"2"}


def test_no_advice_points_past_what_is_taught(taught, tmp_path, cli):
    def advised():
        missed = [item for row in ROWS[:24] for item in taught.recommend(missed=row["id"])]
        return {item.section[0] for item in missed + taught.recommend()}

    whole = advised()
    assert whole - {"1"}
    assert "Taught up to and including 1." in cli("taught", tmp_path / "c.reread", "1")[2]
    assert advised() == {"1"}
    with pytest.raises(InputError, match="no chapter or section"):
        taught.set_taught(40)
    cli("taught", tmp_path / "c.reread", "--all")
    assert advised() == whole


def test_a_quiz_on_later_chapters_is_not_pressed_into_what_is_taught(taught, tmp_path):
    rows = [{"id": word, "question": f"What about {word}?"} for word in ("cell", "energy", "water")]
    taught.add_questions(bank(tmp_path / "three.csv", rows), chapters="2-3")
    before = [taught.content.links[row["id"]] for row in rows]
    assert any(own[0].status == "unsure" for own in before)
    taught.set_taught(1)
    assert [taught.content.links[row["id"]] for row in rows] == before


def test_only_a_quiz_with_a_doubtful_question_is_linked_twice(taught, tmp_path, monkeypatch):
    rows = [{"id": word, "question": f"What about {word}?"} for word in ("glucose", "protein")]
    taught.add_questions(bank(tmp_path / "three.csv", rows))
    linked, link = [], Linker.link

    def noting(linker, questions, **context):
        linked.append({question.id for question in questions})
        return link(linker, questions, **context)

    monkeypatch.setattr(Linker, "link", noting)
    taught.set_taught(1)
    everything, again = linked
    assert {"glucose", "protein"} <= again < everything
