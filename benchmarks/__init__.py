"""Speed and memory, as ratios and counts from one run. See docs/performance.md."""
