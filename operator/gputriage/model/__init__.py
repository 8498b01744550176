"""What users' YAML sees: the two resources, their results and the reason codes."""
