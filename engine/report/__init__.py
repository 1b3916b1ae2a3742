"""Turns a session's findings into the report. No LLM has a say here."""
