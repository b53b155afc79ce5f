"""Post one score to an LMS's gradebook (AGS), and leave a teacher's own grade alone.

Canvas's `prioritize_non_tool_grade` keeps any grade that is there, also Reread's last. So Reread
reads Canvas's grade first, and lets a score replace it only if it is the one that Reread sent.
"""

from datetime import UTC, datetime
from math import isclose
from urllib.parse import urlencode

from pydantic import BaseModel, RootModel

from reread.lms.calls import RESULT_SCOPE, SCORE_SCOPE, Caller, LmsError, Refused, origin, parsed
from reread.messages import Message
from reread.store.lms import Platform
from reread.store.lms_scores import Queued

MOST = 100
CANVAS_SUBMISSION = "https://canvas.instructure.com/lti/submission"

_CANVAS_COLUMN = "/api/lti/courses/"


class _Result(BaseModel):
    resultScore: float | None = None
    resultMaximum: float | None = None


def post(caller: Caller, platform: Platform, held: Queued, answered: datetime | None) -> None:
    """Post a score. `answered` is the time of the last answer that it counts."""
    if not held.column_url:
        raise LmsError(
            Message(
                "The LMS gave this link no column in its gradebook. Let the activity accept "
                "grades, then open it once."
            )
        )
    origin(held.column_url)
    may_replace = _CANVAS_COLUMN in held.column_url and _holds_own_score(caller, platform, held)
    is_first = held.sent is None and not may_replace
    now = datetime.now(UTC)
    body: dict[str, object] = {
        "userId": held.user_id,
        "timestamp": _written(now),  # lets the LMS tell that a delayed score is the older one
        "activityProgress": "Initialized" if held.score is None else "Submitted",
        "gradingProgress": "NotReady" if held.score is None else "FullyGraded",
        CANVAS_SUBMISSION: {
            "new_submission": is_first and not held.failures,  # each one uses up an attempt
            "prioritize_non_tool_grade": not may_replace,
        },
    }
    if held.score is not None:
        body |= {"scoreGiven": held.score, "scoreMaximum": MOST}
    if answered:
        body["submission"] = {"submittedAt": _written(min(answered.replace(tzinfo=UTC), now))}
    headers = caller.authorised(platform, SCORE_SCOPE)
    headers["Content-Type"] = "application/vnd.ims.lis.v1.score+json"
    try:
        caller.call("POST", _service(held, "scores"), headers=headers, json=body)
    except Refused as error:
        advice = Message(
            "The activity may be deleted or unpublished, or the student may have left the course."
        )
        raise Refused(Message.joined([error.message, advice])) from None


def _holds_own_score(caller: Caller, platform: Platform, held: Queued) -> bool:
    """Tell whether the gradebook has a score of Reread's. Refuse if it has a teacher's."""
    try:
        headers = caller.authorised(platform, RESULT_SCOPE)
        reply, _ = caller.call(
            "GET", _service(held, "results", user_id=held.user_id), headers=headers
        )
    except Refused:
        if held.sent is None:
            return False
        raise Refused(
            Message(
                "Reread can't check whether a teacher has changed this grade, so it stays. In "
                "Canvas, allow Reread's developer key to view submission data."
            )
        ) from None
    for result in parsed(RootModel[list[_Result]], reply, Message("The gradebook's score")).root:
        if result.resultScore is not None:
            found = MOST * result.resultScore / (result.resultMaximum or 1)
            own = (score for score in (held.sent, held.score) if score is not None)
            if not any(isclose(found, score, abs_tol=0.01) for score in own):
                raise Refused(Message("A teacher has set this grade in the LMS, so it stays."))
            return True
    return False


def _service(held: Queued, name: str, **more: str) -> str:
    path, _, query = held.column_url.partition("?")  # Moodle's has a query
    query = "&".join(filter(None, [query, urlencode(more)]))
    return f"{path.rstrip('/')}/{name}{query and '?' + query}"


def _written(time: datetime) -> str:
    return time.isoformat(timespec="milliseconds")
