"""Kueue: why it has not admitted a workload, and whether it would admit a new one."""
