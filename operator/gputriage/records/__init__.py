"""The operator's memory: it follows each backend's jobs, and keeps DiagnosisRecords of them."""
