"""Imported by the server of `forking.py`, so that it does this work once for all its forks."""

import gc
import importlib

from gputriage.logs.analyse import analyse
from gputriage.model.backend import DiagnosisBackend
from gputriage.model.base import Model
from gputriage.model.request import DiagnosisRequest
from gputriage.model.status import Diagnosis
from gputriage.registry import load_everything
from gputriage.transport.system_trust import system_trust

for name in (
    "tests.support.forking",
    "gputriage.cli.asking.conversation",
    "gputriage.cli.asking.own_engines",
    "gputriage.cli.report.terminal",
    "gputriage.cli.batch",
    "gputriage.cli.output",
    "gputriage.cli.report.logs",
    "gputriage.cli.saved.replay",
    "gputriage.controller.operator",
):
    importlib.import_module(name)

load_everything()

# The catalogue of signatures and the models' validators are built on first use.
analyse({"pod": ["RuntimeError: CUDA out of memory\n"]})
for model in (DiagnosisBackend, DiagnosisRequest, Diagnosis, *Model.__subclasses__()):
    model.model_rebuild()
system_trust()

# A collection in a fork would touch, and so copy, every page of the server's objects.
gc.freeze()
