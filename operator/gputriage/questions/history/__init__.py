"""What happened over some days, and what it cost."""
