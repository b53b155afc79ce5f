"""Fit the shipped grade model, and check it on what it has not seen.

    python benchmarks/grades_fit.py DATA

DATA holds grades/ (the Oak and Siyavula lessons), and library/, links/ and files/, whose texts
teach and test only which subjects it knows.
"""

import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
from grades_subjects import gates, subject_samples

import reread
from reread import grades
from reread.evaluation.grades.validation import age_errors, splits, transfer
from reread.formats.resources.sections import resources_of
from reread.grades.features import Corpus
from reread.grades.regions import DEFAULT, find_region
from reread.grades.storage import SHIPPED
from reread.grades.training import LEAST_WORDS, margin, text_of

LEAST_FAMILIARITY = 0.28
YOUNGEST, OLDEST = 5, 18  # England's year 1, and South Africa's grade 12
LONG, SHORT = 130, 60

OTHER_BOOKS = (
    "epub/sicp.epub",
    "markdown/mdbook-nomicon",
    "pdf/abstract-algebra-2015.pdf",
    "epub/childrens-literature.epub",
    "epub/russell-problems.epub",
)


def opening(lesson):
    return replace(lesson, text=" ".join(lesson.text.split()[:SHORT]))


def is_long(lesson):
    return len(lesson.text.split()) > LONG


def fit_school_years(lessons):
    """South Africa teaches a topic about four years later than England, and Siyavula writes prose.

    Fitted on ages, a model learns that gap from the style, so this fits on years of schooling.
    For the same reason, each long lesson is also shown cut short.
    """
    lessons = lessons + [opening(lesson) for lesson in lessons if is_long(lesson)]
    alike = [replace(lesson, region=DEFAULT.code, grades=lesson.grades[:1]) for lesson in lessons]
    return grades.train(alike, language="en", phrases=False)


def line_to_ages(lessons):
    """The line that puts the unseen lessons of each age, on average, at that age."""
    scores = defaultdict(list)
    for rest, held in splits(lessons, seed=0):
        model, unseen = fit_school_years([lessons[i] for i in rest]), [lessons[i] for i in held]
        rows = model.features.rows(Corpus.of([text_of(lesson) for lesson in unseen], "en"))
        for lesson, score in zip(unseen, model.curricula[0].scores(rows)[:, 0], strict=True):
            scores[find_region(lesson.region).age(lesson.grades[0])].append(score)
    return np.polyfit([np.mean(each) for each in scores.values()], list(scores), 1)


def fit(lessons, reach, samples):
    model, (slope, shift) = fit_school_years(lessons), line_to_ages(lessons)
    (years,) = model.curricula
    ages = replace(
        years,
        ages=list(range(YOUNGEST, OLDEST + 1)),
        weights=years.weights * slope,
        bias=years.bias * slope + shift,
        margin=reach,
    )
    return replace(
        model,
        curricula=[ages],
        other_subjects=gates(model, lessons, samples),
        least_words=LEAST_WORDS,
        least_familiarity=LEAST_FAMILIARITY,
    )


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


def main(data: Path) -> None:
    files = {"Oak": "oak-england", "Siyavula": "siyavula-south-africa"}
    sets = {n: grades.graded_lessons([data / f"grades/{f}.jsonl"]) for n, f in files.items()}
    reach = reach_across(sets)
    print(f"The range reaches {reach:.2f} years to each side")
    both = sets["Oak"] + sets["Siyavula"]
    samples = subject_samples(data)
    model = fit(both, reach, samples)
    grades.save_model(model, SHIPPED)

    rest, held = next(splits(both, seed=1))
    partial, unseen = fit([both[i] for i in rest], reach, samples), [both[i] for i in held]
    for row in transfer(partial, unseen):
        print("Unseen units:", row)
    long = list(filter(is_long, unseen))
    whole, cut = (np.mean(age_errors(partial, each)) for each in (long, list(map(opening, long))))
    print(f"Cutting an unseen lesson to {SHORT} words moves it by {cut - whole:+.2f} years")

    for name in ("microbiology", "physics", "sociology"):
        book = reread.read_book(data / "links" / name / "book.md")
        parts = model.estimate([text_of(part) for part in resources_of(book)])
        ages = [each.age for each in parts if each.age]
        print(
            f"{name}: age {grades.book_age(book).age}; {len(ages)} of {len(parts)} sections "
            f"judged, with quartiles {np.percentile(ages, [25, 50, 75]).round(1)}"
        )
    for name in OTHER_BOOKS:
        parts = resources_of(reread.read_book(data / "files" / name))
        reasons = [each.reason for each in model.estimate(list(map(text_of, parts)))]
        print(f"{name}: {sum(map(bool, reasons))} of {len(reasons)} sections declined")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
