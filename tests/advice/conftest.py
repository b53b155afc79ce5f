import shutil

import pytest

from reread.content import Answer, Results, Student
from reread.course import Course

BOOK = """# 1 Cells

## 1.1 Membranes

The **cell membrane** is a thin layer of fat that encloses every cell. It decides which substances
may enter and which may leave, and it keeps the inside of the cell different from the world outside,
which is what lets the chemistry of life go on in peace and quiet.

### Water

**Osmosis** is the movement of water through a cell membrane towards the stronger solution. A raisin
left in water swells by osmosis, and a slice of potato left in brine shrinks for the same reason.
Osmosis needs no energy, and goes on until the two solutions are equally strong.

### Pumps

**Active transport** spends energy to pump minerals uphill against their gradient. Roots gather
nitrate from poor soil by active transport, using carrier proteins that change their shape each time
that they let a particle through, and they stop when the root is starved of air.

## 1.2 Kidneys

The **kidney** filters urea out of blood in a million tiny nephrons, and takes water back by
osmosis. Osmosis through each cell membrane of the tubule makes urine concentrated.

# 2 Motion

## 2.1 Speed

**Speed** is the distance travelled in each second, $v = d/t$. A speedometer shows a car's speed.

## 2.2 Friction

**Friction** is a force between rough surfaces that slide. Oil lessens friction in an engine.
"""

# Each is pinned to its section and paragraph, so that no test depends on the linker's skill.
QUESTIONS = {
    **{f"osmosis{n}": (f"Why does osmosis swell raisin {n}?", "1.1", 1) for n in range(1, 7)},
    "pump": ("What does active transport spend?", "1.1", 2),
    **{f"speed{n}": (f"What is the speed of car {n}?", "2.1", 0) for n in range(1, 5)},
    "kidney": ("What does the kidney filter?", "1.2", 0),
}
QUIZ = ["osmosis1", "osmosis2", "osmosis3", "osmosis4", "speed1", "speed2", "speed3", "speed4"]
MISSES = {"ann": QUIZ[:3], "bo": [], "cy": QUIZ, "di": ["speed1"], "ed": QUIZ[:2], "fay": QUIZ[3:6]}


@pytest.fixture(scope="session")
def first_course(tmp_path_factory):
    folder = tmp_path_factory.mktemp("advice")
    (folder / "book.md").write_text(BOOK, "utf-8")
    rows = [f"{name},{text},Yes | No | Maybe | Never,Yes" for name, (text, *_) in QUESTIONS.items()]
    (folder / "bank.csv").write_text("\n".join(["id,question,choices,answer", *rows]), "utf-8")
    files = folder / "book.md", folder / "bank.csv"
    with Course.create(folder / "first.reread", *files, method="lexical", language="en") as course:
        for name, (_, section, place) in QUESTIONS.items():
            passage = course.content.sections[section].passages[place].id
            course.correct("pin", "link", name, section, passage=passage)
        answers = [
            Answer(s, q, float(q not in missed)) for s, missed in MISSES.items() for q in QUIZ
        ]
        students = [Student(s, f"Pupil {s.upper()}", "A" if s < "d" else "B") for s in MISSES]
        course.add_results(Results("quiz", answers, tuple(students)), quiz="Quiz 1")
    return folder / "first.reread"


@pytest.fixture
def path(first_course, tmp_path):
    return shutil.copy(first_course, tmp_path / "course.reread")


@pytest.fixture
def course(path):
    with Course.open(path) as opened:
        yield opened
