"""The yardstick: a Kopf operator that answers at once, with one status write and no work."""

from typing import Any

import kopf


@kopf.on.create("gputriage.dev", "v1alpha1", "diagnosisrequests")
async def answer(patch: kopf.Patch, **_: Any) -> None:
    patch.status["verdict"] = "HEALTHY"
