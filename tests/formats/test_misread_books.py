"""Books whose text, order or questions are easily misread, from the file to what is read."""

import shutil
from pathlib import Path

import pytest
from reportlab.pdfbase.pdfmetrics import Encoding, Font, registerEncoding, registerFont, stringWidth
from reportlab.pdfgen.canvas import Canvas

from reread.formats import inspect, read_book

FILES = Path(__file__).parent / "misread_books"
ACCENTS = {
    "é": "´e",
    "è": "`e",
    "í": "´ı",
    "ï": "¨ı",
    "ñ": "˜n",
    "ç": "¸c",
    "å": "˚a",
    "ř": "ˇr",
    "ő": "˝o",
    "ğ": "˘g",
    "ż": "˙z",
    "ą": "˛a",
    "ê": "ˆe",
    "Ü": "¨U",
}
GLYPHS = {
    "ı": "dotlessi",
    "˚": "ring",
    "ˇ": "caron",
    "˝": "hungarumlaut",
    "˘": "breve",
    "˙": "dotaccent",
    "˛": "ogonek",
}


def texts(book):
    return [passage.text for passage in book.passages]


def titles(book):
    return [section.title for section in book.sections]


def chapters(book):
    return [chapter.title for chapter in book.chapters]


def test_umlauts_that_pdftex_draws_apart():
    text = " ".join(texts(read_book(FILES / "tex-umlaut.pdf")))
    assert "Die Blüte lockt" in text
    assert "dabei Nektar sammeln. Danach reifen die Früchte am" in text
    assert text.endswith("Nahrung für viele kleine Tiere des Waldes sind.")


def typeset(path, sentence, order, turned):
    """Write a PDF with each accent drawn before its letter, after it, or after the whole line."""
    encoding = Encoding("Accents", "WinAnsiEncoding")
    for code, glyph in enumerate(GLYPHS.values(), 0xC0):
        encoding[code] = glyph
    registerEncoding(encoding)
    font = Font("Accented", "Times-Roman", "Accents")
    font.encName = "cp1252"
    registerFont(font)
    codes = {ord(sign): code for code, sign in enumerate(GLYPHS, 0xC0)}
    pieces, x = [], 60
    for index, character in enumerate(sentence):
        *accent, letter = ACCENTS.get(character, character).translate(codes)
        width = stringWidth(letter, "Accented", 10)
        pieces += [(index, x, 300, letter)] if letter != " " else []
        if accent:
            turn = index + {"before": -0.5, "after": 0.5, "last": 1000}[order]
            pieces.append((turn, x + (width - 3.33) / 2, 300 + 2.2 * character.isupper(), *accent))
        x += width
    canvas = Canvas(str(path), pagesize=(600, 600))
    if turned:
        canvas.transform(0, 1, -1, 0, 600, 0)
        canvas.setPageRotation(90)
    canvas.setFont("Accented", 10)
    for _, x, y, sign in sorted(pieces):
        canvas.drawString(x, y, sign)
    canvas.save()
    return path


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("order", ["before", "after", "last"])
def test_any_accent_joins_its_letter(tmp_path, order, turned):
    sentence = "Un élève debería año garçon på Dvořak Erdős dağ żąb naïve fête Übung, `a` geht´s."
    assert texts(read_book(typeset(tmp_path / "b.pdf", sentence, order, turned))) == [sentence]


def test_a_backtick_in_a_chunks_header():
    read = read_book(FILES / "chunk-caption.Rmd")
    assert titles(read) == ["Leaves", "Roots", "Stems"]
    assert [p.text for p in read.passages if p.kind == "code"] == [
        "# measure the leaves\nplot(size)"
    ]


@pytest.mark.parametrize("zipped", [False, True])
def test_bookdown_lists_its_files(tmp_path, zipped):
    path = FILES / "bookdown"
    found = inspect(
        shutil.make_archive(tmp_path / "b", "zip", FILES, path.name) if zipped else path
    )
    assert (found.format, titles(found.content)) == ("bookdown", ["Welcome", "Seeds", "Flowers"])
    assert [Path(note.what).name for note in found.skipped] == ["README.md"]


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        (None, "Welcome A B"),
        ("", "Welcome A B"),
        ("rmd_subdir: true", "Welcome A B C"),
        ("rmd_subdir: [more/]", "Welcome A B C"),
        ("rmd_files:\n  latex: [a.Rmd]\n  html: [b.Rmd, index.Rmd, a.Rmd]", "Welcome B A"),
    ],
)
def test_bookdowns_settings(write, settings, expected):
    index = write(
        "b/index.Rmd", "---\ntitle: T\nsite: bookdown::bookdown_site\n---\n# Welcome\nHi."
    )
    for name in ("a.Rmd", "b.Rmd", "more/c.Rmd", "_draft.Rmd", "README.Rmd"):
        write(f"b/{name}", f"# (PART) Part {{-}}\n\n# {Path(name).stem.upper()}\n\nOn {name}.")
    if settings is not None:
        write("b/_bookdown.yml", settings)
    read = read_book(index.parent)
    assert (read.title, titles(read)) == ("T", expected.split())


