"""What Deepthink knows about a field of research, as data."""
