"""Whether a paper, book, repository, package or course that a text names is what it says."""
