"""`reread serve`, `sign-in`, `token` and `demo`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from reread.cli.course_options import CourseName, LinkMethod
from reread.cli.terminal import ProgressBar, say

commands = typer.Typer()

Courses = Annotated[
    str | None,
    Argument(metavar="[COURSE]", help="A file or a PostgreSQL URL. Default: your own courses."),
]
Host = Annotated[
    str, Option(metavar="ADDRESS", help="Where to listen. 0.0.0.0 lets a classroom in.")
]
Port = Annotated[
    int | None,
    Option(min=0, max=65535, metavar="N", help="Default: 8000, or the next that is free."),
]
TeacherName = Annotated[
    str, Option("--teacher", metavar="NAME", help="Who signs in, where teachers share a database.")
]

_LOOPBACK = "127.0.0.1"
_TEACHER = "teacher"


@commands.command()
def serve(
    target: Courses = None,
    host: Host = _LOOPBACK,
    port: Port = None,
    url: Annotated[
        str, Option(metavar="ADDRESS", help="What people type, such as https://read.example.org.")
    ] = "",
    browser: Annotated[
        bool | None,
        Option("--open/--no-open", help="Open a browser. Default: only when no COURSE is named."),
    ] = None,
    teacher: TeacherName = _TEACHER,
    name: CourseName = None,
) -> None:
    """Serve the students' reader, the teacher's pages and the HTTP API."""
    from reread.cli import server
    from reread.course.hosting import open_host

    with open_host(target, teacher, name) as served:
        opening = target is None if browser is None else browser
        server.run(served, host, port, url, browser=opening)


@commands.command("sign-in")
def sign_in(
    target: Courses = None,
    url: Annotated[
        str, Option(metavar="ADDRESS", help="Where the server is.")
    ] = f"http://{_LOOPBACK}:8000",
    revoke: Annotated[
        bool, Option("--revoke", help="First sign this teacher out of every browser.")
    ] = False,
    teacher: TeacherName = _TEACHER,
    name: CourseName = None,
) -> None:
    """Print a new one-time link that signs a teacher in to a running server."""
    from reread.course.hosting import open_host

    with open_host(target, teacher, name) as served:
        if revoke:
            served.sign_out_everywhere()
        print(served.sign_in_link(url))


@commands.command()
def token(
    target: Courses = None,
    label: Annotated[str, Option(metavar="TEXT", help="What it is for.")] = "",
    teacher: TeacherName = _TEACHER,
    name: CourseName = None,
) -> None:
    """Print a new API token for all of a teacher's courses, or with --course for that one."""
    from reread.course.hosting import open_host

    with open_host(target, teacher, name) as served:
        print(served.new_token(label))


@commands.command()
def demo(
    output: Annotated[
        Path, Option("--output", "-o", metavar="FOLDER", help="For the course and its report.")
    ] = Path("reread-demo"),
    served: Annotated[
        bool, Option("--serve/--no-serve", help="Serve the course, or only write its report.")
    ] = True,
    browser: Annotated[bool, Option("--open/--no-open", help="Open it in a browser.")] = True,
    host: Host = _LOOPBACK,
    port: Port = None,
    method: LinkMethod = None,
    language: Annotated[
        str | None, Option(metavar="CODE", help="Write the report in en, sv or de.")
    ] = None,
) -> None:
    """Make a sample course with a simulated class, and open it."""
    import webbrowser

    from reread.course import demo as sample

    with ProgressBar() as progress:
        page = sample.demo(output, method=method, language=language, progress=progress)
    course = output / sample.COURSE_FILE
    say(
        f"The sample course has a simulated class: its {sample.STUDENTS} students aren't real.\n"
        f"The report is {page}. Try also:\n"
        f"  reread gaps {course}\n"
        f"  reread recommend {course}"
    )
    if served:
        from reread.cli import server
        from reread.course.hosting import open_host

        with open_host(str(course), _TEACHER, None) as opened:
            server.run(opened, host, port, "", browser=browser, with_student=True)
    elif browser:
        webbrowser.open(page.resolve().as_uri())
