"""`make bench`: runs the named benchmarks, or all, and prints a table."""

import importlib
import sys

_ALL = (
    "logs",
    "asking",
    "burst",
    "large_cluster",
    "kubernetes_cluster",
    "store",
    "dry_run",
    "history",
    "placement",
    "gpus",
    "periodic",
    "fairness",
    "patterns",
)

print("| Work | Measured | Target |\n|---|---|---|", flush=True)
for name in sys.argv[1:] or _ALL:
    for row in importlib.import_module(f"benchmarks.{name}").run():
        missed = "" if row.holds else " (missed)"
        print(f"| {row.work} | {row.measured} | {row.target}{missed} |", flush=True)
