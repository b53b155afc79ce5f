import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from reread.errors import InputError
from reread.text.language import detect_language, language_code
from reread.text.words import Analyser

SENTENCES = {
    "en": "The cell is the smallest unit of life, and all of its parts have a job to do.",
    "sv": "Cellen är den minsta delen av allt som lever, och den har ett membran som skyddar.",
    "de": "Die Zelle ist die kleinste Einheit des Lebens und wird von einer Membran umgeben.",
    "da": "Cellen er den mindste del af alt, hvad der lever, og den har meget at gøre efter.",
    "es": "La célula es la unidad más pequeña de los seres vivos y tiene una membrana.",
    "fr": "La cellule est la plus petite unité du vivant et elle est entourée par une membrane.",
    "pl": "Komórka jest najmniejszą jednostką życia, która może się dzielić oraz rosnąć.",
    "ru": "Клетка — это наименьшая единица жизни, и она окружена мембраной, как и все остальные.",
    "zh": "细胞是生命的最小单位，由细胞膜包围。",
    "ja": "細胞は生命の最小の単位であり、膜に囲まれている。",
    "und": "Xqz vrrk plmth.",
}


@pytest.mark.parametrize("language", SENTENCES)
def test_detects_the_language(language):
    assert detect_language([SENTENCES[language]]) == language


@pytest.mark.parametrize("written", ["sv", "SV", "sv-SE", "sv_SE", "Swedish", "svenska"])
def test_a_language_may_be_named_as_people_write_it(written):
    assert language_code(written) == "sv"


def test_what_is_no_language_is_refused():
    with pytest.raises(InputError, match="such as en"):
        language_code("klingonese")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("It's 9.8 m/s².", ["it", "s", "9.8", "m", "s", "2"]),
        (r"$\frac{\text{mass}}{V}$", ["mass", "v"]),
        (unicodedata.normalize("NFD", "Växtcell"), ["växtcell"]),
        ("ﬁeld", ["field"]),
        ("कोशिका जीवन", ["कोशिका", "जीवन"]),
        ("细胞DNA", ["细", "胞", "dna"]),
    ],
)
def test_words(text, words):
    assert Analyser("en").words(text) == words


def test_the_gist_keeps_each_subject_word_once():
    assert Analyser("en").gist("Work is done when a force does 5 J of work.") == "work force"


@given(st.text(), st.sampled_from(["en", "de", "zh", "und"]))
def test_any_text_has_one_stem_for_each_word(text, language):
    analyser = Analyser(language)
    words = analyser.words(text)
    assert len(analyser.stems(words)) == len(words)
    assert not any(" " in word or not word for word in words)
