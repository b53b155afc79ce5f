"""The files that `reread link` saves besides its rows: annotated banks and the review page."""

from collections import ChainMap
from collections.abc import Sequence
from pathlib import Path

from reread.cli.output import Output
from reread.cli.terminal import counted
from reread.content import Bank, Book, Exercise
from reread.errors import InputError
from reread.formats.banks import writing
from reread.formats.io.saving import save
from reread.formats.io.source import Source
from reread.linking import Link


class LinkFiles:
    """Make it before the work, so that a bad path or format is refused at once."""

    def __init__(
        self,
        book: Path,
        banks: Sequence[Path],
        output: Path | None,
        annotate: Path | None,
        review: Path | None,
        with_passage: bool,
    ) -> None:
        if with_passage and not annotate:
            raise InputError("--with-passage goes with --annotate OUT. Add that option.")
        self._with_passage = with_passage
        self._review = review
        self._copies = [
            (Source(bank), annotate / bank.name if annotate.is_dir() else annotate)
            for bank in banks
            if annotate
        ]
        if annotate and (not banks or (len(banks) > 1 and not annotate.is_dir())):
            raise InputError(
                "--annotate needs one bank and a file to write, or several and a folder that "
                "exists: reread link BOOK BANK --annotate OUT"
            )
        for source, target in self._copies:
            writing.check_writable(source)
            Output(None, target, [book, *(bank for bank in banks if bank != source.path)])
        Output(None, review, [book, *banks])
        targets = [p.resolve() for p in (output, review, *(t for _, t in self._copies)) if p]
        if twice := [path for path in targets if targets.count(path) > 1]:
            raise InputError(f"{twice[0]} would be written twice. Give each file its own name.")

    def save(
        self,
        book: Book,
        banks: Sequence[Bank],
        exercises: Sequence[Exercise],
        links: list[Link],
        language: str,
    ) -> list[str]:
        """Write the files, and return a line about each."""
        said = self._annotate(book, banks, links, language) if self._copies else []
        if self._review:
            from reread.reports.review import review_page

            images = ChainMap(*(dict(bank.images) for bank in banks))
            save(
                self._review, review_page(book, exercises, links, images=images, language=language)
            )
            said.append(f"Saved the review page as {self._review}.")
        return said

    def _annotate(
        self, book: Book, banks: Sequence[Bank], links: list[Link], language: str
    ) -> list[str]:
        from reread.reports.feedback import by_bank, notes_for

        notes = by_bank(banks, notes_for(book, links, language, with_passage=self._with_passage))
        said, steps = [], []
        for (source, target), bank, own in zip(self._copies, banks, notes, strict=True):
            result = writing.annotate(source.data, own, name=str(source.path))
            save(target, result.data)
            line = f"Saved {target}, with notes in {len(result.noted):,} of "
            line += counted(len(bank), "question") + "."
            if doubtful := len(bank) - len(own):
                line += f" Left out {counted(doubtful, 'doubtful link')}."
            if unplaced := len(own) - len(result.noted):
                line += f" Found no place for feedback in {counted(unplaced, 'item')}."
            said.append(line)
            if result.noted:
                steps.append(str(writing.import_steps(result.format)))
        return [*said, *dict.fromkeys(steps)]
