"""`gputriage ask`, also installed as `kubectl triage`."""

from typing import Annotated

import typer

from gputriage.cli import completion
from gputriage.cli.commands.question_options import with_question_options
from gputriage.cli.exits import CommandError, exit_code_of
from gputriage.cli.options import (
    AsGroupOption,
    AsOption,
    AsUidOption,
    BackendOption,
    ContextOption,
    Format,
    FormatOption,
    KubeconfigOption,
    NamespaceOption,
    PoolLabelOption,
    PrometheusOption,
    Until,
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
    files: Annotated[
        list[str] | None,
        typer.Option(
            "--filename",
            "-f",
            metavar="FILE",
            help="A workload to try, or a backend to ask. May be repeated; - is standard input.",
        ),
    ] = None,
    until: Annotated[
        Until | None,
        typer.Option(case_sensitive=False, help="Follow a job until then, and print each change."),
    ] = None,
    timeout: Annotated[
        str | None, typer.Option(metavar="DURATION", help="Give up --until after this long.")
    ] = None,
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

    It exits with 1 if --fail-on is met, and with 2 on bad input. It exits with 3 if the verdict is
    UNKNOWN, or if too little could be read to decide --fail-on. With --until, 1 means that the job
    failed or will never start, and 3 that the time ran out.
    """
    from gputriage.transport.system_trust import import_aiohttp_without_them

    import_aiohttp_without_them()

    from gputriage.cli.asking.conversation import answer_and_print, follow_and_print
    from gputriage.cli.asking.inquiry import Inquiry, may_be_a_dry_run, words_of
    from gputriage.cli.asking.place import Place
    from gputriage.cli.asking.routes import Asker
    from gputriage.cli.asking.settings import duration_of
    from gputriage.cli.asking.through_operator import OperatorWait
    from gputriage.cli.given_files import read_given
    from gputriage.cli.output import prepare_to_print

    if timeout is not None and until is None:
        raise CommandError("--timeout is for --until; to wait longer for the operator, use --wait")
    words = words_of(what or [])
    given = read_given(files or (), may_be_a_dry_run=may_be_a_dry_run(words))
    inquiry = Inquiry(
        words,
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
        given,
        pool_label,
        prometheus,
        as_user=as_user,
        as_groups=as_groups or (),
        as_uid=as_uid,
    )
    asker = Asker(place, OperatorWait(wait, lambda: prepare_to_print(output)), local, save)
    if until:
        limit = None if timeout is None else duration_of("--timeout", timeout)
        raise typer.Exit(follow_and_print(asker, inquiry, output, until, limit))
    inquiries = [inquiry.about(each, namespace) for each in given.workloads] or [inquiry]
    raise typer.Exit(exit_code_of(answer_and_print(asker, inquiries, output)))
