"""Tells whether a GPU pool is stuck or merely full."""

__version__ = "0.1.0"
