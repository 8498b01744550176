"""`gputriage run`."""

from enum import StrEnum, auto
from typing import Annotated

import typer

from gputriage.cli.address import ListenOption
from gputriage.cli.exits import CommandError, ExitCode


class LogLevel(StrEnum):
    DEBUG = auto()
    INFO = auto()
    WARNING = auto()
    ERROR = auto()


class LogFormat(StrEnum):
    JSON = auto()
    TEXT = auto()


def run(
    namespace: Annotated[
        str | None,
        typer.Option(
            "--namespace",
            "-n",
            metavar="NS",
            help="The operator's own namespace, which holds its Secrets. "
            "Default: the kubeconfig's, else the pod's.",
        ),
    ] = None,
    listen: ListenOption = "127.0.0.1:8080",  # type: ignore[assignment]
    leader_elect: Annotated[
        bool, typer.Option("--leader-elect", help="Wait as a standby while another replica leads.")
    ] = False,
    log_level: Annotated[
        LogLevel, typer.Option(case_sensitive=False, help="The least severe level to log.")
    ] = LogLevel.INFO,
    log_format: Annotated[
        LogFormat, typer.Option(case_sensitive=False, help="How to write log lines.")
    ] = LogFormat.JSON,
) -> None:
    """Run the operator, and serve /metrics, /healthz and /readyz.

    It logs in as kubectl does: with a kubeconfig, else with the pod's service account.
    """
    import asyncio

    from gputriage.controller.logs import configure_logging
    from gputriage.controller.operator import run_operator
    from gputriage.controller.server import ListenError
    from gputriage.registry import load_everything
    from gputriage.transport.kube_login import KubeError

    load_everything()
    configure_logging(log_level.upper(), json=log_format is LogFormat.JSON)
    try:
        asyncio.run(run_operator(namespace, listen.host, listen.port, elect=leader_elect))
    except (KubeError, ListenError) as error:
        raise CommandError(str(error), ExitCode.FAILED) from error
