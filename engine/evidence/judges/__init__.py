"""Judges: each decides whether passages support a statement, and cuts the quote."""
