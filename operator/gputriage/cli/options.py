"""Flags that several commands take."""

from enum import StrEnum, auto
from typing import Annotated

import typer

from gputriage.cli import completion


class Format(StrEnum):
    TEXT = auto()
    JSON = auto()
    YAML = auto()
    MARKDOWN = auto()
    HTML = auto()
    CSV = auto()


class Until(StrEnum):
    STARTED = auto()
    FINISHED = auto()


FormatOption = Annotated[
    Format,
    typer.Option(
        "--output",
        "-o",
        case_sensitive=False,
        metavar="FORMAT",
        help="text, json, yaml, markdown, html or csv.",
    ),
]
NamespaceOption = Annotated[
    str | None,
    typer.Option(
        "--namespace",
        "-n",
        metavar="NS",
        help="Default: the context's.",
        autocompletion=completion.namespaces,
    ),
]
KubeconfigOption = Annotated[str | None, typer.Option(metavar="FILE", help="As in kubectl.")]
ContextOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="As in kubectl.", autocompletion=completion.contexts),
]
AsOption = Annotated[str | None, typer.Option("--as", metavar="USER", help="As in kubectl.")]
AsGroupOption = Annotated[
    list[str] | None, typer.Option("--as-group", metavar="GROUP", help="As in kubectl.")
]
AsUidOption = Annotated[str | None, typer.Option("--as-uid", metavar="UID", help="As in kubectl.")]
WaitOption = Annotated[
    float, typer.Option(min=0, metavar="SECONDS", help="How long to wait for the operator.")
]
BackendOption = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The DiagnosisBackend to ask, if not the one named default."),
]
BackendFilesOption = Annotated[
    list[str] | None,
    typer.Option(
        "--filename",
        "-f",
        metavar="FILE",
        help="Ask the backend in this file, such as Run:ai or PAI-DLC. May be repeated.",
    ),
]
PrometheusOption = Annotated[
    str | None,
    typer.Option(metavar="URL", help="A Prometheus that scrapes dcgm-exporter or AMD's exporter."),
]
PoolLabelOption = Annotated[
    str | None,
    typer.Option(
        metavar="LABEL", help="The node label that names a pool. Default: the backend's, or auto."
    ),
]
