"""One module a command.

Each imports the engine, the controller or the simulator only when it runs, so that `--help` and
`diagnose` do not wait for Kopf and the Kubernetes client to load.
"""
