"""A table's rows and cells, and which of them a statement speaks of. Start at `rows.py`."""
