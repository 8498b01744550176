"""Turns a manifest into the pods that it would become, for a dry run. It creates nothing."""
