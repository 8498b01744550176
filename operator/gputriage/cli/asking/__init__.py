"""One question from the command line: what was typed, and the routes to its answer."""
