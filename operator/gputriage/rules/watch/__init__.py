"""Is a batch of jobs alive, finished or dead, and which of its problems get a closer look?"""
