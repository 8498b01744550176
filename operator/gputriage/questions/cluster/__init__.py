"""Is a pool stuck, or merely full?"""
