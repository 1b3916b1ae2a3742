"""The way from a passage to a sentence of the report.

    searching -> drafting -> verifying -> writing

The last three ask the `judges`, whom the `guards` hold back. Any of them may read `tables`.
"""
