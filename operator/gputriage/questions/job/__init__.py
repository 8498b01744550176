"""Why is this job queued, failed or hung?"""
