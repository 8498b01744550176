"""The yardstick: a Kopf operator that answers at once, with one status write and no work."""

import json
import os
from typing import Any

import kopf

_STATUS = json.loads(os.environ["STATUS"])


@kopf.on.create("gputriage.dev", "v1alpha1", "diagnosisrequests")
async def answer(patch: kopf.Patch, **_: Any) -> None:
    patch.status.update(_STATUS)
