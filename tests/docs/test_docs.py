"""The docs' links, commands and examples hold for today's product."""

import json
import re
from pathlib import Path

import pytest

from reread import sample
from tests.docs.command_reference import PAGE, commands, flags, reference

ROOT = Path(__file__).parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
}
EXAMPLES = {
    name: "\n".join(blocks)
    for name, text in PAGES.items()
    if (blocks := re.findall(r"(?ms)^```python\n(.*?)^```", text))
}


def anchors(path):
    headings = re.findall(r"(?m)^#+ (.*)", path.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("name", PAGES)
def test_links_lead_somewhere(name):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", PAGES[name])
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        path = (ROOT / name).parent / target if target else ROOT / name
        assert path.exists()
        assert not anchor or anchor in anchors(path)


@pytest.mark.parametrize("name", PAGES)
def test_commands_and_their_options_exist(name):
    known = {name: {f for p in c.params for f in flags(p)} for name, c in commands().items()}
    for line in re.findall(r"(?m)(?:^|`|\$ |/bin/)(reread [a-z][^`\n#|]*)", PAGES[name]):
        words = line.split()
        fitting = [c for c in known if all(a == b for a, b in zip(c.split(), words, strict=False))]
        assert fitting, line
        options = set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", line)) - {"--help"}
        assert any(options <= known[command] for command in fitting), line


def test_the_command_reference_is_current():
    assert PAGE.read_text(encoding="utf-8") == reference(), "run tests/docs/command_reference.py"


def test_every_setting_is_documented():
    source = "".join(path.read_text(encoding="utf-8") for path in (ROOT / "src").rglob("*.py"))
    settings = set(re.findall(r'(?:environ\.get|environ\[|_folder|envvar=)\(?"([A-Z_]+)"', source))
    assert "REREAD_CACHE" in settings
    assert {name for name in settings if name not in "".join(PAGES.values())} == set()


def test_the_readme_reaches_every_page():
    reached, waiting = set(), [ROOT / "README.md"]
    while waiting:
        page = waiting.pop()
        reached.add(page.relative_to(ROOT).as_posix())
        targets = re.findall(r"\]\((?!https?:)([^)#]+\.md)", page.read_text(encoding="utf-8"))
        paths = {(page.parent / target).resolve() for target in targets}
        waiting += [path for path in paths if path.relative_to(ROOT).as_posix() not in reached]
    assert PAGES.keys() - reached == set()


@pytest.fixture
def files(sample_book):
    """What the examples name. A file's format is told from its content, not its ending."""
    lessons = [
        {"title": section.title, "text": passage.text * 3, "grades": [7 + int(section.id[0])]}
        for section in sample_book.sections
        for passage in section.passages[:4]
    ]
    lines = "\n".join(json.dumps(lesson | {"id": str(n)}) for n, lesson in enumerate(lessons))
    return {
        "biology.epub": sample.BOOK.read_text(encoding="utf-8"),
        "quiz.xml": '<quiz><question type="shortanswer"><name><text>q1</text></name><questiontext>'
        "<text>What crosses a membrane in osmosis?</text></questiontext>"
        '<answer fraction="100"><text>water</text></answer></question></quiz>',
        "results.csv": "student,q11,q12,q13\nann,0,0,1\nbo,1,1,1\n",
        "topics.csv": "id,title\nosm,Osmosis\nmot,Motion\n",
        "lessons.jsonl": lines,
        "wikipedia.jsonl": lines,
        "new/lesson.md": sample.BOOK.read_text(encoding="utf-8")[:3000],
    }


@pytest.mark.parametrize("name", EXAMPLES)
def test_python_examples_run(name, files, file_course, tmp_path, monkeypatch):
    folder = tmp_path / "examples"
    (folder / "new").mkdir(parents=True)
    for file, text in files.items():
        (folder / file).write_text(text, encoding="utf-8")
    file_course.copy(folder / "biology.reread").close()
    monkeypatch.chdir(folder)
    exec(compile(EXAMPLES[name], name, "exec"), {})
