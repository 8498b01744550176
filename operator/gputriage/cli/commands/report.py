"""`gputriage report`."""

from typing import Annotated

import typer

from gputriage.cli.exits import ExitCode
from gputriage.cli.options import (
    AsGroupOption,
    AsOption,
    AsUidOption,
    ContextOption,
    Format,
    FormatOption,
    KubeconfigOption,
    NamespaceOption,
    WaitOption,
)


def report(
    name: Annotated[str, typer.Argument(metavar="NAME", hidden=True)],
    namespace: NamespaceOption = None,
    output: FormatOption = Format.TEXT,
    wait: WaitOption = 10,
    kubeconfig: KubeconfigOption = None,
    context: ContextOption = None,
    as_user: AsOption = None,
    as_groups: AsGroupOption = None,
    as_uid: AsUidOption = None,
) -> None:
    """Show the answer in a stored DiagnosisRequest.

    It exits with 2 if the request cannot be read, and with 3 if it has no current answer.
    """
    from gputriage.cli.asking.conversation import answer_and_print
    from gputriage.cli.asking.inquiry import Inquiry
    from gputriage.cli.asking.place import Place
    from gputriage.cli.asking.routes import Asker
    from gputriage.cli.asking.through_operator import OperatorWait
    from gputriage.model.reasons import Reason
    from gputriage.questions.words import Words

    inquiry = Inquiry(Words("dr", name.rpartition("/")[2]))
    place = Place(
        kubeconfig, context, namespace, as_user=as_user, as_groups=as_groups or (), as_uid=as_uid
    )
    status = answer_and_print(Asker(place, OperatorWait(wait)), [inquiry], output)[0].status
    if status.verdict is None or status.reason == Reason.ANSWER_STALE:
        raise typer.Exit(ExitCode.NO_ANSWER)
