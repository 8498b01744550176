"""Kopf, for watching only. Its timers and change handlers would write to users' objects."""

import asyncio
from collections.abc import Mapping
from typing import Any

import kopf

from gputriage.controller.kube import Resource
from gputriage.controller.resync import Store
from gputriage.model.base import GROUP, VERSION
from gputriage.transport.kube_login import KubeError, KubeLogin


class _NoDiffs(kopf.AnnotationsDiffBaseStorage):
    """Kopf deep-copies each object for its change handlers, even where there are none."""

    def build(self, **_: Any) -> kopf.BodyEssence:
        return {}


def _settings() -> kopf.OperatorSettings:
    settings = kopf.OperatorSettings()
    # Without these, a watch that dies silently goes unnoticed for over a minute.
    settings.watching.server_timeout = 25
    settings.watching.client_timeout = 30
    # Each object of a page, and of an idle worker, stays in memory whole.
    settings.watching.chunk_size = 100
    settings.queueing.idle_timeout = 0.1
    settings.networking.request_timeout = 15
    settings.networking.connect_timeout = 5
    # Scanning would need rights on CRDs and namespaces.
    settings.scanning.disabled = True
    settings.posting.enabled = False
    settings.persistence.diffbase_storage = _NoDiffs()
    return settings


async def watch(login: KubeLogin, stores: Mapping[Resource, Store]) -> None:
    """Feeds each store until SIGTERM or SIGINT."""
    registry = kopf.OperatorRegistry()

    @kopf.on.login(registry=registry)
    async def log_in(**_: Any) -> kopf.ConnectionInfo:
        authorization = (await login.headers(refresh=True)).get("Authorization", "")
        scheme, _space, token = authorization.partition(" ")
        settings = login.configuration
        return kopf.ConnectionInfo(
            server=login.server,
            ca_path=settings.ssl_ca_cert,
            insecure=not settings.verify_ssl,
            scheme=scheme or None,
            token=token or None,
            certificate_path=settings.cert_file,
            private_key_path=settings.key_file,
            proxy_url=settings.proxy,
        )

    for resource, store in stores.items():

        @kopf.on.event(GROUP, VERSION, resource.plural, registry=registry, param=store)
        async def feed(**given: Any) -> None:
            event, fed = given["event"], given["param"]
            if event["type"] == "DELETED":
                fed.forget(event["object"]["metadata"]["uid"])
            else:
                fed.observe(event["object"])

    # Not kopf.operator(): on its way out it waits for, then cancels, our tasks too.
    tasks = await kopf.spawn_tasks(
        registry=registry,
        settings=_settings(),
        standalone=True,
        clusterwide=True,
        # Else Kopf asks for the user's name, and crashes on a uid that has none.
        identity="gputriage",  # type: ignore[arg-type]
    )
    try:
        ended, _running = await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks, timeout=5)
    for task in ended:
        if not task.cancelled() and (error := task.exception()):
            raise KubeError(f"the watch on the resources ended: {error!r}") from error
