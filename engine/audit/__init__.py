"""Takes apart a report that was written elsewhere: its sentences, and what each cites."""
