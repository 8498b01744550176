"""Reads the files that are given to `gputriage logs`."""
