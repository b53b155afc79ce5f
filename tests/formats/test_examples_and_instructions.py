"""Worked examples, objectives and the instructions above exercises, from each kind of file."""

import contextlib
from itertools import groupby

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from reread.errors import InputError
from reread.formats import html_of, read_book
from tests.formats.test_cnxml import module

BEFORE = "An equation says that two things are equal."
PROBLEM = "Solve $2x+4=10$."
STEPS = ["Subtract 4 from both sides: $2x=6$.", "So $x=3$."]
AFTER = "In the next example, we will meet an equation that has its variable on both sides."


def roles(book):
    return [(passage.text, passage.role) for passage in book.passages]


def examples(book):
    """The texts of each example, after checking that it is known by its first passage."""
    found = {}
    for passage in book.passages:
        if passage.example:
            assert passage.example in found or passage.example == passage.id
            found.setdefault(passage.example, []).append(passage.text)
    return list(found.values())


def page(*blocks):
    html = "".join(block if block[0] == "<" else f"<p>{block}</p>" for block in blocks)
    return f"<html><body><h1>Algebra</h1><h2>1.1 Equations</h2>{html}</body></html>"


def markdown(*blocks):
    return "\n\n".join(["# Algebra", "## 1.1 Equations", *blocks])


def paras(*texts):
    return "".join(f"<para>{text}</para>" for text in texts)


EXAMPLES = {
    "heading": markdown(BEFORE, "### Example 1.1", PROBLEM, "### Solution", *STEPS, AFTER),
    "subheadings": markdown(
        BEFORE, "### Example 1", "#### Problem", PROBLEM, "#### Solution", *STEPS, AFTER
    ),
    "no solution label": markdown(BEFORE, "#### Exempel 4", PROBLEM, *STEPS, AFTER),
    "fenced div": markdown(
        BEFORE, "::: example", PROBLEM, "::: solution", *STEPS, ":::", ":::", AFTER
    ),
    "html box": page(
        BEFORE,
        '<div data-type="example"><div class="exercise">',
        PROBLEM,
        '<div class="solution">',
        *STEPS,
        "</div></div></div>",
        AFTER,
    ),
    "bold lines": page(
        BEFORE, "<p><b>Example 2</b></p>", PROBLEM, "<p><b>Solution</b></p>", *STEPS, AFTER
    ),
    "cnxml": module(
        "Equations",
        f"{paras(BEFORE)}<example><exercise><problem>{paras(PROBLEM)}</problem>"
        f"<solution>{paras(*STEPS)}</solution></exercise></example>{paras(AFTER)}",
    ),
}


@pytest.mark.parametrize("name", EXAMPLES)
def test_a_worked_example_is_one_unit(write, name):
    book = read_book(write("book", EXAMPLES[name]))
    solution = [(step, "solution") for step in STEPS]
    assert roles(book) == [(BEFORE, ""), (PROBLEM, "problem"), *solution, (AFTER, "")]
    assert examples(book) == [[PROBLEM, *STEPS]]
    assert (book.passages[-1].headings, book.exercises) == ((), ())


def test_examples_in_a_row_stay_apart_and_end_at_a_mark_or_a_theorem(book):
    first = ["**Example 1.** Find $2+2$.", "Solution: $2+2=4$. □"]
    second = "Example 2. The set $Z$ is a group."
    read = book(
        markdown(*first, "So $4=4$.", second, "Theorem 3. Here $2=2$.", "Example 2 shows it.")
    )
    assert examples(read) == [["Example 1. Find $2+2$.", first[1]], [second]]


def test_a_solution_label_alone_finds_its_problem(book):
    topic = "Solution concentration is measured in moles."
    read = book(markdown(BEFORE, PROBLEM, "**Solution**", *STEPS, AFTER, "Why?", topic))
    assert examples(read) == [[PROBLEM, "Solution", *STEPS]]


def test_comments_say_nothing_about_where_an_example_ends(book):
    blocks = ["#### Example 1", PROBLEM, *STEPS, AFTER]
    commented = [*blocks[:3], "<!-- end of example -->", *blocks[3:]]
    assert roles(book(markdown(*commented))) == roles(book(markdown(*blocks)))


