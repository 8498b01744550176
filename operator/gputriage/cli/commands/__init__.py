"""One module a command.

Each imports what does the work only when it runs, so that `--help` and completion wait for nothing.
"""
