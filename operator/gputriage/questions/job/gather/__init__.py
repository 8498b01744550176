"""Reads what each analysis needs, within a budget of calls."""
