"""Adapters that fit the protocols in `engine.ports`, one file per service."""
