"""Real torchrun jobs with injected faults. `record` says how to run them."""
