"""Would a workload run if it were submitted now? It is a dry run, and creates nothing."""
