"""The way from a file to a sentence of the report.

    documents -> passages -> searching -> drafting -> verifying -> writing

The last three ask the `judges`, whom the `guards` hold back. Any of them may read `tables`.
"""
