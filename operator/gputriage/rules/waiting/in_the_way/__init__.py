"""What stands between a waiting workload and its start: those ahead of it, and those that run."""
