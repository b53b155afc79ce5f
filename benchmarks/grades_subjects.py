"""What the shipped grade model declines: texts of subjects that its lessons lack.

Each gate is a logistic regression of such texts against those of the known subjects. They are
openings of Wikipedia articles, textbook sections, and model-written word lists.
"""

import random
from collections import defaultdict

import numpy as np
from sklearn.linear_model import LogisticRegression

import reread
from reread.formats.resources.lines import read_lines
from reread.formats.resources.sections import resources_of
from reread.grades.features import Corpus
from reread.grades.training import text_of
from reread.text.encoders import unit

KNOWN = ("Science", "History", "Geography", "Citizenship", "Business Studies/Economics")
OTHER = (
    *("IT", "Mathematics", "Language", "Music", "Art", "Religion/Philosophy"),
    *(f"Everyday life/{name}" for name in ("Sports", "Games", "Computer", "Films", "Television")),
)
SUBJECT_WORDS = [
    "add subtract multiply divide number digit fraction decimal numerator denominator sum whole",
    "algebra equation solve factorise quadratic expression polynomial function linear inequality",
    "triangle angle polygon circle perimeter area theorem geometry parallel sides congruent",
    "derivative integral limit calculus function differentiate tangent curve logarithm matrix",
    "probability dice coin outcome mean median mode frequency histogram statistics random",
    "proof theorem lemma set element group ring subgroup isomorphism integer prime define suppose",
    "noun verb adjective sentence grammar tense punctuation spelling clause pronoun comma",
    "poem novel character plot narrator metaphor stanza author theme rhyme story play",
    "melody chord rhythm tempo sing piano guitar song harmony notes scale composer",
    "code program variable function loop compile file command string software data type",
    "procedure expression evaluate argument list recursive value returns object implement define",
    "pointer reference struct type compiler memory unsafe lifetime thread allocate borrow bytes",
    "class method instance attribute exception import module library array string print syntax",
    "field ideal homomorphism coset vector basis permutation modulo divides finite identity show",
    "install package server directory user configure version run terminal network option",
    "recipe bake flour butter oven stir serve sugar pan cook eggs sauce",
    "football team player match goal ball score tennis coach pitch league referee",
    "paint sketch brush canvas artist drawing colour sculpture portrait collage gallery",
]
STORY_WORDS = (
    "said cried replied asked answered whispered shouted laughed smiled sighed wept nodded looked "
    "came went ran stood sat turned walked waited took gave knew felt thought saw heard told "
    "little old poor dear young good great long quite suddenly never away back last soon oh yes "
    "door room window house garden bed table fire night morning day moment eyes face hand head "
    "voice heart mother father sister boy girl man woman lady sir mr mrs king princess friend"
)
ARGUMENT_WORDS = (
    "truth knowledge belief reason argument existence mind proposition true false philosophy "
    "logic doubt know known believe suppose merely thus therefore sense idea thing things fact "
    "certain real reality self judgement notion essence absolute universal particular relation "
    "perception experience moral virtue soul philosophers hold view whatever seems something case"
)
OPENING, IN_A_CATEGORY, DRAWS, DRAWN = 200, 40, 60, 25


def subject_samples(data):
    """Texts of known subjects and of others. Without textbooks, all hard prose seems other."""
    known, other = openings(data / "library/schools-wikipedia-2007.jsonl.gz")
    for name in ("physics", "sociology"):
        sections = list(resources_of(reread.read_book(data / "links" / name / "book.md")))
        known += [text_of(section) for section in sections[::2]] * 3
    return known, other


def openings(path):
    """Known and other articles' first words. Each category gives at most a few."""
    by_category = defaultdict(list)
    for article in read_lines(path):
        for name in article.categories[:1]:
            text = " ".join(article.text.split()[:OPENING])
            by_category["/".join(name.split("/")[:2])].append(text)
    draw = random.Random(0)
    return [
        [
            text
            for name, texts in sorted(by_category.items())
            if name.startswith(starts)
            for text in draw.sample(texts, min(len(texts), IN_A_CATEGORY))
        ]
        for starts in (KNOWN, OTHER)
    ]


def gates(model, lessons, samples):
    """Directions in which a text's meaning passes 1 if its subject is another."""

    def meaning(texts):
        return unit(model.features.rows(Corpus.of(texts, "en")).meaning)

    def draws(words):
        draw = random.Random(0)
        return [" ".join(draw.sample(words.split(), DRAWN)) for _ in range(DRAWS)]

    known_texts, other_articles = samples
    known = meaning([*map(text_of, lessons), *known_texts])
    found = []
    # The bars are log-odds, set so that about one known lesson in a hundred is declined.
    for texts, weight, bar in (
        (other_articles + SUBJECT_WORDS * 15, 2, -0.8),
        (draws(STORY_WORDS), 10, -1.5),
        (draws(ARGUMENT_WORDS), 10, -2),
    ):
        labels = [0] * len(known) + [1] * len(texts)
        fitted = LogisticRegression(C=3, class_weight={0: 1, 1: weight}, max_iter=300)
        fitted.fit(np.vstack([known, meaning(texts)]), labels)
        found.append(fitted.coef_[0] / (bar - fitted.intercept_[0]))
    return np.array(found, np.float32)
