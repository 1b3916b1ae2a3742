"""Turns a grid of cells into rows that carry their caption and headers."""
