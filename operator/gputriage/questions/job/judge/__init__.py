"""The rules for each state of a job. They read nothing."""
