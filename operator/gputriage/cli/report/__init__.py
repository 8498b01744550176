"""A request's answer as a one-screen report, for a terminal, as Markdown, as a page or as CSV."""
