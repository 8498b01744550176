"""The two resources, the evidence that collectors gather and the results that rules give."""
