"""NVIDIA Run:ai, 2.20 to 3.0, through its REST API."""
