"""The DiagnosisRecord resource: the operator's memory. It is a stored format."""

from datetime import date
from enum import StrEnum
from typing import Literal

from gputriage.model.base import API_VERSION, Metadata, Model, Timestamp

FORMAT_VERSION = 1


class RecordType(StrEnum):
    LEDGER = "Ledger"
    DAY = "Day"
    JOBS = "Jobs"


class RecordedFailure(Model):
    ended: Timestamp
    """When the job failed."""
    category: str
    """The kind of the cause."""
    is_proved: bool
    """Whether that cause was seen."""
    node: str | None = None
    """The node on which the failure began."""


class RecordedCrash(Model):
    node: str
    """The node on which it began."""
    ended: Timestamp
    """When the attempt ended."""
    reason: str
    """The code of the cause."""


class RecordedJob(Model):
    id: str
    """The platform's id for the job."""
    uid: str
    """What tells it from a later job with the same id."""
    name: str
    """Its name."""
    taken: Timestamp
    """When it was diagnosed."""
    verdict: str
    """Its verdict then."""
    reason: str
    """The code of the cause."""
    lost_gpu_hours: float | None = None
    """What it had lost by then."""
    failure: RecordedFailure | None = None
    """Set if it had failed for good."""
    hardware_crashes: list[RecordedCrash] | None = None
    """For each node, the newest attempt that a hardware error ended there."""


class RecordSpec(Model):
    format: int = FORMAT_VERSION
    """The version of the layout of `data`. A release leaves alone the versions that it does not know.
    """
    backend: str
    """The DiagnosisBackend that it is about."""
    type: str
    """Ledger (the totals that still grow), Day (one day's totals and incidents) or Jobs (one project's
    diagnoses of one day)."""
    day: date | None = None
    """The day, in UTC."""
    project: str | None = None
    """The project, workspace or namespace whose jobs it holds."""
    project_uid: str | None = None
    """What tells that project from a later one with the same name."""
    expires: Timestamp
    """When the operator deletes it."""
    jobs: list[RecordedJob] | None = None
    """The jobs in `data`, in the same order."""
    data: str
    """JSON Lines, compressed with zstd, in base64."""


class RecordMetadata(Metadata):
    resource_version: str | None = None


class DiagnosisRecord(Model):
    """What the operator remembers of a backend. Only the operator writes these."""

    api_version: str = API_VERSION
    kind: Literal["DiagnosisRecord"] = "DiagnosisRecord"
    metadata: RecordMetadata
    spec: RecordSpec
    """The contents."""
