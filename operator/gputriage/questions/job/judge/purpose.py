"""What a job is for. Its log can show a notebook or a server that its platform does not."""

from collections.abc import Sequence

from gputriage import lazy_re
from gputriage.evidence.jobs import Job, PodReport, Purpose
from gputriage.questions.job.judge.log_endings import ends_in_nccl_startup

_NOTEBOOK = lazy_re.compile(
    r"Jupyter (?:Server|Notebook).{0,30} is running|\[\w (?:\S+ ){0,2}(?:Server|Lab|Notebook)App\]"
    r"|TensorBoard \S+ at http"
)
_SERVER = lazy_re.compile(
    r"Uvicorn running on|Application startup complete|Serving Flask app"
    r"|Started (?:HTTPService|GRPCInferenceService)|Running on local URL"
)


def purpose_of(job: Job, reports: Sequence[PodReport], *, printed_progress: bool) -> Purpose:
    # A trainer may run a server on the side.
    shows_training = printed_progress or any(map(ends_in_nccl_startup, reports))
    if shows_training or job.purpose is Purpose.NOTEBOOK:
        return job.purpose
    lines = [line[:2000] for report in reports for line in report.log or ()]
    if any(map(_SERVER.search, lines)):
        return Purpose.SERVER
    return Purpose.NOTEBOOK if any(map(_NOTEBOOK.search, lines)) else job.purpose
