"""`gputriage mcp`."""

from importlib.util import find_spec

from gputriage.cli.exits import CommandError
from gputriage.cli.options import (
    AsGroupOption,
    AsOption,
    AsUidOption,
    BackendFilesOption,
    BackendOption,
    ContextOption,
    KubeconfigOption,
    NamespaceOption,
    PoolLabelOption,
    PrometheusOption,
)


def mcp(
    namespace: NamespaceOption = None,
    pool_label: PoolLabelOption = None,
    prometheus: PrometheusOption = None,
    backend: BackendOption = None,
    files: BackendFilesOption = None,
    context: ContextOption = None,
    kubeconfig: KubeconfigOption = None,
    as_user: AsOption = None,
    as_groups: AsGroupOption = None,
    as_uid: AsUidOption = None,
) -> None:
    """Serve the questions to an agent, as read-only MCP tools.

    It speaks on standard input and output, and uses your own credentials.
    """
    if find_spec("mcp") is None:
        raise CommandError(
            "the MCP SDK is missing; install gputriage with its extra, gputriage[mcp]"
        )
    if "-" in (files or ()):
        raise CommandError("standard input carries the protocol; give -f a file")

    import asyncio

    from gputriage.cli.asking.place import Place
    from gputriage.cli.given_files import read_given
    from gputriage.cli.mcp_server import serve

    place = Place(
        kubeconfig,
        context,
        namespace,
        backend,
        read_given(files or (), may_be_a_dry_run=False),
        pool_label,
        prometheus,
        as_user=as_user,
        as_groups=as_groups or (),
        as_uid=as_uid,
    )
    asyncio.run(serve(place))
