"""Time each feature through each interface, at three sizes, and print a Markdown table.

    python benchmarks/everything.py DATA [--sizes small usual] [--features link gaps]

A command is a whole process. Python is a call in a process that has its imports and model
loaded. HTTP goes to `reread serve` on loopback. Vectors are cached, except for a "first time".
"""

import argparse
import os
import statistics
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from timing import REREAD, run
from workloads import SIZES, Workload

import reread
from reread import Course, concepts, grades, library
from reread.course.trials import outcomes

COMMAND, PYTHON, HTTP = "command", "Python", "HTTP"
API, BATCH = "/api/courses/1", 5000
LICENCE = "CC BY-SA"


def command(*arguments, **environment):
    return partial(run, [*REREAD, *arguments], **environment)


def typical(call, cases):
    """The median of many calls, for what a server does over and over."""
    return lambda: statistics.median(seconds(partial(call, case)) for case in cases[:21])


def seconds(call) -> float:
    start = time.perf_counter()
    own = call()
    return own if isinstance(own, float) else time.perf_counter() - start


def calls(w: Workload):
    """Feature, interface, and a function that prepares the call to be timed."""
    csv = ("--format", "csv")

    def link():
        reread.link(reread.read_book(w.book), reread.read_questions(w.questions))

    def post_course(client, sections, questions):
        key = client.post("/api/courses", json={"name": "New"}).json()["id"]
        client.post(f"/api/courses/{key}/sections", json=sections)
        client.post(f"/api/courses/{key}/questions", json=questions)

    def post_answers(client, answers):
        for start in range(0, len(answers), BATCH):
            client.post(f"{API}/answers/batch", json=answers[start : start + BATCH])

    def answer(course, given):
        course.record_answer(**given)
        course.recommend(student=given["student"], missed=given["exercise"])

    def misses():
        return [given for given in w.answers if not given["score"]]

    def students():
        return [person.id for person in w.course.students()]

    def get(client, address, cases=("",)):
        return typical(lambda case: client.get(address.format(case)), cases)

    def predict(path):
        return list(grades.predict(grades.read_lessons(path)))

    return {
        "read a book": {
            COMMAND: lambda: command("inspect", w.book),
            PYTHON: lambda: partial(reread.read_book, w.book),
        },
        "read questions": {
            COMMAND: lambda: command("inspect", w.questions),
            PYTHON: lambda: partial(reread.read_questions, w.questions),
        },
        "link, first time": {COMMAND: lambda: command("link", w.book, w.questions, *csv)},
        "link": {
            COMMAND: lambda: command("link", w.book, w.questions, *csv),
            PYTHON: lambda: w.questions and link,
            HTTP: lambda: partial(w.teacher.post, f"{API}/links", json={"questions": w.records}),
        },
        "concepts": {
            COMMAND: lambda: command("concepts", w.book, *csv),
            PYTHON: lambda: partial(concepts.find_concepts, reread.read_book(w.book)),
        },
        "start a course": {
            COMMAND: lambda: command("init", w.new(".reread"), w.book, w.questions),
            PYTHON: lambda: partial(Course.create, w.new(".reread"), w.book, w.questions),
            HTTP: lambda: partial(post_course, w.teacher, w.sections, w.records),
        },
        "import results": {
            COMMAND: lambda: command("add", w.copy(w.started), "results", w.results),
            PYTHON: lambda: partial(w.open(w.started).add_results, w.results),
            HTTP: lambda: partial(post_answers, w.serve(w.started), w.answers),
        },
        "gaps of the class": {
            COMMAND: lambda: command("gaps", w.taught, *csv),
            PYTHON: lambda: w.open(w.taught).gaps,
            HTTP: lambda: get(w.teacher, "/teach/1"),
        },
        "recommend to the class": {COMMAND: lambda: command("recommend", w.taught, *csv)},
        "recommend to a student": {
            COMMAND: lambda: command("recommend", w.taught, "--student", "s01", *csv),
            PYTHON: lambda: typical(lambda name: w.course.recommend(student=name), students()),
            HTTP: lambda: get(w.teacher, API + "/recommendations?student={}", students()),
        },
        "answer and get advice": {
            PYTHON: lambda: typical(partial(answer, w.open(w.taught)), misses()),
            HTTP: lambda: typical(lambda a: w.teacher.post(f"{API}/answers", json=a), misses()),
        },
        "follow-up quiz": {
            COMMAND: lambda: command("quiz", w.copy(w.taught), *csv),
            PYTHON: lambda: typical(lambda name: w.course.quiz(student=name), students()),
            HTTP: lambda: get(w.teacher, API + "/quiz?student={}", students()),
        },
        "draft questions": {
            COMMAND: lambda: command("draft", w.book, *csv),
            PYTHON: lambda: partial(reread.draft_questions, reread.read_book(w.book)),
        },
        "a section page": {
            HTTP: lambda: get(w.student, "/courses/1/sections/{}", [s["id"] for s in w.sections]),
        },
        "report": {
            COMMAND: lambda: command("report", w.copy(w.taught), "-o", w.new()),
            PYTHON: lambda: partial(w.open(w.taught).report, w.new()),
        },
        "export everything": {
            COMMAND: lambda: command("export", w.taught, "everything", "-o", w.new()),
            PYTHON: lambda: partial(w.open(w.taught).export_folder, w.new()),
        },
        "library add": {
            COMMAND: lambda: command("library", "add", w.new(), w.articles, "--licence", LICENCE),
            PYTHON: lambda: partial(library.add, w.new(), w.articles, licence=LICENCE),
        },
        "attach a library, first time": {
            COMMAND: lambda: command("add", w.copy(w.started), "library", w.library),
        },
        "attach a library": {
            COMMAND: lambda: command("add", w.copy(w.started), "library", w.library),
            PYTHON: lambda: partial(w.open(w.started).add_library, w.library),
        },
        "grade predict, first time": {
            COMMAND: lambda: command("grade", "predict", w.lessons, *csv),
        },
        "grade predict": {
            COMMAND: lambda: command("grade", "predict", w.lessons, *csv),
            PYTHON: lambda: partial(predict, w.lessons),
        },
        "analyse a trial": {
            COMMAND: lambda: command("experiment", "analyse", w.tried, "trial", *csv),
            PYTHON: lambda: partial(outcomes.analyse, w.open(w.tried).store, "trial"),
            HTTP: lambda: get(w.serve(w.tried), "/teach/1/trials/1"),
        },
    }


