"""A request's answer as a one-screen report, for a terminal or as Markdown."""
