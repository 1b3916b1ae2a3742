"""From confirmed claims to prose that says no more than they do."""
