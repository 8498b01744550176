"""Counts GPU time and endings into daily totals, so that nothing is counted twice."""
