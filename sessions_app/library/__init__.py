"""A user's own documents: finding the files, indexing them and searching them."""
