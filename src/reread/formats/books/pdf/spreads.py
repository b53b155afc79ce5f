"""Cut sheets that hold two facing pages, as publishers' proofs and reading copies do."""

import re
from dataclasses import replace

from reread.formats.pdf.layout import PageLayout


def single_pages(sheets: list[PageLayout]) -> list[PageLayout]:
    """Split sheets that print two page numbers into two pages each."""
    if sum(map(_has_two_numbers, sheets)) < max(2, 0.4 * len(sheets)):
        return sheets
    pages: list[PageLayout] = []
    for sheet in sheets:
        middle = sheet.width / 2
        for left in (True, False) if sheet.width > sheet.height else (None,):
            lines = [x for x in sheet.lines if left in (None, x.left < middle)]
            drawn = [d for d in sheet.drawings if left in (None, d.box.left < middle)]
            pages.append(replace(sheet, index=len(pages), lines=lines, drawings=drawn, label=""))
    return pages


def _has_two_numbers(sheet: PageLayout) -> bool:
    if sheet.width < sheet.height:
        return False
    numbers: tuple[set[int], set[int]] = (set(), set())
    for line in sheet.lines:
        if not 0.1 < line.y / sheet.height < 0.9:
            found = re.findall(r"^\d{1,4}(?= |$)|(?<= )\d{1,4}$", line.text)
            numbers[line.left > sheet.width / 2].update(map(int, found))
    return any(number + 1 in numbers[1] for number in numbers[0])