@pytest.mark.parametrize(
    "opening",
    [
        "### Learning Objectives\n\n- Solve equations",
        "By the end of this section, you will be able to:\n\n- Solve equations",
        "::: objectives\n- Solve equations\n:::",
        "**Lärandemål**\n\n- Solve equations",
    ],
)
def test_objectives_end_where_the_teaching_starts(book, opening):
    read = book(markdown(opening, BEFORE, "$x=3$", "### Summary", "Equations balance."))
    assert [(p.kind, p.role) for p in read.passages[-4:]] == [
        ("list", "objectives"),
        ("text", ""),
        ("math", ""),
        ("text", "summary"),
    ]


def test_objectives_may_be_a_topic(book):
    read = book(markdown("### Objectives", "A microscope has lenses of several powers."))
    assert read.passages[0].role == ""


def test_listings_and_tables_are_told_apart_inside_figures(write):
    listing = "<figure><pre>x = 1</pre><figcaption>Listing 1</figcaption></figure>"
    table = "<figure><table><tr><td>a</td><td>b</td></tr></table></figure>"
    assert [p.kind for p in read_book(write("a.html", page(listing, table))).passages] == [
        "code",
        "table",
    ]
    code = '<para>Type <code>f</code>:</para><code display="block">def f():\n    pass</code>'
    found = read_book(write("a.cnxml", module("Code", code))).passages
    assert [(p.kind, p.text) for p in found] == [
        ("text", "Type f:"),
        ("code", "def f():\n    pass"),
    ]


def test_a_picture_of_a_formula_keeps_its_alt_text(write):
    sentence = r'<p>The area is <img src="a.png" alt="\pi r^2"> here.</p>'
    photo = '<p><img src="b.png" alt="A pond"> Ponds are round.</p>'
    found = read_book(write("a.html", page(sentence, photo))).passages
    assert [p.text for p in found] == [r"The area is $\pi r^2$ here.", "Ponds are round."]
    picture = '<media alt="7x equals 21"><image src="c.png"/></media>'
    steps = f"<table><row><entry>Simplify.</entry><entry>{picture}</entry></row></table>"
    [table] = read_book(write("a.cnxml", module("Steps", steps))).passages
    assert table.text == "Simplify. | 7x equals 21"


MULTIPLY, FACTOR = "In the following exercises, multiply.", "For Problems 3–4, factor."
GROUPS = {
    "markdown": markdown(
        BEFORE,
        "### Exercises",
        MULTIPLY,
        "1. q(q+5)",
        "2. r(r+2)",
        FACTOR,
        "3. ab+a",
        "4. cd+c",
        "5. Why?",
    ),
    "html": page(
        BEFORE,
        '<section class="exercises">',
        MULTIPLY,
        *(f'<div class="exercise"><p>{text}</p></div>' for text in ("q(q+5)", "r(r+2)")),
        FACTOR,
        *(f'<div class="exercise"><p>{text}</p></div>' for text in ("ab+a", "cd+c", "Why?")),
        "</section>",
    ),
    "cnxml": module(
        "Equations",
        paras(BEFORE)
        + '<section class="section-exercises"><section><title>Practice</title>'
        + paras("<emphasis>Multiply Polynomials</emphasis>", MULTIPLY)
        + "".join(f"<exercise><problem>{t}</problem></exercise>" for t in ("q(q+5)", "r(r+2)"))
        + paras(FACTOR)
        + "".join(f"<exercise><problem>{t}</problem></exercise>" for t in ("ab+a", "cd+c"))
        + "</section><section><exercise><problem>Why?</problem></exercise></section></section>",
    ),
}


@pytest.mark.parametrize("name", GROUPS)
def test_an_exercise_keeps_the_instruction_above_its_group(write, name):
    book = read_book(write("book", GROUPS[name]))
    assert [exercise.text for exercise in book.exercises] == [
        f"{MULTIPLY}\nq(q+5)",
        f"{MULTIPLY}\nr(r+2)",
        f"{FACTOR}\nab+a",
        f"{FACTOR}\ncd+c",
        "Why?",
    ]
    assert [e.instruction for e in book.exercises] == [MULTIPLY, MULTIPLY, FACTOR, FACTOR, ""]
    assert [passage.text for passage in book.passages] == [BEFORE]


