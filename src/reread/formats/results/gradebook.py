"""Canvas's and Blackboard's gradebooks, which have one mark for each assignment.

A gradebook is first of all a class list. Read as results, each assignment is one question.
"""

import re

from reread.formats.io.ids import Ids
from reread.formats.results.collector import Collector
from reread.formats.results.options import ResultOptions
from reread.formats.results.roles import Question, Roles, Tab, first_header
from reread.formats.results.sittings import read_answers, submissions
from reread.formats.tables import people
from reread.formats.tables.sheets import Sheet
from reread.formats.tables.values import narrow, number
from reread.messages import Message

_CANVAS = re.compile(r"(.+) \(\d+\)")
_BLACKBOARD = re.compile(r"(.+) \[Total Pts: ([\d.,]+)(?: Score)?\] ?\|\d+", re.IGNORECASE)


def find(sheet: Sheet, options: ResultOptions) -> Tab | None:
    tab = first_header(sheet, people.gradebook_places)
    return tab and tab._replace(sure=False)


def read(tabs: list[Tab], into: Collector) -> None:
    for tab in tabs:
        places, ids = people.gradebook_places(tab.header), Ids()
        roles = Roles(places, exported=True, empty="absent")
        above = [row for row in tab.top()[:3] if not row.at(places.get("id"))]
        for column, header in enumerate(tab.header.texts()):
            maximums = (number(row.at(column)) for row in above)
            most = next((most for most in maximums if most is not None), None)
            found = (_CANVAS if "id" in places else _BLACKBOARD).fullmatch(narrow(header))
            if found:
                most = most if "id" in places else number(found[2])
                roles.questions.append(Question(ids.claim(found[1]), {"score": column}, most=most))
            elif column not in places.values():
                into.skip_column(tab, column, Message("no assignment"))
        read_answers(tab, roles, submissions(tab, roles, into), into)
