"""Slide decks. A slide is a section with one passage, and the deck has no chapters."""

import re
from statistics import median

from reread.formats.pdf.layout import Block, Body, Box, PageLayout, Region

_CONTINUED = re.compile(r"(?i)\s*(\((\d+(/\d+)?|cont\w*['’.]?d?|forts\w*\.?)\)|[,–-] cont\w*\.?)$")


def is_deck(pages: list[PageLayout], body: Body) -> bool:
    """Wide pages with few words in large type."""
    wide = [page for page in pages if page.width > 1.2 * page.height]
    if len(wide) < 0.8 * len(pages):
        return False
    letters = median(sum(len(line.text) for line in page.lines) for page in wide)
    return letters < 1000 and body.size > median(page.width for page in wide) / 68


def slides_of(pages: list[list[Block]]) -> list[Block]:
    """Make a passage of each slide. One with no new title continues the last section."""
    found: list[Block] = []
    title = ""
    for blocks in filter(None, pages):
        page = blocks[0].page
        drawn = any(block.lines[0].figure or any(x.lost for x in block.lines) for block in blocks)
        blocks = [block for block in blocks if block.text.strip()]
        if heading := _title(blocks, page):
            blocks.remove(heading)
            heading.text = _CONTINUED.sub("", " ".join(heading.text.split()))
            if heading.text != title:
                heading.level, title = 1, heading.text
                found.append(heading)
        if not blocks and not (heading and drawn):
            continue
        lines = [line for block in blocks for line in block.lines] or found[-1].lines
        text = "\n".join(block.text for block in blocks) or title
        whole = Region(page, Box(0, 0, page.width, page.height), photo=True)
        slide = Block(text, lines, [whole], "figure" if drawn else "text")
        lines[0].lost = drawn
        if found and not found[-1].level and text.startswith(found[-1].text):
            found.pop()  # the same slide, with one more point uncovered
        found.append(slide)
    return found


def _title(blocks: list[Block], page: PageLayout) -> Block | None:
    named = [b for b in blocks if len(b.text) < 150 and re.search(r"[^\W\d]{2}", b.text)]
    named = [
        block for block in named if not block.lines[0].figure and not block.text.startswith("- ")
    ]
    high = [b for b in named if b.lines[0].top < 0.25 * page.height or len(blocks) < 4]
    best = max(high, key=lambda block: (block.size, -block.lines[0].y), default=None)
    if best is None:
        return None
    others = [block.size for block in blocks if block is not best]
    return best if not others or best.size > median(others) or best.lines[0].font.bold else None
