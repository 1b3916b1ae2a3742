"""Files and pages as stored text: readers, tables, sections and passages."""

READERS_VERSION = "2"
"""Raise it when a reader or the cutting of passages changes. Every library is then read again."""
