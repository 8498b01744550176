"""HTTP servers that stand in for the platforms, in the demo and the tests.

They import nothing else of gputriage, so that they cannot share a mistake with a collector.
"""
