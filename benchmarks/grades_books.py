"""Place whole books and their sections with the shipped model. Give books that it wasn't fitted on.

python benchmarks/grades_books.py BOOK[#NAME]...
"""

import sys

from reread import grades
from reread.grades.lessons import BookSection


def shares(placed):
    said = [each.grade for each in placed if each.grade is not None]
    counts = (len(said), sum(grade >= 11 for grade in said), sum(grade > 12 for grade in said))
    return " ".join(f"{count / len(placed):.2f}" for count in counts)


def report(name, whole, sections):
    alone = [BookSection(each.id, each.title, each.text) for each in sections]
    grade = grades.predict(whole)[0].grade
    print(
        name,
        grade,
        len(sections),
        *(shares(grades.predict(s)) for s in (sections, alone)),
        sep=", ",
    )


def main(names):
    print("book, its grade, sections, share answered / at 11 or above / at university, each alone")
    for name in names:
        path, _, book = name.partition("#")
        report(name, *(grades.read_lessons(path, book=book, sections=s) for s in (False, True)))


if __name__ == "__main__":
    main(sys.argv[1:])
