"""Why does a workload wait? One classifier answers for pools, jobs and watches alike."""