def test_an_instruction_changes_no_id_and_the_key_still_finds_its_exercise(book):
    exercises = ["1. q(q+5)", "2. r(r+2)", "### Answer key", "2. rr+2r"]
    bare = book(markdown(BEFORE, "### Exercises", *exercises)).exercises
    table = "| q | r |\n|---|---|\n| 1 | 2 |"
    told = book(markdown(BEFORE, "### Exercises", "Use these values:", table, *exercises)).exercises
    assert [(e.id, e.solution) for e in told] == [(bare[0].id, ""), (bare[1].id, "rr+2r")]
    assert told[1].text == "Use these values:\nq | r\n1 | 2\nr(r+2)"
    assert "<table>" in html_of(told[1])


def test_a_very_long_instruction_is_skipped_and_not_copied(book):
    read = book(markdown(BEFORE, "### Review questions", "Use these: " * 600 + "now:", "1. Why?"))
    assert [exercise.text for exercise in read.exercises] == ["Why?"]
    assert [skipped.why for skipped in read.skipped] == ["it introduces exercises"]


def test_a_cnxml_exercise_shows_the_figure_that_it_cites_or_that_follows_it(write):
    def figure(name):
        write(f"{name}.png", b"picture")
        return (
            f'<figure id="{name}"><media alt="A drawing"><image src="{name}.png"/></media></figure>'
        )

    def exercise(text):
        return f"<exercise><problem><para>{text}</para></problem></exercise>"

    problems = [
        figure("paths"),
        exercise('Find path A in <link target-id="paths"/>.'),
        exercise("How heavy is this sled?"),
        figure("sled"),
        exercise("What is speed?"),
    ]
    content = f'{paras(BEFORE)}<section class="problems">{"".join(problems)}</section>'
    book = read_book(write("index.cnxml", module("Motion", content)))
    shown = [[name for name in book.images if name in e.html] for e in book.exercises]
    assert shown == [["paths.png"], ["sled.png"], []]
    assert book.skipped == ()


@pytest.mark.parametrize(
    ("stem", "has_choices"),
    [
        ("Let n be odd. Show that n divides", False),
        ("Experiments show that the count is", True),
        ("Find the inverse of each of the following numbers.", False),
        ("Change the following numbers to polar form.", False),
        ("Compute:", False),
        ("Which of the following is prime?", True),
        ("Identify the prime.", True),
        ("All of the following are prime except", True),
    ],
)
def test_the_parts_of_a_task_are_no_choices(book, stem, has_choices):
    [found] = book(markdown(BEFORE, "### Exercises", f"1. {stem}\n(a) 4\n(b) 5")).exercises
    assert found.choices == (("4", "5") if has_choices else ())


BLOCKS = [
    *(BEFORE, PROBLEM, *STEPS, AFTER, MULTIPLY, FACTOR, "1. Why?", "2. How?", "**Solution**"),
    *("### Example 1", "#### Example 2", "### Solution", "#### Solution", "#### Problem"),
    *("### Exercises", "### Other", "::: example", "::: solution", "::: exercise", ":::"),
    *("Example 3. Add.", "**A title**", "- item", "## 1.2 Next", "### Answer key"),
]


@settings(
    derandomize=True, deadline=None, max_examples=200, suppress_health_check=list(HealthCheck)
)
@given(st.lists(st.sampled_from(BLOCKS), max_size=14))
def test_marking_examples_keeps_the_order_and_makes_unbroken_units(book, blocks):
    with contextlib.suppress(InputError):
        read = book(markdown(*blocks))
        lines = [passage.place.line for passage in read.passages]
        assert lines == sorted(lines)
        units = [unit for unit, _ in groupby(p.example for p in read.passages) if unit]
        assert len(units) == len(examples(read))
        assert all(e.text.startswith(e.instruction) for e in read.exercises)
