"""Is a node faulty? From what it, its agents, its GPUs and its jobs show."""
