"""Stores, queues and displays research sessions."""
