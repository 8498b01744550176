"""Decides what to read about one job, reads it within a budget, and asks the rules."""
