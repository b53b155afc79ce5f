import pytest
from lxml import etree

from reread.errors import InputError, LimitError
from reread.formats import read_book
from reread.formats.markup.mathml import convert


def module(title, content="<para>Text.</para>", kind="", glossary=""):
    return (
        '<document xmlns="http://cnx.rice.edu/cnxml" xmlns:m="http://www.w3.org/1998/Math/MathML" '
        f'class="{kind}"><title>{title}</title><content>{content}</content>{glossary}</document>'
    )


def collection(title, *entries):
    return (
        f'<collection xmlns="http://cnx.rice.edu/collxml"><metadata><title>{title}</title>'
        f"<language>en</language></metadata>{content(entries)}</collection>"
    )


def group(title, *entries):
    return f"<subcollection><title>{title}</title>{content(entries)}</subcollection>"


def content(entries):
    inner = "".join(e if e[0] == "<" else f'<module document="{e}"/>' for e in entries)
    return f"<content>{inner}</content>"


SPEED = """
<para id="p1"><term>Speed</term> is <m:math><m:mfrac><m:mi>d</m:mi><m:mi>t</m:mi></m:mfrac>
</m:math>, as <link target-id="f"/> and <link document="mass"/> show:
<list><item>10<sup>3</sup> m</item></list>
and so on.</para>
<figure id="f"><media alt="A car"><image src="../../media/car.png"/></media>
<caption>A moving car.</caption></figure>
<section><title>Units</title>
<table><tgroup><tbody><row><entry>m</entry><entry>metre</entry></row></tbody></tgroup></table>
<example><title>A walk</title><exercise><problem><para>How fast?</para></problem>
<solution><para>Slowly.</para></solution></exercise></example></section>
<section class="section-quiz"><title>Quiz</title><exercise id="e1"><problem><para>Pick one.</para>
<list list-type="enumerated" number-style="lower-alpha"><item>kg</item><item>m/s</item></list>
</problem><solution><label/><para>B</para></solution></exercise></section>
<section class="references"><title>References</title><para>A paper.</para></section>
"""
GLOSSARY = (
    "<glossary><definition><term>speed</term><meaning>how fast</meaning></definition></glossary>"
)


@pytest.fixture
def repository(write, tmp_path):
    write("r/media/car.png", b"car")
    for name, text in {
        "preface": module("Preface", kind="preface"),
        "intro": module("Introduction", kind="introduction"),
        "speed": module("Speed", SPEED, glossary=GLOSSARY),
        "mass": module("Mass"),
        "units": module("Units", kind="appendix"),
    }.items():
        write(f"r/modules/{name}/index.cnxml", text)
    unit = group("Mechanics", group("Motion", "intro", "speed"), group("Matter", "mass"))
    write("r/collections/physics.collection.xml", collection("Physics", "preface", unit, "units"))
    return tmp_path / "r"


def test_numbers_are_those_that_openstax_prints(repository):
    book = read_book(repository)
    assert (book.title, book.language) == ("Physics", "en")
    assert [(s.id, s.number, s.title) for s in book.sections] == [
        ("1.0", "", "Introduction"),
        ("1.1", "1.1", "Speed"),
        ("2.1", "2.1", "Mass"),
        ("A", "A", "Units"),
    ]
    assert [chapter.title for chapter in book.chapters] == ["Motion", "Matter"]
    assert [skipped.what for skipped in book.skipped] == ["Preface", "References"]
    assert read_book(repository / "collections/physics.collection.xml") == book


def test_content(repository):
    book = read_book(repository)
    passages = book.sections[1].passages
    assert [(p.kind, p.text, p.headings) for p in passages] == [
        ("text", r"Speed is $\frac{d}{t}$, as Figure 1.1 and Mass show:", ()),
        ("list", "- 10³ m", ()),
        ("text", "and so on.", ()),
        ("figure", "A moving car.", ()),
        ("table", "m | metre", ("Units",)),
        ("text", "How fast?", ("Units", "A walk")),
        ("text", "Slowly.", ("Units", "A walk")),
    ]
    assert (passages[0].terms, passages[0].place.anchor) == (("Speed",), "p1")
    assert "<mfrac><mi>d</mi>" in passages[0].html
    assert 'src="media/car.png"' in passages[3].html
    assert book.images["media/car.png"] == b"car"
    assert [(term.name, term.section) for term in book.glossary] == [("speed", "1.1")]
    assert [(e.id, e.text, e.choices, e.answers, e.section) for e in book.exercises] == [
        ("speed-e1", "Pick one.", ("kg", "m/s"), ("m/s",), "1.1")
    ]


