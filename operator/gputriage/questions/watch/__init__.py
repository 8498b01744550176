"""Is a batch of jobs alive, finished or dead?"""
