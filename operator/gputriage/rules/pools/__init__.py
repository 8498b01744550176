"""Is a pool stuck, or merely full? Survey, then inspect what `selection` asks for, then judge."""
