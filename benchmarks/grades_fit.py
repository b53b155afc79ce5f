"""Fit the shipped grade model, and check it on the units and the books that a fit has not seen.

    python benchmarks/grades_fit.py DATA

DATA holds grades/ (the Oak and Siyavula lessons), links/ and files/ (the books), and library/,
whose articles teach only which subjects it knows.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
from grades_subjects import gates, pieces, subject_samples

import reread
from reread import grades
from reread.content import Resource
from reread.evaluation.grades.validation import age_errors
from reread.grades.borrowing import Judged, borrowed
from reread.grades.features import Corpus, Features
from reread.grades.model import GradeModel, RegionModel
from reread.grades.regions import DEFAULT, find_region
from reread.grades.ridge import Ridge
from reread.grades.storage import SHIPPED
from reread.grades.subjects import least_familiarity, subject_centres
from reread.grades.training import LEAST_WORDS, folds, margin, text_of

YOUNGEST, OLDEST = 5, 20  # England's year 1, and university
LONG, SHORT = 130, 60
SCHOOL_FOLDS = 4

BOOKS = {
    # Remedial college books, with the content of school. They are in OpenStax's manner, so that
    # the manner alone doesn't mean university.
    "links/prealgebra/book.md": (7, "algebra"),
    "links/elementary-algebra/book.md": (9, "algebra"),
    # Read in the last year of school as well as the first of university.
    "links/physics/book.md": (12, "physics"),
    "links/thinkcspy/book.md": (13, "Python"),
    "files/docx/py4e-book.docx": (13, "Python"),
    "links/calculus-1/book.md": (14, "calculus"),
    "links/sociology/book.md": (15, "sociology"),
    "links/microbiology/book.md": (15, "microbiology"),
    "files/epub/russell-problems.epub": (15, "philosophy"),
    "files/epub/sicp.epub": (16, "Scheme"),
    "files/pdf/abstract-algebra-2015.pdf": (16, "abstract algebra"),
}
"""Each book's year of study, which is model-labelled, and the books that are left out with it."""


def school_lessons(sets):
    """Each long lesson is also shown cut short, so that length doesn't give its publisher away."""
    whole = [lesson for own in sets.values() for lesson in own]
    long = [lesson for lesson in whole if len(lesson.text.split()) > LONG]
    return whole, [replace(each, text=" ".join(each.text.split()[:SHORT])) for each in long]


def book_lessons(data):
    return [
        Resource(name, "", text, grades=(year,), group=group)
        for name, (year, group) in BOOKS.items()
        for text in pieces(reread.read_book(data / name))
    ]


def reach_across(sets):
    """The range that holds 80% of the errors made on the other publisher's lessons."""
    errors = []
    for source, target in (("Oak", "Siyavula"), ("Siyavula", "Oak")):
        model = grades.train(sets[source], language="en", phrases=False)
        each = np.array(age_errors(model, sets[target]))
        print(f"{source} to {target}: {each.mean():+.1f} years off, deviation {each.std():.1f}")
        # Fitted on both, the model stands midway: a third publisher is half as far from it.
        errors.append(np.resize(each - each.mean() / 2, 10_000))
    return margin(np.concatenate(errors))


def fit(whole, cut, books, reach, samples):
    """Give the model, and the age of each lesson when its unit or its book is left out.

    South Africa teaches a topic about four years later than England. Fitted on ages, a model
    learns that gap from the style, so this fits on years of study. A line then gives the unseen
    school lessons' scores the mean and the spread of their ages.
    """
    lessons = whole + cut + books
    corpus = Corpus.of(list(map(text_of, lessons)), "en")
    features = Features.fit(corpus, phrases=False)
    rows = features.rows(corpus)
    of_books = np.unique([each.group for each in books], return_inverse=True)[1]
    fold = np.append(folds(whole + cut, SCHOOL_FOLDS), SCHOOL_FOLDS + of_books)
    years = np.array([lesson.grades[:1] for lesson in lessons], np.float32)
    ridge = Ridge.fit(rows.dense, rows.terms, years, fold)
    scores, ages = ridge.out_of_fold[: len(whole), 0], ages_of(whole)
    slope = ages.std() / scores.std()
    shift = ages.mean() - slope * scores.mean()
    scale = list(range(YOUNGEST, OLDEST + 1))
    curriculum = RegionModel(
        DEFAULT, scale, ridge.weights * slope, ridge.bias * slope + shift, reach, 1.0
    )
    topics = features.topics(corpus, rows)
    model = GradeModel(
        "en",
        features,
        [curriculum],
        subject_centres(topics),
        gates(features, rows.meaning, samples),
        LEAST_WORDS,
        least_familiarity(corpus, rows, topics, fold),
    )
    return model, np.clip(ridge.out_of_fold[:, 0] * slope + shift, YOUNGEST, OLDEST)


def ages_of(lessons):
    return np.array([find_region(lesson.region).age(lesson.grades[0]) for lesson in lessons])


def report(whole, books, unseen, reach):
    regions, ages = np.array([lesson.region for lesson in whole]), ages_of(whole)
    for region in np.unique(regions):
        said, true = unseen[: len(whole)][regions == region], ages[regions == region]
        errors = np.abs(said.round() - true)
        beyond = [DEFAULT.grade(age) > DEFAULT.last for age in said]
        print(
            f"Unseen units of {region}: error {errors.mean():.2f}, "
            f"correlation {np.corrcoef(said, true)[0, 1]:.2f}, "
            f"in the range {np.mean(errors <= reach + 0.5):.2f}, university {np.mean(beyond):.2f}"
        )
    names = np.array([each.id for each in books])
    for name in BOOKS:
        alone = unseen[-len(books) :][names == name]
        together = borrowed([Judged(np.array([age]), LONG, "") for age in alone], reach)
        for how, said in (("alone", alone), ("in the book", [e.scores[0] for e in together])):
            placed = np.array(list(map(DEFAULT.grade, said)))
            print(
                f"Left out, {name}, pieces {how}: age {np.mean(said):.1f}, grade 11 or above "
                f"{np.mean(placed >= 11):.2f}, university {np.mean(placed > DEFAULT.last):.2f}"
            )


def main(data: Path) -> None:
    files = {"Oak": "oak-england", "Siyavula": "siyavula-south-africa"}
    sets = {n: grades.graded_lessons([data / f"grades/{f}.jsonl"]) for n, f in files.items()}
    reach = reach_across(sets)
    print(f"The range reaches {reach:.2f} years to each side")
    (whole, cut), books = school_lessons(sets), book_lessons(data)
    model, unseen = fit(whole, cut, books, reach, subject_samples(data))
    grades.save_model(model, SHIPPED)
    report(whole, books, unseen, reach)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
