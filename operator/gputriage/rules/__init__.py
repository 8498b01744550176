"""Pure functions from evidence to verdicts. They do no I/O, and the time is an argument."""
