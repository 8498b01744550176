"""A Kubernetes API in memory, served over HTTP.

The end-to-end tests use a real API server. This one starts at once, and lets a test backdate an
object and refuse single resources, so that the backend's translations can be tested one by one.
"""

import json

from aiohttp import web

from gputriage.simulator.server import Simulator

BUILT_IN_GROUPS = {
    "apps": "v1",
    "batch": "v1",
    "coordination.k8s.io": "v1",
    "resource.k8s.io": "v1",
    "storage.k8s.io": "v1",
}


def plural_of(kind):
    if kind == "Topology":
        return "topologies"
    return kind.lower() + ("es" if kind.endswith("s") else "s")


def _field(item, path):
    for key in path.split("."):
        item = item.get(key) if isinstance(item, dict) else None
    return item or ""


def _selects(selector, value_of):
    for term in filter(None, selector.split(",")):
        key, _, wanted = term.partition("=")
        if key.startswith("!"):
            if value_of(key[1:]) is not None:
                return False
        elif (value_of(key.removesuffix("!")) == wanted) == key.endswith("!"):
            return False
    return True


def refuse(status, message):
    return web.json_response({"kind": "Status", "message": message}, status=status)


class ApiServer(Simulator):
    def __init__(self, objects=()):
        super().__init__()
        self.objects = list(objects)
        # By pod, or "pod/previous".
        self.logs = {}
        # Pods that have written nothing lately.
        self.silent = set()
        # Plurals that the caller may not read.
        self.forbidden = set()

    def routes(self):
        return [web.get("/apis", self._groups), web.get("/{path:apis?/.+}", self._read)]

    def write_kubeconfig(self, path):
        config = {
            "clusters": [{"name": "test", "cluster": {"server": self.url}}],
            "users": [{"name": "test", "user": {"token": "test-token"}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        path.write_text(json.dumps(config))
        return path

    def _versions(self):
        custom = (item["apiVersion"].split("/") for item in self.objects)
        return BUILT_IN_GROUPS | dict(pair for pair in custom if len(pair) == 2)

    async def _groups(self, _request):
        versions = self._versions().items()
        return web.json_response(
            {"groups": [{"name": name, "versions": [{"version": v}]} for name, v in versions]}
        )

    def _resources(self, api_version):
        kinds = {
            item["kind"]: "namespace" in item["metadata"]
            for item in self.objects
            if item["apiVersion"] == api_version
        }
        return [
            {"name": plural_of(kind), "singularName": kind.lower(), "kind": kind, "namespaced": is_namespaced}
            for kind, is_namespaced in kinds.items()
        ]  # fmt: skip

    async def _read(self, request):
        root, *parts = request.match_info["path"].split("/")
        width = 1 if root == "api" else 2
        api_version, parts = "/".join(parts[:width]), parts[width:]
        is_served = root == "api" or api_version.partition("/")[0] in self._versions()
        if not parts:
            if not is_served:
                return refuse(404, "not found")
            return web.json_response({"resources": self._resources(api_version)})
        namespace = None
        if parts[0] == "namespaces" and len(parts) > 2:
            namespace, parts = parts[1], parts[2:]
        if self._is_forbidden(api_version.rpartition("/")[0], parts[0]):
            return refuse(403, f'{parts[0]} is forbidden: cannot list resource "{parts[0]}"')
        if not is_served:
            return refuse(404, "not found")
        if parts[2:] == ["log"]:
            return self._log(parts[1], request.query)
        items = [
            item
            for item in self.objects
            if (item["apiVersion"], plural_of(item["kind"])) == (api_version, parts[0])
            and namespace in (None, item["metadata"].get("namespace"))
        ]
        if parts[1:]:
            named = [item for item in items if item["metadata"]["name"] == parts[1]]
            return web.json_response(named[0]) if named else refuse(404, "not found")
        matching = [item for item in items if self._matches(item, request.query)]
        return web.json_response({"metadata": {}, "items": matching})

    def _is_forbidden(self, _group, plural):
        return plural in self.forbidden

    def _matches(self, item, query):
        labels = item["metadata"].get("labels") or {}
        by_field = _selects(query.get("fieldSelector", ""), lambda path: _field(item, path))
        return by_field and _selects(query.get("labelSelector", ""), labels.get)

    def _log(self, pod, query):
        lines = self.logs.get(f"{pod}/previous" if query.get("previous") else pod, [])
        if "sinceTime" in query and pod in self.silent:
            lines = []
        text = "".join(f"{line}\n" for line in lines[-int(query.get("tailLines", 0)) :])
        return web.Response(text=text[: int(query.get("limitBytes", len(text)))])
