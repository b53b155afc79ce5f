"""Verdicts in simulated terms: `python benchmarks/students_terms.py DATA/links CACHE [SEED]`.

A term is two quizzes of 16 real questions on eight chapters of a real book, four to a chapter.
Each goes through a course, so it is judged by Reread's own links, and scored by the chapters that
the authors gave the questions. CACHE keeps the linked courses: empty it when linking changes.
"""

import csv
import shutil
import sys
import tempfile
from collections import Counter, defaultdict
from dataclasses import replace
from datetime import datetime, timedelta
from pathlib import Path
from random import Random

import reread
from reread.content import Answer, Bank, Results
from reread.reports.rows import topic_tree
from reread.stats import sigmoid
from reread.students import guess_rate, shared_gaps

BOOKS = ("sociology", "microbiology", "physics", "thinkcspy")
TERMS, CLASSES, STUDENTS, CHAPTERS, EACH = 6, 3, 24, 8, 4


def questions_by_chapter(folder):
    """Take the quiz questions that the authors wrote, or any where a chapter has too few."""
    with (folder / "answers.csv").open(encoding="utf-8") as file:
        labels = {row["id"]: row for row in csv.DictReader(file)}
    every = defaultdict(list)
    for question in reread.read_questions(folder / "questions.csv"):
        every[labels[question.id]["section"].split(".")[0]].append(question)
    found = {}
    for chapter in sorted(filter(str.isdigit, every), key=int):
        quiz = [question for question in every[chapter] if labels[question.id]["kind"] == "quiz"]
        if len(every[chapter]) >= EACH:
            found[chapter] = quiz if len(quiz) >= EACH else every[chapter]
    return found


def draw_term(by_chapter, term):
    """Even terms give each quiz four chapters. In odd ones, both quizzes cover all eight."""
    dice = Random(term)
    start = dice.randrange(len(by_chapter) - CHAPTERS + 1)
    chapters = list(by_chapter)[start : start + CHAPTERS]
    asked = [(name, q) for name in chapters for q in dice.sample(by_chapter[name], EACH)]
    half = len(asked) // 2
    return [asked[::2], asked[1::2]] if term % 2 else [asked[:half], asked[half:]]


def linked_course(folder, cache, term, quizzes):
    bare, path = cache / f"{folder.name}.reread", cache / f"{folder.name}-{term}.reread"
    if not bare.exists():
        reread.Course.create(bare, folder / "book.md").close()
    if not path.exists():
        unfinished = shutil.copy(bare, cache / "unfinished.reread")
        with reread.Course.open(unfinished) as course:
            for number, quiz in enumerate(quizzes):
                questions = tuple(replace(question, section="") for _, question in quiz)
                course.add_questions(Bank(f"Quiz {'AB'[number]}", questions), similar="new")
        Path(unfinished).rename(path)
    return path


def sit(quizzes, dice):
    """Three in four students fail one chapter, and each fails another one of their own."""
    chapters = sorted({chapter for quiz in quizzes for chapter, _ in quiz})
    weak = dice.choice(chapters)
    difficulty = {question.id: dice.gauss(0, 0.6) for quiz in quizzes for _, question in quiz}
    answers, marks = [], Counter()
    for number in range(STUDENTS):
        student, ability = f"s{number:02}", dice.gauss(1.5, 0.6)
        failed = {dice.choice([chapter for chapter in chapters if chapter != weak])}
        failed |= {weak} if number < 0.75 * STUDENTS else set()
        for week, quiz in enumerate(quizzes):
            day = datetime(2025, 9, 1) + timedelta(weeks=3 * week)
            for chapter, question in quiz:
                solving = sigmoid(ability - 4 * (chapter in failed) - difficulty[question.id])
                right = dice.random() < solving + (1 - solving) * guess_rate(question)
                answers.append(Answer(student, question.id, int(right), day))
                marks[student, chapter] += right
    return answers, marks, weak


def score(path, answers, marks, weak):
    """Return what happened in each case that a figure counts."""
    with (
        tempfile.TemporaryDirectory() as scratch,
        reread.Course.open(shutil.copy(path, scratch)) as course,
    ):
        course.add_results(Results("marks", answers))
        rows = course.gaps()
    tree, students = topic_tree(rows), defaultdict(list)
    for row in rows:
        students[row.student].append(row)
    by_place = {(row.student, row.topic): row for row in rows}
    found = defaultdict(list)
    for place, right in marks.items():
        row = by_place[place]
        found[f"{'0-1' if right <= 1 else right} of 4: gap"].append(row.status == "gap")
        if right <= 1:
            found["0-1: gap or to check"].append(row.status == "gap" or row.worth_checking)
        if row.answers:
            found["distance from marks"].append(abs(row.mastery - right / EACH))
    first = [tree.paths[gap.topic][-1] for gap in shared_gaps(tree, students)[:1]]
    found["weak chapter first"].append(first == [weak])
    return found


def show(label, cases):
    figures = (f"{name} {sum(own) / len(own):.3f}" for name, own in sorted(cases.items()))
    print(f"{label:13}", " | ".join(figures), flush=True)


def main(data, cache, seed=0):
    cache.mkdir(parents=True, exist_ok=True)
    everything = defaultdict(list)
    for book in BOOKS:
        by_chapter, cases = questions_by_chapter(data / book), defaultdict(list)
        for term in range(seed, seed + TERMS):
            quizzes = draw_term(by_chapter, term)
            path = linked_course(data / book, cache, term, quizzes)
            for number in range(CLASSES):
                sitting = sit(quizzes, Random(f"{book} {term} {number}"))
                for name, own in score(path, *sitting).items():
                    cases[name] += own
                    everything[name] += own
        show(book, cases)
    show("all", everything)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *map(int, sys.argv[3:]))
