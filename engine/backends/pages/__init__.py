"""Reads pages from the web. Neither their addresses nor their contents are to be trusted."""
