"""Kubernetes quantities, such as 8, 500m or 800Gi."""

import re

_QUANTITY = re.compile(
    r"\s*([0-9]{1,20}(?:\.[0-9]{0,20})?(?:[eE][-+]?[0-9]{1,2})?)\s*([A-Za-z]*)\s*"
)
_UNITS = {"": 1.0, "n": 1e-9, "u": 1e-6, "m": 1e-3, "K": 1e3}
for _power, _letter in enumerate("kMGTPE", start=1):
    _UNITS |= {_letter: 1000.0**_power, f"{_letter.upper()}i": 1024.0**_power}


def parse_quantity(text: str) -> float | None:
    match = _QUANTITY.fullmatch(text)
    unit = _UNITS.get(match[2].removesuffix("B")) if match else None
    return float(match[1]) * unit if match and unit else None


def format_like(amount: float, example: str) -> str:
    """The amount in the example's unit."""
    match = _QUANTITY.fullmatch(example)
    suffix = match[2] if match and match[2].removesuffix("B") in _UNITS else ""
    return f"{round(amount / _UNITS[suffix.removesuffix('B')], 3):.15g}{suffix}"
