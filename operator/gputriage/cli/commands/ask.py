"""`gputriage ask`, also installed as `kubectl triage`."""

from typing import Annotated

import typer

from gputriage.cli import completion
from gputriage.cli.commands.question_options import with_question_options
from gputriage.cli.exits import exit_code_of
from gputriage.cli.options import (
    AsGroupOption,
    AsOption,
    AsUidOption,
    BackendFilesOption,
    BackendOption,
    ContextOption,
    Format,
    FormatOption,
    KubeconfigOption,
    NamespaceOption,
    PoolLabelOption,
    PrometheusOption,
    WaitOption,
)


@with_question_options
def ask(
    what: Annotated[
        list[str] | None,
        typer.Argument(metavar="WHAT", hidden=True, autocompletion=completion.questions),
    ] = None,
    namespace: NamespaceOption = None,
    all_namespaces: Annotated[
        bool, typer.Option("--all-namespaces", "-A", help="Look in every namespace or project.")
    ] = False,
    project: Annotated[
        str | None, typer.Option(metavar="NAME", help="A Run:ai project or a DLC workspace id.")
    ] = None,
    output: FormatOption = Format.TEXT,
    local: Annotated[
        bool, typer.Option("--local", help="Use your own rights, and not the operator.")
    ] = False,
    save: Annotated[
        str | None,
        typer.Option(metavar="FILE", help="Keep the redacted evidence, for gputriage replay."),
    ] = None,
    fail_on: Annotated[
        list[str] | None,
        typer.Option(metavar="VERDICTS", help="Exit with 1 on these, such as STUCK,FAILED."),
    ] = None,
    pool_label: PoolLabelOption = None,
    prometheus: PrometheusOption = None,
    backend: BackendOption = None,
    files: BackendFilesOption = None,
    wait: WaitOption = 10,
    context: ContextOption = None,
    kubeconfig: KubeconfigOption = None,
    as_user: AsOption = None,
    as_groups: AsGroupOption = None,
    as_uid: AsUidOption = None,
    **settings: str | None,
) -> None:
    """Ask about the GPU pools, their nodes and their use, or about one workload.

    \b
    {WHAT}

    The operator answers where you may ask it, and otherwise your own rights are used. Either way
    the settings are those of the backend and of the periodic checks that feed the alerts.
    Exits with 0, or 1 if --fail-on is met, 2 on bad input, 3 if the verdict is UNKNOWN or cannot
    show that --fail-on is not met.
    """
    from gputriage.cli.asking.inquiry import Inquiry, words_of
    from gputriage.cli.asking.place import Place
    from gputriage.cli.asking.routes import answer_and_print

    inquiry = Inquiry(
        words_of(what or []),
        project=project,
        everywhere=all_namespaces,
        names_a_namespace=namespace is not None,
        settings=settings,
        fail_on=fail_on or (),
    )
    place = Place(
        kubeconfig,
        context,
        namespace,
        backend,
        files or (),
        pool_label,
        prometheus,
        as_user=as_user,
        as_groups=as_groups or (),
        as_uid=as_uid,
    )
    answer = answer_and_print(inquiry, place, output, wait, local=local, save=save)
    raise typer.Exit(exit_code_of([answer]))
