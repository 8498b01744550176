"""The evidence behind an answer, kept in a file and judged again from it."""
