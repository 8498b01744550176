"""Is this node bad?"""
