"""The cluster itself, with no vendor: nodes, pods, events and logs."""
