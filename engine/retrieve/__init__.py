"""Ranks passages: by words and vectors together, and then by a reranker."""
