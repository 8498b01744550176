"""What each GPU job has held and how its attempts ended, even just after its deletion."""
