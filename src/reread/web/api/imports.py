"""Import files through the plan that the terminal and the dashboard use."""

from collections.abc import Mapping, Sequence
from typing import Annotated, Any, Literal, Self

from fastapi import File, HTTPException, Response, UploadFile
from pydantic import Field, Json, create_model

from reread import jobs
from reread.course.import_options import ImportOptions
from reread.course.importing import uploads
from reread.course.importing.files import Kind
from reread.errors import InputError
from reread.messages import Translator
from reread.web import receiving
from reread.web.api.bodies import Body, Line
from reread.web.api.replies import Problem, Reply
from reread.web.api.routing import new_router
from reread.web.guards import CourseTeacher

router = new_router("imports", takes="multipart/form-data")

_say = Translator("en").say

_FLAGS: dict[str, Any] = {
    flag: (bool, False) if is_switch else (Annotated[str, Field(max_length=100_000)], "")
    for flag, is_switch in ImportOptions.flags().items()
}
FileOptions = create_model(
    "FileOptions",
    __base__=Body,
    __doc__="A file's `kind`, if its content doesn't show it, and the options of `reread add`.",
    kind=(Kind | None, None),
    **_FLAGS,
)


class Upload(Body):
    files: list[UploadFile]
    """Books, banks, class lists, topics and results, in any order."""
    options: Json[dict[Line, FileOptions]] | None = None  # type: ignore[valid-type]
    """A JSON object with the options of each file, by the file's name."""
    preview: bool = False
    """Say what would change, and store nothing."""


class Choice(Reply):
    label: str
    option: str
    value: str | Literal[True]
    """To choose this, send the files again with `option` set to this value."""
    recommended: bool


class OpenQuestion(Reply):
    text: str
    details: list[str]
    choices: list[Choice]
    typed: list[str]
    """The options for which a value of your own answers the question too."""

    @classmethod
    def of(cls, question: Mapping[str, Any]) -> Self:
        switches = ImportOptions.flags()
        choices = [
            Choice(
                label=_say(choice["label"]),
                option=choice["option"],
                value=True if switches.get(choice["option"]) else choice["value"],
                recommended=choice["recommended"],
            )
            for choice in question["choices"]
        ]
        details = [_say(line) for line in question["details"]]
        return cls(
            text=_say(question["text"]), details=details, choices=choices, typed=question["typed"]
        )


class Column(Reply):
    name: str
    """It stands for the column in the option `column`."""
    header: str
    role: str


class Table(Reply):
    tab: str
    layout: str
    columns: list[Column]
    rows: list[list[str]]
    """The first few."""


class PlannedFile(Reply):
    name: str
    kind: Kind | None
    counts: dict[str, int]
    notes: list[str]
    skipped: list[str]
    """The first 50 things that were left out."""
    tables: list[Table]
    """How each tab of a results file was read."""
    number: int | None
    """The import's number, if the file was stored and changed something."""
    problem: str | None
    question: OpenQuestion | None
    """There is one if an answer can settle the `problem`."""

    @classmethod
    def of(cls, name: str, upload: Mapping[str, Any]) -> Self:
        return cls(
            name=name,
            kind=None if upload["kind"] == uploads.LEFT_OUT else upload["kind"],
            counts=upload["counts"],
            notes=list(filter(None, map(_say, upload["notes"]))),
            skipped=list(map(_say, [*upload["doubts"], *upload["skipped"]])),
            tables=upload["previews"],
            number=upload["number"],
            problem=_say(upload["problem"]) or None,
            question=upload["question"] and OpenQuestion.of(upload["question"]),
        )


class ImportPlan(Reply):
    stored: bool
    files: list[PlannedFile]
    detail: str | None
    """The first problem, which keeps all the files from being stored."""


_STOPPED: dict[int | str, dict[str, Any]] = {
    409: {"model": ImportPlan, "description": "A file has an open question. Nothing was stored."},
    422: {
        "model": ImportPlan | Problem,
        "description": "A file or the request has a fault. Nothing was stored.",
    },
}


@router.post("/imports", responses=_STOPPED)
def import_files(
    ctx: CourseTeacher, given: Annotated[Upload, File()], response: Response
) -> ImportPlan:
    """Store all the files or none. What is not certain comes back as a question."""
    names = [file.filename or "" for file in given.files]
    forms = _forms(names, given.options or {})
    job = receiving.receive(ctx, given.files, "api-import")
    try:  # reading a file may take long or crash, so it has a process of its own
        job = jobs.run(
            ctx.database,
            job,
            uploads.import_uploads,
            forms=forms,
            course={},
            keep=not given.preview,
        )
    finally:
        jobs.discard(ctx.database, job)
    if job.state != "done":
        raise HTTPException(503, _say(job.problem) or "The import stopped. Send the files again.")
    files = list(map(PlannedFile.of, names, job.result["uploads"]))
    stopped = [file for file in files if file.problem]
    if stopped and not given.preview:
        response.status_code = 409 if any(file.question for file in stopped) else 422
    detail = stopped[0].problem if stopped else None
    return ImportPlan(stored=job.result["stored"], files=files, detail=detail)


def _forms(names: Sequence[str], options: Mapping[str, Body]) -> list[dict[str, str]]:
    """Each file's kind and options as text, checked before any file is read."""
    if not all(names) or len(set(names)) < len(names):
        raise InputError("Give each file a name of its own.")
    if unknown := sorted(options.keys() - set(names)):
        raise InputError(f"The options name {unknown[0]!r}, which is none of the files.")
    forms = []
    for name in names:
        said = options[name].model_dump(exclude_defaults=True) if name in options else {}
        form = {option: str(value) for option, value in said.items()}
        ImportOptions().answered(form)
        forms.append(form)
    return forms
