"""The operator: watches the resources, runs the engine, and writes status, Events and metrics."""
