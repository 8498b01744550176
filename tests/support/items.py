"""Gives a view one object, as a list would."""

import json

from gputriage.backends.kubernetes.cache.items import page_in
from gputriage.transport.reply import Reply


def items_in(body):
    return page_in(Reply("GET /list", 200, {}, body))["items"]


def kept(view, row):
    (item,) = items_in(json.dumps({"items": [row]}).encode())
    return view.kept_of(item)