@pytest.mark.parametrize("mark", ["{-}", "{.unnumbered}", "{#intro .unnumbered}", "{- #intro}"])
def test_a_heading_that_is_marked_as_unnumbered_takes_no_number(write, mark):
    text = f"# Welcome {mark}\n\nHello.\n\n# Seeds\n\n## Roots\n\nDown.\n\n"
    text += f"## Aside {mark}\n\nBy the way.\n\n## Shoots\n\nUp.\n\n# Trees\n\n## Bark\n\nRough."
    ids = {section.title: section.id for section in read_book(write("b.Rmd", text)).sections}
    assert ids == {"Welcome": "0", "Roots": "1.1", "Aside": "1.1b", "Shoots": "1.2", "Bark": "2.1"}


@pytest.mark.parametrize("folder", ["b", "b/docs"])
def test_docsify_follows_its_sidebars(write, tmp_path, folder):
    sidebar = (
        '- Growth\n  - [Seeds](/seeds "A title")\n  - [Flowers](flowers.md?id=top)\n'
        "- [Trees](trees/)\n- [Source](https://example.org/)\n"
    )
    write(f"{folder}/_sidebar.md", sidebar)
    write(f"{folder}/trees/_sidebar.md", "* [Seeds](/seeds)\n* [Oaks](trees/oaks.md)")
    write("b/README.md", "Build this.")
    for name in ("seeds", "flowers", "trees/README", "trees/oaks"):
        write(f"{folder}/{name}.md", f"On {name}.")
    read = read_book(tmp_path / "b")
    assert chapters(read) == ["Growth", "Trees"]
    assert texts(read) == ["On seeds.", "On flowers.", "On trees/README.", "On trees/oaks."]


@pytest.mark.parametrize(
    ("key", "answer"),
    [
        ("## Solutions", "### Exercise"),
        ("## Answers", "### Answer"),
        ("# Worked solutions\n\nTry first.", "### Solution to Exercise"),
        ("### Solutions", "#### Exercise"),
    ],
)
def test_solutions_under_their_exercises_names(book, key, answer):
    asked, answers = (FILES / "solutions-as-exercises.md").read_text().split("## Solutions")
    read = book(asked + key + answers.replace("### Exercise", answer))
    assert len(read.passages) == 1
    assert [(exercise.text, exercise.solution) for exercise in read.exercises] == [
        ("Name the gas that leaves take in.", "It is carbon dioxide."),
        ("Name the gas that leaves give off.", "It is oxygen."),
    ]


def test_a_section_on_solutions_keeps_its_text_and_exercise(book):
    read = book("# Water\n\n## Solutions\n\nSalt dissolves.\n\n### Exercise 1\n\nName a solvent.")
    assert texts(read) == ["Salt dissolves."]
    assert [exercise.text for exercise in read.exercises] == ["Name a solvent."]


def test_a_word_heading_that_ends_in_a_full_stop():
    read = read_book(FILES / "heading-full-stop.docx")
    assert titles(read) == ["Leaves are green.", "Roots", "Stems"]


def test_a_bold_sentence_is_a_heading_only_with_a_number(write):
    bold = ("1. Leaves", "Never eat them.", "2. Roots drink.", "3. Stems")
    page = "".join(f"<p><b>{line}</b></p><p>{line[-4:]} and more of its text.</p>" for line in bold)
    read = read_book(write("b.html", page))
    assert titles(read) == ["Leaves", "Roots drink.", "Stems"]


@pytest.mark.parametrize("name", ["notes.tex", "notes.txt"])
def test_latex_is_read_without_its_commands_and_comments(write, name):
    found = inspect(write(name, "% mine\n" + (FILES / "notes.tex").read_text()))
    assert (found.format, found.skipped) == ("LaTeX", ())
    assert titles(found.content) == ["Leaves", "Roots"]
    assert texts(found.content) == ["Leaves catch light.", "Roots absorb water."]


def test_a_book_about_latex_is_read(book):
    read = book("# LaTeX\n\n```\n\\documentclass{book}\n\\begin{document}\n```\n")
    assert [passage.kind for passage in read.passages] == ["code"]


def test_a_runestone_question_is_the_books_own():
    found = inspect(FILES / "rst-quiz.rst")
    assert found.format == "reStructuredText"
    assert texts(found.content) == ["Leaves take in one gas and give off another."]
    assert [(e.text, e.choices, e.answers) for e in found.content.exercises] == [
        ("Which gas do leaves take in?", ("oxygen", "carbon dioxide"), ("carbon dioxide",))
    ]
