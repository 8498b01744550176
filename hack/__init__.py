"""Development tools: a local cluster, the demo, and code generation."""
