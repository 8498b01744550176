"""Frozen, platform-neutral facts, and the sources that give them.

None always means "not known", never zero. All of it round-trips as JSON. A `handle` is text, by
name, that a backend needs for its own later reads; rules never look at one.
"""
