"""Who holds GPUs against what they were promised, and whether they use them."""
