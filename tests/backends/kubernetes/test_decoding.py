"""Pages are split into objects, and pods are decoded into shapes, whatever the JSON holds."""

import asyncio
import json
import threading
from contextlib import aclosing

import pytest
from aiohttp import web

from gputriage.backends.base import Environment
from gputriage.backends.kubernetes.cache.api import KubernetesApi
from gputriage.backends.kubernetes.cache.items import event_in
from gputriage.backends.kubernetes.cache.views import MALFORMED
from gputriage.backends.kubernetes.jobs.job_pods import JOB_PODS
from gputriage.backends.kubernetes.pods.pod import PODS
from gputriage.backends.kubernetes.pods.requests import pod_needs
from gputriage.backends.kubernetes.pods.shape import as_pod
from gputriage.model.findings import UnreadableError
from gputriage.simulator.server import in_thread
from gputriage.transport.reply import Reply
from tests.support.api_server import ApiServer
from tests.support.items import items_in, kept

BOTH_VIEWS = pytest.mark.parametrize("view", [PODS, JOB_PODS], ids=["PODS", "JOB_PODS"])
SECRET = "hunter2-correct-horse"


def pod(name="p", node="n", status=None, **container):
    main = {"name": "main", "resources": {"limits": {"nvidia.com/gpu": "2"}}, **container}
    return {
        "metadata": {"name": name, "namespace": "team"},
        "spec": {"nodeName": node, "containers": [main]},
        "status": status or {"phase": "Running"},
    }


def page(*rows):
    return json.dumps({"items": rows}).encode()


@BOTH_VIEWS
def test_a_running_pod_never_becomes_a_dict(view):
    (item,) = items_in(page(pod()))
    assert view.kept_of(item).needs == {"nvidia.com/gpu": 2, "pods": 1}
    assert item.text("status", "phase") == "Running"
    assert "row" not in vars(item)


@BOTH_VIEWS
@pytest.mark.parametrize("odd", [None, True, -1, 0.5, [None], [[]], {"x": None}], ids=str)
def test_a_field_that_is_null_unknown_or_of_another_type_counts_as_absent(view, odd):
    row = pod(ports=odd, env=odd, fromTheFuture=odd)
    row["metadata"]["ownerReferences"] = odd
    row["spec"] |= {"initContainers": odd, "affinity": odd}
    row["status"]["conditions"] = odd
    assert kept(view, row) == kept(view, pod())


@BOTH_VIEWS
def test_a_malformed_object_fails_alone_and_still_has_a_name(view):
    odd, sound = items_in(page(pod("odd") | {"spec": ["x"]}, None, 7, pod("sound")))
    with pytest.raises(MALFORMED):
        view.kept_of(odd)
    assert odd.text("metadata", "name") == "odd"
    assert view.kept_of(sound).name == "sound"


@pytest.mark.parametrize(
    ("broken", "mended"), [(rb"\ud83d", "?"), (rb"\ude00", "?"), (b"\xff", "\ufffd")]
)
@pytest.mark.parametrize("mark", [b"", b"\xef\xbb\xbf"], ids=["plain", "byte order mark"])
def test_broken_text_is_mended(broken, mended, mark):
    body = page(pod(status={"message": "cut HERE"})).replace(b"HERE", broken)
    (item,) = items_in(mark + body)
    assert JOB_PODS.kept_of(item).message == item.text("status", "message") == f"cut {mended}"


@pytest.mark.parametrize(
    ("body", "words"),
    [
        (b"<html>Sign in</html>", "an HTML page"),
        (b'{"items": [{', "malformed JSON"),
        (b'{"kind": "Status"}', "no list"),
        (b"[]", "no list"),
        (b'{"items": [' + b"[" * 100_000 + b"]" * 100_000 + b"]}", "nested too deeply"),
        (b'{"items": [' + b"0," * 3_000_000 + b"0]}", "more than 3,000,000 values"),
    ],
    ids=["html", "cut", "status", "array", "deep", "vast"],
)
def test_a_body_that_is_no_page_is_explained(body, words):
    with pytest.raises(UnreadableError, match=words):
        items_in(body)


def test_a_list_may_be_null():
    assert items_in(b'{"items": null, "metadata": null}') == []


@pytest.mark.parametrize("line", [b"7", b"{}", b'{"type": 1}', b'{"object": []}'])
def test_a_line_that_is_no_event_has_no_version(line):
    _, item = event_in(Reply("GET /list", 200, {}, line))
    assert item.text("metadata", "resourceVersion") == ""


@BOTH_VIEWS
@pytest.mark.parametrize("node", ["n", ""], ids=["placed", "waiting"])
def test_a_secret_is_never_kept(view, node):
    waiting = {"reason": "StartError", "message": f"nvidia-container-cli: {SECRET}"}
    status = {"containerStatuses": [{"name": "main", "state": {"waiting": waiting}}]}
    env = [{"name": "DB_PASSWORD", "value": SECRET}]
    found = repr(kept(view, pod(node=node, status=status if node else None, env=env)))
    assert SECRET not in found
    assert ("nvidia-container-cli" in found) is bool(node)


def test_a_template_is_read_as_far_as_it_makes_sense():
    containers = ["x", {"name": 1, "resources": {"limits": {"cpu": 2}, "requests": []}}]
    template = {"metadata": "x", "spec": {"containers": containers, "priority": "high"}}
    assert pod_needs(as_pod(template)) == {"cpu": 2, "pods": 1}
    assert pod_needs(as_pod(None)) == {"pods": 1}


class TwoPages(ApiServer):
    """The second page is held back until the test lets it go."""

    def __init__(self):
        super().__init__()
        self.was_asked, self.may_answer = threading.Event(), threading.Event()

    async def _read(self, request):
        if "continue" not in request.query:
            return web.json_response({"metadata": {"continue": "more"}, "items": [pod("first")]})
        self.was_asked.set()
        await asyncio.to_thread(self.may_answer.wait)
        return web.json_response({"items": [pod("second")]})


@pytest.fixture
async def two_pages(tmp_path, monkeypatch):
    with in_thread(TwoPages()) as server:
        monkeypatch.setenv("KUBECONFIG", str(server.write_kubeconfig(tmp_path / "kubeconfig")))
        api = KubernetesApi(Environment(None, 1000))
        yield server, api
        server.may_answer.set()
        await api.close()


async def test_the_next_page_is_asked_for_before_this_one_is_decoded(two_pages):
    server, api = two_pages
    names = []
    async for item in api.walk("/api/v1/pods"):
        # This blocks the loop as decoding does, so only a request that was already sent arrives.
        assert server.was_asked.wait(60)
        server.may_answer.set()
        names.append(item.text("metadata", "name"))
    assert names == ["first", "second"]


async def test_a_reader_that_stops_does_not_wait_for_the_next_page(two_pages):
    (_, api), before = two_pages, asyncio.all_tasks()
    async with aclosing(api.walk_served("", "pods")) as items:
        await anext(items)
    assert asyncio.all_tasks() == before
