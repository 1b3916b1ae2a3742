"""Reads English and Chinese without a model: words, sentences, numbers, units and dates."""