def test_a_single_module(repository):
    book = read_book(repository / "modules/speed/index.cnxml")
    assert [(section.id, section.label) for section in book.sections] == [("1", "Speed")]


def test_several_books(repository, write):
    write("r/collections/physics-ap.collection.xml", collection("AP", group("Matter", "mass")))
    with pytest.raises(InputError, match=r"--book: physics-ap \(AP\); physics \(Physics\)"):
        read_book(repository)
    assert [read_book(repository, book=name).title for name in ("physics", "ap")] == [
        "Physics",
        "AP",
    ]


def test_no_module_comes_from_outside(repository, write):
    write("private/index.cnxml", module("Private"))
    path = write("r/collections/physics.collection.xml", collection("X", "../../private"))
    with pytest.raises(InputError, match="of its own"):
        read_book(path)


def test_entities_are_refused(write):
    outside = write("private.txt", "private").as_uri()
    text = f'<!DOCTYPE d [<!ENTITY x SYSTEM "{outside}">]>' + module("A", "<para>&x;</para>")
    with pytest.raises(InputError, match="no XML entities"):
        read_book(write("m.cnxml", text))


def test_broken_and_deep_xml(write):
    with pytest.raises(InputError, match="line 1: the XML can't be read"):
        read_book(write("m.cnxml", module("A")[:-5]))
    with pytest.raises(LimitError, match="nesting"):
        read_book(write("m.cnxml", module("A", "<note>" * 100 + "</note>" * 100)))


@pytest.mark.parametrize(
    ("mathml", "tex"),
    [
        ("<msubsup><mi>v</mi><mn>0</mn><mn>2</mn></msubsup>", "v_{0}^{2}"),
        ("<mroot><mi>x</mi><mn>3</mn></mroot><msqrt><mn>2</mn></msqrt>", r"\sqrt[3]{x}\sqrt{2}"),
        ("<mover><mi>v</mi><mo>→</mo></mover>", r"\vec{v}"),
        ("<mtext>4</mtext><mtext>.</mtext><mtext>9</mtext><mtext> m/s</mtext>", r"4.9\text{ m/s}"),
        ("<mi>sin</mi><mfenced><mi>θ</mi></mfenced><mo>%</mo>", r"\sin (θ)\%"),
        (
            "<mmultiscripts><mi>C</mi><mprescripts/><mn>6</mn><mn>14</mn></mmultiscripts>",
            "{}_{6}^{14}C",
        ),
        ("<semantics><mi>x</mi><annotation>size 12{x}</annotation></semantics>", "x"),
    ],
)
def test_mathml_as_tex(mathml, tex):
    assert convert(etree.fromstring(f"<math>{mathml}</math>"))[0] == tex


def test_references_read_as_words_and_a_title_keeps_the_maths_after_it(write):
    link, maths = '<link target-id="t"/>', "<m:math><m:mi>x</m:mi></m:math>"
    text = (
        f'<para>{link} helps. {link} does, e.g. {link}.</para><table id="t"/>'
        f"<para><title>Solving for</title> {maths}</para>"
    )
    assert [p.text for p in read_book(write("index.cnxml", module("Sums", text))).passages] == [
        "The table helps. The table does, e.g. the table.",
        "Solving for $x$",
    ]


def test_references_have_the_chapters_numbers_and_lead_to_their_targets(write):
    def figure(name, kind=""):
        return f'<figure id="{name}" class="{kind}"><caption>It.</caption></figure>'

    task = '<exercise><problem>Find path A in <link target-id="paths"/>.</problem></exercise>'
    ahead = '<para>See <link document="b" target-id="car"/> and <link target-id="x"/>.</para>'
    example = '<example id="x"><para id="start">Walk.</para></example>'
    tasks = f'<section class="problems-exercises">{figure("paths")}{task}</section>'
    write("r/modules/a/index.cnxml", module("A", figure("first") + ahead + example + tasks))
    write("r/modules/b/index.cnxml", module("B", figure("logo", "unnumbered") + figure("car")))
    book = read_book(write("r/collections/c.collection.xml", collection("C", group("M", "a", "b"))))
    citing = book.passages[1]
    assert citing.text == "See Figure 1.2 and Example 1.1."
    assert 'href="../b/index.cnxml#car"' in citing.html and 'index.cnxml#start"' in citing.html
    assert "<figcaption><b>Figure 1.2</b> It." in book.passages[-1].html
    assert book.exercises[0].text == "Find path A in Figure 1.3."
    assert "<b>Figure 1.3</b>" in book.exercises[0].html
