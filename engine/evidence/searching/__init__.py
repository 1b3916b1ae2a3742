"""From a question to the passages that are worth reading."""
