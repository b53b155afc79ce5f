"""Fit the shipped grade model, and check it on what it has not seen.

    python benchmarks/grades_fit.py DATA

DATA holds grades/ (the Oak and Siyavula lessons) and links/ (university books, never fitted on).
"""

import sys
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np

import reread
from reread import grades
from reread.evaluation.grades import age_errors, splits, transfer
from reread.formats.resources.sections import resources_of
from reread.grades.features import Corpus
from reread.grades.regions import DEFAULT, find_region
from reread.grades.storage import SHIPPED
from reread.grades.training import LEAST_WORDS, margin, text_of
from reread.text.encoders import unit

LEAST_FAMILIARITY = 0.36
YOUNGEST, OLDEST = 5, 18  # England's year 1, and South Africa's grade 12
LONG, SHORT = 130, 60

OTHER_SUBJECTS = [
    "add subtract multiply divide number digit fraction decimal numerator denominator sum whole",
    "algebra equation solve factorise quadratic expression polynomial function linear inequality",
    "triangle angle polygon circle perimeter area theorem geometry parallel sides congruent",
    "derivative integral limit calculus function differentiate tangent curve logarithm matrix",
    "probability dice coin outcome mean median mode frequency histogram statistics random",
    "noun verb adjective sentence grammar tense punctuation spelling clause pronoun comma",
    "poem novel character plot narrator metaphor stanza author theme rhyme story play",
    "melody chord rhythm tempo sing piano guitar song harmony notes scale composer",
    "code program variable function loop compile file command string software data type",
    "recipe bake flour butter oven stir serve sugar pan cook eggs sauce",
    "football team player match goal ball score tennis coach pitch league referee",
    "paint sketch brush canvas artist drawing colour sculpture portrait collage gallery",
]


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


def fit(lessons, reach):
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
        other_subjects=unit(model.features.rows(Corpus.of(OTHER_SUBJECTS, "en")).meaning),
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
    model = fit(both, reach)
    grades.save_model(model, SHIPPED)

    rest, held = next(splits(both, seed=1))
    partial, unseen = fit([both[i] for i in rest], reach), [both[i] for i in held]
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


if __name__ == "__main__":
    main(Path(sys.argv[1]))
