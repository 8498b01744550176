"""Reports as one HTML file, with no script and nothing to fetch."""

from gputriage.cli.report.page.render import as_html

__all__ = ["as_html"]
