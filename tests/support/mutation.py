"""Objects as a faulty controller, or a CRD with no schema, could leave them."""

import copy

_ODD_VALUES = (
    None, True, 0, -1, 10**30, 0.5, "", "?", "1e999", "-5", "9999-12-31T23:59:59Z",
    [], [None], ["x"], [[]], [{}], {}, {"x": None}, {"x": {}},
)  # fmt: skip


def _places(value):
    if isinstance(value, (dict, list)):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


def mutated(item, random):
    """With a few fields removed or retyped. Not its metadata, which the API server checks."""
    body = {
        k: v for k, v in copy.deepcopy(item).items() if k not in ("apiVersion", "kind", "metadata")
    }
    for _ in range(random.randint(1, 3)):
        if places := list(_places(body)):
            holder, key = random.choice(places)
            if random.random() < 0.15:
                del holder[key]
            else:
                holder[key] = copy.deepcopy(random.choice(_ODD_VALUES))
    return {key: item[key] for key in ("apiVersion", "kind", "metadata")} | body
