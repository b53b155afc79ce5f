import io

import openpyxl
import pytest

from reread.formats.results.options import ResultOptions
from reread.formats.results.reader import read_results


@pytest.fixture
def results(write):
    return lambda content, **options: read_results(
        write("results.csv", content), ResultOptions(**options)
    )


@pytest.fixture
def scores(results):
    """Each student's scores by question."""

    def scores(content, **options):
        read = results(content, **options)
        found = {student.id: {} for student in read.students}
        for answer in read.answers:
            found[answer.student][answer.exercise] = round(answer.score, 3)
        return found

    return scores


@pytest.fixture
def workbook():
    def workbook(tabs):
        book = openpyxl.Workbook()
        book.remove(book.active)
        for name, rows in tabs.items():
            tab = book.create_sheet(name)
            for row in rows:
                tab.append(row)
        data = io.BytesIO()
        book.save(data)
        return data.getvalue()

    return workbook
