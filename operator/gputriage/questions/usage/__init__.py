"""Who holds GPUs idle while others wait?"""
