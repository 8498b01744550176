"""Why one job is queued or failed, and whether it is healthy."""