def chosen(workload: Workload, features: list[str]):
    for feature, ways in calls(workload).items():
        if not features or any(word in feature for word in features):
            yield from ((feature, interface, prepare) for interface, prepare in ways.items())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--sizes", nargs="+", choices=SIZES, default=list(SIZES))
    parser.add_argument("--features", nargs="+", default=[], help="words from their names")
    given, table = parser.parse_args(), {}
    with tempfile.TemporaryDirectory() as folder:
        os.environ["REREAD_CACHE"] = str(Path(folder, "cache"))
        with Workload(given.data, SIZES["small"], Path(folder, "warm-up")) as workload:
            for _, interface, prepare in chosen(workload, given.features):
                if interface == PYTHON:
                    prepare()()
        for size in given.sizes:
            os.environ["REREAD_CACHE"] = str(Path(folder, f"cache-{size}"))
            with Workload(given.data, SIZES[size], Path(folder, size)) as workload:
                for feature, interface, prepare in chosen(workload, given.features):
                    taken = seconds(prepare())
                    print(f"{size}, {feature}, {interface}: {taken:.3f} s", file=sys.stderr)
                    table.setdefault((feature, interface), []).append(taken)
    print("| Feature | Through |", " | ".join(f"{size}, s" for size in given.sizes), "|")
    print("|---|---|" + "---:|" * len(given.sizes))
    for names, times in table.items():
        cells = (f"{taken:.{3 if taken < 0.1 else 2 if taken < 10 else 1}f}" for taken in times)
        print("|", " | ".join([*names, *cells]), "|")


if __name__ == "__main__":
    main()
